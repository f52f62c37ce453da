//! What the server tells an agent each cycle.

mod parse;
mod write;

use arrayvec::ArrayVec;
use nalgebra::{Quaternion, UnitQuaternion};
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Joint, Joints, Transform, Vec3};

use super::speech::Speech;
use super::wire::LANDMARKS;
use crate::game::{PlayMode, Score, Side};
use crate::names::Unum;
use crate::polar::Polar;

/// The names of the points by which robots are seen: the head, the left foot and the right foot.
pub const VISIBLE_PARTS: [&str; 3] = ["head", "lfoot", "rfoot"];

/// One message from the server. Its texts borrow from the frame.
///
/// Readings have no noise, and are 5 ms old. Every number is finite: a reading with `nan` in it is
/// left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Percept<'a> {
    /// Seconds since the server started. It can read 0.01 too low.
    pub now: Option<f64>,
    /// Clock, mode, names and score.
    pub game: Option<GameState<'a>>,
    /// The torso's, in the server's frame. Its three decimals leave it a little short of a unit.
    pub orientation: Option<Quaternion<f64>>,
    /// The torso's, in the server's frame.
    pub position: Option<Vec3<Field>>,
    /// The torso's angular velocity, in rad/s.
    pub gyro: Option<Vec3<Torso>>,
    /// Acceleration less gravity, in m/s².
    pub accelerometer: Option<Vec3<Torso>>,
    /// Joint angles.
    pub angles: Joints<Option<f64>>,
    /// Joint speeds, in rad/s.
    pub speeds: Joints<Option<f64>>,
    /// What other robots, of either team, have just said.
    pub heard: ArrayVec<Heard, 21>,
    /// What the camera sees, every second cycle.
    pub vision: Option<Vision<'a>>,
}

impl Percept<'_> {
    /// The torso's pose in the server's frame.
    pub fn torso(&self) -> Option<Transform<Torso, Field>> {
        Some(Transform::new(self.position?, UnitQuaternion::try_new(self.orientation?, 0.5)?))
    }
}

/// The referee's part of a percept.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct GameState<'a> {
    /// The game clock, in seconds.
    pub clock: Option<f64>,
    /// The play mode, unless it is one that we do not know.
    pub mode: Option<PlayMode>,
    /// The names of the teams that have joined, by [`Side`].
    pub teams: [Option<&'a str>; 2],
    /// The score.
    pub score: Option<Score>,
}

impl GameState<'_> {
    /// The side of the team with this name.
    pub fn side_of(&self, team: &str) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.teams[side] == Some(team))
    }
}

/// One camera frame. It takes in 60° to each side, upwards and downwards, and nothing hides anything.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vision<'a> {
    /// By place in [`LANDMARKS`].
    pub landmarks: [Option<Polar>; LANDMARKS.len()],
    /// The ball's centre.
    pub ball: Option<Polar>,
    /// Everyone with a point in view, which includes our own feet.
    pub players: ArrayVec<SeenPlayer<'a>, 22>,
}

/// A robot in view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeenPlayer<'a> {
    /// Its team's name.
    pub team: &'a str,
    /// Its number.
    pub unum: Unum,
    /// By place in [`VISIBLE_PARTS`].
    pub parts: [Option<Polar>; VISIBLE_PARTS.len()],
}

/// Something that was said. The server does not tell by whom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heard {
    /// The direction to the speaker from our head, left positive, cut to whole degrees.
    pub azimuth: f64,
    /// The message.
    pub speech: Speech,
}
