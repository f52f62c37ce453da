//! Starts and reward terms that our drills share.

use std::f64::consts::PI;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use crate::env::episode::Episode;

/// `crouch` is how far the torso is below the leg's length plus this, in metres. The referee counts
/// a robot whose torso is below 0.25 m as not standing.
const LEAST_HEIGHT: f64 = 0.04;
const ROLLING_SHARE: f64 = 0.3;

/// The terms `tilt`, `wobble` and `crouch`. They keep all skills in similar postures, so that each
/// can take over from the others.
pub fn reward_posture(episode: &mut Episode<'_>) {
    let (torso, leg) = (episode.torso(), episode.world().robot_type().model().leg_length());
    episode.reward_rate("tilt", 1.0 - torso.uprightness());
    episode.reward_rate("wobble", episode.spin().xy().length().powi(2));
    episode.reward_rate("crouch", (leg + LEAST_HEIGHT - torso.origin().z()).max(0.0));
}

/// The torso's velocity in m/s, with x along the policy's commanded way.
pub fn velocity_along_way(episode: &mut Episode<'_>) -> Vec2<Field> {
    let way = episode
        .skills()
        .playing()
        .map(|(_, command)| command.way)
        .filter(|way| way.length() > 0.01);
    let Some(way) = way else { return Vec2::zero() };
    episode.velocity().xy().rotated(-episode.torso().heading() - way.angle())
}

pub fn chance(episode: &mut Episode<'_>, probability: f64) -> bool {
    episode.random(0.0..1.0) < probability
}

/// Lays the ball down, and now and then rolls it at up to this speed, in m/s.
pub fn place_or_roll_ball(episode: &mut Episode<'_>, position: Vec2<Field>, fastest: f64) {
    let is_rolling = chance(episode, ROLLING_SHARE * episode.level());
    let speed = if is_rolling { episode.random(0.0..fastest) } else { 0.0 };
    let velocity = Vec2::from_angle(episode.random(-PI..PI)) * speed;
    episode.roll_ball(position, velocity);
}

/// Stands the robot up to `farthest` from the ball, mostly behind it, and about facing it.
pub fn start_near(episode: &mut Episode<'_>, ball: Pose<Field>, farthest: f64) {
    let widest =
        if chance(episode, 0.2 * episode.level()) { PI } else { 0.6 + 0.9 * episode.level() };
    let offset = Vec2::from_angle(episode.random(-widest..widest)) * -episode.random(0.4..farthest);
    let facing = Pose::facing(ball.from_local(offset), ball.position);
    let heading = facing.heading + episode.random(-0.6..0.6);
    episode.reset(Pose { heading, ..facing }, ball.position);
}
