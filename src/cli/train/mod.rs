//! `rabona train`

mod tactics;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::options::positive;
use super::run::{OpenRun, Run};
use crate::document::unknown;
use crate::env::config::TaskDefaults;
use crate::env::registry::Registry;
use crate::env::task::Task;
use crate::motion::{POLICY_EXTENSION, Policy};
use crate::skills::{APPROACH, DUEL, Repertoire};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::origin::{FROM, Origin};
use crate::training::results::motion_path;
use crate::training::run::Length;
use crate::training::train::{Checkpoint, Trainer, TrainingConfig};

const DEFAULT_MINUTES: f64 = 10.0;

/// Learn a skill with PPO, or the tactics' models from self-play, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona train sprint --type 4 --minutes 30 --resume --out my-motions
  rabona train kick --type 3 --from motions/type4/kick.safetensors --out my-motions
  rabona train tactics --team-file mine/team.toml --out trained
  rabona eval sprint --type 4 --motions my-motions")]
pub struct Arguments {
    /// What to learn: a skill, or `tactics`
    skill: String,
    /// Stop after this many updates in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    updates: Option<u64>,
    /// Stop after this many minutes in all [default: 10]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// Start from this policy, of any skill and type [default: the task's `start`, or nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    run: Run,
}

impl Arguments {
    pub fn run(self, program: &Team, registry: &Registry) -> Result<()> {
        self.run.jobs.start()?;
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        let length = self.updates.map_or(minutes, Length::Steps);
        // A drill of that name keeps it.
        if self.skill.eq_ignore_ascii_case(tactics::NAME) && registry.get(tactics::NAME).is_none() {
            ensure!(
                self.from.is_none(),
                "--from is for policies; `train tactics` starts from --team-file"
            );
            return tactics::train(&self.run, program, length);
        }
        let trained = || registry.tasks().filter(|task| task.training.is_some());
        let task = registry
            .get(&self.skill)
            .with_context(|| unknown("task", &self.skill, trained().map(|task| task.name)))?;
        let training = task.training.as_ref().with_context(|| {
            let names = Vec::from_iter(trained().map(|task| task.name)).join(", ");
            format!("`{}` has no policy to train; these have: {names}", task.name)
        })?;
        let policies = |motions: &Repertoire| {
            let names = trained().map(|task| task.name.to_owned());
            Vec::from_iter(names.chain(motions.policies.names().into_iter().map(str::to_owned)))
        };

        let (run, output) = (&self.run, self.run.output("train", task.name));
        let task_defaults = training.defaults(task.name, run.robot_type().robot())?;
        let given = run.origin().with_path(FROM, self.from.as_deref());
        let trainer = |team: &TeamFile, state: Checkpoint| {
            let (setup, destination) = (run.setup(team, &state.origin)?, run.destination(team));
            Trainer::new(task.clone(), training.clone(), setup, destination, state)
        };
        let fresh = |team: &TeamFile| {
            let motions = run.setup(team, &given)?.repertoire;
            let (policies, seed) = (policies(&motions), run.seed.unwrap_or(0));
            let defaults = TrainingConfig::new(&task_defaults, &policies)?;
            let config = self.with_task_file(defaults.clone(), &task_defaults, &policies)?;
            let start = self.start(&config, &defaults, &motions)?;
            if let Some(start) = &start {
                ensure_usable(start, task, &config, &defaults)?;
            }
            let state =
                Checkpoint::new(task, &motions, start.as_deref(), config, seed, given.clone());
            trainer(team, state.clone())?.ensure_result_plays()?;
            Ok((state, vec![motion_path(run.robot_type(), task.name, POLICY_EXTENSION)]))
        };
        let OpenRun { state, team, lock: _lock } =
            run.open(program, &output, &given, |_| Origin::default(), fresh)?;
        // The file is laid over the stored settings, as the defaults may have changed since.
        let policies = policies(&run.setup(&team, &state.origin)?.repertoire);
        let resumed = self.with_task_file(state.config.clone(), &task_defaults, &policies)?;
        run.ensure_same_task(&output, resumed == state.config)?;
        let mut trainer = trainer(&team, state)?;
        trainer.ensure_result_plays()?;
        run.complete(["training", "updates"], &mut trainer, &output, length)
    }

    fn with_task_file(
        &self,
        config: TrainingConfig,
        task: &TaskDefaults,
        policies: &[String],
    ) -> Result<TrainingConfig> {
        Ok(match self.run.task_file()? {
            Some(file) => config.with_file(&file, task, policies)?,
            None => config,
        })
    }

    /// The policy to start from, if any. It also says which that is.
    fn start(
        &self,
        config: &TrainingConfig,
        defaults: &TrainingConfig,
        motions: &Repertoire,
    ) -> Result<Option<Arc<Policy>>> {
        let is_chosen = config.start != defaults.start;
        if let Some(path) = &self.from {
            ensure!(!is_chosen, "both --from and `start` in --task name a start; give one");
            return Ok(Some(Policy::read(path)?.into()));
        }
        let name = match config.start.as_str() {
            DUEL if !is_chosen && motions.policy_for(DUEL).is_none() => APPROACH,
            name => motions.policy_for(name).unwrap_or(name),
        };
        let robot_type = self.run.robot_type();
        match motions.policy_sources.get(name) {
            Some(source) => tracing::info!("starting from {source}"),
            None if name.is_empty() => tracing::info!("starting from nothing"),
            None if is_chosen => {
                bail!("`start` in --task: type {robot_type} has no `{name}` policy")
            }
            None => {
                tracing::warn!("starting from nothing: type {robot_type} has no `{name}` policy")
            }
        }
        Ok(motions.policies.get(name).cloned())
    }
}

/// Refuses a start that this task cannot train, or that its task file contradicts.
fn ensure_usable(
    start: &Policy,
    task: &Task,
    config: &TrainingConfig,
    defaults: &TrainingConfig,
) -> Result<()> {
    ensure!(
        !start.actor.is_foreign() && !start.drives_joints(),
        "the policy to start from was exported from Python; go on training it there"
    );
    ensure!(
        task.has_opponent || !start.spec.terms().contains(&crate::motion::Term::Opponent),
        "the policy to start from observes an opponent, and `{}` does not",
        task.name
    );
    let layers = start.actor.hidden_layers();
    ensure!(
        config.layers == layers || config.layers == defaults.layers,
        "`layers` in --task is {:?}, but the policy to start from has {layers:?}; leave it out, \
         or start from nothing with `start = \"\"`",
        config.layers
    );
    Ok(())
}
