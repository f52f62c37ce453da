//! One motion, played once from a chosen posture.

use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Joints, Pose, Vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::env::arena::{Arena, Truth};
use crate::env::tasks::stumble;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::motion::{BRACE, Keyframe, Motion};
use crate::world::{Lying, Posture};

/// How long the robot is watched after the motion, in seconds.
const AFTERMATH_SECONDS: f64 = 1.0;
const FALL_ATTEMPTS: u32 = 40;
const FALL_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Start {
    #[value(alias = "upright", alias = "stand")]
    Standing,
    Front,
    Back,
    #[value(alias = "side")]
    Left,
    Right,
}

impl Start {
    /// How the robot then lies, and the direction in which it falls for that.
    fn fall(self) -> Option<(Lying, Vec2<Ground>)> {
        let side = |side: BodySide| (Lying::Side(side), Vec2::new(0.0, side.sign()));
        match self {
            Self::Standing => None,
            Self::Front => Some((Lying::Front, Vec2::new(1.0, 0.0))),
            Self::Back => Some((Lying::Back, Vec2::new(-1.0, 0.0))),
            Self::Left => Some(side(BodySide::Left)),
            Self::Right => Some(side(BodySide::Right)),
        }
    }
}

/// A monitor frame of the performance.
#[derive(Clone, Debug)]
pub struct Still {
    pub seconds: f64,
    pub truth: Truth,
    pub angles: Joints<f64>,
}

#[derive(Debug)]
pub struct Performance {
    pub stills: Vec<Still>,
    /// How many of them show the motion itself.
    pub playing: usize,
    /// A second after the end.
    pub posture: Posture,
}

pub fn perform(
    arena: &mut dyn Arena,
    motion: &Arc<Motion>,
    is_mirrored: bool,
    start: Start,
) -> Result<Performance> {
    // A kick finds the ball where it wants it.
    let left = if is_mirrored { 1.0 } else { -1.0 };
    let pose = Pose::new(-10.0, 0.0, 0.0);
    let ball = motion.approach.map_or(Vec2::new(0.0, 9.0), |approach| {
        pose.from_local(Vec2::new(approach.ball_ahead, left * approach.ball_aside))
    });
    let mut truth = arena.reset(pose, ball)?;
    if let Some((lying, towards)) = start.fall() {
        truth = fall(arena, pose, lying, towards)?;
    }
    let mut stills = vec![Still { seconds: 0.0, truth, angles: *arena.agent().world().angles() }];
    let mut film = |arena: &mut dyn Arena| {
        let (seconds, truth) = (stills.len() as f64 * FRAME_SECONDS, arena.advance()?);
        stills.push(Still { seconds, truth, angles: *arena.agent().world().angles() });
        anyhow::Ok(stills.len())
    };
    arena.skills().play(motion.clone(), is_mirrored);
    let mut playing = 1;
    while arena.skills().is_playing() {
        playing = film(arena)?;
    }
    let stillness = held(Motion::default());
    // The gait steadies a robot that stands, as in a game. One that does not must not get up.
    for _ in 0..(AFTERMATH_SECONDS / FRAME_SECONDS) as usize {
        if arena.agent().world().posture() != Posture::Upright {
            arena.skills().play(stillness.clone(), false);
        }
        film(arena)?;
    }
    Ok(Performance { stills, playing, posture: arena.agent().world().posture() })
}

/// A motion that then keeps its last pose.
fn held(mut motion: Motion) -> Arc<Motion> {
    motion.keyframes.push(Keyframe { seconds: 60.0, ..Keyframe::default() });
    motion.into()
}

/// Fells the robot as in a game, until it lands as wanted.
fn fall(
    arena: &mut dyn Arena,
    pose: Pose<Field>,
    lying: Lying,
    towards: Vec2<Ground>,
) -> Result<Truth> {
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    let brace = held(Motion::clone(arena.skills().repertoire().shipped(BRACE)));
    for _ in 0..FALL_ATTEMPTS {
        let model = arena.agent().world().robot_type().model();
        arena.skills().play(
            held(stumble(
                model,
                towards.rotated(rng.random_range(-0.4..0.4)),
                rng.random_range(0.1..0.4),
            )),
            false,
        );
        let mut is_bracing = false;
        for _ in 0..(FALL_SECONDS / FRAME_SECONDS) as usize {
            let truth = arena.advance()?;
            match arena.agent().world().posture() {
                Posture::Down(landed) if landed == lying => return Ok(truth),
                Posture::Upright => {}
                _ if !std::mem::replace(&mut is_bracing, true) => {
                    arena.skills().play(brace.clone(), false)
                }
                _ => {}
            }
        }
        arena.reset(pose, Vec2::new(0.0, 9.0))?;
    }
    bail!("the robot did not land on its {} in {FALL_ATTEMPTS} falls", Posture::Down(lying))
}
