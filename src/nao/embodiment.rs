//! The Nao's part in the skills.

use rabona_kinematics::{BodySide, Joint, Joints, RobotType};

use super::gait::Gait;
use super::residual::{POLICY_JOINTS, residuals};
use super::self_collision::avoid_self_collision;
use super::stepper;
use crate::motion::GaitParameters;
use crate::skills::{Embodiment, Step};

/// The limit on the hips' inward roll in a kick, in radians. A robot that is bumped in mid-swing
/// would otherwise cross its legs into a self-collision.
const KICK_CROSSING: f64 = 0.5;

#[derive(Debug)]
pub struct NaoEmbodiment;

impl Embodiment for NaoEmbodiment {
    fn policy_joints(&self) -> &'static [Joint] {
        &POLICY_JOINTS
    }

    fn step_seconds(&self) -> f64 {
        stepper::STEP_SECONDS
    }

    fn residuals(&self, action: &[f32], swinging: BodySide) -> Joints<f64> {
        residuals(action, swinging)
    }

    fn step(&self, robot_type: RobotType, step: Step, action: &[f32], targets: &mut Joints<f64>) {
        stepper::advance(robot_type, step, action, targets);
    }

    fn uncross_legs(&self, targets: &mut Joints<f64>) {
        stepper::limit_crossing(targets, KICK_CROSSING);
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
}
