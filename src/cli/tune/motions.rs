//! `rabona tune` for one robot type's motion files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::search::Search;
use crate::cli::options::Gait;
use crate::cli::run::Run;
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::env::task::{Task, Tuning};
use crate::motion::{Motions, Repertoire, WALK};
use crate::team::Team;
use crate::training::origin::{FROM, GAIT, Origin, POSTURE};
use crate::training::output::Output;
use crate::training::tune::{Checkpoint, MotionProblem, Tuner, TuningConfig};
use crate::util::cluster::Workers;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For motions")]
pub struct MotionOptions {
    /// Start from the motions in this folder, and not from those that play now
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The gait to tune, or to tune a motion for [default: ik for walk and kick, else the type's]
    #[arg(long)]
    gait: Option<Gait>,
    /// For a motion by name: play it from this posture, and have it end on its feet
    #[arg(long, value_name = "POSTURE", ignore_case = true)]
    posture: Option<Start>,
}

impl MotionOptions {
    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.gait.is_some() || self.posture.is_some()
    }
}

pub struct MotionRun<'a> {
    /// Of the task or the motion.
    pub name: String,
    pub options: &'a MotionOptions,
    pub search: &'a Search,
    pub team: &'a Team,
    pub registry: &'a Registry,
}

impl MotionRun<'_> {
    pub fn run(&self, workers: Option<Workers>) -> Result<()> {
        let (run, options) = (&self.search.run, self.options);
        let name = self.registry.get(&self.name).map_or(self.name.as_str(), |task| task.name);
        let output = run.output("tune", name);
        let given = (run.origin().with_path(FROM, options.from.as_deref()))
            .with(GAIT, options.gait.and_then(name_of))
            .with(POSTURE, options.posture.and_then(name_of));
        let (state, _lock) = run.open(&output, &given, || self.new_checkpoint(&given, &output))?;

        let now = run.setup(self.team, &state.origin)?;
        let (task, tuning) = self.task(&now.repertoire.with_files(&state.start)?, &state.origin)?;
        run.ensure_same_task(&output, self.config(&task, &tuning)?.is_same(&state.config))?;
        self.ensure_same_start(&state, &output)?;
        let problem = self.problem(&state)?;
        let displaced = problem.displaced_skills(&state)?.join(", ");
        if !displaced.is_empty() {
            let remedy = match state.files().eq([WALK]) {
                true => "; `--gait learned` tunes the walk and keeps them",
                false => "",
            };
            let robot_type = run.robot_type;
            tracing::warn!(
                "the result will displace type {robot_type}'s learned skills: {displaced}{remedy}"
            );
        }
        self.search.complete(Tuner::new(problem, state, workers), &output, &run.motions_usage())
    }

    pub fn problem(&self, state: &Checkpoint) -> Result<MotionProblem> {
        let now = self.search.run.setup(self.team, &state.origin)?;
        let (task, tuning) = self.task(&now.repertoire.with_files(&state.start)?, &state.origin)?;
        MotionProblem::new(task, tuning, now, self.context(&state.origin)?, state)
    }

    fn task(&self, motions: &Repertoire, origin: &Origin) -> Result<(Task, Tuning)> {
        let posture = origin.value(POSTURE).map(|name| Start::from_str(name, true));
        let posture = posture.transpose().map_err(|error| anyhow!(error))?;
        let task = self.registry.find(&self.name, motions, posture)?;
        let is_learned = origin.value(GAIT) == name_of(Gait::Learned).as_deref();
        let tuning = task.learned_tuning.clone().filter(|_| is_learned).or(task.tuning.clone());
        let tuning =
            tuning.with_context(|| format!("`{}` has no motion file to tune", task.name))?;
        Ok((task, tuning))
    }

    fn config(&self, task: &Task, tuning: &Tuning) -> Result<TuningConfig> {
        let defaults = TuningConfig::new(&tuning.defaults, &tuning.weights, &task.measures)?;
        Ok(match self.search.run.task_file()? {
            Some(file) => defaults.with_file(&file, &task.measures)?,
            None => defaults,
        })
    }

    /// What plays now, with a folder's files on top.
    fn with_folder(&self, origin: &Origin, folder: Option<&Path>) -> Result<Arc<Repertoire>> {
        let motions = Run::team_file(self.team, origin)?.team().motions().clone();
        Ok(motions.with_folders(folder)?.of(self.search.run.robot_type).clone())
    }

    /// The motions among which the result will play: other runs may share the output folder.
    fn context(&self, origin: &Origin) -> Result<Arc<Repertoire>> {
        let out = self.search.run.out.as_path();
        self.with_folder(origin, Motions::files(out).is_ok().then_some(out))
    }

    /// A new run, and the files that it will write.
    fn new_checkpoint(
        &self,
        origin: &Origin,
        output: &Output,
    ) -> Result<(Checkpoint, Vec<PathBuf>)> {
        let (run, gait) = (&self.search.run, self.options.gait);
        let start = self.with_folder(origin, self.options.from.as_deref())?;
        let (context, (task, tuning)) = (self.context(origin)?, self.task(&start, origin)?);
        let (config, mut files) = (self.config(&task, &tuning)?, start.to_files());
        for name in &tuning.files {
            ensure!(
                files.contains_key(*name),
                "there is no {name}.toml to start from; put one in the folder of --from"
            );
        }
        ensure!(
            gait != Some(Gait::Learned) || context.has_learned_gait(),
            "type {} plays no learned gait; `train` makes one",
            run.robot_type
        );
        let is_ik = gait.map_or(tuning.needs_ik_gait, |gait| gait == Gait::Ik);
        if !is_ik {
            files.retain(|name, _| tuning.files.contains(&name.as_str()));
            files = context.with_files(&files)?.to_files();
        }
        let seed = run.seed.unwrap_or(0);
        let state = Checkpoint::new(&tuning.files, &start, config, seed, origin.clone())?;
        let results = tuning.files.iter().map(|name| output.motion(run.robot_type, name, "toml"));
        Ok((Checkpoint { start: files, has_learned_gait: !is_ik, ..state }, results.collect()))
    }

    /// Refuses to resume with a `--from` whose motions are not those that the run started from.
    fn ensure_same_start(&self, state: &Checkpoint, output: &Output) -> Result<()> {
        let is_elsewhere =
            |from: &&Path| from.canonicalize().ok() != output.folder.canonicalize().ok();
        let Some(from) = self.options.from.as_deref().filter(is_elsewhere) else { return Ok(()) };
        let files = self.with_folder(&state.origin, Some(from))?.to_files();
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
