//! `rabona tune`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::options::{Gait, positive};
use super::run::Run;
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::env::task::{Task, Tuning};
use crate::motion::{Motions, Repertoire};
use crate::team::Team;
use crate::training::origin::{FROM, GAIT, Origin, POSTURE};
use crate::training::output::Output;
use crate::training::run::Length;
use crate::training::tune::{Checkpoint, MotionProblem, Problem, Tuner, TuningConfig};

const DEFAULT_MINUTES: f64 = 5.0;

/// Search for a better gait, better keyframes or a better team with CMA-ES, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona tune walk --minutes 5 --from tuning/untuned --out my-motions
  rabona tune walk --type 4 --gait learned --out my-motions
  rabona tune kick --type 4 --generations 300 --resume --out my-motions
  rabona tune my_rise --posture back --from drafts --out my-motions")]
pub struct Arguments {
    /// What to tune: one of these, or any motion by its name
    skill: String,
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Stop after this many minutes in all [default: 5]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// Start from the motions in this folder, and not from those that play now
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The gait to tune, or to tune a motion for [default: ik for walk and kick, else the type's]
    #[arg(long)]
    gait: Option<Gait>,
    /// For a motion by name: play it from this posture, and have it end on its feet
    #[arg(long, value_name = "POSTURE", ignore_case = true)]
    posture: Option<Start>,
    #[command(flatten)]
    run: Run,
}

impl Arguments {
    pub fn run(self, team: &Team, registry: &Registry) -> Result<()> {
        self.run.jobs.start()?;
        let typed = self.skill.to_lowercase();
        let output = self.run.output("tune", registry.get(&typed).map_or(&typed, |task| task.name));
        let given = (self.run.origin().with_path(FROM, self.from.as_deref()))
            .with(GAIT, self.gait.and_then(name_of))
            .with(POSTURE, self.posture.and_then(name_of));
        let fresh = || self.new_checkpoint(team, registry, &given, &output);
        let (state, _lock) = self.run.open(&output, &given, fresh)?;

        let now = self.run.setup(team, &state.origin)?;
        let start = now.repertoire.with_files(&state.start)?;
        let (task, tuning) = self.task(registry, &start, &state.origin)?;
        self.run.ensure_same_task(&output, self.config(&task, &tuning)?.is_same(&state.config))?;
        self.ensure_same_start(team, &state, &output)?;
        let problem =
            MotionProblem::new(task, tuning, now, self.context(team, &state.origin)?, &state)?;
        let displaced = problem.displaced_skills(&state)?.join(", ");
        if !displaced.is_empty() {
            let remedy = match state.files().eq(["walk"]) {
                true => "; `--gait learned` tunes the walk and keeps them",
                false => "",
            };
            tracing::warn!(
                "the result will displace type {}'s learned skills: {displaced}{remedy}",
                self.run.robot_type
            );
        }
        let player = format!("type {}", self.run.robot_type);
        let usage = format!("--motions {}", self.run.out.display());
        self.search(Tuner::new(problem, state), &output, (&player, &usage))
    }

    fn search(
        &self,
        mut tuner: Tuner<impl Problem>,
        output: &Output,
        usage: (&str, &str),
    ) -> Result<()> {
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        Run::optimise(
            "tuning",
            &mut tuner,
            output,
            self.generations.map_or(minutes, Length::Steps),
        )?;
        let comparison = tuner.finish(output)?;
        self.run.report(output, ("generations", &tuner), &comparison, usage)
    }

    fn task(
        &self,
        registry: &Registry,
        motions: &Repertoire,
        origin: &Origin,
    ) -> Result<(Task, Tuning)> {
        let posture = origin.value(POSTURE).map(|name| Start::from_str(name, true));
        let task = registry.find(
            &self.skill,
            motions,
            posture.transpose().map_err(|error| anyhow!(error))?,
        )?;
        let is_learned = origin.value(GAIT) == name_of(Gait::Learned).as_deref();
        let tuning = task.learned_tuning.clone().filter(|_| is_learned).or(task.tuning.clone());
        let tuning =
            tuning.with_context(|| format!("`{}` has no motion file to tune", task.name))?;
        Ok((task, tuning))
    }

    fn config(&self, task: &Task, tuning: &Tuning) -> Result<TuningConfig> {
        let defaults = TuningConfig::new(&tuning.defaults, &tuning.weights, &task.measures)?;
        Ok(match self.run.task_file()? {
            Some(file) => defaults.with_file(&file, &task.measures)?,
            None => defaults,
        })
    }

    /// What plays now, with a folder's files on top.
    fn with_folder(
        &self,
        team: &Team,
        origin: &Origin,
        folder: Option<&PathBuf>,
    ) -> Result<Arc<Repertoire>> {
        let motions = Run::team_file(team, origin)?.team().motions().clone();
        Ok(motions.with_folders(folder.map(PathBuf::as_path))?.of(self.run.robot_type).clone())
    }

    /// The motions among which the result will play: other runs may share the output folder.
    fn context(&self, team: &Team, origin: &Origin) -> Result<Arc<Repertoire>> {
        let out = Some(&self.run.out).filter(|out| Motions::files(out).is_ok());
        self.with_folder(team, origin, out)
    }

    /// A new run, and the files that it will write.
    fn new_checkpoint(
        &self,
        team: &Team,
        registry: &Registry,
        origin: &Origin,
        output: &Output,
    ) -> Result<(Checkpoint, Vec<PathBuf>)> {
        let (start, context) =
            (self.with_folder(team, origin, self.from.as_ref())?, self.context(team, origin)?);
        let (task, tuning) = self.task(registry, &start, origin)?;
        let (config, seed) = (self.config(&task, &tuning)?, self.run.seed.unwrap_or(0));
        let mut files = start.to_files();
        for name in &tuning.files {
            ensure!(
                files.contains_key(*name),
                "there is no {name}.toml to start from; put one in the folder of --from"
            );
        }
        let is_ik = self.gait.map_or(tuning.needs_ik_gait, |gait| gait == Gait::Ik);
        if !is_ik {
            files.retain(|name, _| tuning.files.contains(&name.as_str()));
            files = context.with_files(&files)?.to_files();
        }
        ensure!(
            self.gait != Some(Gait::Learned) || context.has_learned_gait(),
            "type {} plays no learned gait; `train` makes one",
            self.run.robot_type
        );
        let state = Checkpoint::new(&tuning.files, &start, config, seed, origin.clone())?;
        let results =
            tuning.files.iter().map(|name| output.motion(self.run.robot_type, name, "toml"));
        Ok((Checkpoint { start: files, has_learned_gait: !is_ik, ..state }, results.collect()))
    }

    /// Refuses to resume with a `--from` whose motions are not those that the run started from.
    fn ensure_same_start(&self, team: &Team, state: &Checkpoint, output: &Output) -> Result<()> {
        let is_elsewhere =
            |from: &&PathBuf| from.canonicalize().ok() != self.run.out.canonicalize().ok();
        let Some(from) = self.from.as_ref().filter(is_elsewhere) else { return Ok(()) };
        let files = self.with_folder(team, &state.origin, Some(from))?.to_files();
        ensure!(
            state.files().all(|name| files.get(name) == state.start.get(name)),
            "{} started from other motions; leave out --from to go on with those",
            output.checkpoint().display()
        );
        Ok(())
    }
}

fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}
