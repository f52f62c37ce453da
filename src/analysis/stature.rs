//! The unit of those thresholds that go with a robot's size.

use rabona_kinematics::Robot;

use crate::util::statistics::rounded;

/// How high a standing robot carries its torso, in metres. It is rounded to a decimetre, and the
/// same for all types, so that the players of one game are judged alike.
pub fn stature(robot: Robot) -> f64 {
    rounded(robot.types()[0].model().standing_height(), 1)
}
