//! The T1's base motion, and what a policy's outputs do to it. Stored policies depend on every
//! number here.
//!
//! Pitch joints turn about y: a hip swings its leg backwards, and a knee bends, at positive angles.

use std::f64::consts::PI;

use rabona_kinematics::{Joint, Joints, RobotType};
#[cfg(feature = "lab")]
use rabona_kinematics::{Vec2, frames::Ground};

use super::arms;
use crate::motion::{GaitParameters, PolicyCommand, Term};
use crate::skills::{Embodiment, Kicking, RESPONSE, ResidualMap, Step, limit_crossing, residuals};

const STEP_SECONDS: f64 = 0.28;
/// The fold of the swinging leg in mid-step, in radians. It lifts the foot by 6 cm.
const LIFT: f64 = 0.28;
/// The hips may roll inwards by this much together, in radians. Beyond it the shins collide.
const CROSSING: f64 = 0.2;
/// The waist's stop is at 1.57 rad.
const WIDEST_TWIST: f64 = 1.45;
/// Each output moves a foot along roughly one axis, and keeps its sole level.
const RESIDUALS: &ResidualMap = &[
    (0.45, &[(Joint::LeftHipPitch, -1.0), (Joint::LeftAnklePitch, 1.0)]),
    (0.25, &[(Joint::LeftHipPitch, -1.0), (Joint::LeftKnee, 2.0), (Joint::LeftAnklePitch, -1.0)]),
    (0.4, &[(Joint::LeftAnklePitch, 1.0)]),
    (0.18, &[(Joint::LeftHipRoll, 1.0), (Joint::LeftAnkleRoll, -1.0)]),
    (0.2, &[(Joint::LeftAnkleRoll, 1.0)]),
    (0.25, &[(Joint::LeftHipYaw, 1.0)]),
    (0.5, &[(Joint::LeftShoulderPitch, -1.0)]),
];

/// With the swinging side as the left.
const POLICY_JOINTS: [Joint; 14] = {
    use Joint::*;
    [
        LeftHipPitch,
        LeftHipRoll,
        LeftHipYaw,
        LeftKnee,
        LeftAnklePitch,
        LeftAnkleRoll,
        LeftShoulderPitch,
        RightHipPitch,
        RightHipRoll,
        RightHipYaw,
        RightKnee,
        RightAnklePitch,
        RightAnkleRoll,
        RightShoulderPitch,
    ]
};

/// The left side of a standing robot. The centre of mass is over the middle of the soles, and the
/// arms stay within what the referee allows for a handball.
const STANCE: [(Joint, f64); 11] = [
    (Joint::Waist, 0.0),
    (Joint::LeftShoulderPitch, 0.15),
    (Joint::LeftShoulderRoll, -1.38),
    (Joint::LeftElbowPitch, 0.0),
    (Joint::LeftElbow, -0.6),
    (Joint::LeftHipPitch, -0.32),
    (Joint::LeftHipRoll, 0.0),
    (Joint::LeftHipYaw, 0.0),
    (Joint::LeftKnee, 0.56),
    (Joint::LeftAnklePitch, -0.24),
    (Joint::LeftAnkleRoll, 0.0),
];

/// Every joint below the head, with its angle in the stance.
pub fn stance() -> impl Iterator<Item = (Joint, f64)> {
    let right = STANCE.map(|(joint, angle)| (joint.mirrored(), joint.mirror_sign() * angle));
    STANCE.into_iter().chain(right.into_iter().filter(|&(joint, _)| joint != Joint::Waist))
}

#[derive(Debug)]
pub struct T1Embodiment;

impl Embodiment for T1Embodiment {
    fn policy_joints(&self) -> &'static [Joint] {
        &POLICY_JOINTS
    }

    /// The T1 senses no force on its feet, and its motors lag behind their targets.
    fn substitute(&self, term: Term) -> Option<&'static [Term]> {
        (term == Term::Load).then_some(&[Term::Targets, Term::Altitude, Term::Uprightness])
    }

    fn has_scripted_walk(&self) -> bool {
        false
    }

    fn step_seconds(&self) -> f64 {
        STEP_SECONDS
    }

    fn kicking(&self) -> Kicking {
        Kicking {
            longest: 35.0,
            swing_seconds: 0.2,
            striding_speed: 2.2,
            fastest_ball: 3.0,
            airborne_ball: 4.0,
            roll_seconds: 3.0,
        }
    }

    fn residual_map(&self) -> &'static ResidualMap {
        RESIDUALS
    }

    fn step(&self, _: RobotType, step: Step, action: &[f32], targets: &mut Joints<f64>) {
        let mut offsets = residuals(RESIDUALS, action, step.swinging);
        let fold = LIFT * (PI * step.phase).sin().max(0.0);
        offsets[Joint::LeftHipPitch.on(step.swinging)] -= fold;
        offsets[Joint::LeftKnee.on(step.swinging)] += 2.0 * fold;
        offsets[Joint::LeftAnklePitch.on(step.swinging)] -= fold;
        for (joint, angle) in stance().filter(|&(joint, _)| joint != Joint::Waist) {
            targets[joint] += RESPONSE * (angle + offsets[joint] - targets[joint]);
        }
        self.uncross_legs(targets);
    }

    /// Zero is the stance, and the filter smooths the exploration noise.
    fn joint_target(&self, joint: Joint, output: f64, last: f64) -> f64 {
        let standing = stance().find(|&(known, _)| known == joint).map_or(0.0, |(_, angle)| angle);
        last + RESPONSE * (standing + output - last)
    }

    fn uncross_legs(&self, targets: &mut Joints<f64>) {
        limit_crossing(targets, CROSSING);
    }

    fn widest_twist(&self) -> f64 {
        WIDEST_TWIST
    }

    fn carry_upper_body(&self, command: &PolicyCommand, targets: &mut Joints<f64>) {
        targets[Joint::Waist] += RESPONSE * (command.twist - targets[Joint::Waist]);
        match command.reach {
            Some(ball) => arms::reach(ball, targets),
            None => arms::tuck(targets),
        }
    }

    fn stand(&self, _: RobotType, _: &GaitParameters, targets: &mut Joints<f64>) {
        stance().for_each(|(joint, angle)| targets[joint] = angle);
    }

    #[cfg(feature = "lab")]
    fn stumble(&self, _: RobotType, towards: Vec2<Ground>) -> Joints<f64> {
        let mut angles = Joints::default();
        stance().for_each(|(joint, angle)| angles[joint] = angle);
        for side in rabona_kinematics::BodySide::BOTH {
            // The leg on the side of the fall gives way.
            let fold = 0.6 * (side.sign() * towards.y()).max(0.0);
            angles[Joint::LeftHipPitch.on(side)] += 0.3 * towards.x() - fold;
            angles[Joint::LeftKnee.on(side)] += 2.0 * fold;
            angles[Joint::LeftAnklePitch.on(side)] -= 0.55 * towards.x() + fold;
            angles[Joint::LeftAnkleRoll.on(side)] += 0.3 * towards.y();
        }
        angles
    }
}
