//! Routes to a pose, and the velocity at which the IK gait follows one.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Pose, Vec2, wrap_angle};

use super::parameters::{DribbleParameters, GaitSteering, SkillParameters};
use crate::motion::{GaitParameters, Limits, size};
use crate::soccer::{Twist, World};

/// A shorter route has no useful direction, in metres.
pub const SHORTEST_ROUTE: f64 = 0.08;
/// A robot that walks round the ball aims this far ahead on its circle, in radians.
const ORBIT_LEAD: f64 = 0.7;
/// A dribble's route ends this far past the ball, so that the gait does not brake for it. In metres.
const FOLLOW_THROUGH: f64 = 1.5;

/// The route to a pose, in the robot's frame.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// Its direction is the one to walk in now, and its length that of the whole route.
    pub travel: Vec2<Ground>,
    /// The angle to the final heading.
    pub turn: f64,
}

impl Route {
    pub fn to(here: Pose<Field>, goal: Pose<Field>) -> Self {
        let goal = here.relative(goal);
        Self { travel: goal.position, turn: goal.heading }
    }

    pub fn turn(turn: f64) -> Self {
        Self { travel: Vec2::zero(), turn }
    }

    /// To a stance at the ball, round a circle of this radius.
    pub fn round_ball(
        world: &World,
        stance: Pose<Field>,
        (ball, radius): (Vec2<Field>, f64),
        parameters: &SkillParameters,
    ) -> Self {
        let here = world.pose();
        let (direct, from_ball) = (Self::to(here, stance), here.position - ball);
        let round = wrap_angle((stance.position - ball).angle() - from_ball.angle());
        let tangent = (radius / from_ball.length()).min(1.0).acos().max(ORBIT_LEAD);
        let route = if round.abs() < tangent {
            direct
        } else {
            let waypoint = here
                .to_local(ball + from_ball.rotated(tangent.copysign(round)).with_length(radius));
            let length = waypoint.length() + radius * (round.abs() - tangent + 0.5);
            Self { travel: waypoint.with_length(length), ..direct }
        };
        route.past_obstacles_to(ball, world, &parameters.avoidance)
    }

    /// Round the ball to behind it, and then through it in a direction.
    pub fn through_ball(
        world: &World,
        direction: f64,
        speed: f64,
        parameters: &SkillParameters,
    ) -> Self {
        let DribbleParameters { run_up, corridor, corridor_growth, heading_tolerance, .. } =
            parameters.dribble;
        let (here, ball) = (world.pose(), world.interception(speed).position);
        let (line, size) =
            (Pose { position: ball, heading: direction }, size(world.robot_type().robot()));
        let (offset, turn) = (line.to_local(here.position), wrap_angle(direction - here.heading));
        let is_behind =
            offset.x() < -0.08 * size && offset.y().abs() < corridor - corridor_growth * offset.x();
        if is_behind && (turn.abs() < heading_tolerance || offset.x() < -0.8 * size) {
            // Aiming short of the ball brings the robot onto its line before they meet.
            let aim = line.from_local(Vec2::new((offset.x() + 0.35 * size).max(-run_up), 0.0));
            let travel = here.to_local(aim).with_length(offset.length() + FOLLOW_THROUGH);
            return Self { travel, turn }.past_obstacles_to(ball, world, &parameters.avoidance);
        }
        let stance =
            Pose { position: line.from_local(Vec2::new(-run_up, 0.0)), heading: direction };
        Self::round_ball(world, stance, (ball, parameters.kick.orbit_radius), parameters)
    }

    /// Whether it is within `slack` times the tolerances of its end.
    pub fn is_at_end(&self, slack: f64, steering: &GaitSteering) -> bool {
        self.travel.length() < slack * steering.position_tolerance
            && self.turn.abs() < slack * steering.heading_tolerance
    }

    /// The velocity to ask of the IK gait, which now walks at `present`.
    pub fn twist(&self, gait: &GaitParameters, present: Twist) -> Twist {
        let steering = &gait.steering;
        let travel = self.travel - present.linear * steering.anticipation;
        let speed = f64::min(
            steering.gain * travel.length(),
            (2.0 * steering.braking * travel.length()).sqrt(),
        );
        let turn = self.travelling_turn(&gait.limits) - present.turn * steering.turn_anticipation;
        let stoppable = (2.0 * gait.limits.turn_change * turn.abs()).sqrt();
        let turn = (steering.turn_gain * turn).clamp(-stoppable, stoppable);
        Twist { linear: travel.with_length(speed), turn }
    }

    /// The turn to the heading in which the end is reached soonest: forwards, backwards or sideways.
    pub fn travelling_turn(&self, limits: &Limits) -> f64 {
        if self.travel.length() < SHORTEST_ROUTE {
            return self.turn;
        }
        let seconds = |turn: f64| {
            let turning = turn.abs() + wrap_angle(self.turn - turn).abs();
            turning / limits.turn + limits.effort(self.travel.rotated(-turn))
        };
        let bearing = self.travel.angle();
        let along_the_route =
            [0.0, PI, FRAC_PI_2, -FRAC_PI_2].map(|offset| wrap_angle(bearing + offset));
        let plans = along_the_route.into_iter().map(|turn| (seconds(turn), turn));
        let (quickest, turn) = plans.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        // The last turn can be made while braking, so it begins before the end is reached.
        let walking = limits.effort(self.travel.rotated(-turn));
        let last_turn = wrap_angle(self.turn - turn).abs() / limits.turn;
        if seconds(self.turn) < quickest || walking < 0.6 * last_turn + 0.15 {
            self.turn
        } else {
            turn
        }
    }
}
