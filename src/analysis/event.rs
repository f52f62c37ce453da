//! What happens in a game.

use std::fmt;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{PlayerId, Side};
use serde::{Deserialize, Serialize};

use crate::util::statistics::rounded;

/// When a frame was taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Seconds since the first frame.
    pub time: f64,
    /// The game clock, which stands still before a kick-off.
    pub clock: f64,
}

/// Positions are in metres, with the goal of the team that started on the left at negative x.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// When it began, in seconds since the first frame.
    pub time: f64,
    pub clock: f64,
    pub kind: EventKind,
    #[serde(with = "side_as_index")]
    pub side: Side,
    /// Nobody is named for an own goal, or for a ball that the referee awards.
    pub unum: Option<u8>,
    /// The ball's place, or the player's in a fall, a dive or a foul.
    pub from: [f64; 2],
    /// Where a shot or a pass ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<[f64; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Outcome>,
    /// The team mate who took a completed pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receiver: Option<u8>,
    /// The kind of a foul.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub foul: Option<String>,
    /// The opponent who put the ball into his own goal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_goal_by: Option<u8>,
}

impl Event {
    pub fn of_team(kind: EventKind, moment: Moment, side: Side, place: Vec2<Field>) -> Self {
        Self {
            time: rounded(moment.time, 2),
            clock: rounded(moment.clock, 2),
            kind,
            side,
            unum: None,
            from: point(place),
            to: None,
            outcome: None,
            receiver: None,
            foul: None,
            own_goal_by: None,
        }
    }

    pub fn of_player(
        kind: EventKind,
        moment: Moment,
        player: PlayerId,
        place: Vec2<Field>,
    ) -> Self {
        Self { unum: Some(player.unum.get()), ..Self::of_team(kind, moment, player.side, place) }
    }

    #[must_use]
    pub fn ending(self, place: Vec2<Field>, outcome: Outcome) -> Self {
        Self { to: Some(point(place)), outcome: Some(outcome), ..self }
    }

    /// Its places as they look from the other sideline.
    #[must_use]
    pub fn turned(self) -> Self {
        let turn = |[x, y]: [f64; 2]| point(Vec2::new(-x, -y));
        Self { from: turn(self.from), to: self.to.map(turn), ..self }
    }
}

fn point(place: Vec2<Field>) -> [f64; 2] {
    [place.x(), place.y()].map(|coordinate| rounded(coordinate, 2))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Goal,
    Shot,
    Pass,
    Save,
    /// A team has won the ball back.
    Regain,
    Fall,
    Dive,
    Foul,
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How a shot ended (the first four), or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Goal,
    /// Stopped by the keeper.
    Saved,
    /// Stopped by another opponent.
    Blocked,
    OffTarget,
    Completed,
    Intercepted,
    Out,
    /// Play stopped before anybody reached the ball.
    Unclaimed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Outcome {
    pub fn is_on_target(self) -> bool {
        matches!(self, Self::Goal | Self::Saved)
    }
}

/// 0 for the left team and 1 for the right, as in recordings.
pub mod side_as_index {
    use rabona_protocol::Side;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(side: &Side, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*side as u8)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Side, D::Error> {
        let side = Side::BOTH.get(usize::deserialize(deserializer)?);
        side.copied().ok_or_else(|| D::Error::custom("a side is 0 or 1"))
    }
}
