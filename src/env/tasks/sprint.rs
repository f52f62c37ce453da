//! From standing, flat out down the pitch, a change of direction, and a stop.

use anyhow::Result;
use rabona_kinematics::{Pose, wrap_angle};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::common::gait::GaitDrill;
use super::common::incidents::Incidents;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::measures::{Measures, Summary, frames};
use crate::env::simulation::Simulation;
use crate::env::task::{Task, Training};
use crate::skills::{LOCOMOTION, SPRINT};

const MEASURES: &[(&str, Summary)] = &[
    ("forward_m_s", Summary::Median),
    ("five_metres_s", Summary::Median),
    ("steering_error_deg", Summary::Median),
    ("stopping_m", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
];

const OBJECTIVE: &[(&str, f64)] =
    &[("forward_m_s", 1.0), ("success_rate", 1.0), ("steering_error_deg", -0.01), ("falls", -1.0)];

pub fn task() -> Task {
    Task::new(SPRINT, MEASURES, 40, |sim, _, rng| episode(sim, rng)).trained(Training::new(
        LOCOMOTION,
        GaitDrill::default(),
        OBJECTIVE,
    ))
}

/// The straight run, the turn, the run that shows the new direction, and the stop.
const RUN_SECONDS: f64 = 4.4;
const TURN_SECONDS: f64 = 0.8;
const AFTER_TURN_SECONDS: f64 = 0.6;
const STOP_SECONDS: f64 = 4.0;
/// `five_metres_s` is the time to get this far, and a robot that does not has not sprinted.
const SHORTEST_SPRINT: f64 = 5.0;
const TURN: f64 = 30_f64.to_radians();

pub fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let start = Pose::new(-13.5, rng.random_range(-2.0..2.0), rng.random_range(-0.1..0.1));
    let turned = start.heading + if rng.random() { TURN } else { -TURN };
    let mut truth = sim.reset(start, sim.aside(0.0))?;
    let (mut measures, mut incidents) = (Measures::default(), Incidents::new(sim.robot()));
    let mut ends = Vec::new();
    let stages = [
        (Some(start.heading), RUN_SECONDS),
        (Some(turned), TURN_SECONDS),
        (Some(turned), AFTER_TURN_SECONDS),
        (None, STOP_SECONDS),
    ];
    for (heading, seconds) in stages {
        match heading {
            Some(heading) => sim.skills().sprint(heading),
            None => sim.skills().stand(),
        }
        for _ in 0..frames(seconds) {
            truth = incidents.advance(sim)?;
            if truth.torso.origin().xy().distance(start.position) < SHORTEST_SPRINT {
                measures.add("five_metres_s", FRAME_SECONDS);
            }
        }
        if ends.is_empty() {
            measures.add("forward_m_s", incidents.tracker.speed().unwrap_or(0.0));
        }
        ends.push(truth.torso.origin().xy());
    }
    measures.add(
        "steering_error_deg",
        wrap_angle((ends[2] - ends[1]).angle() - turned).abs().to_degrees(),
    );
    measures.add("stopping_m", ends[3].distance(ends[2]));
    let has_run = ends[3].distance(start.position) >= SHORTEST_SPRINT;
    measures.add("success_rate", has_run && incidents.is_clean() && sim.skills().is_done());
    incidents.report(&mut measures);
    Ok(measures)
}
