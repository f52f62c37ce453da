//! The walk-up to a kick: the foot, its stance, and the moment to swing.

use std::sync::Arc;

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2};
use rabona_protocol::{CYCLE, GRAVITY};

use super::names::{APPROACH, KICK};
use super::repertoire::Repertoire;
use super::route::Route;
use super::skill::{AVERAGE_SPEED_SHARE, KickRequest, LearnedSkill, Window};
use crate::motion::{Approach, Motion, size};
use crate::soccer::{Kick, World};

/// Within this distance of the ball the choice of foot is final, in metres.
const COMMITTING_DISTANCE: f64 = 0.4;
/// A kick starts only if the robot has itself seen the ball this recently, in seconds.
const FRESH_SIGHTING: f64 = 0.3;
/// A slower ball counts as still, in m/s.
const STILL_BALL: f64 = 0.1;
/// The usual speed of the last steps to a stance, in m/s.
const STEPPING_SPEED: f64 = 0.8;
/// A robot waits for the ball at its interception point if that is this far from where it could
/// first be kicked, in metres.
const INTERCEPTION_GAIN: f64 = 1.5;

/// An approach that meets rolling balls aims this much too early, in seconds. One that aims too late
/// backs away from a ball that it could have had, which loses far more duels.
const MEETING_HASTE: f64 = 0.16;
/// It meets a ball that bounces no higher than this many of its radii.
const HIGHEST_BOUNCE: f64 = 3.0;
/// It goes round the ball at this share of `orbit_radius`.
const TIGHT_ORBIT_SHARE: f64 = 0.8;

/// The learned kick's stance is judged where the robot will be this much later.
const LEARNED_LEAD_SECONDS: f64 = 0.1;

/// The share of its window that a careful kick keeps. It cuts the error in direction by a third.
const CAREFUL_SHARE: f64 = 0.3;

/// An ordered [`Kick`], with what plays it.
#[derive(Clone, Copy, Debug)]
pub struct Strike<'a> {
    /// The keyframes, which are the base motion of a learned kick.
    pub motion: &'a Arc<Motion>,
    pub learned: Option<&'a LearnedSkill>,
    kick: Kick,
    direction: f64,
    approach: Approach,
    /// Whether the approach policy leads to it, out of a run.
    is_in_stride: bool,
    /// Whether that policy meets a rolling ball, and does not wait for it to slow down.
    meets_ball: bool,
    repertoire: &'a Repertoire,
}

impl<'a> Strike<'a> {
    pub fn new(kick: Kick, direction: f64, repertoire: &'a Repertoire) -> Self {
        let learned = repertoire.policies.find(KICK).filter(|_| kick.is_learned());
        let motion = match learned {
            Some(learned) => learned.policy.motion.as_ref(),
            None => kick.motion.and_then(|index| repertoire.keyframed.values().nth(index)),
        };
        let motion = motion.unwrap_or_else(|| repertoire.shipped(KICK));
        let is_in_stride = learned.is_some() && repertoire.policies.kicks_in_stride();
        let meets_ball = is_in_stride && repertoire.policies.meets_rolling_balls(APPROACH);
        let approach = motion.approach.unwrap_or_default();
        Self { motion, learned, kick, direction, approach, is_in_stride, meets_ball, repertoire }
    }

    pub fn request(&self) -> KickRequest {
        KickRequest { distance: self.kick.flight.request, is_low: self.kick.flight.is_low }
    }

    /// After `seconds` at the ball.
    fn window(&self, seconds: f64) -> Window {
        let parameters = &self.repertoire.parameters;
        if self.is_in_stride {
            // Not even a careful kick narrows it. The approach has learned to hit this window, and
            // would step on the ball if no swing came.
            return Window::in_stride(parameters).after(seconds, parameters);
        }
        let window = match self.learned.and_then(|learned| learned.skill.as_kick()) {
            Some(skill) => skill.stance_window(self.kick.flight.request, seconds, parameters),
            None => Window {
                ahead: self.approach.tolerance_ahead,
                aside: self.approach.tolerance_aside,
                heading: self.approach.tolerance_heading,
                speed: self.approach.tolerance_speed,
                ball_speed: STILL_BALL,
            }
            .after(seconds, parameters),
        };
        window.scaled(if self.kick.is_careful { CAREFUL_SHARE } else { 1.0 })
    }

    /// Where to stand.
    fn stance(&self, foot: BodySide, ball: Vec2<Field>) -> Pose<Field> {
        let Approach { ball_ahead, ball_aside, aim, .. } = self.approach;
        let at_ball = Pose { position: ball, heading: self.direction + foot.sign() * aim };
        let offset = Vec2::<Ground>::new(ball_ahead, foot.sign() * ball_aside);
        Pose { position: at_ball.from_local(-offset), ..at_ball }
    }

