//! Sides, play modes, score and fouls.

use std::fmt;
use std::ops::{Index, IndexMut};

use rabona_kinematics::Vector;
use rabona_kinematics::frames::Field;

use crate::names::Unum;

/// A team, by the goal that it defends. The left team's is at negative x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// The first team to join.
    Left,
    /// The second.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The other team.
    pub fn opponent(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// The sign of x in the direction of this team's attack, in the server's frame.
    pub fn attack_sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// Converts between the server's field frame and this team's, in either direction.
    pub fn view<const D: usize>(self, vector: Vector<Field, D>) -> Vector<Field, D> {
        let mut coordinates = vector.raw();
        coordinates[0] *= self.attack_sign();
        coordinates[1] *= self.attack_sign();
        Vector::from_raw(coordinates)
    }

    /// [`Self::view`] for a heading.
    pub fn view_heading(self, heading: f64) -> f64 {
        match self {
            Self::Left => heading,
            Self::Right => rabona_kinematics::wrap_angle(heading + std::f64::consts::PI),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["left", "right"][*self as usize])
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// A robot on a team.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId {
    /// Its team.
    pub side: Side,
    /// Its number.
    pub unum: Unum,
}

/// Goals, indexed by [`Side`].
pub type Score = [u32; 2];

/// The kind of a play mode that favours one team, called "it" below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// It kicks off.
    KickOff,
    /// It kicks in from the sideline.
    KickIn,
    /// It takes a corner.
    CornerKick,
    /// It takes a goal kick.
    GoalKick,
    /// It takes a free kick for offside, which the league does not call.
    Offside,
    /// It has just scored.
    Goal,
    /// It takes an indirect free kick.
    FreeKick,
    /// It takes a direct free kick.
    DirectFreeKick,
    /// It has asked for room to pass.
    Pass,
}

/// One of the server's 21 play modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlayMode {
    /// Before either half.
    #[default]
    BeforeKickOff,
    /// Open play.
    PlayOn,
    /// After the second half.
    GameOver,
    /// A set play, goal or pass mode in favour of a team.
    For(Side, Phase),
}

/// In the order of the monitor's indices.
const PLAY_MODES: [(&str, PlayMode); 21] = {
    use Phase::*;
    use PlayMode::*;
    use Side::*;
    [
        ("BeforeKickOff", BeforeKickOff),
        ("KickOff_Left", For(Left, KickOff)),
        ("KickOff_Right", For(Right, KickOff)),
        ("PlayOn", PlayOn),
        ("KickIn_Left", For(Left, KickIn)),
        ("KickIn_Right", For(Right, KickIn)),
        ("corner_kick_left", For(Left, CornerKick)),
        ("corner_kick_right", For(Right, CornerKick)),
        ("goal_kick_left", For(Left, GoalKick)),
        ("goal_kick_right", For(Right, GoalKick)),
        ("offside_left", For(Left, Offside)),
        ("offside_right", For(Right, Offside)),
        ("GameOver", GameOver),
        ("Goal_Left", For(Left, Goal)),
        ("Goal_Right", For(Right, Goal)),
        ("free_kick_left", For(Left, FreeKick)),
        ("free_kick_right", For(Right, FreeKick)),
        ("direct_free_kick_left", For(Left, DirectFreeKick)),
        ("direct_free_kick_right", For(Right, DirectFreeKick)),
        ("pass_left", For(Left, Pass)),
        ("pass_right", For(Right, Pass)),
    ]
};

impl PlayMode {
    /// Every mode, in the order of the monitor's indices.
    pub fn all() -> impl Iterator<Item = Self> {
        PLAY_MODES.iter().map(|&(_, mode)| mode)
    }

    /// The mode with this name on the wire.
    pub fn from_name(name: &str) -> Option<Self> {
        PLAY_MODES.iter().find_map(|&(known, mode)| (known == name).then_some(mode))
    }

    /// The index that monitors see.
    pub fn index(self) -> usize {
        Self::all().position(|mode| mode == self).expect("the table lists every mode")
    }

    /// The name on the wire.
    pub fn name(self) -> &'static str {
        PLAY_MODES[self.index()].0
    }

    /// Whether play is stopped before a kick-off: players may beam, and commit no fouls.
    pub fn allows_beam(self) -> bool {
        matches!(self, Self::BeforeKickOff | Self::For(_, Phase::Goal))
    }
}

/// A kind of foul. Its value is the number that monitors see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FoulKind {
    /// Too many near the ball. The league does not call it.
    Crowding = 0,
    /// One of three or more in contact.
    Touching = 1,
    /// One defender too many in front of the goal.
    IllegalDefence = 2,
    /// Down for too long.
    NotStanding = 4,
    /// Running into an opponent.
    Charging = 6,
    /// Limbs through each other.
    SelfCollision = 7,
    /// Shielding the ball for too long.
    BallHolding = 8,
    /// The taker of a set play touches the ball again before anyone else.
    DoubleTouch = 9,
    /// Touching the ball with an outstretched arm.
    Handball = 10,
}

const FOULS: [(&str, FoulKind); 9] = [
    ("crowding", FoulKind::Crowding),
    ("touching", FoulKind::Touching),
    ("illegal_defence", FoulKind::IllegalDefence),
    ("not_standing", FoulKind::NotStanding),
    ("charging", FoulKind::Charging),
    ("self_collision", FoulKind::SelfCollision),
    ("ball_holding", FoulKind::BallHolding),
    ("double_touch", FoulKind::DoubleTouch),
    ("handball", FoulKind::Handball),
];

impl FoulKind {
    /// The kind with this number on the wire.
    pub fn from_number(number: u8) -> Option<Self> {
        FOULS.iter().map(|&(_, kind)| kind).find(|&kind| kind as u8 == number)
    }

    /// The kind with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        FOULS.iter().find_map(|&(known, kind)| (known == name).then_some(kind))
    }

    /// The name in statistics.
    pub fn name(self) -> &'static str {
        FOULS.iter().find(|(_, kind)| *kind == self).expect("the table lists every foul").0
    }
}

/// A foul that the referee has called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Foul {
    /// What for.
    pub kind: FoulKind,
    /// Against whom.
    pub player: PlayerId,
}
