//! A kick over some distance, from where the walk-up really ends, and the steps after it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use super::{chance, serve, start_near};
use crate::env::drill::{Drill, Practice};
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::skills::KICK_REQUESTS;

/// A faster ball has been kicked, in m/s.
const KICKED_SPEED: f64 = 1.2;
/// The shortest request while the level is 0, in metres: the motion starts as a long kick.
const FIRST_SHORTEST: f64 = 10.0;
/// The share of walk-ups that are for the longest kick, and of kicks that are the one walked up for.
const LONGEST_SHARE: f64 = 0.7;
/// A ball that is set rolling is still in reach. In m/s, and in metres from the robot.
const FASTEST_SERVE: f64 = 0.9;
const SERVING_DISTANCE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct KickLesson {
    direction: f64,
    /// The distance that the robot has walked up for, and the one that this trial asks.
    longest: f64,
    request: f64,
    /// Where the ball lay, and for how many frames it has been under way.
    spot: Vec2<Field>,
    frames_in_flight: u32,
}

/// A distance up to `longest`, which is itself the likeliest.
fn draw_request(practice: &mut Practice<'_>, longest: f64) -> f64 {
    let shortest = FIRST_SHORTEST + (KICK_REQUESTS[0] - FIRST_SHORTEST) * practice.level();
    let is_longest = chance(practice, LONGEST_SHARE);
    if is_longest { longest } else { practice.random(shortest.min(longest)..longest) }
}

impl KickLesson {
    fn judge_flight(&self, practice: &mut Practice<'_>) {
        let Some(end) = practice.arena.predict_ball_rest() else { return };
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
        self.longest = draw_request(practice, KICK_REQUESTS[1]);
        start_near(practice, line, 1.8);
        practice.skills().kick_over(line.heading, self.longest);
        let is_far = |practice: &Practice<'_>| {
            practice.torso().origin().xy().distance(line.position) > SERVING_DISTANCE
        };
        for _ in 0..(4.0 / FRAME_SECONDS) as u32 {
            if !is_far(practice) {
                return serve(practice, line.position, FASTEST_SERVE);
            }
            practice.wait(FRAME_SECONDS);
        }
    }

    fn coach(&mut self, practice: &mut Practice<'_>) {
        if practice.seconds() == 0.0 {
            self.request = draw_request(practice, self.longest);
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
