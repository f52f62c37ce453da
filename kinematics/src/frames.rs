//! Coordinate frames, as types. All are right-handed.

/// Origin at the centre spot, x towards the opponents' goal, z up.
///
/// The right team's field frame is the server's turned by half a turn. The twin and the monitor
/// use the left team's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {}

/// Origin on the ground below the torso, x along the robot's heading, z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {}

/// Origin at the torso's, x out of the chest, z towards the neck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Torso {}

/// Origin at the camera, x along the line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {}

/// Origin on a foot's sole below the ankle, x towards the toes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sole {}

/// Origin at a body part's, axes along the torso's when every joint is at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Body {}
