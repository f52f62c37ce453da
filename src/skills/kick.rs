//! The walk-up to a kick.

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{BodySide, Pose, Vec2, wrap_angle};

use super::go_to::Route;
use crate::motion::{Approach, Gait, KICK, Repertoire};
use crate::world::World;

/// How far the torso keeps from the ball while it walks round it, in metres.
const ORBIT_RADIUS: f64 = 0.32;
/// How far ahead on that circle it aims, in radians.
const ORBIT_LEAD: f64 = 0.7;
/// The foot is chosen anew only while the ball is farther than this, in metres.
const COMMITTING_DISTANCE: f64 = 0.4;
/// The ball must have been seen this lately, in seconds, and be slower than this, in m/s.
const FRESH_SIGHTING: f64 = 0.3;
const STILL_BALL: f64 = 0.1;
/// Tolerances double over so many seconds of shuffling at the ball.
const PATIENCE_SECONDS: f64 = 3.0;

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
    fn approach(repertoire: &Repertoire) -> Approach {
        repertoire.shipped(KICK).approach.unwrap_or_default()
    }

    /// Where to stand for the kick.
    fn stance(&self, approach: &Approach, ball: Vec2<Field>, direction: f64) -> Pose<Field> {
        let left = self.foot.sign();
        let at_ball = Pose { position: ball, heading: direction + left * approach.aim };
        let position = at_ball.from_local(-Vec2::<Ground>::new(approach.ball_ahead, left * approach.ball_aside));
        Pose { position, ..at_ball }
    }

    pub fn route(&mut self, repertoire: &Repertoire, world: &World, direction: f64) -> Route {
        let here = world.pose();
        let ball = match world.ball().velocity().length() > STILL_BALL {
            true => world.interception(repertoire.gait.limits.forward).position,
            false => world.ball().position(),
        };
        let from_ball = here.position - ball;
        if from_ball.length() > COMMITTING_DISTANCE {
            // Coming from the right of the line of the kick, the left foot is there first.
            let is_on_right = from_ball.rotated(-direction).y() < 0.0;
            self.foot = if is_on_right { BodySide::Left } else { BodySide::Right };
            self.near_since = world.now();
        }
        let stance = self.stance(&Self::approach(repertoire), ball, direction);
        let direct = Route::to(here, stance);
        let round = wrap_angle((stance.position - ball).angle() - from_ball.angle());
        let tangent = (ORBIT_RADIUS / from_ball.length()).min(1.0).acos().max(ORBIT_LEAD);
        let route = if round.abs() < tangent {
            direct
        } else {
            let waypoint = here.to_local(ball + from_ball.rotated(tangent.copysign(round)).with_length(ORBIT_RADIUS));
            let length = waypoint.length() + ORBIT_RADIUS * (round.abs() - tangent + 0.5);
            Route { way: waypoint.with_length(length), ..direct }
        };
        if from_ball.length() > 2.0 * COMMITTING_DISTANCE { route.past_players(world) } else { route }
    }

    /// If this is the moment to kick, whether with the left foot, for which the motion is mirrored.
    pub fn is_ready(&mut self, repertoire: &Repertoire, gait: &Gait, world: &World, direction: f64) -> Option<bool> {
        gait.lifting_foot().filter(|&foot| foot == self.foot)?;
        let (approach, ball) = (Self::approach(repertoire), world.ball());
        let error = self.stance(&approach, ball.position(), direction).relative(world.pose());
        let slack = 1.0 + ((world.now() - self.near_since) / PATIENCE_SECONDS - 1.0).clamp(0.0, 2.0);
        let is_ready = error.position.x().abs() < slack * approach.tolerance_ahead
            && error.position.y().abs() < slack * approach.tolerance_aside
            && error.heading.abs() < slack * approach.tolerance_heading
            && gait.twist().linear.length() < slack * approach.tolerance_speed
            && ball.age() < FRESH_SIGHTING
            && ball.velocity().length() < STILL_BALL;
        is_ready.then(|| {
            self.near_since = world.now();
            self.foot == BodySide::Left
        })
    }
}
