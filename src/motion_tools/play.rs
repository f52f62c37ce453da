//! Plays one motion once, from a chosen posture.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::{Joints, Pose, Vec2};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::posture_start::{Start, held};
use crate::env::simulation::{Simulation, Truth};
use crate::motion::Motion;
use crate::soccer::Posture;

/// How long the robot is watched after the motion, in seconds.
const SETTLING_SECONDS: f64 = 1.0;

/// The state at one monitor frame.
#[derive(Clone, Debug)]
pub struct Sample {
    pub seconds: f64,
    pub truth: Truth,
    pub angles: Joints<f64>,
}

#[derive(Debug)]
pub struct Rollout {
    /// The first is the start, so there is always one.
    pub samples: Vec<Sample>,
    /// How many of them show the motion itself.
    pub motion_samples: usize,
    /// A second after the end.
    pub posture: Posture,
}

/// The posture that a get-up's name implies, or else standing.
pub fn usual_start(name: &str) -> Start {
    let name = name.to_lowercase().replace('-', "_");
    let get_ups = [("up_front", Start::Front), ("up_back", Start::Back), ("up_side", Start::Left)];
    let start = get_ups.into_iter().find_map(|(part, start)| name.contains(part).then_some(start));
    start.unwrap_or(Start::Standing)
}

/// The posture that a motion's file gives, or else the usual one for its name.
pub fn start_of(name: &str, motion: &Motion, is_mirrored: bool) -> Start {
    match motion.posture.unwrap_or(usual_start(name)) {
        Start::Left if is_mirrored => Start::Right,
        Start::Right if is_mirrored => Start::Left,
        start => start,
    }
}

pub fn play(
    sim: &mut dyn Simulation,
    motion: &Arc<Motion>,
    is_mirrored: bool,
    start: Start,
) -> Result<Rollout> {
    // A kick has the ball where its approach wants it. For other motions it is out of the way.
    let left = if is_mirrored { 1.0 } else { -1.0 };
    let pose = Pose::new(-10.0, 0.0, 0.0);
    let ball = motion.approach.map_or(Vec2::new(0.0, 9.0), |approach| {
        pose.from_local(Vec2::new(approach.ball_ahead, left * approach.ball_aside))
    });
    let truth = start.prepare(sim, pose, ball, &mut Pcg64Mcg::seed_from_u64(0))?;
    let mut samples = vec![Sample { seconds: 0.0, truth, angles: *sim.agent().world().angles() }];
    let mut advance = |sim: &mut dyn Simulation| {
        let (seconds, truth) = (samples.len() as f64 * FRAME_SECONDS, sim.advance()?);
        samples.push(Sample { seconds, truth, angles: *sim.agent().world().angles() });
        anyhow::Ok(samples.len())
    };
    sim.skills().play(motion.clone(), is_mirrored);
    let mut motion_samples = 1;
    while sim.skills().is_playing() {
        motion_samples = advance(sim)?;
    }
    // The gait balances a robot that stands, as in a game. One that is down must not get up.
    let hold_still = held(Motion::default());
    for _ in 0..(SETTLING_SECONDS / FRAME_SECONDS) as usize {
        if sim.agent().world().posture() != Posture::Upright {
            sim.skills().play(hold_still.clone(), false);
        }
        advance(sim)?;
    }
    Ok(Rollout { samples, motion_samples, posture: sim.agent().world().posture() })
}
