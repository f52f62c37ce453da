//! Walking the ball along.

use rabona_kinematics::{Pose, Vec2, wrap_angle};

use super::go_to::Route;
use crate::world::World;

/// How far behind the ball a run starts, in metres.
const RUN_UP: f64 = 0.22;
/// The robot runs at the ball from within this corridor: its half width in metres at the ball,
/// how much wider it is per metre behind, and the heading's error in radians.
const CORRIDOR: f64 = 0.05;
const FLARE: f64 = 0.3;
const HEADING_TOLERANCE: f64 = 0.45;
/// Long enough that the gait does not brake for the ball, in metres.
const FOLLOW_THROUGH: f64 = 1.5;
/// The learned dribble takes over within the first of each pair, and gives up past the second: metres
/// from the ball, and radians between its bearing and the heading, and the direction to take it in.
const RANGE: [f64; 2] = [0.9, 1.4];
const BEARING: [f64; 2] = [0.5, 2.0];
const CORNER: [f64; 2] = [0.6, 2.0];
/// It is not given a robot that is faster, in m/s.
const FASTEST_ARRIVAL: f64 = 1.8;

/// Whether the ball is where the learned dribble can work it. The walk is steadier in going round it.
pub fn is_in_reach(world: &World, direction: f64, is_dribbling: bool) -> bool {
    let (here, stage) = (world.pose(), usize::from(is_dribbling));
    let to_ball = world.ball().position() - here.position;
    to_ball.length() < RANGE[stage]
        && wrap_angle(to_ball.angle() - here.heading).abs() < BEARING[stage]
        && wrap_angle(to_ball.angle() - direction).abs() < CORNER[stage]
        && (is_dribbling || world.velocity().length() < FASTEST_ARRIVAL)
}

pub fn route(world: &World, direction: f64, speed: f64) -> Route {
    let (here, ball) = (world.pose(), world.interception(speed).position);
    let line = Pose { position: ball, heading: direction };
    let (offset, turn) = (line.to_local(here.position), wrap_angle(direction - here.heading));
    let is_behind = offset.x() < -0.08 && offset.y().abs() < CORRIDOR - FLARE * offset.x();
    if is_behind && (turn.abs() < HEADING_TOLERANCE || offset.x() < -0.8) {
        // Aiming short of the ball brings the robot onto its line before they meet.
        let aim = line.from_local(Vec2::new((offset.x() + 0.35).max(-RUN_UP), 0.0));
        let way = here.to_local(aim).with_length(offset.length() + FOLLOW_THROUGH);
        return Route { way, turn }.past_obstacles_to(ball, world);
    }
    Route::round_ball(
        world,
        Pose { position: line.from_local(Vec2::new(-RUN_UP, 0.0)), heading: direction },
        ball,
    )
}
