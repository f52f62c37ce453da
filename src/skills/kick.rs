//! Kicks, and the walk-up to one.

use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2, Vec3};
use rabona_protocol::CYCLE;

use super::go_to::Route;
use super::parameters::SkillParameters;
use crate::motion::{APPROACH, Approach, KICK, Motion, Repertoire};
use crate::soccer::{AnyDistance, Flight, Kick, World};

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
/// The usual speed of the last steps to a stance, and to a kick in stride, in m/s.
const STEPPING_SPEED: f64 = 0.8;
const STRIDING_SPEED: f64 = 1.4;
/// A robot waits for the ball at its interception point if that is this far from where it could
/// first be kicked, in metres.
const INTERCEPTION_GAIN: f64 = 1.5;

/// The learned kick's stance is judged where the robot will be this much later.
const LEARNED_LEAD_SECONDS: f64 = 0.1;

/// The share of its tolerances that a careful kick keeps.
const CAREFUL_SHARE: f64 = 0.3;

/// What a learned kick is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KickRequest {
    /// In metres.
    pub distance: f64,
    /// Whether the ball is to stay below the crossbar. Only a kick in stride heeds it.
    pub is_low: bool,
}

impl KickRequest {
    pub const SHORTEST: f64 = 3.0;
    pub(super) const LONGEST_FROM_STANCE: f64 = 18.0;
    const LONGEST_IN_STRIDE: f64 = 22.0;

    /// The longest distance that the robot's learned kick is trained for.
    pub fn longest(repertoire: &Repertoire) -> f64 {
        match repertoire.direct_policy(KICK) {
            Some(_) => Self::LONGEST_IN_STRIDE,
            None => Self::LONGEST_FROM_STANCE,
        }
    }

    /// The height that the ball should not exceed, in metres.
    pub fn height_limit(self) -> f64 {
        if self.is_low { 0.6 } else { 4.0 }
    }
}

/// Factors on the tolerances of a stance.
pub struct Slack {
    pub position: f64,
    pub heading_and_speed: f64,
}

impl Kick {
    /// The learned kick over each measured distance, and every motion with an `[approach]`.
    pub(crate) fn all(repertoire: &Repertoire) -> impl Iterator<Item = Self> + Clone {
        let flights = repertoire.policies.get(KICK).map_or(&[][..], |policy| &policy.flights);
        let motions = repertoire.keyframed.iter().enumerate();
        motions
            .filter(move |(_, (name, _))| flights.is_empty() || *name != KICK)
            .filter_map(|(index, (_, motion))| Some(Self::keyframed(index, motion.approach?)))
            .chain(flights.iter().map(|&flight| Self::new(None, flight)))
    }

    fn keyframed(index: usize, approach: Approach) -> Self {
        let Approach { distance, spread, high_from, high_until, .. } = approach;
        let flight =
            Flight { request: distance, is_low: false, distance, spread, high_from, high_until };
        Self::new(Some(index), flight)
    }
}

impl AnyDistance {
    /// The learned kick, or else the one in `kick.toml`, which has only one distance.
    pub(super) fn of(repertoire: &Repertoire) -> Self {
        if repertoire.policies.contains_key(KICK) {
            return Self::Within(KickRequest::SHORTEST..=KickRequest::longest(repertoire));
        }
        let index = repertoire.keyframed.keys().position(|name| name == KICK).unwrap_or_default();
        Self::Always(Kick::keyframed(index, repertoire.shipped(KICK).approach.unwrap_or_default()))
    }
}

/// A [`Kick`], with the stance that it starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strike {
    /// A keyframe motion's index in the repertoire. The learned kick has none.
    index: Option<usize>,
    /// Whether the approach policy leads to it, out of a run.
    is_in_stride: bool,
    approach: Approach,
    flight: Flight,
}

impl Strike {
    pub(super) fn new(kick: Kick, repertoire: &Repertoire) -> Self {
        let learned = kick.is_learned().then(|| Self::learned(repertoire, kick.flight)).flatten();
        let strike = learned.unwrap_or_else(|| {
            let (index, flight) = (kick.motion, kick.flight);
            let strike = Self { index, is_in_stride: false, approach: Approach::default(), flight };
            Self { approach: strike.motion(repertoire).approach.unwrap_or_default(), ..strike }
        });
        if kick.is_careful { strike.careful() } else { strike }
    }

