//! The base motion of the learned gaits: steps on the spot, by inverse kinematics.
//!
//! It does not read `walk.toml`, or tuning that would spoil every policy. Stored policies depend on
//! every number here, so none may change without a new version of the format.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};
use std::sync::LazyLock;

use nalgebra::{UnitQuaternion, Vector3, vector};
use rabona_kinematics::{BodySide, Joint, Joints, Model, RobotType, Transform, Vec3};

use crate::skills::{RESPONSE, ResidualMap, Step, limit_crossing, residuals};

/// Each output moves a foot along roughly one axis, as with inverse kinematics, but the map is
/// linear: the joints' top speeds are what limits a sprint or a kick.
pub const RESIDUALS: &ResidualMap = &[
    (0.4, &[(Joint::LeftHipPitch, 1.0), (Joint::LeftAnklePitch, -1.0)]),
    (0.22, &[(Joint::LeftHipPitch, 1.0), (Joint::LeftKnee, -2.0), (Joint::LeftAnklePitch, 1.0)]),
    (0.3, &[(Joint::LeftAnklePitch, 1.0)]),
    (0.15, &[(Joint::LeftHipRoll, 1.0), (Joint::LeftAnkleRoll, -1.0)]),
    (0.15, &[(Joint::LeftAnkleRoll, 1.0)]),
    (0.25, &[(Joint::LeftHipYawPitch, 1.0), (Joint::LeftHipPitch, FRAC_1_SQRT_2)]),
    (0.5, &[(Joint::LeftToe, 1.0)]),
    (0.8, &[(Joint::LeftShoulderPitch, 1.0)]),
    (0.4, &[(Joint::LeftShoulderYaw, 1.0)]),
];
/// The joints that residuals move, with the swinging side as the left.
pub const POLICY_JOINTS: [Joint; 18] = {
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

pub const STEP_SECONDS: f64 = 0.14;
/// How much lower the hips are than on straight legs, in metres.
const CROUCH: f64 = 0.045;
/// How high the swinging foot rises, in metres.
const LIFT: f64 = 0.03;
/// How far the feet are behind the hips, in metres.
const FEET_BEHIND: f64 = 0.01;
/// How far each foot points outwards, in radians.
const TOE_OUT: f64 = 0.1;
/// Limits on the hips' inward roll and the arms' spread, in radians. Beyond them limbs collide, and
/// the referee freezes them.
const CROSSING: f64 = 0.17;
const LEAST_ARM_SPREAD: f64 = 0.25;
/// Poses are interpolated between this many heights of the foot, which saves solving the leg in every
/// cycle. The error is below the 0.01° to which the server reports an angle.
const TABLE_STEPS: usize = 24;

/// Moves the arms' and legs' targets on from the present angles, by one cycle.
pub fn advance(robot_type: RobotType, step: Step, action: &[f32], targets: &mut Joints<f64>) {
    let (pose, residuals) = (pose(robot_type, step), residuals(RESIDUALS, action, step.swinging));
    for joint in POLICY_JOINTS {
        targets[joint] += RESPONSE * (pose[joint] + residuals[joint] - targets[joint]);
    }
    limit_crossing(targets, CROSSING);
    for side in BodySide::BOTH {
        let spread = &mut targets[Joint::LeftShoulderYaw.on(side)];
        *spread = side.sign() * (side.sign() * *spread).max(LEAST_ARM_SPREAD);
        targets[Joint::LeftArmRoll.on(side)] = -side.sign() * FRAC_PI_2;
        targets[Joint::LeftElbow.on(side)] = -side.sign() * 0.3;
    }
}

fn pose(robot_type: RobotType, step: Step) -> Joints<f64> {
    static TABLES: LazyLock<[[Vec<Joints<f64>>; 2]; 5]> = LazyLock::new(|| {
        RobotType::NAO.map(|each| BodySide::BOTH.map(|side| lifting_poses(each.model(), side)))
    });
    let position = (PI * step.phase).sin().max(0.0) * TABLE_STEPS as f64;
    let index = (position as usize).min(TABLE_STEPS - 1);
    let table = &TABLES[robot_type.index()][step.swinging as usize];
    let (low, high, share) = (&table[index], &table[index + 1], position - index as f64);
    Joints::from_fn(|joint| low[joint] + share * (high[joint] - low[joint]))
}

/// The poses with one foot at evenly spaced heights, from the ground to [`LIFT`].
fn lifting_poses(model: &Model, side: BodySide) -> Vec<Joints<f64>> {
    let rises = (0..=TABLE_STEPS).map(|step| LIFT * step as f64 / TABLE_STEPS as f64);
    rises.map(|rise| lifting_pose(model, side, rise)).collect()
}

fn lifting_pose(model: &Model, lifted: BodySide, rise: f64) -> Joints<f64> {
    let mut angles = Joints::default();
    for side in BodySide::BOTH {
        place_foot(model, side, 0.0, &mut angles);
        angles[Joint::LeftShoulderPitch.on(side)] = -1.2;
        angles[Joint::LeftShoulderYaw.on(side)] = side.sign() * 0.35;
    }
    place_foot(model, lifted, rise, &mut angles);
    angles
}

/// Sets a leg's angles, with its sole `rise` metres above the ground.
fn place_foot(model: &Model, side: BodySide, rise: f64, angles: &mut Joints<f64>) {
    let sole =
        model.hip(side).raw() + vector![-FEET_BEHIND, 0.0, CROUCH + rise - model.leg_length()];
    let rotation = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), side.sign() * TOE_OUT);
    rabona_kinematics::nao::solve_leg(model, side, &Transform::new(Vec3::from_raw(sole), rotation))
        .apply(angles);
    angles[Joint::LeftToe.on(side)] = 0.1;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interpolated_pose_is_the_exact_one_to_a_hundredth_of_a_degree() {
        for robot_type in RobotType::NAO {
            for (step, side) in (0..=200).zip(BodySide::BOTH.into_iter().cycle()) {
                let phase = f64::from(step) / 190.0;
                let rise = LIFT * (PI * phase).sin().max(0.0);
                let exact = lifting_pose(robot_type.model(), side, rise);
                let pose = pose(robot_type, Step::new(side, phase));
                for joint in Joint::NAO {
                    assert!((pose[joint] - exact[joint]).abs() < 0.01_f64.to_radians());
                }
            }
        }
    }
}
