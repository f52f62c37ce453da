//! Ground truth at one instant.

use std::borrow::Cow;
use std::f64::consts::PI;

use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joints, Robot, RobotType, Transform, Vec3};

use crate::game::{Foul, PlayMode, PlayerId, Score, Side};
use crate::pitch::Pitch;

/// The true state of a game, in the server's frame.
///
/// A [`Side`] in it is the end that a team defends now. See [`Self::as_started`] for following a
/// team through a change of ends.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The robot that the game is played with.
    pub robot: Robot,
    /// Seconds since the server started, if it tells.
    pub now: Option<f64>,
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
    /// Whether each team now defends the other end than in the game's or the stream's first frame.
    pub has_changed_ends: bool,
}

impl Snapshot {
    /// The side on which the team that is now on `side` started, and the other way round.
    pub fn starting_side(&self, side: Side) -> Side {
        if self.has_changed_ends { side.opponent() } else { side }
    }

    /// The game as if the teams had kept their ends. After a change, that is the view from the
    /// other sideline, in which the team that started on the left is on the left again.
    pub fn as_started(&self) -> Cow<'_, Self> {
        if !self.has_changed_ends {
            return Cow::Borrowed(self);
        }
        let mut turned = self.clone();
        turned.swap_sides();
        turned.ball = Side::Right.view(self.ball);
        let half_turn = Isometry3::rotation(Vector3::z() * PI);
        for player in &mut turned.players {
            player.torso = Transform::from_raw(half_turn * player.torso.raw());
        }
        Cow::Owned(turned)
    }

    /// Gives each team, with all that belongs to it, the other [`Side`]. Nothing moves.
    pub fn swap_sides(&mut self) {
        self.has_changed_ends ^= true;
        self.teams.reverse();
        self.score.reverse();
        self.scoring_ban.reverse();
        if let PlayMode::For(side, _) = &mut self.mode {
            *side = side.opponent();
        }
        let offenders = self.fouls.iter_mut().map(|foul| &mut foul.player);
        for id in self.players.iter_mut().map(|player| &mut player.id).chain(offenders) {
            id.side = id.side.opponent();
        }
    }

    /// Whether these names, which a later frame states, put a team on the other side.
    pub fn is_change_of_ends(&self, teams: [&str; 2]) -> bool {
        Side::BOTH.into_iter().any(|side| {
            let name = teams[side];
            !name.is_empty() && name != self.teams[side] && name == self.teams[side.opponent()]
        })
    }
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
