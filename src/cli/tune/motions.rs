//! `rabona tune` for one robot type's motion files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::search::Search;
use crate::cli::options::Gait;
use crate::cli::run::{OpenRun, Run};
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::env::task::{Task, Tuning};
use crate::library::{Motions, is_policy, motion_name};
use crate::skills::{Repertoire, SKILLS, WALK};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::origin::{FROM, GAIT, Origin, POSTURE};
use crate::training::results::motion_path;
use crate::training::tune::{Checkpoint, MotionProblem, Tuner, TuningConfig, skills_file};
use crate::util::cluster::Workers;
use crate::util::files::quoted;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For motions")]
pub struct MotionOptions {
    /// Start from the motions in this folder, and not from those that play now
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The gait to tune, or to tune a motion for [default: the one that the type plays]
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
        let implied = |state: &Checkpoint| {
            let gait = if state.has_learned_gait { Gait::Learned } else { Gait::Ik };
            Origin::default().with(GAIT, name_of(gait))
        };
        let fresh = |team: &TeamFile| self.new_checkpoint(team, &given);
        let OpenRun { state, team, lock: _lock } =
            run.open(self.team, &output, &given, implied, fresh)?;

        let (task, tuning) = self.stored_task(&team, &state)?;
        // The file is laid over the stored settings, as the defaults may have changed since.
        let resumed = self.with_task_file(state.config.clone(), &task, &tuning)?;
        run.ensure_same_task(&output, resumed.is_same(&state.config))?;
        let problem = self.problem_of(&team, &state)?;
        problem.ensure_result_plays(&state)?;
        let displaced = problem.displaced_skills(&state)?.join(", ");
        if !displaced.is_empty() {
            let robot_type = run.robot_type();
            tracing::warn!(
                "the result would displace type {robot_type}'s learned skills: {displaced}"
            );
        }
        self.search.complete(Tuner::new(problem, state, workers), &output)
    }

    pub fn problem(&self, state: &Checkpoint) -> Result<MotionProblem> {
        self.problem_of(&Run::team_file(self.team, &state.origin)?, state)
    }

    fn problem_of(&self, team: &TeamFile, state: &Checkpoint) -> Result<MotionProblem> {
        let (run, (task, tuning)) = (&self.search.run, self.stored_task(team, state)?);
        MotionProblem::new(
            task,
            tuning,
            run.setup(team, &state.origin)?,
            run.destination(team),
            state,
        )
    }

    fn task(&self, motions: &Repertoire, origin: &Origin) -> Result<(Task, Tuning)> {
        let posture = origin.value(POSTURE).map(|name| Start::from_str(name, true));
        let posture = posture.transpose().map_err(|error| anyhow!(error))?;
        let task = self.registry.find(&self.name, motions, posture)?;
        let tuning = task.tuning.clone();
        let tuning =
            tuning.with_context(|| format!("`{}` has no motion file to tune", task.name))?;
        Ok((task, tuning))
    }

    /// A run goes on with the files that it began with, whatever the type plays by now.
    fn stored_task(&self, team: &TeamFile, state: &Checkpoint) -> Result<(Task, Tuning)> {
        let context = self.search.run.destination(team).present()?;
        let (task, tuning) = self.task(&context.with_files(&state.start)?, &state.origin)?;
        let Some(learned) = task.learned_tuning.filter(|_| !state.files().eq(tuning.files.clone()))
        else {
            return Ok((task, tuning));
        };
        let tuning = learned(&context).with_context(|| self.no_learned_skill(task.name))?;
        Ok((task, tuning))
    }

    fn no_learned_skill(&self, skill: &str) -> String {
        let (robot_type, skill) = (self.search.run.robot_type(), skill.replace(WALK, "gait"));
        format!("type {robot_type} plays no learned {skill}; `train` makes one")
    }

    fn with_task_file(
        &self,
        config: TuningConfig,
        task: &Task,
        tuning: &Tuning,
    ) -> Result<TuningConfig> {
        let Some(file) = self.search.run.task_file()? else { return Ok(config) };
        let config = config.with_file(&file, tuning.measures.as_ref().unwrap_or(&task.measures))?;
        self.search.ensure_pushes(&config, tuning.has_pushes)?;
        Ok(config)
    }

    /// What the output folder plays, with the files of `--from` on top.
    fn start(&self, team: &TeamFile) -> Result<Arc<Repertoire>> {
        let run = &self.search.run;
        let out = Motions::files(&run.out).is_ok().then_some(run.out.as_path());
        let motions = team.with_stand_in(&run.out, out)?.team().motions().clone();
        Ok(motions.with_folders(self.options.from.as_deref())?.of(run.robot_type()).clone())
    }

    /// A new run, and the files that it will write.
    fn new_checkpoint(
        &self,
        team: &TeamFile,
        origin: &Origin,
    ) -> Result<(Checkpoint, Vec<PathBuf>)> {
        let (run, gait) = (&self.search.run, self.options.gait);
        let (context, start) = (run.destination(team).present()?, self.start(team)?);
        let (task, keyframes) = self.task(&start, origin)?;
        // A walk and a kick are tuned for the gait that they start with, and all else for the folder's.
        let has_learned_gait = context.has_learned_gait()
            && (start.has_learned_gait() || task.learned_tuning.is_none());
        ensure!(gait != Some(Gait::Learned) || has_learned_gait, self.no_learned_skill(WALK));
        let is_ik = gait == Some(Gait::Ik) || task.learned_tuning.is_some() && !has_learned_gait;
        let learned = task.learned_tuning.filter(|_| !is_ik).and_then(|tuning| tuning(&start));
        let tuning = learned.unwrap_or(keyframes);

        let mut files = start.to_files();
        if let Some(name) = tuning.skills_file() {
            files = context.to_files();
            files.remove(SKILLS);
            files
                .insert(name.into(), skills_file::difference(context.parameters, start.parameters));
        } else if !is_ik {
            files.retain(|name, _| tuning.files.contains(&name.as_str()));
            files = context.with_files(&files)?.to_files();
        }
        for name in &tuning.files {
            ensure!(
                files.contains_key(*name),
                "there is no {name}.toml to start from; put one in the folder of --from"
            );
        }
        self.ensure_from_is_used(&tuning, is_ik)?;

        let (config, seed) = (self.config(&task, &tuning), run.seed.unwrap_or(0));
        let state =
            config.and_then(|it| Checkpoint::new(&tuning.files, &start, it, seed, origin.clone()));
        let state = state.map_err(|error| match tuning.is_for_policy {
            true => anyhow!(
                "{error:#}\nThis run tunes the learned {0}; `--gait ik` tunes {0}.toml",
                task.name
            ),
            false => error,
        })?;
        let state = Checkpoint { start: files, has_learned_gait: !is_ik, ..state };
        self.problem_of(team, &state)?.ensure_result_plays(&state)?;
        let results =
            Vec::from_iter(state.files().map(|it| motion_path(run.robot_type(), it, "toml")));
        Ok((state, results))
    }

    fn config(&self, task: &Task, tuning: &Tuning) -> Result<TuningConfig> {
        let measures = tuning.measures.as_ref().unwrap_or(&task.measures);
        let defaults = TuningConfig::new(&tuning.defaults, &tuning.weights, measures)?;
        self.with_task_file(defaults, task, tuning)
    }

    /// Refuses a `--from` that has nothing for this run to start from.
    fn ensure_from_is_used(&self, tuning: &Tuning, is_ik: bool) -> Result<()> {
        let Some(from) = &self.options.from else { return Ok(()) };
        let robot_type = self.search.run.robot_type();
        let mut used = tuning.files.clone();
        used.extend(
            tuning.is_for_policy.then_some(SKILLS).into_iter().chain(is_ik.then_some(WALK)),
        );
        let is_used = |(only, path): &(Option<_>, PathBuf)| {
            only.is_none_or(|only| only == robot_type)
                && !is_policy(path)
                && motion_name(path).is_some_and(|name| used.contains(&name.as_str()))
        };
        ensure!(
            Motions::files(from)?.iter().any(is_used),
            "--from {} has no {}.toml for type {robot_type}; to tune among its motions, give it as --motions",
            quoted(from),
            tuning.files.join(".toml or ")
        );
        Ok(())
    }
}

fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}