    /// Where the ball will be when it is struck. `speed` is the robot's over a few metres, in m/s.
    fn ball_at_strike(&self, world: &World, speed: f64) -> Vec2<Field> {
        if self.meets_ball && world.ball().velocity().length() > STILL_BALL {
            return self.meeting(world, speed / AVERAGE_SPEED_SHARE);
        }
        let (slow, met) = (self.kickable_ball(world), world.interception(speed).position);
        if met.distance(slow) > INTERCEPTION_GAIN { met } else { slow }
    }

    /// The first point of the ball's path behind which a sprint at `speed` gets the robot in time.
    /// A ball that is too fast for a swing there is stopped by its feet, up to `meeting_speed`.
    fn meeting(&self, world: &World, speed: f64) -> Vec2<Field> {
        let ahead = Vec2::from_angle(self.direction) * self.approach.ball_ahead;
        let within_reach = world.pose().position + ahead;
        let lead = self.repertoire.embodiment.kicking().swing_seconds - MEETING_HASTE;
        let highest = HIGHEST_BOUNCE * world.pitch().ball_radius;
        let fastest = self.repertoire.parameters.kick.meeting_speed;
        let met = world.ball().states().enumerate().find(|&(cycle, (position, velocity))| {
            let apex = position.z() + velocity.z().powi(2) / (2.0 * GRAVITY);
            let run = speed * (cycle as f64 * CYCLE - lead);
            apex < highest
                && velocity.xy().length() < fastest
                && within_reach.distance(position.xy()) < run
        });
        met.map_or_else(|| world.ball().destination(), |(_, (position, _))| position.xy())
    }

    /// Where the ball will be at the first moment when it is slow enough and the robot can strike it.
    fn kickable_ball(&self, world: &World) -> Vec2<Field> {
        let (ball, kicking) = (world.ball(), self.repertoire.embodiment.kicking());
        let steps =
            (world.pose().position.distance(ball.position()) - self.approach.ball_ahead).abs();
        let slowing =
            kicking.roll_seconds * (ball.velocity().length() / self.window(0.0).ball_speed).ln();
        let speed = if self.is_in_stride { kicking.striding_speed } else { STEPPING_SPEED };
        match ball.velocity().length() < kicking.airborne_ball {
            true => ball_in(kicking.swing_seconds + slowing.max(steps / speed), world),
            false => ball.destination(),
        }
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
    /// `speed` is the robot's over a few metres, in m/s.
    pub fn route(&mut self, strike: &Strike<'_>, world: &World, speed: f64) -> Route {
        let ball = strike.ball_at_strike(world, speed);
        let from_ball = world.pose().position - ball;
        if from_ball.length() > COMMITTING_DISTANCE * size(world.robot_type().robot()) {
            // Coming from the right of the line of the kick, the left foot is there first.
            let is_on_right = from_ball.rotated(-strike.direction).y() < 0.0;
            self.foot = if is_on_right { BodySide::Left } else { BodySide::Right };
            self.near_since = world.now();
        }
        let parameters = &strike.repertoire.parameters;
        let share = if strike.meets_ball { TIGHT_ORBIT_SHARE } else { 1.0 };
        let radius = share * parameters.kick.orbit_radius;
        Route::round_ball(world, strike.stance(self.foot, ball), (ball, radius), parameters)
    }

    /// Whether this is the moment to kick with the foot that is about to leave the ground.
    pub fn is_ready(
        &mut self,
        strike: &Strike<'_>,
        foot: BodySide,
        velocity: Vec2<Ground>,
        world: &World,
    ) -> bool {
        let (ball, here, is_learned) = (world.ball(), world.pose(), strike.learned.is_some());
        let lead = if is_learned { LEARNED_LEAD_SECONDS } else { 0.0 };
        let here = Pose { position: here.from_local(velocity * lead), ..here };
        let at_strike = ball_in(strike.repertoire.embodiment.kicking().swing_seconds, world);
        let error = strike.stance(foot, at_strike).relative(here);
        let window = strike.window(world.now() - self.near_since);
        let is_ready = (foot == self.foot || is_learned)
            && error.position.x().abs() < window.ahead
            && error.position.y().abs() < window.aside
            && error.heading.abs() < window.heading
            && velocity.length() < window.speed
            && ball.seconds_unseen() < FRESH_SIGHTING
            && ball.velocity().length() < window.ball_speed;
        if is_ready {
            self.near_since = world.now();
        }
        is_ready
    }
}

fn ball_in(seconds: f64, world: &World) -> Vec2<Field> {
    let ball = world.ball();
    if ball.velocity().length() > STILL_BALL { ball.position_in(seconds) } else { ball.position() }
}
