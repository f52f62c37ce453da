//! Kicks, and the walk-up to one.

use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2, Vec3};
use rabona_protocol::CYCLE;

use super::go_to::Route;
use super::parameters::{KickParameters, SkillParameters};
use crate::motion::{Approach, Flight, KICK, Motion, Repertoire};
use crate::world::World;

/// Within this distance of the ball the choice of foot is final, in metres.
const COMMITTING_DISTANCE: f64 = 0.4;
/// A kick starts only if the robot has itself seen the ball this recently, in seconds.
const FRESH_SIGHTING: f64 = 0.3;
/// A slower ball counts as still, in m/s.
const STILL_BALL: f64 = 0.1;
/// A faster ball may be in the air, in m/s.
const AIRBORNE_BALL: f64 = 2.0;
/// The time constant with which a rolling ball slows down.
const ROLL_SECONDS: f64 = 0.7;
/// From the start of a kick until the foot meets the ball.
const SWING_SECONDS: f64 = 0.26;
/// The usual speed of the last steps to a stance, in m/s.
const STEPPING_SPEED: f64 = 0.8;
/// A robot waits for the ball at its interception point if that is this far from where it could
/// first be kicked, in metres.
const INTERCEPTION_GAIN: f64 = 1.5;

/// The shortest and the longest distance that a learned kick is asked for, in metres.
pub const KICK_REQUESTS: [f64; 2] = [3.0, 18.0];
/// The learned kick's stance is judged where the robot will be this much later.
const LEARNED_LEAD_SECONDS: f64 = 0.1;
/// A kick that is this much shorter than the longest gets the widest tolerances, in metres.
const SHORT_KICK_MARGIN: f64 = 10.0;

/// The share of its tolerances that a careful kick keeps.
const CAREFUL_SHARE: f64 = 0.3;

/// Factors on the tolerances of a stance.
struct Slack {
    position: f64,
    heading_and_speed: f64,
}

/// One of a robot's kicks: the learned one over some distance, or any motion with an `[approach]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kick {
    /// A keyframe motion's index in the repertoire. The learned kick has none.
    index: Option<usize>,
    approach: Approach,
    flight: Flight,
}

impl Kick {
    pub(crate) fn all(repertoire: &Repertoire) -> impl Iterator<Item = Self> + Clone {
        let flights = repertoire.policies.get(KICK).map_or(&[][..], |policy| &policy.flights);
        let motions = repertoire.keyframed.iter().enumerate();
        motions
            .filter(move |(_, (name, _))| flights.is_empty() || *name != KICK)
            .filter_map(|(index, (_, motion))| Some(Self::keyframed(index, motion.approach?)))
            .chain(flights.iter().filter_map(|&flight| Self::learned(repertoire, flight)))
    }

    /// A kick that the fat proxy carries out.
    pub(super) fn of_flight(flight: Flight) -> Self {
        Self { index: None, approach: Approach::default(), flight }
    }

    fn keyframed(index: usize, approach: Approach) -> Self {
        let Approach { distance, spread, high_from, high_until, .. } = approach;
        let flight = Flight { request: distance, distance, spread, high_from, high_until };
        Self { index: Some(index), approach, flight }
    }

