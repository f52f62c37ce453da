//! The command for a user's own learned skill.

use rabona_kinematics::Pose;
use rabona_kinematics::frames::Field;

/// What a learned skill of one's own is told, besides how the robot's body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Goal {
    pub(crate) pose: Option<Pose<Field>>,
    pub(crate) ball_direction: Option<f64>,
    pub(crate) amount: f64,
}

impl Goal {
    /// With the way to this pose.
    #[must_use]
    pub fn with_pose(self, pose: Pose<Field>) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// With the ball's place and velocity, and this direction for it.
    #[must_use]
    pub fn with_ball(self, direction: f64) -> Self {
        Self { ball_direction: Some(direction), ..self }
    }

    /// With a number that means what the skill's training makes of it.
    #[must_use]
    pub fn with_amount(self, amount: f64) -> Self {
        Self { amount, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        let pose = self.pose.map_or(0.0, |pose| pose.position.length() + pose.heading);
        (pose + self.ball_direction.unwrap_or(0.0) + self.amount).is_finite()
    }
}
