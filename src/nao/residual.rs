//! Turns a policy's action into a residual on the joint targets. Stored policies depend on every number here, so none
//! may change without a new version of the format.

use std::f64::consts::FRAC_1_SQRT_2;

use rabona_kinematics::{BodySide, Joint, Joints};

/// The joints that residuals move, with the swinging side as the left.
pub const POLICY_JOINTS: [Joint; 2 * PER_SIDE] = {
    use Joint::*;
    [
        LeftHipYawPitch,
        LeftHipRoll,
        LeftHipPitch,
        LeftKnee,
        LeftAnklePitch,
        LeftAnkleRoll,
        LeftToe,
        LeftShoulderPitch,
        LeftShoulderYaw,
        RightHipYawPitch,
        RightHipRoll,
        RightHipPitch,
        RightKnee,
        RightAnklePitch,
        RightAnkleRoll,
        RightToe,
        RightShoulderPitch,
        RightShoulderYaw,
    ]
};
const PER_SIDE: usize = 9;
/// Radians for an action of 1.
const SCALES: [f64; PER_SIDE] = [0.4, 0.22, 0.3, 0.15, 0.15, 0.25, 0.5, 0.8, 0.4];

fn finite(value: f32) -> f64 {
    if value.is_finite() { value.into() } else { 0.0 }
}

/// The angles to add. Each output moves a foot along roughly one axis, as with inverse kinematics,
/// but the map is linear: the joints' top speeds are what limits a sprint or a kick.
pub fn residuals(action: &[f32], swinging: BodySide) -> Joints<f64> {
    let mut angles = Joints::default();
    for (side, values) in
        [swinging, swinging.opposite()].into_iter().zip(action.as_chunks::<PER_SIDE>().0)
    {
        let [swing, fold, pitch, spread, roll, yaw, toe, arm_swing, arm_spread] =
            std::array::from_fn(|index| SCALES[index] * finite(values[index]));
        let on_the_left = [
            (Joint::LeftHipYawPitch, yaw),
            (Joint::LeftHipRoll, spread),
            (Joint::LeftHipPitch, swing + fold + FRAC_1_SQRT_2 * yaw),
            (Joint::LeftKnee, -2.0 * fold),
            (Joint::LeftAnklePitch, fold - swing + pitch),
            (Joint::LeftAnkleRoll, roll - spread),
            (Joint::LeftToe, toe),
            (Joint::LeftShoulderPitch, arm_swing),
            (Joint::LeftShoulderYaw, arm_spread),
        ];
        for (joint, angle) in on_the_left {
            angles[joint.on(side)] =
                if side == BodySide::Left { angle } else { joint.mirror_sign() * angle };
        }
    }
    angles
}
