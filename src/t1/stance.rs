//! Standing still. The T1 has no scripted walk: its learned gait makes every step.

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joint, Joints, Vec2};
use rabona_protocol::CYCLE;

use super::embodiment::stance;
use crate::motion::GaitParameters;
use crate::skills::{LocomotionTarget, ScriptedGait, Step};
use crate::soccer::World;

/// How long the joints take from any other pose into the stance, in seconds.
const ENTRY_SECONDS: f64 = 0.16;
/// The ankles lean against the torso's tilt, in rad/rad, and against its speed, in rad/(m/s).
const ANKLE_PER_TILT: f64 = 0.2;
const ANKLE_PER_SPEED: f64 = 0.25;
/// A robot that tilts by more than this in radians, or moves faster than this in m/s, has to step.
const ALARMING_TILT: f64 = 0.14;
const ALARMING_SPEED: f64 = 0.35;

#[derive(Clone, Debug, Default)]
pub struct Stance {
    /// The targets that it started from, and the share of the way from them that is done.
    start: Joints<f64>,
    progress: f64,
    is_losing_balance: bool,
    /// Where it falls, positive to the left.
    leftwards: f64,
}

impl ScriptedGait for Stance {
    fn restart(&mut self, targets: &Joints<f64>) {
        *self = Self { start: *targets, ..Self::default() };
    }

    fn advance(
        &mut self,
        _: &GaitParameters,
        _: Option<LocomotionTarget>,
        world: &World,
        targets: &mut Joints<f64>,
    ) {
        self.progress = (self.progress + CYCLE / ENTRY_SECONDS).min(1.0);
        for (joint, angle) in stance() {
            targets[joint] = self.start[joint] + self.progress * (angle - self.start[joint]);
        }
        let (tilt, velocity) = (-world.up().xy(), world.velocity());
        for side in BodySide::BOTH {
            targets[Joint::LeftAnklePitch.on(side)] +=
                ANKLE_PER_TILT * tilt.x() + ANKLE_PER_SPEED * velocity.x();
        }
        self.is_losing_balance =
            tilt.length() > ALARMING_TILT || velocity.length() > ALARMING_SPEED;
        self.leftwards = tilt.y() + velocity.y();
    }

    fn is_stepping(&self) -> bool {
        self.is_losing_balance
    }

    fn step(&self) -> Step {
        Step::new(if self.leftwards > 0.0 { BodySide::Left } else { BodySide::Right }, 0.0)
    }

    fn velocity(&self) -> Vec2<Ground> {
        Vec2::zero()
    }
}
