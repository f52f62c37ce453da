//! Where an order wants the legs to take the robot, as a command for either kind of gait.

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Model, RobotType, Vec2};
use rabona_protocol::CYCLE;

use super::go_to::Route;
use super::parameters::GaitSteering;
use crate::motion::{FARTHEST_WAY, GaitParameters, Limits, PolicyCommand, Twist};

/// A slower velocity is an order to step on the spot, in m/s.
const LEAST_PACE: f64 = 0.02;
/// Anti-windup limits of the integrator, in radians and in m/s.
const MAX_TURN_ERROR: f64 = 1.5;
const MAX_VELOCITY_CORRECTION: f64 = 0.5;

/// Integrates the error between an ordered and the actual velocity, as a policy tracks a velocity
/// only roughly.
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
    /// No faster than `pace`, in m/s.
    Along { route: Route, pace: f64 },
}

impl LocomotionTarget {
    /// The command for the IK gait, which now walks at `present`.
    pub fn twist(self, gait: &GaitParameters, present: Twist) -> Twist {
        match self {
            Self::Velocity { twist, .. } => twist,
            Self::Along { route, pace } => {
                let twist = route.twist(gait, present);
                Twist { linear: twist.linear.capped(pace), ..twist }
            }
        }
    }

    /// The command for a policy that may go at `top_pace`.
    pub fn command(self, top_pace: f64, steering: &GaitSteering) -> PolicyCommand {
        let (way, turn, pace) = match self {
            Self::Velocity { twist, integrator } if twist.linear.length() < LEAST_PACE => {
                (Vec2::<Ground>::zero(), integrator.turn, top_pace)
            }
            Self::Velocity { twist, integrator } => {
                let velocity = twist.linear + integrator.velocity;
                (velocity.with_length(FARTHEST_WAY), integrator.turn, velocity.length())
            }
            Self::Along { route, pace } if route.way.length() < steering.planner_distance => {
                (route.way, route.turn, pace)
            }
            Self::Along { route, pace } => {
                (route.way, route.travelling_turn(&steering.planner_limits()), pace)
            }
        };
        PolicyCommand { way, turn, pace: pace.min(top_pace), ..PolicyCommand::default() }
    }

    /// Whether it is a route that allows more than this pace.
    pub fn allows(self, least_pace: f64) -> bool {
        matches!(self, Self::Along { pace, .. } if pace > least_pace)
    }

    /// Whether the way is long, free and straight enough to start a sprint, or to go on with one.
    pub fn suits_sprint(self, is_sprinting: bool, steering: &GaitSteering) -> bool {
        let Self::Along { route: Route { way, .. }, .. } = self else { return false };
        let it = steering;
        let (distance, pace, angle) = match is_sprinting {
            true => (it.sprint_stop_distance, it.sprint_stop_pace, it.sprint_stop_angle),
            false => (it.sprint_start_distance, it.sprint_start_pace, it.sprint_start_angle),
        };
        way.length() >= distance && self.allows(pace) && way.angle().abs() <= angle
    }
}

impl GaitSteering {
    /// Expresses a low pace as a near target, which the gaits follow better. Longer legs cover
    /// more ground towards the same target, so they get a nearer one.
    pub fn slow_pace_as_target(&self, command: PolicyCommand, model: &Model) -> PolicyCommand {
        if command.pace >= self.slow_pace {
            return command;
        }
        let share = RobotType::default().model().leg_length() / model.leg_length();
        let way = command.way.capped(command.pace * self.slow_lead * share);
        PolicyCommand { way, pace: self.walk_pace, ..command }
    }

    /// Limits a command to the turns that a robot at full speed survives.
    pub fn limit_steering(&self, command: PolicyCommand) -> PolicyCommand {
        let (widest, bearing) = (self.fast_steering, command.way.angle());
        if bearing.abs() > self.fast_braking_angle {
            return PolicyCommand { pace: command.pace, ..PolicyCommand::default() };
        }
        let way = command.way.rotated(bearing.clamp(-widest, widest) - bearing);
        PolicyCommand { way, turn: command.turn.clamp(-widest, widest), ..command }
    }

    /// The highest pace from which a robot stops within `room` metres. The walk always can.
    pub fn stoppable_pace(&self, room: f64) -> f64 {
        let squared = 2.0 * self.braking * (room - self.braking_margin);
        squared.max(self.walk_pace.powi(2)).sqrt().min(self.route_pace)
    }

    fn planner_limits(&self) -> Limits {
        Limits {
            forward: self.planner_forward,
            backward: self.planner_backward,
            sideways: self.planner_sideways,
            turn: self.planner_turn,
            ..Limits::default()
        }
    }
}
