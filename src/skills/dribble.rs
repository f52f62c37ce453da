//! The approach to a dribble, and when the learned dribble takes over.

use rabona_kinematics::{Pose, Vec2, wrap_angle};

use super::go_to::Route;
use super::parameters::{DribbleParameters, SkillParameters};
use crate::world::World;

/// The way ends this far past the ball, so that the gait does not brake for it. In metres.
const FOLLOW_THROUGH: f64 = 1.5;

/// Whether the learned dribble can play the ball from here. The walk is better at going round it.
pub fn is_in_reach(
    world: &World,
    direction: f64,
    is_dribbling: bool,
    parameters: &DribbleParameters,
) -> bool {
    let (distance, bearing, angle) = match is_dribbling {
        true => (parameters.stop_distance, parameters.stop_bearing, parameters.stop_angle),
        false => (parameters.start_distance, parameters.start_bearing, parameters.start_angle),
    };
    let to_ball = world.ball().position() - world.pose().position;
    to_ball.length() < distance
        && wrap_angle(to_ball.angle() - world.pose().heading).abs() < bearing
        && wrap_angle(to_ball.angle() - direction).abs() < angle
        && (is_dribbling || world.velocity().length() < parameters.start_speed)
}

pub fn route(world: &World, direction: f64, speed: f64, parameters: &SkillParameters) -> Route {
    let DribbleParameters { run_up, corridor, corridor_growth, heading_tolerance, .. } =
        parameters.dribble;
    let (here, ball) = (world.pose(), world.interception(speed).position);
    let line = Pose { position: ball, heading: direction };
    let (offset, turn) = (line.to_local(here.position), wrap_angle(direction - here.heading));
    let is_behind =
        offset.x() < -0.08 && offset.y().abs() < corridor - corridor_growth * offset.x();
    if is_behind && (turn.abs() < heading_tolerance || offset.x() < -0.8) {
        // Aiming short of the ball brings the robot onto its line before they meet.
        let aim = line.from_local(Vec2::new((offset.x() + 0.35).max(-run_up), 0.0));
        let way = here.to_local(aim).with_length(offset.length() + FOLLOW_THROUGH);
        return Route { way, turn }.past_obstacles_to(ball, world, &parameters.avoidance);
    }
    let stance = Pose { position: line.from_local(Vec2::new(-run_up, 0.0)), heading: direction };
    Route::round_ball(world, stance, ball, parameters)
}
