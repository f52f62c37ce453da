//! Where an order wants the legs to take the robot, in the terms of either gait.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Ground;

use super::go_to::Route;
use crate::motion::{Cue, FARTHEST_WAY, GaitParameters, Limits, Twist};

/// In m/s: the most that the learned walk and the sprint are asked for.
pub const WALKING_PACE: f64 = 1.7;
pub const SPRINTING_PACE: f64 = 4.5;
/// On a shorter way, in metres, a policy turns to the last heading at once.
const SHORT_WAY: f64 = 0.6;
/// A shorter one is not worth a sprint.
const SPRINTING_WAY: f64 = 1.8;
/// A slower walk is one on the spot.
const LEAST_PACE: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub enum Course {
    /// At a velocity. `lag` is the turn that the robot is behind with.
    Velocity { twist: Twist, lag: f64 },
    /// No faster than `pace`, in m/s.
    Along { route: Route, pace: f64 },
}

impl Course {
    /// For the IK gait, which now walks at `present`.
    pub fn twist(self, gait: &GaitParameters, present: Twist) -> Twist {
        match self {
            Self::Velocity { twist, .. } => twist,
            Self::Along { route, pace } => {
                let twist = route.twist(gait, present);
                Twist { linear: twist.linear.capped(pace), ..twist }
            }
        }
    }

    /// For a policy that may go at `top_pace`.
    pub fn cue(self, top_pace: f64) -> Cue {
        let (way, turn, pace) = match self {
            Self::Velocity { twist, lag } if twist.linear.length() < LEAST_PACE => {
                (Vec2::<Ground>::zero(), lag, top_pace)
            }
            Self::Velocity { twist: Twist { linear, .. }, lag } => {
                (linear.with_length(FARTHEST_WAY), lag, linear.length())
            }
            Self::Along { route, pace } if route.way.length() < SHORT_WAY => {
                (route.way, route.turn, pace)
            }
            Self::Along { route, pace } => (route.way, route.travelling_turn(&agility()), pace),
        };
        Cue { way, turn, pace: pace.min(top_pace), ..Cue::default() }
    }

    /// Whether there is room and leave to sprint, no farther from the heading than this angle.
    pub fn is_open_within(self, angle: f64) -> bool {
        let Self::Along { route: Route { way, .. }, pace } = self else { return false };
        way.length() > SPRINTING_WAY && way.angle().abs() < angle && pace > WALKING_PACE
    }
}

/// About what the learned gaits can do, which decides whether a way is worth turning for.
fn agility() -> Limits {
    Limits { forward: 2.0, backward: 1.1, sideways: 0.75, turn: 5.0, ..Limits::default() }
}
