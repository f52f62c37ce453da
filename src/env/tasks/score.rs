//! A striker who is alone, with our tactics, puts a ball from midfield into the empty goal.

use anyhow::Result;
use rabona_kinematics::{Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::common::incidents::Incidents;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::measures::{Measures, Summary};
use crate::env::simulation::Simulation;
use crate::env::task::Task;
use crate::tactics::Tactics;

const MEASURES: &[(&str, Summary)] = &[
    ("goal_s", Summary::Median),
    ("top_speed_m_s", Summary::Median),
    ("success_rate", Summary::Mean),
    ("falls", Summary::Total),
    ("self_collisions", Summary::Total),
];

pub fn task() -> Task {
    Task::new("score", MEASURES, 40, |sim, _, rng| episode(sim, rng))
}

/// A miss counts as this many seconds for each metre of the pitch's length.
const PATIENCE: f64 = 1.5;

fn episode(sim: &mut dyn Simulation, rng: &mut Pcg64Mcg) -> Result<Measures> {
    let pitch = sim.pitch();
    let mut ball = Vec2::new(rng.random_range(-4.0..4.0), rng.random_range(-7.0..7.0));
    sim.reset(Pose::new(-2.3, 0.0, 0.0), ball)?;
    let mut tactics = Tactics::default().with_parameters(sim.tactics());
    let (mut incidents, mut measures) = (Incidents::new(sim.robot()), Measures::default());
    let (mut seconds, mut top_speed, mut height) = (0.0, 0.0, 0.0);
    while seconds < PATIENCE * pitch.length && pitch.clamp(ball, 0.0) == ball {
        let truth = sim.advance_with(&mut tactics)?;
        (ball, height, seconds) = (truth.ball.xy(), truth.ball.z(), seconds + FRAME_SECONDS);
        incidents.note(&truth);
        top_speed = incidents.tracker.speed().unwrap_or(0.0).max(top_speed);
    }
    let is_goal = ball.x() > pitch.length / 2.0
        && ball.y().abs() < pitch.goal_width / 2.0
        && height < pitch.goal_height;
    measures.add("goal_s", if is_goal { seconds } else { PATIENCE * pitch.length });
    measures.add("top_speed_m_s", top_speed);
    measures.add("success_rate", is_goal);
    incidents.report(&mut measures);
    Ok(measures)
}
