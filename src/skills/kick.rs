//! Kicks, and the walk-up to one.

use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2};

use super::go_to::Route;
use crate::motion::{Approach, Flight, Gait, KICK, Motion, Repertoire};
use crate::world::World;

/// The foot is chosen anew only while the ball is farther than this, in metres.
const COMMITTING_DISTANCE: f64 = 0.4;
/// The ball must have been seen this lately, in seconds, and be slower than this, in m/s.
const FRESH_SIGHTING: f64 = 0.3;
const STILL_BALL: f64 = 0.1;
/// Tolerances double over so many seconds of shuffling at the ball.
const PATIENCE_SECONDS: f64 = 3.0;

/// A learned kick is asked for no less and no more, in metres.
pub const KICK_REQUESTS: [f64; 2] = [3.0, 18.0];
/// A learned kick finds its own stance, so its route ends with the feet at the ball. In metres.
const LEARNED_STANCE: f64 = 0.15;

/// One of a robot's kicks: the learned one over some distance, or any motion with an `[approach]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kick {
    /// A motion's place in the repertoire, and where it wants the ball.
    keyframed: Option<(usize, Approach)>,
    flight: Flight,
}

impl Kick {
    pub(super) fn all(repertoire: &Repertoire) -> impl Iterator<Item = Self> + Clone {
        let flights = repertoire.policies.get(KICK).map_or(&[][..], |policy| &policy.flights);
        let motions = repertoire.keyframed.iter().enumerate();
        motions
            .filter(move |(_, (name, _))| flights.is_empty() || *name != KICK)
            .filter_map(|(index, (_, motion))| Some(Self::keyframed(index, motion.approach?)))
            .chain(flights.iter().map(|&flight| Self { keyframed: None, flight }))
    }

    fn keyframed(index: usize, approach: Approach) -> Self {
        let Approach { distance, spread, high_from, high_until, .. } = approach;
        let flight = Flight { request: distance, distance, spread, high_from, high_until };
        Self { keyframed: Some((index, approach)), flight }
    }

    /// The learned kick over a distance, or else the one in `kick.toml`, which has only one.
    pub(super) fn over(repertoire: &Repertoire, distance: f64) -> Self {
        if repertoire.policies.contains_key(KICK) {
            let request = distance.max(KICK_REQUESTS[0]).min(KICK_REQUESTS[1]);
            return Self {
                keyframed: None,
                flight: Flight { request, distance: request, ..Flight::default() },
            };
        }
        let index = repertoire.keyframed.keys().position(|name| name == KICK).unwrap_or_default();
        Self::keyframed(index, repertoire.shipped(KICK).approach.unwrap_or_default())
    }

    pub(super) fn motion(self, repertoire: &Repertoire) -> &Arc<Motion> {
        let motion = self.keyframed.and_then(|(index, _)| repertoire.keyframed.values().nth(index));
        motion.unwrap_or_else(|| repertoire.shipped(KICK))
    }

    pub(crate) fn is_learned(self) -> bool {
        self.keyframed.is_none()
    }

    pub(super) fn request(self) -> f64 {
        self.flight.request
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
    /// Where to stand for the kick.
    fn stance(&self, approach: &Approach, ball: Vec2<Field>, direction: f64) -> Pose<Field> {
        let left = self.foot.sign();
        let at_ball = Pose { position: ball, heading: direction + left * approach.aim };
        let position = at_ball
            .from_local(-Vec2::<Ground>::new(approach.ball_ahead, left * approach.ball_aside));
        Pose { position, ..at_ball }
    }

    pub fn route(&mut self, kick: &Kick, direction: f64, world: &World, speed: f64) -> Route {
        let ball = match world.ball().velocity().length() > STILL_BALL {
            true => world.ball().destination(),
            false => world.ball().position(),
        };
        // A ball that comes our way is stopped rather than followed.
        let met = world.interception(speed).position;
        let ball = if met.distance(ball) > 1.5 { met } else { ball };
        let Some((_, approach)) = &kick.keyframed else {
            let position = ball - Vec2::from_angle(direction) * LEARNED_STANCE;
            return Route::round_ball(world, Pose { position, heading: direction }, ball);
        };
        let from_ball = world.pose().position - ball;
        if from_ball.length() > COMMITTING_DISTANCE {
            // Coming from the right of the line of the kick, the left foot is there first.
            let is_on_right = from_ball.rotated(-direction).y() < 0.0;
            self.foot = if is_on_right { BodySide::Left } else { BodySide::Right };
            self.near_since = world.now();
        }
        Route::round_ball(world, self.stance(approach, ball, direction), ball)
    }

    /// If this is the moment to kick, whether with the left foot, for which the motion is mirrored.
    pub fn is_ready(
        &mut self,
        kick: &Kick,
        direction: f64,
        gait: &Gait,
        world: &World,
    ) -> Option<bool> {
        gait.lifting_foot().filter(|&foot| foot == self.foot)?;
        let (approach, ball) = (&kick.keyframed.as_ref()?.1, world.ball());
        let error = self.stance(approach, ball.position(), direction).relative(world.pose());
        let slack =
            1.0 + ((world.now() - self.near_since) / PATIENCE_SECONDS - 1.0).clamp(0.0, 2.0);
        let is_ready = error.position.x().abs() < slack * approach.tolerance_ahead
            && error.position.y().abs() < slack * approach.tolerance_aside
            && error.heading.abs() < slack * approach.tolerance_heading
            && gait.twist().linear.length() < slack * approach.tolerance_speed
            && ball.seconds_unseen() < FRESH_SIGHTING
            && ball.velocity().length() < STILL_BALL;
        is_ready.then(|| {
            self.near_since = world.now();
            self.foot == BodySide::Left
        })
    }
}
