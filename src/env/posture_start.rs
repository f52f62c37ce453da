//! The postures from which a single motion can be tried.

use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::measures::frames;
use super::simulation::{Simulation, Truth};
use super::stumble::stumble;
pub(crate) use crate::motion::Start;
use crate::motion::{Keyframe, Motion};
use crate::skills::BRACE;
use crate::soccer::{Lying, Posture};

const FALL_ATTEMPTS: u32 = 40;
const FALL_SECONDS: f64 = 3.0;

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

    /// Stands the robot at a pose. For a lying posture it then falls as in a game, until it lands so.
    pub fn prepare(
        self,
        sim: &mut dyn Simulation,
        pose: Pose<Field>,
        ball: Vec2<Field>,
        rng: &mut Pcg64Mcg,
    ) -> Result<Truth> {
        let Some((lying, towards)) = self.fall() else { return sim.reset(pose, ball) };
        let brace = held(Motion::clone(sim.skills().repertoire().shipped(BRACE)));
        for _ in 0..FALL_ATTEMPTS {
            sim.reset(pose, ball)?;
            let towards = towards.rotated(rng.random_range(-0.4..0.4));
            let stumble = stumble(sim.skills().repertoire(), towards, rng.random_range(0.1..0.4));
            sim.skills().play(held(stumble), false);
            for _ in 0..frames(FALL_SECONDS) {
                let truth = sim.advance()?;
                match sim.agent().world().posture() {
                    Posture::Down(landed) if landed == lying => return Ok(truth),
                    Posture::Upright => {}
                    _ => sim.skills().play(brace.clone(), false),
                }
            }
        }
        bail!("the robot did not land on its {} in {FALL_ATTEMPTS} falls", Posture::Down(lying))
    }
}

/// The motion, and then its last pose for a minute.
pub fn held(mut motion: Motion) -> Arc<Motion> {
    motion.keyframes.push(Keyframe { seconds: 60.0, ..Keyframe::default() });
    motion.into()
}
