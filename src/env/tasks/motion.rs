//! Any keyframe motion is played once from a posture, and should leave the robot on its feet.

use std::f64::consts::PI;

use anyhow::Result;
use rabona_kinematics::{Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::measures::{Measures, SELF_COLLISIONS, SUCCESS_RATE, Summary, frames};
use crate::env::posture_start::{Start, held};
use crate::env::simulation::Simulation;
use crate::env::task::{Task, Tuning};
use crate::motion::Motion;
use crate::soccer::Posture;

const MEASURES: &[(&str, Summary)] = &[
    (SUCCESS_RATE, Summary::Mean),
    ("seconds", Summary::Median),
    ("tilt_deg", Summary::Median),
    ("moved_m", Summary::Median),
    (SELF_COLLISIONS, Summary::Total),
    ("rise", Summary::Hidden),
];

/// The outcome is judged this many seconds after the motion's end.
const AFTERMATH_SECONDS: f64 = 1.0;

pub fn task(name: &'static str, start: Start) -> Task {
    Task::new(name, MEASURES, 40, move |sim, _, rng| episode(name, start, sim, rng))
        .tuned(Tuning::new(&[name], include_str!("../../../tuning/motion.toml")))
}

fn episode(
    name: &str,
    start: Start,
    sim: &mut dyn Simulation,
    rng: &mut Pcg64Mcg,
) -> Result<Measures> {
    let pose = Pose::new(-8.0, rng.random_range(-3.0..3.0), rng.random_range(-PI..PI));
    let first = start.prepare(sim, pose, Vec2::new(0.0, 9.0), rng)?;
    let motion = sim.skills().repertoire().keyframed[name].clone();
    sim.skills().play(motion, false);

    let (mut measures, mut last, mut has_self_collision) = (Measures::default(), first, false);
    while sim.skills().is_playing() {
        has_self_collision |= sim.advance()?.has_self_collision;
        measures.add("seconds", FRAME_SECONDS);
    }
    let stillness = held(Motion::default());
    for _ in 0..frames(AFTERMATH_SECONDS) {
        // The gait steadies a robot that stands, as in a game. One that does not must not get up.
        if sim.agent().world().posture() != Posture::Upright {
            sim.skills().play(stillness.clone(), false);
        }
        last = sim.advance()?;
        has_self_collision |= last.has_self_collision;
        measures.add("rise", last.rise(sim.robot()) * FRAME_SECONDS / AFTERMATH_SECONDS);
    }
    let is_up = sim.agent().world().posture() == Posture::Upright;
    measures.add(SUCCESS_RATE, is_up && !has_self_collision);
    measures.add("tilt_deg", last.torso.uprightness().clamp(-1.0, 1.0).acos().to_degrees());
    measures.add("moved_m", last.torso.origin().xy().distance(first.torso.origin().xy()));
    measures.add(SELF_COLLISIONS, has_self_collision);
    Ok(measures)
}
