//! The states from which a version 1 kick or dribble can start.

use rabona_kinematics::wrap_angle;

use super::parameters::{DribbleAdapter, KickAdapter};
use crate::motion::{STANCE_WALK, WALK};
use crate::skills::NaoExecutor;
use crate::skills::kick::{KickRequest, Slack};
use crate::skills::locomotion::LocomotionTarget;
use crate::soccer::World;

/// A kick that is this much shorter than the longest gets the widest tolerances, in metres.
const SHORT_KICK_MARGIN: f64 = 10.0;
/// The stance walk takes over on a way of at most this length, in metres.
const STANCE_WALK_RANGE: f64 = 1.5;

impl NaoExecutor {
    /// Whether the stance walk is to make the next step, with `way` metres left to such a kick or
    /// dribble. They were trained with it, and do worse after the gait for all speeds.
    pub(in crate::skills) fn wants_stance_walk(&self, way: f64, world: &World) -> bool {
        let is_slow =
            world.velocity().length() < self.repertoire.parameters.adapter.gait.handover_speed;
        self.has_learned(STANCE_WALK)
            && !self.repertoire.policies.contains_key(WALK)
            && way < STANCE_WALK_RANGE
            && (is_slow || self.is_running(STANCE_WALK))
    }
}

impl KickAdapter {
    /// A stance's tolerances widen for a short kick, and with the seconds spent at the ball.
    pub fn stance_slack(&self, request: f64, seconds: f64, impatience: f64) -> Slack {
        let (least, most) = (self.long_kick_slack, self.short_kick_slack);
        let ease = (KickRequest::LONGEST_FROM_STANCE - request).max(0.0) / SHORT_KICK_MARGIN
            + (seconds - self.hurry_after).max(0.0) / self.hurry_seconds;
        let position = least + (most - least) * ease.min(1.0) + (impatience - most).max(0.0);
        Slack { position, heading_and_speed: position.sqrt() }
    }
}

impl DribbleAdapter {
    /// Whether the dribble can play the ball from here. It has one pace, and takes over slowly.
    pub fn suits_dribble(
        &self,
        direction: f64,
        is_dribbling: bool,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> bool {
        let (distance, bearing, angle) = match is_dribbling {
            true => (self.stop_distance, self.stop_bearing, self.stop_angle),
            false => (self.start_distance, self.start_bearing, self.start_angle),
        };
        let to_ball = world.ball().position() - world.pose().position;
        to_ball.length() < distance
            && wrap_angle(to_ball.angle() - world.pose().heading).abs() < bearing
            && wrap_angle(to_ball.angle() - direction).abs() < angle
            && (is_dribbling || world.velocity().length() < self.start_speed)
            && target.is_some_and(|target| target.allows(self.least_pace))
    }
}
