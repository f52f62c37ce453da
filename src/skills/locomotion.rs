//! Where an order wants the legs to take the robot, in the terms of either gait.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Ground;
use rabona_protocol::CYCLE;

use super::go_to::Route;
use crate::motion::{FARTHEST_WAY, GaitParameters, Limits, PolicyCommand, Twist};

/// In m/s: the most that the learned walk and the sprint are asked for.
pub const WALKING_PACE: f64 = 1.7;
pub const SPRINTING_PACE: f64 = 4.5;
/// No way to a pose or the ball is worth the falls that the top speed brings.
pub const RUNNING_PACE: f64 = 2.6;
/// On a shorter way, in metres, a policy turns to the last heading at once.
const SHORT_WAY: f64 = 0.6;
/// A sprint slows by this many m/s², and must have ended so many metres short of where it is going.
const BRAKING: f64 = 2.4;
const LAST_STEPS: f64 = 0.8;
/// Below this pace, a policy is led by a goal that is so many seconds ahead.
const SLOW_PACE: f64 = 1.5;
const SLOW_LEAD_SECONDS: f64 = 0.255;
/// A slower walk is one on the spot.
const LEAST_PACE: f64 = 0.02;
/// What a robot is behind with is forgotten past these, in radians and in m/s.
const LONGEST_LAG: f64 = 1.5;
const LARGEST_TRIM: f64 = 0.5;
/// How quickly a policy's error in velocity is trimmed away, in 1/s.
const TRIMMING_RATE: f64 = 1.5;

/// What a policy is asked for on top of a velocity, which it only keeps roughly by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Integrator {
    turn: f64,
    velocity: Vec2<Ground>,
}

impl Integrator {
    /// Adds a cycle in which the robot has turned by an angle, and moved at a velocity.
    pub fn update(&mut self, wanted: Twist, turned: f64, velocity: Vec2<Ground>) {
        self.turn = (self.turn + wanted.turn * CYCLE - turned).clamp(-LONGEST_LAG, LONGEST_LAG);
        let trim = self.velocity + (wanted.linear - velocity) * (TRIMMING_RATE * CYCLE);
        self.velocity = trim.capped(LARGEST_TRIM.min(0.7 * wanted.linear.length()));
    }
}

#[derive(Clone, Copy, Debug)]
pub enum LocomotionTarget {
    /// At a velocity.
    Velocity { twist: Twist, lag: Integrator },
    /// No faster than `pace`, in m/s.
    Along { route: Route, pace: f64 },
}

impl LocomotionTarget {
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
    pub fn command(self, top_pace: f64) -> PolicyCommand {
        let (way, turn, pace) = match self {
            Self::Velocity { twist, lag } if twist.linear.length() < LEAST_PACE => {
                (Vec2::<Ground>::zero(), lag.turn, top_pace)
            }
            Self::Velocity { twist, lag } => {
                let velocity = twist.linear + lag.velocity;
                (velocity.with_length(FARTHEST_WAY), lag.turn, velocity.length())
            }
            Self::Along { route, pace } if route.way.length() < SHORT_WAY => {
                (route.way, route.turn, pace)
            }
            Self::Along { route, pace } => (route.way, route.travelling_turn(&agility()), pace),
        };
        PolicyCommand { way, turn, pace: pace.min(top_pace), ..PolicyCommand::default() }
    }

    /// Whether it is a way of some length, at some pace, within an angle of the heading.
    pub fn is_open(self, length: f64, speed: f64, angle: f64) -> bool {
        let Self::Along { route: Route { way, .. }, pace } = self else { return false };
        way.length() >= length && pace > speed && way.angle().abs() <= angle
    }
}

/// The same cue in the terms that a gait keeps to: it heeds a near goal better than a low pace.
pub fn led_slowly(command: PolicyCommand) -> PolicyCommand {
    match command.pace < SLOW_PACE {
        true => PolicyCommand {
            way: command.way.capped(command.pace * SLOW_LEAD_SECONDS),
            pace: WALKING_PACE,
            ..command
        },
        false => command,
    }
}

/// The speed from which a robot can still stop within so many metres. The walk needs no limit.
pub fn stoppable_pace(room: f64) -> f64 {
    (2.0 * BRAKING * (room - LAST_STEPS)).max(WALKING_PACE.powi(2)).sqrt()
}

/// About what the learned gaits can do, which decides whether a way is worth turning for.
fn agility() -> Limits {
    Limits { forward: 2.0, backward: 1.1, sideways: 0.75, turn: 5.0, ..Limits::default() }
}
