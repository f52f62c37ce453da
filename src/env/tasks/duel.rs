//! A robot and an opponent go for one ball. The opponent has the same skills, but no `duel`.

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::env::drills::DuelDrill;
use crate::env::measures::{FALLS, Measures, SELF_COLLISIONS, SUCCESS_RATE, Summary};
use crate::env::runner::EpisodeRunner;
use crate::env::simulation::Simulation;
use crate::env::task::{Task, Training};
use crate::skills::DUEL;

const MEASURES: &[(&str, Summary)] = &[
    ("ground_m", Summary::Mean),
    (SUCCESS_RATE, Summary::Mean),
    ("fouls", Summary::Total),
    (FALLS, Summary::Total),
    (SELF_COLLISIONS, Summary::Total),
];

const OBJECTIVE: &[(&str, f64)] =
    &[("ground_m", 0.1), ("fouls", -2.0), (FALLS, -0.5), (SELF_COLLISIONS, -0.5)];

pub fn task() -> Task {
    let defaults = include_str!("../../../training/duel.toml");
    Task::new(DUEL, MEASURES, 400, |sim, _, rng| episode(sim, rng))
        .trained(Training::new(DuelDrill::default(), defaults, OBJECTIVE).without_flat_out())
        .against_opponent()
        .yielding_name()
}

fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let opponent = sim.agent_of(1);
    opponent.set_repertoire(opponent.skills.repertoire().without_policy(DUEL).into());
    let mut runner =
        EpisodeRunner::begin(&DuelDrill::default(), sim, Pcg64Mcg::from_rng(rng), 1.0)?;
    while !runner.state.is_terminated && !runner.is_out_of_time() {
        sim.advance()?;
        runner.end_frame(sim)?;
    }
    let (term, mut measures) =
        (|name| runner.state.rewards[0].get(name).unwrap_or(0.0), Measures::default());
    measures.add("ground_m", term("ground"));
    measures.add(SUCCESS_RATE, term("ground") > 0.0 && term("fouls") == 0.0);
    for name in ["fouls", FALLS, SELF_COLLISIONS] {
        measures.add(name, term(name) > 0.0);
    }
    Ok(measures)
}
