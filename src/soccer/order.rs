//! What a behaviour asks of a robot's executor, and what that answers.

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Joints, Pose, Vec2};

use super::{Goal, Handle, Kick};

/// A velocity over the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// In m/s.
    pub linear: Vec2<Ground>,
    /// In rad/s, left positive.
    pub turn: f64,
}

impl Twist {
    /// Forwards and to the left in m/s, and turning left in rad/s.
    pub fn new(forward: f64, left: f64, turn: f64) -> Self {
        Self { linear: Vec2::new(forward, left), turn }
    }
}

/// Each is documented at the method of [`Skills`](super::Skills) that gives it.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub enum Order {
    Stand,
    Walk(Twist),
    Sprint {
        heading: f64,
    },
    GoTo(Pose<Field>),
    TurnTo(f64),
    /// The angle that is left, which may be several turns.
    TurnBy(f64),
    Kick {
        kick: Kick,
        direction: f64,
    },
    Dribble {
        direction: f64,
    },
    Save,
    Perform {
        name: &'static str,
        goal: Goal,
    },
    Play {
        motion: Handle,
        is_mirrored: bool,
    },
    /// Joint targets for one cycle.
    Pose(Joints<Option<f64>>),
}

/// Where the head is to look in one cycle.
#[derive(Clone, Copy, Debug)]
pub enum Focus {
    Point(Vec2<Field>),
    AllRound,
}

/// How far the executor has got.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the viewer shows all of it"))]
pub struct Status {
    /// Whether the robot does anything but stand.
    pub is_moving: bool,
    /// Whether it is at the ordered pose or heading.
    pub has_arrived: bool,
    pub is_kicking: bool,
    pub is_beaming: bool,
    /// The name of the skill that plays, unless that is just a gait.
    pub skill: Option<&'static str>,
    /// The direction in which it walks now, as long as its whole route.
    pub travel: Option<Vec2<Ground>>,
}
