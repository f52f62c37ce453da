//! Kicks, and the walk-up to one.

use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2, Vec3};
use rabona_protocol::CYCLE;

use super::go_to::Route;
use crate::motion::{Approach, Flight, KICK, Motion, Repertoire};
use crate::world::World;

/// The foot is chosen anew only while the ball is farther than this, in metres.
const COMMITTING_DISTANCE: f64 = 0.4;
/// The ball must have been seen this lately, in seconds, and be slower than this, in m/s.
const FRESH_SIGHTING: f64 = 0.3;
const STILL_BALL: f64 = 0.1;
/// A learned kick also takes a ball that rolls no faster than this, in m/s.
const ROLLING_BALL: f64 = 0.35;
/// A ball that is slower than this in m/s rolls, and then slows to 37 % in so many seconds.
const AIRBORNE_BALL: f64 = 2.0;
const ROLL_SECONDS: f64 = 0.7;
/// From the start of a kick until the foot meets the ball, in seconds.
const SWING_SECONDS: f64 = 0.26;
/// The last steps to a stance are about this fast, in m/s.
const STEPPING_SPEED: f64 = 0.8;
/// After so many seconds of shuffling at the ball, tolerances double over as many again.
const PATIENCE_SECONDS: f64 = 3.0;

/// A learned kick is asked for no less and no more, in metres.
pub const KICK_REQUESTS: [f64; 2] = [3.0, 18.0];
/// A learned kick makes up for a stance that is off by these, ahead and aside in metres and in its
/// heading in radians, at up to this speed in m/s. It is judged where the robot will be so much later.
const LEARNED_TOLERANCES: [f64; 4] = [0.025, 0.02, 0.17, 0.6];
const LEARNED_LEAD_SECONDS: f64 = 0.1;
/// Only a long kick needs a true stance. The tolerances of position grow from the first factor to the
/// second for a kick that is so many metres short of the longest, or between these seconds at the ball.
const SLACKS: [f64; 2] = [0.7, 2.0];
const EASY_SHORTFALL: f64 = 10.0;
const HASTE_SECONDS: [f64; 2] = [0.8, 2.0];

/// One of a robot's kicks: the learned one over some distance, or any motion with an `[approach]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kick {
    /// A motion's place in the repertoire. The learned kick has none.
    index: Option<usize>,
    approach: Approach,
    flight: Flight,
}

impl Kick {
    pub(super) fn all(repertoire: &Repertoire) -> impl Iterator<Item = Self> + Clone {
        let flights = repertoire.policies.get(KICK).map_or(&[][..], |policy| &policy.flights);
        let motions = repertoire.keyframed.iter().enumerate();
        motions
            .filter(move |(_, (name, _))| flights.is_empty() || *name != KICK)
            .filter_map(|(index, (_, motion))| Some(Self::keyframed(index, motion.approach?)))
            .chain(flights.iter().filter_map(|&flight| Self::learned(repertoire, flight)))
    }

    fn keyframed(index: usize, approach: Approach) -> Self {
        let Approach { distance, spread, high_from, high_until, .. } = approach;
        let flight = Flight { request: distance, distance, spread, high_from, high_until };
        Self { index: Some(index), approach, flight }
    }

    fn learned(repertoire: &Repertoire, flight: Flight) -> Option<Self> {
        let approach = repertoire.policies.get(KICK)?.motion.as_ref()?.approach?;
        let [tolerance_ahead, tolerance_aside, tolerance_heading, tolerance_speed] =
            LEARNED_TOLERANCES;
        let approach = Approach {
            tolerance_ahead,
            tolerance_aside,
            tolerance_heading,
            tolerance_speed,
            ..approach
        };
        Some(Self { index: None, approach, flight })
    }

    /// The learned kick over a distance, or else the one in `kick.toml`, which has only one.
    pub(super) fn over(repertoire: &Repertoire, distance: f64) -> Self {
        let [shortest, longest] = KICK_REQUESTS;
        let request = if distance < longest { distance.max(shortest) } else { longest };
        Self::learned(repertoire, Flight { request, distance: request, ..Flight::default() })
            .unwrap_or_else(|| {
                let index =
                    repertoire.keyframed.keys().position(|name| name == KICK).unwrap_or_default();
                Self::keyframed(index, repertoire.shipped(KICK).approach.unwrap_or_default())
            })
    }

    pub(super) fn motion(self, repertoire: &Repertoire) -> &Arc<Motion> {
        let motion = self.index.and_then(|index| repertoire.keyframed.values().nth(index));
        motion.unwrap_or_else(|| repertoire.shipped(KICK))
    }

    pub(crate) fn is_learned(self) -> bool {
        self.index.is_none()
    }

    pub(super) fn request(self) -> f64 {
        self.flight.request
    }

    fn fastest_ball(self) -> f64 {
        if self.is_learned() { ROLLING_BALL } else { STILL_BALL }
    }

