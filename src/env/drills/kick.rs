//! A kick over some distance, from where the walk-up really ends, and the steps after it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};

use super::common::{chance, place_or_roll_ball, start_near};
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::skills::KICK_REQUESTS;

/// A faster ball has been kicked, in m/s.
const KICKED_SPEED: f64 = 1.2;
/// The shortest request at level 0, in metres. The base motion is a long kick, so those come first.
const FIRST_SHORTEST: f64 = 10.0;
/// The probability that a request is the longest allowed.
const LONGEST_SHARE: f64 = 0.7;
/// The ball may be set rolling at up to this speed, in m/s.
const FASTEST_ROLL: f64 = 0.9;
/// That happens when the robot is this near, in metres, so that the ball stays in reach.
const ROLLING_DISTANCE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct KickDrill {
    direction: f64,
    /// The request during the approach, which decides how exact the stance is.
    longest: f64,
    /// The request of this episode. Episodes that share an approach draw their own.
    request: f64,
    /// Where the ball lay, and for how many frames it has been under way.
    spot: Vec2<Field>,
    frames_in_flight: u32,
}

/// Mostly `longest` itself, and else a uniform distance below it.
fn draw_request(episode: &mut Episode<'_>, longest: f64) -> f64 {
    let shortest = FIRST_SHORTEST + (KICK_REQUESTS[0] - FIRST_SHORTEST) * episode.level();
    let is_longest = chance(episode, LONGEST_SHARE);
    if is_longest { longest } else { episode.random(shortest.min(longest)..longest) }
}

impl KickDrill {
    fn reward_flight(&self, episode: &mut Episode<'_>) {
        let Some(end) = episode.arena.predict_ball_rest() else { return };
        let flight = Pose { position: self.spot, heading: self.direction }.to_local(end);
        let miss = flight.distance(Vec2::new(self.request, 0.0)) / self.request;
        episode.reward("reach", self.request - (flight.x() - self.request).abs());
        episode.reward("aside", flight.y().abs());
        episode.reward("accuracy", (-miss / 0.2).exp());
    }
}

impl Drill for KickDrill {
    const MEASURES: &[&str] = &["reach", "aside", "accuracy", "tilt"];
    const SECONDS: f64 = 1.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        // From here no kick meets a goal or a wall.
        let line = Pose::new(-10.0, episode.random(-3.0..3.0), episode.random(-0.15..0.15));
        self.direction = line.heading;
        self.longest = draw_request(episode, KICK_REQUESTS[1]);
        start_near(episode, line, 1.8);
        episode.skills().kick_over(line.heading, self.longest);
        let is_far = |episode: &Episode<'_>| {
            episode.torso().origin().xy().distance(line.position) > ROLLING_DISTANCE
        };
        for _ in 0..(4.0 / FRAME_SECONDS) as u32 {
            if !is_far(episode) {
                return place_or_roll_ball(episode, line.position, FASTEST_ROLL);
            }
            episode.wait(FRAME_SECONDS);
        }
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        if episode.seconds() == 0.0 {
            self.request = draw_request(episode, self.longest);
            (self.spot, self.frames_in_flight) = (episode.ball().xy(), 0);
        }
        episode.skills().set_kick_distance(self.request);
        episode.reward_rate("tilt", 1.0 - episode.torso().uprightness());
        if self.frames_in_flight > 0 || episode.ball_velocity().length() > KICKED_SPEED {
            self.frames_in_flight += 1;
        }
        // By its second frame, the ball has left the foot.
        if self.frames_in_flight == 2 {
            self.reward_flight(episode);
        }
        if episode.seconds() > Self::SECONDS - 0.1 {
            episode.terminate();
        }
    }
}