    fn learned(repertoire: &Repertoire, flight: Flight) -> Option<Self> {
        let approach = repertoire.policies.get(KICK)?.motion.as_ref()?.approach?;
        let KickParameters {
            tolerance_ahead,
            tolerance_aside,
            tolerance_heading,
            tolerance_speed,
            ..
        } = repertoire.parameters.kick;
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

    /// The learned kick over a distance, or else the keyframe kick that comes nearest to it.
    pub(crate) fn nearest_to(repertoire: &Repertoire, distance: f64) -> Self {
        let (usual, miss) =
            (Self::over(repertoire, distance), |kick: &Self| (kick.distance() - distance).abs());
        let nearest = Self::all(repertoire).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        nearest.filter(|_| !usual.is_learned()).unwrap_or(usual)
    }

    pub(super) fn motion(self, repertoire: &Repertoire) -> &Arc<Motion> {
        let motion = self.index.and_then(|index| repertoire.keyframed.values().nth(index));
        motion.unwrap_or_else(|| repertoire.shipped(KICK))
    }

    /// The same from a more exact stance, which takes longer to reach. It cuts the error in
    /// direction by a third.
    pub(crate) fn careful(mut self) -> Self {
        let Approach { tolerance_ahead, tolerance_aside, tolerance_heading, .. } =
            &mut self.approach;
        for tolerance in [tolerance_ahead, tolerance_aside, tolerance_heading] {
            *tolerance *= CAREFUL_SHARE;
        }
        self
    }

    pub(crate) fn is_learned(self) -> bool {
        self.index.is_none()
    }

    pub(super) fn request(self) -> f64 {
        self.flight.request
    }

    fn fastest_ball(self, parameters: &KickParameters) -> f64 {
        if self.is_learned() { parameters.rolling_ball } else { STILL_BALL }
    }

    /// The tolerances widen for a short kick, and with the seconds spent at the ball.
    fn slack(self, seconds: f64, parameters: &KickParameters) -> Slack {
        let impatience = 1.0 + (seconds / parameters.patience - 1.0).clamp(0.0, 2.0);
        if !self.is_learned() {
            return Slack { position: impatience, heading_and_speed: impatience };
        }
        let ([_, longest], least, most) =
            (KICK_REQUESTS, parameters.long_kick_slack, parameters.short_kick_slack);
        let ease = (longest - self.request()) / SHORT_KICK_MARGIN
            + (seconds - parameters.hurry_after).max(0.0) / parameters.hurry_seconds;
        let position = least + (most - least) * ease.min(1.0) + (impatience - most).max(0.0);
        Slack { position, heading_and_speed: position.sqrt() }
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

/// Chooses the foot, leads to its stance, and decides when to swing.
#[derive(Clone, Debug)]
pub struct Kicker {
    foot: BodySide,
    /// The time at which the robot reached the ball.
    near_since: f64,
}

impl Default for Kicker {
    fn default() -> Self {
        Self { foot: BodySide::Right, near_since: 0.0 }
    }
}

impl Kicker {
    pub fn route(
        &mut self,
        kick: &Kick,
        direction: f64,
        world: &World,
        speed: f64,
        parameters: &SkillParameters,
    ) -> Route {
        let ball = kickable_ball(kick, world, &parameters.kick);
        let met = world.interception(speed).position;
        let ball = if met.distance(ball) > INTERCEPTION_GAIN { met } else { ball };
        let from_ball = world.pose().position - ball;
        if from_ball.length() > COMMITTING_DISTANCE {
            // Coming from the right of the line of the kick, the left foot is there first.
            let is_on_right = from_ball.rotated(-direction).y() < 0.0;
            self.foot = if is_on_right { BodySide::Left } else { BodySide::Right };
            self.near_since = world.now();
        }
        Route::round_ball(
            world,
            stance(&kick.approach, self.foot, ball, direction),
            ball,
            parameters,
        )
    }

    /// Whether this is the moment to kick with the foot that is about to leave the ground.
    pub fn is_ready(
        &mut self,
        kick: &Kick,
        direction: f64,
        foot: BodySide,
        velocity: Vec2<Ground>,
        world: &World,
        parameters: &KickParameters,
    ) -> bool {
        let (approach, ball, here) = (&kick.approach, world.ball(), world.pose());
        let lead = if kick.is_learned() { LEARNED_LEAD_SECONDS } else { 0.0 };
        let here = Pose { position: here.from_local(velocity * lead), ..here };
        let error = stance(approach, foot, ball_in(SWING_SECONDS, world), direction).relative(here);
        let slack = kick.slack(world.now() - self.near_since, parameters);
        let is_ready = (foot == self.foot || kick.is_learned())
            && error.position.x().abs() < slack.position * approach.tolerance_ahead
            && error.position.y().abs() < slack.position * approach.tolerance_aside
            && error.heading.abs() < slack.heading_and_speed * approach.tolerance_heading
            && velocity.length() < slack.heading_and_speed * approach.tolerance_speed
            && ball.seconds_unseen() < FRESH_SIGHTING
            && ball.velocity().length() < kick.fastest_ball(parameters);
        if is_ready {
            self.near_since = world.now();
        }
        is_ready
    }
}

/// Where the ball will be at the first moment when it is slow enough and the robot can strike it.
fn kickable_ball(kick: &Kick, world: &World, parameters: &KickParameters) -> Vec2<Field> {
    let ball = world.ball();
    let steps = (world.pose().position.distance(ball.position()) - kick.approach.ball_ahead).abs();
    let slowing = ROLL_SECONDS * (ball.velocity().length() / kick.fastest_ball(parameters)).ln();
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
