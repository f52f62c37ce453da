//! The rhythm of all learned skills: steps on the spot by inverse kinematics, which a policy corrects.
//!
//! It does not read `walk.toml`, or tuning that would spoil every policy. Stored policies depend on
//! every number here, so none may change without a new version of the format.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use nalgebra::{UnitQuaternion, vector};
use rabona_kinematics::{BodySide, Joint, Joints, Model, Transform, Vec3};
use rabona_protocol::CYCLE;

use super::observation::{Cue, Limbs, Observation, moved_joints, observe};
use crate::world::World;

/// The corrections of the swinging side, those of the standing side, and the tempo.
pub const ACTIONS: usize = 2 * PER_SIDE + 1;
const PER_SIDE: usize = 9;

pub type Action = [f32; ACTIONS];

const STEP_SECONDS: f64 = 0.14;
/// In metres: how much lower the hips are than on straight legs, and how high a foot rises.
const CROUCH: f64 = 0.045;
const LIFT: f64 = 0.03;
const FEET_BEHIND: f64 = 0.01;
const TOE_OUT: f64 = 0.1;
/// The share of the way to its target that a joint goes in a cycle. It smooths exploration.
const RESPONSE: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub struct Stepper {
    swinging: BodySide,
    /// From 0 to 1 over a step.
    phase: f64,
    has_just_landed: bool,
}

impl Stepper {
    pub fn new(swinging: BodySide, phase: f64) -> Self {
        Self { swinging, phase, has_just_landed: false }
    }

    /// Whether one step has ended, and the next is about to begin.
    pub fn has_just_landed(&self) -> bool {
        self.has_just_landed
    }

    pub fn observe(&self, cue: &Cue, limbs: Limbs<'_>, world: &World) -> Observation {
        observe(self.swinging, self.phase, cue, limbs, world)
    }

    /// Moves the arms' and legs' targets on from the present angles, by one cycle.
    pub fn advance(&mut self, model: &Model, action: &Action, targets: &mut Joints<f64>) {
        let action = action.map(|value| if value.is_finite() { f64::from(value) } else { 0.0 });
        self.phase += CYCLE / STEP_SECONDS * (0.5 * action[ACTIONS - 1]).clamp(-1.2, 0.6).exp();

        let mut pose = Joints::default();
        for (side, corrections) in BodySide::BOTH.into_iter().zip(action.as_chunks().0) {
            let rise =
                if side == BodySide::Left { LIFT * (PI * self.phase).sin().max(0.0) } else { 0.0 };
            let corrected = left_side(model, rise, corrections);
            for joint in moved_joints().take(PER_SIDE) {
                let sign = if side == BodySide::Left { 1.0 } else { joint.mirror_sign() };
                pose[joint.on(side)] = sign * corrected[joint];
            }
        }
        let pose = if self.swinging == BodySide::Left { pose } else { pose.mirrored() };
        for joint in moved_joints() {
            targets[joint] += RESPONSE * (pose[joint] - targets[joint]);
        }
        for side in BodySide::BOTH {
            targets[Joint::LeftArmRoll.on(side)] = -side.sign() * FRAC_PI_2;
            targets[Joint::LeftElbow.on(side)] = -side.sign() * 0.3;
        }

        self.has_just_landed = self.phase >= 1.0;
        if self.has_just_landed {
            (self.swinging, self.phase) = (self.swinging.opposite(), self.phase - 1.0);
        }
    }
}

/// The angles of the left leg and shoulder. Each correction moves the foot in about one way alone,
/// and yet is linear in the joints, whose top speeds are what limits a sprint or a kick.
fn left_side(model: &Model, rise: f64, corrections: &[f64; PER_SIDE]) -> Joints<f64> {
    /// Radians for an action of 1.
    const SCALES: [f64; PER_SIDE] = [0.4, 0.22, 0.3, 0.15, 0.15, 0.25, 0.5, 0.8, 0.4];
    let [swing, fold, pitch, spread, roll, yaw, toe, arm_swing, arm_spread] =
        std::array::from_fn(|index| SCALES[index] * corrections[index]);

    let mut angles = Joints::default();
    let sole = model.hip(BodySide::Left).raw()
        + vector![-FEET_BEHIND, 0.0, CROUCH + rise - model.leg_length()];
    let rotation = UnitQuaternion::from_euler_angles(0.0, 0.0, TOE_OUT);
    model
        .solve_leg(BodySide::Left, &Transform::new(Vec3::from_raw(sole), rotation))
        .apply(&mut angles);

    angles[Joint::LeftHipYawPitch] += yaw;
    angles[Joint::LeftHipRoll] += spread;
    angles[Joint::LeftHipPitch] += swing + fold + FRAC_1_SQRT_2 * yaw;
    angles[Joint::LeftKnee] -= 2.0 * fold;
    angles[Joint::LeftAnklePitch] += fold - swing + pitch;
    angles[Joint::LeftAnkleRoll] += roll - spread;
    angles[Joint::LeftToe] = 0.1 + toe;
    angles[Joint::LeftShoulderPitch] = -1.2 + arm_swing;
    angles[Joint::LeftShoulderYaw] = 0.35 + arm_spread;
    angles
}
