//! Ground truth at one instant.

use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joints, RobotType, Transform, Vec3};

use crate::game::{Foul, PlayMode, PlayerId, Score};
use crate::pitch::Pitch;

/// The true state of a game, in the server's frame.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The game clock, in seconds.
    pub clock: f64,
    /// The play mode.
    pub mode: PlayMode,
    /// The teams' names, empty until they have joined.
    pub teams: [String; 2],
    /// The score.
    pub score: Score,
    /// The ball's centre.
    pub ball: Vec3<Field>,
    /// Every robot that is on a team.
    pub players: Vec<PlayerPose>,
    /// The fouls since the previous snapshot. A removal repeats while the robot is held.
    pub fouls: Vec<Foul>,
    /// The sizes of pitch, goals and ball. Those that the server does not state are the league's.
    pub pitch: Pitch,
    /// Whether the second half has begun.
    pub is_second_half: bool,
    /// For each side, the seconds until it may score again after pass mode.
    pub scoring_ban: [f64; 2],
}

/// Where a robot is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayerPose {
    /// Its side and number.
    pub id: PlayerId,
    /// Its robot type.
    pub robot_type: RobotType,
    /// Its torso's pose.
    pub torso: Transform<Torso, Field>,
    /// Its joint angles. A reader leaves them at zero without
    /// [`follow_joints`](crate::MonitorReader::follow_joints).
    pub angles: Joints<f64>,
}

impl PlayerPose {
    /// A robot in this pose.
    pub fn new(
        id: PlayerId,
        robot_type: RobotType,
        torso: Transform<Torso, Field>,
        angles: Joints<f64>,
    ) -> Self {
        Self { id, robot_type, torso, angles }
    }
}
