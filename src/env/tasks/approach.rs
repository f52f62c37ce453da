//! A robot arrives at a run, up to a right angle off the line of its kick, and kicks at full power.

use super::kick::{self, KickDrill, LONGEST, kick_as_in};
use crate::env::task::{Task, Training};
use crate::skills::{APPROACH, KICK};

const OBJECTIVE: &[(&str, f64)] =
    &[("reach_m", 0.2), ("strike_s", -2.0), ("falls", -1.0), ("self_collisions", -1.0)];

pub fn task() -> Task {
    let task = Task::new(APPROACH, &kick::single_kick_measures(), 60, |sim, purpose, rng| {
        kick_as_in(APPROACH, sim, purpose, LONGEST, rng)
    });
    task.trained(Training::new(KICK, KickDrill::default(), OBJECTIVE))
}
