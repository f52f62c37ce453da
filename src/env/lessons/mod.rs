//! The drills in which our own skills are learned. `training/` has the weights of their awards.

mod dribble;
mod kick;
mod roam;

use std::f64::consts::PI;

pub use dribble::DribbleLesson;
pub use kick::KickLesson;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
pub use roam::RoamingLesson;

use crate::env::drill::Practice;

/// The referee takes a torso below 0.25 m for one that is not standing. This is how much higher
/// than its legs are long a robot's should be, in metres.
const LEAST_HEIGHT: f64 = 0.04;
const ROLLING_SHARE: f64 = 0.3;

/// Awards `tilt`, `wobble` and `crouch`, which keep every skill in a shape that the others know.
fn judge_bearing(practice: &mut Practice<'_>) {
    let (torso, leg) = (practice.torso(), practice.world().robot_type().model().leg_length());
    practice.award_rate("tilt", 1.0 - torso.uprightness());
    practice.award_rate("wobble", practice.spin().xy().length().powi(2));
    practice.award_rate("crouch", (leg + LEAST_HEIGHT - torso.origin().z()).max(0.0));
}

/// The torso's velocity along the way that the policy is given and to its left, in m/s.
fn velocity_along_way(practice: &mut Practice<'_>) -> Vec2<Field> {
    let way = practice
        .skills()
        .playing()
        .map(|(_, command)| command.way)
        .filter(|way| way.length() > 0.01);
    let Some(way) = way else { return Vec2::zero() };
    practice.velocity().xy().rotated(-practice.torso().heading() - way.angle())
}

fn chance(practice: &mut Practice<'_>, probability: f64) -> bool {
    practice.random(0.0..1.0) < probability
}

/// Lays the ball down, and now and then rolls it at up to this speed, in m/s.
fn serve(practice: &mut Practice<'_>, position: Vec2<Field>, fastest: f64) {
    let is_rolling = chance(practice, ROLLING_SHARE * practice.level());
    let speed = if is_rolling { practice.random(0.0..fastest) } else { 0.0 };
    let velocity = Vec2::from_angle(practice.random(-PI..PI)) * speed;
    practice.roll_ball(position, velocity);
}

/// Stands the robot up to `farthest` from the ball, mostly behind it, and about facing it.
fn start_near(practice: &mut Practice<'_>, ball: Pose<Field>, farthest: f64) {
    let widest =
        if chance(practice, 0.2 * practice.level()) { PI } else { 0.6 + 0.9 * practice.level() };
    let offset =
        Vec2::from_angle(practice.random(-widest..widest)) * -practice.random(0.4..farthest);
    let facing = Pose::facing(ball.from_local(offset), ball.position);
    let heading = facing.heading + practice.random(-0.6..0.6);
    practice.reset(Pose { heading, ..facing }, ball.position);
}
