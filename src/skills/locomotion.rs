//! Where an order wants the legs to take the robot, as a command for either kind of gait.

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Vec2, wrap_angle};
use rabona_protocol::CYCLE;

use super::parameters::GaitSteering;
use super::route::Route;
use crate::motion::{FARTHEST_WAY, GaitParameters, Limits, PolicyCommand};
use crate::soccer::Twist;

/// A slower velocity is an order to step on the spot, in m/s.
const LEAST_SPEED: f64 = 0.02;
/// A few steps back are made without a look, in metres.
const LONGEST_BLIND_WAY: f64 = 1.0;
/// Anti-windup limits of the integrator, in radians and in m/s.
const MAX_TURN_ERROR: f64 = 1.5;
const MAX_VELOCITY_CORRECTION: f64 = 0.5;

/// Integrates an ordered rate of turn into a heading, which is what a policy is given. It also
/// integrates the error in velocity, for a gait that does not keep to one by itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Integrator {
    turn: f64,
    velocity: Vec2<Ground>,
}

impl Integrator {
    /// Adds a cycle in which the robot has turned by an angle, and moved at a velocity.
    pub fn update(&mut self, wanted: Twist, turned: f64, velocity: Vec2<Ground>, gain: f64) {
        self.turn =
            (self.turn + wanted.turn * CYCLE - turned).clamp(-MAX_TURN_ERROR, MAX_TURN_ERROR);
        let correction = self.velocity + (wanted.linear - velocity) * (gain * CYCLE);
        self.velocity =
            correction.capped(MAX_VELOCITY_CORRECTION.min(0.7 * wanted.linear.length()));
    }
}

#[derive(Clone, Copy, Debug)]
pub enum LocomotionTarget {
    /// At a velocity.
    Velocity { twist: Twist, integrator: Integrator },
    /// No faster than `max_speed`, in m/s.
    Along { route: Route, max_speed: f64 },
}

impl LocomotionTarget {
    /// The command for the IK gait, which now walks at `present`.
    pub fn twist(self, gait: &GaitParameters, present: Twist) -> Twist {
        match self {
            Self::Velocity { twist, .. } => twist,
            Self::Along { route, max_speed } => {
                let twist = route.twist(gait, present);
                Twist { linear: twist.linear.capped(max_speed), ..twist }
            }
        }
    }

    /// The command for a policy that may go at `top_speed`, and turns at `turning` rad/s.
    pub fn command(self, top_speed: f64, turning: f64, steering: &GaitSteering) -> PolicyCommand {
        let (way, turn, pace) = match self {
            Self::Velocity { twist, integrator } if twist.linear.length() < LEAST_SPEED => {
                (Vec2::<Ground>::zero(), integrator.turn, top_speed)
            }
            Self::Velocity { twist, integrator } => {
                let velocity = twist.linear + integrator.velocity;
                (velocity.with_length(FARTHEST_WAY), integrator.turn, velocity.length())
            }
            Self::Along { route, max_speed }
                if route.travel.length() < steering.planner_distance =>
            {
                (route.travel, route.turn, max_speed)
            }
            Self::Along { route, max_speed } => {
                (route.travel, route.travelling_turn(&steering.planner_limits(turning)), max_speed)
            }
        };
        PolicyCommand { way, turn, pace: pace.min(top_speed), ..PolicyCommand::default() }
    }

    /// Whether it is a route that allows more than this speed.
    pub fn allows(self, speed: f64) -> bool {
        matches!(self, Self::Along { max_speed, .. } if max_speed > speed)
    }

    /// The remaining length of a route.
    pub fn distance(self) -> Option<f64> {
        if let Self::Along { route, .. } = self { Some(route.travel.length()) } else { None }
    }
}

impl GaitSteering {
    /// The head cannot look straight back, so a robot backs off at an angle.
    pub fn with_way_in_view(&self, command: PolicyCommand) -> PolicyCommand {
        let bearing = command.way.angle();
        let is_blind = command.way.length() > LONGEST_BLIND_WAY
            && wrap_angle(bearing - command.turn).abs() > self.widest_bearing;
        let turn = bearing - self.widest_bearing.copysign(bearing);
        if is_blind { PolicyCommand { turn, ..command } } else { command }
    }

    fn planner_limits(&self, turn: f64) -> Limits {
        Limits {
            forward: self.planner_forward,
            backward: self.planner_backward,
            sideways: self.planner_sideways,
            turn,
            ..Limits::default()
        }
    }
}
