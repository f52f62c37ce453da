//! What really happens to a robot and the ball.

use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Robot, Transform, Vec3};
use rabona_protocol::{Foul, FoulKind, PlayerId};

use crate::analysis::stature::stature;
use crate::analysis::torso_tracker::FRAME_SECONDS;

/// A robot that stands with bent knees has at least this share of its stature.
const RISEN_SHARE: f64 = 0.75;

/// Ground truth about one robot and the ball. Tasks judge by it; the agent never sees it.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub torso: Transform<Torso, Field>,
    pub ball: Vec3<Field>,
    /// Whether the referee would have called a self-collision during the last frame.
    pub has_self_collision: bool,
    /// Whether the referee is removing it for running into an opponent.
    pub has_charged: bool,
}

impl Truth {
    /// How near the robot is to standing, from 0 to 1.
    pub fn rise(&self, robot: Robot) -> f64 {
        let height = self.torso.origin().z() / (RISEN_SHARE * stature(robot));
        height.min(1.0) * (1.0 + self.torso.uprightness()) / 2.0
    }
}

/// Whether the player has been called for charging.
pub(super) fn has_charged(fouls: &[Foul], player: PlayerId) -> bool {
    fouls.iter().any(|foul| foul.player == player && foul.kind == FoulKind::Charging)
}

/// One robot's truth at the last frame, and at the one before.
#[derive(Clone, Copy, Debug)]
pub struct TruthPair {
    pub now: Truth,
    pub before: Truth,
}

/// Velocities are means over the frame, in m/s and rad/s.
impl TruthPair {
    pub fn at_rest(truth: Truth) -> Self {
        Self { now: truth, before: truth }
    }

    pub fn velocity(&self) -> Vec3<Field> {
        (self.now.torso.origin() - self.before.torso.origin()) / FRAME_SECONDS
    }

    pub fn spin(&self) -> Vec3<Field> {
        let turn = self.now.torso.rotation() / self.before.torso.rotation();
        Vec3::from_raw(turn.scaled_axis() / FRAME_SECONDS)
    }

    pub fn ball_velocity(&self) -> Vec3<Field> {
        (self.now.ball - self.before.ball) / FRAME_SECONDS
    }
}