    /// How many times as wide the tolerances of position, and the others, are after so many seconds.
    fn slack(self, seconds: f64) -> [f64; 2] {
        let impatience = 1.0 + (seconds / PATIENCE_SECONDS - 1.0).clamp(0.0, 2.0);
        if !self.is_learned() {
            return [impatience; 2];
        }
        let ([hurried, hasty], [least, most]) = (HASTE_SECONDS, SLACKS);
        let ease = (KICK_REQUESTS[1] - self.request()) / EASY_SHORTFALL
            + (seconds - hurried).max(0.0) / (hasty - hurried);
        let slack = least + (most - least) * ease.min(1.0) + (impatience - most).max(0.0);
        [slack, slack.sqrt()]
    }

    /// How far the ball usually goes, in metres.
    pub fn distance(self) -> f64 {
        self.flight.distance
    }

    /// By how much its direction is usually off, in radians.
    pub fn spread(self) -> f64 {
        self.flight.spread
    }

    /// Whether the ball is usually too high for the goal after so many metres.
    pub fn is_high_at(self, distance: f64) -> bool {
        (self.flight.high_from..self.flight.high_until).contains(&distance)
    }
}

#[derive(Clone, Debug)]
pub struct Kicker {
    foot: BodySide,
    /// When the robot came up to the ball.
    near_since: f64,
}

impl Default for Kicker {
    fn default() -> Self {
        Self { foot: BodySide::Right, near_since: 0.0 }
    }
}

impl Kicker {
    pub fn route(&mut self, kick: &Kick, direction: f64, world: &World, speed: f64) -> Route {
        let ball = kickable_ball(kick, world);
        // A ball that comes our way is stopped rather than followed.
        let met = world.interception(speed).position;
        let ball = if met.distance(ball) > 1.5 { met } else { ball };
        let from_ball = world.pose().position - ball;
        if from_ball.length() > COMMITTING_DISTANCE {
            // Coming from the right of the line of the kick, the left foot is there first.
            let is_on_right = from_ball.rotated(-direction).y() < 0.0;
            self.foot = if is_on_right { BodySide::Left } else { BodySide::Right };
            self.near_since = world.now();
        }
        Route::round_ball(world, stance(&kick.approach, self.foot, ball, direction), ball)
    }

    /// Whether this is the moment to kick with the foot that is about to leave the ground.
    pub fn is_ready(
        &mut self,
        kick: &Kick,
        direction: f64,
        foot: BodySide,
        velocity: Vec2<Ground>,
        world: &World,
    ) -> bool {
        let (approach, ball, here) = (&kick.approach, world.ball(), world.pose());
        let lead = if kick.is_learned() { LEARNED_LEAD_SECONDS } else { 0.0 };
        let here = Pose { position: here.from_local(velocity * lead), ..here };
        let error = stance(approach, foot, ball_in(SWING_SECONDS, world), direction).relative(here);
        let [slack, lesser_slack] = kick.slack(world.now() - self.near_since);
        let is_ready = (foot == self.foot || kick.is_learned())
            && error.position.x().abs() < slack * approach.tolerance_ahead
            && error.position.y().abs() < slack * approach.tolerance_aside
            && error.heading.abs() < lesser_slack * approach.tolerance_heading
            && velocity.length() < lesser_slack * approach.tolerance_speed
            && ball.seconds_unseen() < FRESH_SIGHTING
            && ball.velocity().length() < kick.fastest_ball();
        if is_ready {
            self.near_since = world.now();
        }
        is_ready
    }
}

/// Where the ball will be when it is slow enough, and the robot can have struck it.
fn kickable_ball(kick: &Kick, world: &World) -> Vec2<Field> {
    let ball = world.ball();
    let steps = (world.pose().position.distance(ball.position()) - kick.approach.ball_ahead).abs();
    let slowing = ROLL_SECONDS * (ball.velocity().length() / kick.fastest_ball()).ln();
    match ball.velocity().length() < AIRBORNE_BALL {
        true => ball_in(SWING_SECONDS + slowing.max(steps / STEPPING_SPEED), world),
        false => ball.destination(),
    }
}

fn ball_in(seconds: f64, world: &World) -> Vec2<Field> {
    let ball = world.ball();
    let last = ball.path().take(1 + (seconds / CYCLE) as usize).last();
    last.filter(|_| ball.velocity().length() > STILL_BALL).map_or(ball.position(), Vec3::xy)
}

/// Where to stand for a kick.
fn stance(approach: &Approach, foot: BodySide, ball: Vec2<Field>, direction: f64) -> Pose<Field> {
    let at_ball = Pose { position: ball, heading: direction + foot.sign() * approach.aim };
    let offset = Vec2::<Ground>::new(approach.ball_ahead, foot.sign() * approach.ball_aside);
    Pose { position: at_ball.from_local(-offset), ..at_ball }
}
