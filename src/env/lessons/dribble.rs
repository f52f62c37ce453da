//! The ball is taken one way after another.

use std::f64::consts::PI;

use rabona_kinematics::Pose;
use rabona_protocol::Pitch;

use super::{judge_bearing, serve, start_near, velocity_along_way};
use crate::env::drill::{Drill, Practice};

/// A ball is at the feet within the first of these, and lost past the second. In metres.
const KEPT: f64 = 0.4;
const LOST: f64 = 1.3;
/// The direction changes when the ball is within this many metres of leaving the pitch.
const LOOK_AHEAD: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct DribbleLesson {
    direction: f64,
    next_turn_at: f64,
    has_reached_ball: bool,
}

impl DribbleLesson {
    fn steer(&mut self, practice: &mut Practice<'_>) {
        let line = Pose { position: practice.ball().xy(), heading: self.direction };
        let ahead = line.from_local(rabona_kinematics::Vec2::new(LOOK_AHEAD, 0.0));
        if Pitch::LEAGUE.clamp(ahead, 0.0) != ahead {
            self.direction = (-line.position).angle();
        } else if practice.seconds() >= self.next_turn_at {
            let widest = match practice.random(0.0..1.0) {
                ..0.55 => 0.5,
                ..0.9 => 1.6,
                _ => PI,
            };
            self.direction += practice.random(-widest..widest) * practice.level();
        } else {
            return;
        }
        practice.surprise();
        self.next_turn_at = practice.seconds() + practice.random(0.4..3.0);
    }
}

impl Drill for DribbleLesson {
    const MEASURES: &[&str] =
        &["seconds_up", "carry", "stray", "gap", "approach", "losses", "tilt", "wobble", "crouch"];
    const SECONDS: f64 = 7.0;

    fn begin(&mut self, practice: &mut Practice<'_>) {
        let line = Pose::new(-10.0, practice.random(-4.0..4.0), practice.random(-0.4..0.4));
        (self.direction, self.next_turn_at) = (line.heading, practice.random(1.0..4.0));
        start_near(practice, line, 3.5);
        serve(practice, line.position, 2.0);
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        let gap = practice.ball().xy().distance(practice.torso().origin().xy());
        let nearness = ((LOST - gap) / (LOST - KEPT)).clamp(0.0, 1.0).powi(2);
        let ball = practice.ball_velocity().xy().rotated(-self.direction);
        let approach = velocity_along_way(practice).x();
        practice.award_rate("seconds_up", 1.0);
        practice.award_rate("carry", ball.x().min(ball.x() * nearness));
        practice.award_rate("stray", ball.y().abs());
        practice.award_rate("gap", (gap - KEPT).max(0.0));
        practice.award_rate("approach", approach);
        judge_bearing(practice);

        self.has_reached_ball |= gap < KEPT;
        if self.has_reached_ball && gap > LOST {
            practice.award("losses", 1.0);
            practice.finish();
        }
        self.steer(practice);
        practice.skills().dribble(self.direction);
    }
}
