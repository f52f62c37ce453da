//! The Nao's part in the skills.

use rabona_kinematics::{Joint, Joints, RobotType};
#[cfg(feature = "lab")]
use {
    nalgebra::{UnitQuaternion, vector},
    rabona_kinematics::frames::Ground,
    rabona_kinematics::nao::self_collision::{FOUL_DEPTH, deepest_overlap},
    rabona_kinematics::nao::solve_leg,
    rabona_kinematics::{BodySide, Transform, Vec2, Vec3},
};

use super::gait::Gait;
use super::self_collision::avoid_self_collision;
use super::stepper;
use crate::motion::GaitParameters;
use crate::skills::{Embodiment, ResidualMap, Step, limit_crossing};

/// The limit on the hips' inward roll in a kick, in radians. A robot that is bumped in mid-swing
/// would otherwise cross its legs into a self-collision.
const KICK_CROSSING: f64 = 0.5;

#[derive(Debug)]
pub struct NaoEmbodiment;

impl Embodiment for NaoEmbodiment {
    fn policy_joints(&self) -> &'static [Joint] {
        &stepper::POLICY_JOINTS
    }

    fn step_seconds(&self) -> f64 {
        stepper::STEP_SECONDS
    }

    fn residual_map(&self) -> &'static ResidualMap {
        stepper::RESIDUALS
    }

    fn step(&self, robot_type: RobotType, step: Step, action: &[f32], targets: &mut Joints<f64>) {
        stepper::advance(robot_type, step, action, targets);
    }

    fn uncross_legs(&self, targets: &mut Joints<f64>) {
        limit_crossing(targets, KICK_CROSSING);
    }

    fn avoid_self_collision(
        &self,
        robot_type: RobotType,
        angles: &Joints<f64>,
        targets: &mut Joints<f64>,
        limit: f64,
    ) {
        avoid_self_collision(robot_type, angles, targets, limit);
    }

    fn stand(&self, robot_type: RobotType, gait: &GaitParameters, targets: &mut Joints<f64>) {
        Gait::stand(robot_type.model(), gait, targets);
    }

    #[cfg(feature = "lab")]
    fn stumble(&self, robot_type: RobotType, towards: Vec2<Ground>) -> Joints<f64> {
        let (model, mut angles) = (robot_type.model(), Joints::default());
        let tipping =
            UnitQuaternion::from_scaled_axis(towards.perpendicular().raw().push(0.0) * -0.35);
        for side in BodySide::BOTH {
            let sole = model.hip(side).raw() + vector![0.0, 0.0, 0.06 - model.leg_length()]
                - towards.raw().push(0.0) * 0.08;
            solve_leg(model, side, &Transform::new(Vec3::from_raw(sole), tipping))
                .apply(&mut angles);
        }
        angles
    }

    #[cfg(feature = "lab")]
    fn nearness_to_self_collision(&self, robot_type: RobotType, angles: &Joints<f64>) -> f64 {
        const HARMLESS_OVERLAP: f64 = 0.65 * FOUL_DEPTH;
        let depth = deepest_overlap(robot_type, angles, HARMLESS_OVERLAP);
        ((depth - HARMLESS_OVERLAP) / (FOUL_DEPTH - HARMLESS_OVERLAP)).min(1.0)
    }
}
