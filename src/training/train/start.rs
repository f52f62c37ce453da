//! How a training run begins: its settings, and the policy that it starts from.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::config::TrainingConfig;
use super::state::State;
use super::trainer::Trainer;
use crate::document::unknown;
use crate::env::registry::Registry;
use crate::env::task::Task;
use crate::motion::Policy;
use crate::skills::{APPROACH, DUEL, Repertoire};
use crate::training::destination::Destination;
use crate::training::optimiser::Optimiser;
use crate::training::origin::{FROM, Origin};
use crate::training::run::{Request, Run};

/// Starts or resumes a run.
pub fn open(request: Request, registry: &Registry) -> Result<(Run, impl Optimiser)> {
    let trained = || registry.tasks().filter(|task| task.training.is_some()).map(|task| task.name);
    let task =
        registry.get(&request.task).with_context(|| unknown("task", &request.task, trained()))?;
    let training = task.training.as_ref().with_context(|| {
        let names = Vec::from_iter(trained()).join(", ");
        format!("`{}` has no policy to train; these have: {names}", task.name)
    })?;
    let (run, stored) = Run::open::<State>(request, |_, _| Origin::default())?;
    let destination = Destination::of(&run);
    let motions = &destination.now.repertoire;
    let policies = Vec::from_iter(
        registry
            .tasks()
            .filter(|task| task.training.is_some())
            .map(Task::skill)
            .chain(motions.policies.names())
            .map(String::from),
    );
    let skill = task.skill();
    let own = training.defaults(task.name, destination.robot_type.robot())?;
    let defaults = TrainingConfig::new(&own, &motions.training_spec(skill), &policies)?;
    let config = stored.as_ref().map_or(&defaults, |state| &state.config);
    let config = run.configure(config, |config, file| config.with_file(file, &own, &policies))?;
    let state = match stored {
        Some(state) => state,
        None => {
            let start = start_policy(run.origin().path(FROM), &config, &defaults, motions)?;
            start.iter().try_for_each(|start| ensure_usable(start, skill, &config, &defaults))?;
            State::new(skill, motions, start.as_deref(), config, &run)
        }
    };
    Ok((run, Trainer::new(skill, task.clone(), training.clone(), destination, state)?))
}

/// The policy to start from, if any. It also says which that is.
fn start_policy(
    from: Option<PathBuf>,
    config: &TrainingConfig,
    defaults: &TrainingConfig,
    motions: &Repertoire,
) -> Result<Option<Arc<Policy>>> {
    let is_chosen = config.start != defaults.start;
    if let Some(path) = &from {
        ensure!(!is_chosen, "both --from and `start` in --task name a start; give one");
        return Ok(Some(Policy::read(path)?.into()));
    }
    let name = match config.start.as_str() {
        DUEL if !is_chosen && motions.policy_for(DUEL).is_none() => APPROACH,
        name => motions.policy_for(name).unwrap_or(name),
    };
    let robot_type = motions.robot_type();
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

/// Refuses a start that this task cannot train, or that its task file contradicts.
fn ensure_usable(
    start: &Policy,
    skill: &str,
    config: &TrainingConfig,
    defaults: &TrainingConfig,
) -> Result<()> {
    ensure!(
        !start.actor.is_foreign(),
        "the policy to start from was exported from Python; go on training it there"
    );
    let (spec, remedy) = (config.spec(), "start from nothing with `start = \"\"` in --task");
    if let Some(term) = start.spec.terms().iter().find(|&&term| !spec.observes(term)) {
        let term = term.name();
        bail!(
            "the policy to start from observes `{term}`, and `{skill}` does not; add that to `observation`, or {remedy}"
        );
    }
    ensure!(
        (start.spec.action(), start.spec.joints()) == (spec.action(), spec.joints()),
        "the policy to start from has another `action` or other `joints` than `{skill}`; {remedy}"
    );
    let layers = start.actor.hidden_layers();
    ensure!(
        config.layers == layers || config.layers == defaults.layers,
        "`layers` in --task is {:?}, but the policy to start from has {layers:?}; leave it out, or {remedy}",
        config.layers
    );
    Ok(())
}
