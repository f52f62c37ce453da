//! A kick on request: the approach, the swing, and the steps after it. The `approach` and the `kick`
//! policy are both trained here, each while the other plays its part.

use std::f64::consts::PI;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::GRAVITY;

use super::common::{
    SmoothedVelocity, along_way, chance, crouch, reward_near_collision, speeding, start_near,
    stumble,
};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::drill::Drill;
use crate::env::episode::Episode;
use crate::skills::KickRequest;

/// A faster ball has been kicked, in m/s.
const KICKED_SPEED: f64 = 1.5;
/// The shortest request at level 0, in metres. The base motion is a long kick, so those come first.
const FIRST_SHORTEST: f64 = 10.0;
/// The probabilities that a request is the longest allowed, and that such a kick is to stay low.
const LONGEST_SHARE: f64 = 0.6;
const LOW_SHARE: f64 = 0.25;
/// The shares of episodes that begin with a run, that have a speed limit, in which the ball starts
/// to roll, and in which the direction changes on the way.
const RUN_UP_SHARE: f64 = 0.6;
const LIMITED_SHARE: f64 = 0.15;
const ROLLING_SHARE: f64 = 0.25;
const REPLANNED_SHARE: f64 = 0.2;
/// The share of those runs that are long enough for the top speed.
const SPRINT_SHARE: f64 = 0.3;
/// An episode ends this long after the swing has begun, in seconds.
const AFTERMATH_SECONDS: f64 = 1.1;
/// The share of kicks after which the robot goes off in any direction, and does not follow the ball.
const LEAVING_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct KickDrill {
    direction: f64,
    request: KickRequest,
    /// The distance that the approach was made for. Swings that share an approach draw their own.
    approached_for: f64,
    /// The ball starts to roll when the robot is within this distance of it.
    rolls_within: Option<f64>,
    /// Until the robot is within this distance of the ball, it is given this other direction.
    first_plan: Option<(f64, f64)>,
    velocity: SmoothedVelocity,
    ball_speed: f64,
    /// Where the ball lay as the swing began.
    spot: Vec2<Field>,
    seconds_since_swing: Option<f64>,
    frames_in_flight: u32,
    /// Where it goes after the kick, unless it follows the ball.
    next_place: Option<Pose<Field>>,
}

/// Mostly `longest` itself, and else a uniform distance below it.
fn draw_request(episode: &mut Episode<'_>, longest: f64) -> KickRequest {
    let shortest = FIRST_SHORTEST + (KickRequest::SHORTEST - FIRST_SHORTEST) * episode.level();
    if episode.draw_flat_out() {
        return KickRequest { distance: longest, is_low: false };
    }
    if !chance(episode, LONGEST_SHARE) {
        return KickRequest {
            distance: episode.random(shortest.min(longest)..longest),
            is_low: false,
        };
    }
    let repertoire = episode.skills().repertoire();
    let can_be_low = repertoire.kicks_in_stride() && longest == repertoire.longest_kick();
    KickRequest { distance: longest, is_low: can_be_low && chance(episode, LOW_SHARE) }
}

fn is_in_stride(episode: &mut Episode<'_>) -> bool {
    episode.skills().repertoire().kicks_in_stride()
}

impl KickDrill {
    /// Draws the request, and what will happen on the way.
    fn plan_approach(&mut self, episode: &mut Episode<'_>) {
        let longest = episode.skills().repertoire().longest_kick();
        self.request = draw_request(episode, longest);
        self.approached_for = self.request.distance;
        let (level, farthest) = (episode.level(), if is_in_stride(episode) { 2.0 } else { 0.6 });
        self.rolls_within =
            chance(episode, ROLLING_SHARE * level).then(|| episode.random(0.45..farthest));
        self.first_plan = chance(episode, REPLANNED_SHARE * level)
            .then(|| (episode.random(0.45..1.2), self.direction + episode.random(-1.5..1.5)));
        let is_limited = chance(episode, LIMITED_SHARE * level);
        let limit = if is_limited { episode.random(0.4..2.2) } else { f64::INFINITY };
        episode.skills().limit_speed(limit);
    }

    fn approach(&mut self, episode: &mut Episode<'_>) {
        let (ball, ball_speed) = (episode.ball().xy(), episode.ball_velocity().length());
        let gap = episode.torso().origin().xy().distance(ball);
        let velocity = self.velocity.update(episode);
        let pace = episode.agent().playing().map_or(f64::INFINITY, |(_, command)| command.pace);
        let progress = along_way(episode, velocity).x();
        episode.reward_rate("walk_up", 1.0);
        episode.reward_rate("progress", progress.min(pace));
        episode.reward_rate("speeding", speeding(velocity.length(), pace));
        episode.reward("nudge", (ball_speed - self.ball_speed).max(0.0));
        episode.reward_rate("lean", 1.0 - episode.torso().uprightness());
        let crouch = crouch(episode);
        episode.reward_rate("crouch", crouch);
        self.ball_speed = ball_speed.max(0.9 * self.ball_speed);

        if let Some(distance) = self.rolls_within.take_if(|distance| gap < *distance) {
            self.ball_speed = episode.random(0.0..0.4 + distance);
            let velocity = Vec2::from_angle(episode.random(-PI..PI)) * self.ball_speed;
            episode.roll_ball(ball, velocity);
            episode.cut_trajectory();
        }
        if self.first_plan.take_if(|(distance, _)| gap < *distance).is_some() {
            episode.cut_trajectory();
        }
        let direction = self.first_plan.map_or(self.direction, |(_, direction)| direction);
        episode.agent().request_kick(direction, self.request);
    }

