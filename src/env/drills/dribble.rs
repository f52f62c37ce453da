//! Dribbling in a direction that changes at random.

use std::f64::consts::PI;
use std::ops::Range;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Pitch;

use super::common::{
    SmoothedVelocity, along_way, chance, place_or_roll_ball, reward_near_collision, reward_posture,
    speeding, start_near,
};
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::skills::WALKING_PACE;

/// The ball is under control within this distance of the torso, in metres.
const KEPT: f64 = 0.55;
/// Once it has been within the first of these distances, it is lost beyond the second. That ends the episode.
const REACHED: f64 = 0.4;
const LOST: f64 = 0.97;
/// A wider gap foretells a loss, which is too rare to learn from.
const NEARLY_LOST: f64 = 0.72;
/// Nearly all balls that are stepped on or hit too hard were less than this far ahead of the torso,
/// in metres, at over this speed in m/s.
const LEAST_LEAD: f64 = 0.15;
const OVERRUNNING_SPEED: f64 = 1.5;
/// `dash` needs the ball within this angle of the direction, as seen from the robot. In radians.
const WIDEST_DASH: f64 = 1.0;
/// The direction changes when the ball is within this many metres of leaving the pitch.
const LOOK_AHEAD: f64 = 4.0;
/// The share of directions that come with a speed limit, as other robots impose one.
const LIMITED_SHARE: f64 = 0.12;
/// The share of directions that soon give way to another, as tactics change their mind near the ball.
const BRIEF_SHARE: f64 = 0.25;
/// A flat-out episode goes straight for so many seconds, and then round a corner at its top speed.
const FLAT_OUT_SECONDS: Range<f64> = 3.5..5.5;
const CORNER: Range<f64> = 1.3..1.8;

#[derive(Clone, Debug, Default)]
pub struct DribbleDrill {
    direction: f64,
    next_turn_at: f64,
    is_flat_out: bool,
    has_reached_ball: bool,
    velocity: SmoothedVelocity,
}

impl DribbleDrill {
    fn steer(&mut self, episode: &mut Episode<'_>) {
        let line = Pose { position: episode.ball().xy(), heading: self.direction };
        let ahead = line.from_local(Vec2::new(LOOK_AHEAD, 0.0));
        if Pitch::LEAGUE.clamp(ahead, 0.0) != ahead {
            self.direction = (-line.position).angle();
        } else if episode.seconds() >= self.next_turn_at {
            let angles = match episode.random(0.0..1.0) {
                _ if std::mem::take(&mut self.is_flat_out) => CORNER,
                ..0.35 => 0.0..0.9,
                ..0.92 => 0.9..1.8,
                _ => 1.8..PI,
            };
            let turn = episode.random(angles) * episode.level();
            self.direction += if chance(episode, 0.5) { turn } else { -turn };
        } else {
            return;
        }
        let is_limited = chance(episode, LIMITED_SHARE);
        let limit = if is_limited { episode.random(0.3..2.2) } else { f64::INFINITY };
        episode.skills().limit_speed(limit);
        episode.cut_trajectory();
        self.next_turn_at = episode.seconds() + seconds_to_next_turn(episode);
    }
}

/// By how much a running robot has come too far over the ball, in metres.
fn overrun(episode: &Episode<'_>, velocity: Vec2<Field>) -> f64 {
    let lead = (episode.ball() - episode.torso().origin()).xy().dot(velocity.with_length(1.0));
    if velocity.length() > OVERRUNNING_SPEED {
        (LEAST_LEAD - lead).clamp(0.0, LEAST_LEAD)
    } else {
        0.0
    }
}

fn seconds_to_next_turn(episode: &mut Episode<'_>) -> f64 {
    let seconds = if chance(episode, BRIEF_SHARE) { 0.2..0.8 } else { 0.8..4.0 };
    episode.random(seconds)
}

impl Drill for DribbleDrill {
    const MEASURES: &[&str] = &[
        "seconds_up",
        "carry",
        "dash",
        "speeding",
        "stray",
        "gap",
        "near_loss",
        "overrun",
        "approach",
        "losses",
        "tilt",
        "stumble",
        "wobble",
        "crouch",
        "near_collision",
    ];
    const SECONDS: f64 = 7.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let line = Pose::new(-10.5, episode.random(-4.0..4.0), episode.random(-0.4..0.4));
        (self.direction, self.next_turn_at) = (line.heading, seconds_to_next_turn(episode));
        let distances = if chance(episode, 0.5) { 0.35..1.0 } else { 1.0..4.5 };
        start_near(episode, line, distances);
        place_or_roll_ball(episode, line.position, 2.0);
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let to_ball = (episode.ball() - episode.torso().origin()).xy().rotated(-self.direction);
        let gap = to_ball.length();
        let nearness = ((LOST - gap) / (LOST - KEPT)).clamp(0.0, 1.0);
        let ball = episode.ball_velocity().xy().rotated(-self.direction);
        let velocity = self.velocity.update(episode);
        let pace = episode.agent().playing().map_or(f64::INFINITY, |(_, command)| command.pace);
        let carry = ball.x().min(ball.x() * nearness).min(pace);
        let approach = along_way(episode, velocity).x().min(pace);
        // The robot's speed is steadier than the ball's, and the same on average.
        let dash = (velocity.rotated(-self.direction).x().min(pace) - WALKING_PACE).max(0.0);
        let is_behind_ball = to_ball.angle().abs() < WIDEST_DASH;
        episode.reward_rate("seconds_up", 1.0);
        episode.reward_rate("carry", carry);
        episode.reward_rate("dash", if is_behind_ball { dash * nearness } else { 0.0 });
        episode.reward_rate("speeding", speeding(velocity.length(), pace));
        episode.reward_rate("stray", ball.y().abs());
        // Before the ball is reached, these would make a fall cheaper than a slow approach.
        let kept_gap = if self.has_reached_ball { gap } else { 0.0 };
        episode.reward_rate("gap", (kept_gap - KEPT).max(0.0));
        episode.reward_rate("near_loss", (kept_gap - NEARLY_LOST).max(0.0));
        episode
            .reward_rate("overrun", if gap < REACHED { overrun(episode, velocity) } else { 0.0 });
        episode.reward_rate("approach", approach);
        reward_posture(episode);
        reward_near_collision(episode);

        self.has_reached_ball |= gap < REACHED;
        if self.has_reached_ball && gap > LOST {
            episode.reward("losses", 1.0);
            episode.fail();
        }
        if episode.seconds() == 0.0 && episode.draw_flat_out() {
            (self.is_flat_out, self.next_turn_at) = (true, episode.random(FLAT_OUT_SECONDS));
        }
        self.steer(episode);
        episode.skills().dribble(self.direction);
    }
}
