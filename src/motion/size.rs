//! How lengths carry over from one robot to another.

use rabona_kinematics::{Robot, RobotType};

/// A robot's height as a multiple of the default robot's. Lengths in the skills' code that follow
/// from the body are those of the default robot, and are multiplied by this.
pub fn size(robot: Robot) -> f64 {
    let height = |robot_type: RobotType| robot_type.model().standing_height();
    height(robot.types()[0]) / height(RobotType::default())
}