    fn swing(&mut self, episode: &mut Episode<'_>, seconds: f64) {
        match self.next_place {
            _ if episode.skills().is_kicking() => {
                episode.agent().request_kick(self.direction, self.request)
            }
            Some(place) => episode.skills().go_to(place),
            None => {}
        }
        episode.reward_rate("tilt", 1.0 - episode.torso().uprightness());
        // The swing itself leans farther than any step.
        if !episode.skills().is_kicking() {
            episode.reward_rate("stumble", stumble(episode));
        }
        let is_struck = episode.ball_velocity().length() > self.ball_speed.max(KICKED_SPEED);
        self.frames_in_flight += u32::from(self.frames_in_flight > 0 || is_struck);
        // By its second frame, the ball has left the foot.
        if self.frames_in_flight == 2 {
            self.reward_flight(episode);
        }
        if seconds > AFTERMATH_SECONDS {
            episode.terminate();
        }
    }

    fn reward_flight(&self, episode: &mut Episode<'_>) {
        let Some(end) = episode.sim.scene().map(|scene| scene.predict_ball_rest()) else { return };
        let flight = Pose { position: self.spot, heading: self.direction }.to_local(end);
        let wanted = self.request.distance;
        // No kick reaches the longest request, so only its direction can be accurate.
        let is_longest = wanted == episode.skills().repertoire().longest_kick();
        let miss = match is_longest && is_in_stride(episode) {
            true => flight.angle().abs(),
            false => flight.distance(Vec2::new(wanted, 0.0)) / wanted,
        };
        let rise = episode.ball_velocity().z().max(0.0);
        let apex = episode.ball().z() + rise * rise / (2.0 * GRAVITY);
        episode.reward("reach", wanted - (flight.x() - wanted).abs());
        episode.reward("aside", flight.y().abs());
        episode.reward("accuracy", (-miss / 0.2).exp());
        episode.reward("too_high", (apex - self.request.height_limit()).max(0.0));
    }
}

impl Drill for KickDrill {
    const MEASURES: &[&str] = &[
        "reach",
        "aside",
        "accuracy",
        "too_high",
        "tilt",
        "walk_up",
        "momentum",
        "progress",
        "speeding",
        "nudge",
        "lean",
        "crouch",
        "stumble",
        "near_collision",
    ];
    const SECONDS: f64 = 5.0;

    fn begin(&mut self, episode: &mut Episode<'_>) {
        let has_run_up = is_in_stride(episode) && chance(episode, RUN_UP_SHARE * episode.level());
        // From here no kick meets a goal or a wall, and a sprint starts on the pitch.
        let (x, distances) = match has_run_up {
            true if chance(episode, SPRINT_SHARE) => (-7.0, 5.0..7.5),
            true => (-10.0, 2.5..4.5),
            false => (-10.0, 0.4..1.8),
        };
        let line = Pose::new(x, episode.random(-3.0..3.0), episode.random(-0.15..0.15));
        self.direction = line.heading;
        start_near(episode, line, distances);
    }

    fn coach(&mut self, episode: &mut Episode<'_>) {
        let is_first_frame = episode.seconds() == 0.0;
        if episode.skills().is_kicking() && (is_first_frame || self.seconds_since_swing.is_none()) {
            (self.spot, self.frames_in_flight) = (episode.ball().xy(), 0);
            self.seconds_since_swing = Some(0.0);
            self.next_place = chance(episode, LEAVING_SHARE).then(|| {
                let way = Vec2::from_angle(episode.random(-PI..PI)) * episode.random(0.5..4.0);
                Pose { position: self.spot + way, heading: self.direction }
            });
            episode.reward("momentum", episode.velocity().xy().rotated(-self.direction).x());
            if is_first_frame {
                self.request = draw_request(episode, self.approached_for);
            }
        } else if is_first_frame {
            self.plan_approach(episode);
        }
        reward_near_collision(episode);
        match self.seconds_since_swing {
            Some(seconds) => {
                self.seconds_since_swing = Some(seconds + FRAME_SECONDS);
                self.swing(episode, seconds);
            }
            None => self.approach(episode),
        }
    }
}
