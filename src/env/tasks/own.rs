//! A user's drill as a task.

use anyhow::Result;
use rand::SeedableRng;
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
    let training = Training {
        drill: drill.clone(),
        drill_resets: false,
        has_flat_out: false,
        defaults: "",
        weights: weights.clone(),
        objective: None,
    };
    Task::new(name, &measures, 20, move |sim, _, rng| episode(drill.as_ref(), sim, rng))
        .tuned(Tuning { weights, ..tuning })
        .trained(training)
}

/// Returns the reward terms, summed over the learners.
fn episode(drill: &dyn AnyDrill, sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    EpisodeRunner::line_up(sim)?;
    let mut runner = EpisodeRunner::begin(drill, sim, Pcg64Mcg::from_rng(rng), 1.0)?;
    while !runner.state.is_terminated && !runner.is_out_of_time() {
        sim.advance()?;
        runner.end_frame(sim)?;
    }
    let mut measures = Measures::default();
    drill.spec().measures.iter().for_each(|name| measures.add(name, 0));
    runner.state.rewards.iter().for_each(|terms| measures.add_scaled(terms, 1.0));
    let is_clean =
        [FALLS, SELF_COLLISIONS].iter().all(|name| measures.get(name).unwrap_or(0.0) == 0.0);
    measures.add(SUCCESS_RATE, is_clean);
    Ok(measures)
}
