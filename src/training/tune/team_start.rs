//! How a search of a team's parameters begins: which of them it changes, and by what steps.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::config::{Choice, TuningConfig};
use super::problem::Problem;
use super::scoring;
use super::state::State;
use super::team::{DEFAULT_OPPONENT, DEFAULT_SECONDS, FINAL_VALUE, MEASURES, TeamProblem};
use super::tuner::Tuner;
use crate::document::{Entry, Place};
use crate::env::weights::Weights;
use crate::matches::situation::SituationKind;
use crate::team::file::TeamFile;
use crate::training::optimiser::Optimiser;
use crate::training::origin::{AGAINST, Origin, PARAMETER, SECONDS, SITUATIONS};
use crate::training::run::{Request, Run, refusal};
use crate::util::cluster::Workers;

/// The first standard deviation of a `--parameter` that the task gives none, as a share of its range.
const PARAMETER_STEP: f64 = 0.1;
/// The same for a set play's numbers.
const SET_PLAY_STEP: f64 = 0.07;

/// Starts or resumes a run.
pub fn open_team(request: Request, workers: Option<Workers>) -> Result<(Run, impl Optimiser)> {
    let (run, stored) = Run::open::<State>(request, |_, origin| {
        let seconds = origin.value(SITUATIONS).is_none().then_some(DEFAULT_SECONDS);
        Origin::default().with(AGAINST, [DEFAULT_OPPONENT]).with(SECONDS, seconds)
    })?;
    let (problem, kind) = (TeamProblem::of(&run)?, run.origin().choice(SITUATIONS)?);
    let state = match stored {
        Some(state) => {
            run.configure(&state.config, |config, file| {
                let mut config = with_task_file(config, file, kind)?;
                if run.origin().value(PARAMETER).is_some() {
                    config.parameters.clone_from(&state.config.parameters);
                }
                anyhow::Ok(config)
            })?;
            ensure_same_start(&run, &state, problem.start())
                .map_err(|it| refusal(&run.output, it))?;
            state
        }
        None => {
            let state = State::new(&["team"], problem.start(), new_config(&run, kind)?)?;
            State { start: values(problem.start().clone()), ..state }
        }
    };
    let tuner = Tuner::new(&run, problem, state, workers);
    Ok((run, tuner))
}

/// Scores one candidate on a cluster's worker.
pub fn score_team(request: Request, job: &str) -> Result<String> {
    scoring::work(request, job, |run, _| TeamProblem::of(run))
}

fn default_config(kind: Option<SituationKind>) -> Result<TuningConfig> {
    let defaults = match kind {
        Some(_) => include_str!("../../../tuning/situations.toml"),
        None => include_str!("../../../tuning/team.toml"),
    };
    let mut config = TuningConfig::new(defaults, &Weights::default(), MEASURES)?;
    // The first line selects. The others give steps to numbers that not every team has.
    config.parameters.iter_mut().skip(1).for_each(|choice| choice.is_passive = true);
    Ok(config)
}

fn with_task_file(
    config: TuningConfig,
    file: &Entry,
    kind: Option<SituationKind>,
) -> Result<TuningConfig> {
    let measures = MEASURES.iter().filter(|(name, _)| kind.is_some() || *name != FINAL_VALUE);
    let defaults = default_config(kind)?.parameters;
    let mut config = config.with_file(file, &Vec::from_iter(measures.copied()), false)?;
    // A copy of the defaults must serve a team without set plays too. After `*`, these lines select nothing more.
    for choice in config.parameters.iter_mut().skip_while(|choice| choice.pattern != "*") {
        choice.is_passive |=
            defaults.iter().any(|it| it.is_passive && it.pattern == choice.pattern);
    }
    Ok(config)
}

fn new_config(run: &Run, kind: Option<SituationKind>) -> Result<TuningConfig> {
    let choice = |pattern, step| Choice {
        pattern,
        step: Some(step),
        place: Place::file(PARAMETER),
        ..Choice::default()
    };
    let mut config = default_config(kind)?;
    if let Some(kind) = kind.filter(|kind| kind.phase().is_some()) {
        config.parameters = vec![choice(format!("set_plays.{kind}.*"), SET_PLAY_STEP)];
    }
    let mut config = run.configure(&config, |config, file| with_task_file(config, file, kind))?;
    let patterns = run.origin().values(PARAMETER);
    if !patterns.is_empty() {
        config.narrow_to(patterns.iter().map(|it| choice(it.to_lowercase(), PARAMETER_STEP)));
    }
    Ok(config)
}

/// Every parameter's value, by which a checkpoint tells whether the team file has changed.
fn values(mut team: TeamFile) -> BTreeMap<String, String> {
    team.parameters().into_iter().map(|(name, each)| (name, each.get().to_string())).collect()
}

/// A number that the file leaves alone follows this release's default.
fn ensure_same_start(run: &Run, state: &State, start: &TeamFile) -> Result<()> {
    let defaults = values(TeamFile::new(run.request.program.clone()));
    for (name, value) in values(start.clone()) {
        if let Some(old) = state.start.get(&name).filter(|_| defaults.get(&name) != Some(&value)) {
            ensure!(*old == value, "it started from a team file with {name} = {old}");
        }
    }
    Ok(())
}
