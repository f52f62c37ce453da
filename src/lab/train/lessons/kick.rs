//! A kick over some distance, from where the walk-up really ends, and the steps after it.

use rabona_kinematics::Pose;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use super::{chance, start_near};
use crate::lab::drill::{Drill, Practice};
use crate::skills::KICK_REQUESTS;

/// A faster ball has been kicked, in m/s.
const KICKED_SPEED: f64 = 1.2;
/// The shortest request while the level is 0, in metres: the motion starts as a long kick.
const FIRST_SHORTEST: f64 = 10.0;

#[derive(Clone, Debug, Default)]
pub struct KickLesson {
    direction: f64,
    request: f64,
    /// Where the ball lay, and for how many frames it has been under way.
    spot: Vec2<Field>,
    frames_in_flight: u32,
}

impl KickLesson {
    fn judge_flight(&self, practice: &mut Practice<'_>) {
        let Some(end) = practice.arena.foresee_ball() else { return };
        let flight = Pose { position: self.spot, heading: self.direction }.to_local(end);
        let miss = flight.distance(Vec2::new(self.request, 0.0)) / self.request;
        practice.award("reach", self.request - (flight.x() - self.request).abs());
        practice.award("aside", flight.y().abs());
        practice.award("accuracy", (-miss / 0.2).exp());
    }
}

impl Drill for KickLesson {
    const MEASURES: &[&str] = &["reach", "aside", "accuracy", "tilt"];
    const SECONDS: f64 = 1.0;

    fn begin(&mut self, practice: &mut Practice<'_>) {
        // From here no kick meets a goal or a wall.
        let line = Pose::new(-10.0, practice.random(-3.0..3.0), practice.random(-0.15..0.15));
        self.direction = line.heading;
        start_near(practice, line, 2.5);
        practice.skills().kick(line.heading);
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        if practice.seconds() == 0.0 {
            let [shortest, longest] = KICK_REQUESTS;
            let shortest = FIRST_SHORTEST + (shortest - FIRST_SHORTEST) * practice.level();
            self.request =
                if chance(practice, 0.25) { longest } else { practice.random(shortest..longest) };
            (self.spot, self.frames_in_flight) = (practice.ball().xy(), 0);
        }
        practice.skills().set_kick_distance(self.request);
        practice.award_rate("tilt", 1.0 - practice.torso().uprightness());
        if self.frames_in_flight > 0 || practice.ball_velocity().length() > KICKED_SPEED {
            self.frames_in_flight += 1;
        }
        // By its second frame, the ball has left the foot.
        if self.frames_in_flight == 2 {
            self.judge_flight(practice);
        }
        if practice.seconds() > Self::SECONDS - 0.1 {
            practice.finish();
        }
    }
}
