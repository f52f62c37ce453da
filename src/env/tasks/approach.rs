//! A robot arrives at a run, up to a right angle off the line of its kick, and kicks at full power.

use std::f64::consts::FRAC_PI_2;

use super::kick::{self, LONGEST, RunUp, kick_after};
use crate::env::drills::KickDrill;
use crate::env::task::{Task, Training};
use crate::skills::APPROACH;

const OBJECTIVE: &[(&str, f64)] =
    &[("reach_m", 0.2), ("strike_s", -2.0), ("falls", -1.0), ("self_collisions", -1.0)];

pub fn task() -> Task {
    let task = Task::new(APPROACH, &kick::single_kick_measures(), 60, |sim, purpose, rng| {
        let run_up = RunUp { distances: 3.2..3.8, widest: FRAC_PI_2, striking_range: 1.0 };
        kick_after(run_up, sim, purpose, LONGEST, rng)
    });
    let defaults = include_str!("../../../training/approach.toml");
    task.trained(Training::new(KickDrill::default(), defaults, OBJECTIVE)).yielding_name()
}
