//! The last steps to the ball, a kick over some distance, and the steps after it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use super::{chance, judge_bearing, start_near, velocity_along_way};
use crate::lab::drill::{Drill, Practice};
use crate::skills::KICK_REQUESTS;

/// A faster ball has been kicked, in m/s. It has left the foot so many seconds later.
const KICKED_SPEED: f64 = 1.2;
const CONTACT_SECONDS: f64 = 0.03;
const AFTERMATH_SECONDS: f64 = 0.9;
const PATIENCE_SECONDS: f64 = 3.5;

#[derive(Clone, Debug, Default)]
pub struct KickLesson {
    direction: f64,
    request: f64,
    /// When and where the ball was kicked.
    strike: Option<(f64, Vec2<Field>)>,
    is_judged: bool,
}

impl KickLesson {
    fn judge_flight(&self, practice: &mut Practice<'_>, from: Vec2<Field>) {
        let Some(end) = practice.arena.foresee_ball() else { return };
        let flight = Pose { position: from, heading: self.direction }.to_local(end);
        practice.award("kicks", 1.0);
        practice.award("reach", self.request - (flight.x() - self.request).abs());
        practice.award("aside", flight.y().abs());
        let miss = flight.distance(Vec2::new(self.request, 0.0)) / self.request;
        practice.award("accuracy", (-miss / 0.15).exp());
    }
}

impl Drill for KickLesson {
    const MEASURES: &[&str] = &[
        "kicks", "reach", "aside", "accuracy", "delay", "approach", "nudge", "tilt", "wobble",
        "crouch",
    ];
    const SECONDS: f64 = PATIENCE_SECONDS + AFTERMATH_SECONDS + 1.0;

    fn begin(&mut self, practice: &mut Practice<'_>) {
        // From here no kick meets a goal or a wall.
        let line = Pose::new(-10.0, practice.random(-3.0..3.0), practice.random(-0.15..0.15));
        self.direction = line.heading;
        start_near(practice, line, 3.5);
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        let seconds = practice.seconds();
        if seconds == 0.0 {
            let [shortest, longest] = KICK_REQUESTS;
            let is_longest = chance(practice, 0.25);
            self.request = if is_longest { longest } else { practice.random(shortest..longest) };
            practice.skills().kick_over(self.direction, self.request);
        }
        judge_bearing(practice);
        let ball_velocity = practice.ball_velocity();
        match self.strike {
            None if ball_velocity.length() > KICKED_SPEED => {
                self.strike = Some((seconds, (practice.ball() - ball_velocity * 0.04).xy()));
            }
            None if seconds > PATIENCE_SECONDS => practice.finish(),
            None => {
                let approach = velocity_along_way(practice).x();
                practice.award_rate("delay", 1.0);
                practice.award_rate("approach", approach);
                practice.award_rate("nudge", ball_velocity.length());
            }
            Some((struck_at, from)) => {
                if !self.is_judged && seconds > struck_at + CONTACT_SECONDS {
                    self.is_judged = true;
                    self.judge_flight(practice, from);
                }
                if seconds > struck_at + AFTERMATH_SECONDS {
                    practice.finish();
                }
            }
        }
    }
}