    fn learned(repertoire: &Repertoire, flight: Flight) -> Option<Self> {
        let approach = repertoire.policies.get(KICK)?.motion.as_ref()?.approach?;
        let (kick, stance) = (&repertoire.parameters.kick, &repertoire.parameters.adapter.kick);
        let is_in_stride = repertoire.direct_policy(APPROACH).is_some();
        let [tolerance_ahead, tolerance_aside, tolerance_heading, tolerance_speed] =
            match is_in_stride {
                true => [kick.stride_ahead, kick.stride_aside, kick.stride_heading, f64::INFINITY],
                false => [
                    stance.tolerance_ahead,
                    stance.tolerance_aside,
                    stance.tolerance_heading,
                    stance.tolerance_speed,
                ],
            };
        let approach = Approach {
            tolerance_ahead,
            tolerance_aside,
            tolerance_heading,
            tolerance_speed,
            ..approach
        };
        Some(Self { index: None, is_in_stride, approach, flight })
    }

    pub(super) fn motion(self, repertoire: &Repertoire) -> &Arc<Motion> {
        let motion = self.index.and_then(|index| repertoire.keyframed.values().nth(index));
        motion.unwrap_or_else(|| repertoire.shipped(KICK))
    }

    /// The same from a more exact stance, which takes longer to reach. It cuts the error in
    /// direction by a third. A kick in stride stays as it is: its approach has learned to hit the
    /// usual tolerances, and would step on the ball if no swing came.
    fn careful(mut self) -> Self {
        let share = if self.is_in_stride { 1.0 } else { CAREFUL_SHARE };
        let Approach { tolerance_ahead, tolerance_aside, tolerance_heading, .. } =
            &mut self.approach;
        for tolerance in [tolerance_ahead, tolerance_aside, tolerance_heading] {
            *tolerance *= share;
        }
        self
    }

    pub(crate) fn is_learned(self) -> bool {
        self.index.is_none()
    }

    pub(super) fn is_in_stride(self) -> bool {
        self.is_in_stride
    }

    pub(super) fn request(self) -> KickRequest {
        KickRequest { distance: self.flight.request, is_low: self.flight.is_low }
    }

    fn fastest_ball(self, parameters: &SkillParameters) -> f64 {
        match (self.is_in_stride, self.is_learned()) {
            (true, _) => parameters.kick.stride_rolling_ball,
            (false, true) => parameters.adapter.kick.rolling_ball,
            (false, false) => STILL_BALL,
        }
    }

    /// The tolerances widen with the seconds spent at the ball.
    fn slack(self, seconds: f64, parameters: &SkillParameters) -> Slack {
        let impatience = 1.0 + (seconds / parameters.kick.patience - 1.0).clamp(0.0, 2.0);
        if !self.is_learned() || self.is_in_stride {
            return Slack { position: impatience, heading_and_speed: impatience };
        }
        parameters.adapter.kick.stance_slack(self.flight.request, seconds, impatience)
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
        kick: &Strike,
        direction: f64,
        world: &World,
        speed: f64,
        parameters: &SkillParameters,
    ) -> Route {
        let ball = kickable_ball(kick, world, parameters);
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
        kick: &Strike,
        direction: f64,
        foot: BodySide,
        velocity: Vec2<Ground>,
        world: &World,
        parameters: &SkillParameters,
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
fn kickable_ball(kick: &Strike, world: &World, parameters: &SkillParameters) -> Vec2<Field> {
    let ball = world.ball();
    let steps = (world.pose().position.distance(ball.position()) - kick.approach.ball_ahead).abs();
    let slowing = ROLL_SECONDS * (ball.velocity().length() / kick.fastest_ball(parameters)).ln();
    let speed = if kick.is_in_stride { STRIDING_SPEED } else { STEPPING_SPEED };
    match ball.velocity().length() < AIRBORNE_BALL {
        true => ball_in(SWING_SECONDS + slowing.max(steps / speed), world),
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
