//! A user's drill as a task.

use anyhow::Result;
use rand_pcg::Pcg64Mcg;

use crate::env::drill::AnyDrill;
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, SUCCESS_RATE, Summary};
use crate::env::runner::EpisodeRunner;
use crate::env::simulation::Simulation;
use crate::env::task::{Task, Training, Tuning};
use crate::env::weights::Weights;

/// `name` is also that of its motion and its policy.
pub fn task(name: &'static str, drill: Box<dyn AnyDrill>) -> Task {
    let terms = drill.spec().measures;
    let common =
        [(SUCCESS_RATE, Summary::Mean), (FALLS, Summary::Total), (SELF_COLLISIONS, Summary::Total)];
    let measures = Vec::from_iter(terms.iter().map(|&term| (term, Summary::Median)).chain(common));
    let weights = Weights::ones(terms);
    let tuning = Tuning::new(&[name], include_str!("../../../tuning/own.toml"));
    let training = Training::of_own_drill(drill);
    let played = training.clone();
    Task::new(name, &measures, 20, move |sim, _, rng| episode(name, &played, sim, rng))
        .tuned(Tuning { weights, ..tuning })
        .trained(training)
}

/// Returns the reward terms, summed over the learners.
fn episode(
    name: &str,
    training: &Training,
    sim: &mut dyn Simulation,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    let numbers = training.defaults(name, sim.robot())?.episode;
    EpisodeRunner::line_up(sim)?;
    let mut measures = EpisodeRunner::play(training.drill.as_ref(), sim, rng, numbers)?;
    let is_clean =
        [FALLS, SELF_COLLISIONS].iter().all(|name| measures.get(name).unwrap_or(0.0) == 0.0);
    measures.add(SUCCESS_RATE, is_clean);
    Ok(measures)
}
