//! Off the ball: steps into the path of a ball that comes towards our goal. The player on the ball
//! still runs to where it would stop.

use std::iter::once;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::CYCLE;

use super::parameters::InterceptionParameters;
use super::rules::outside_our_box;
use crate::soccer::{Play, Skills, World};

/// The point is chosen anew after this time, in seconds.
const REPLAN_SECONDS: f64 = 0.07;
/// A player that is on its way has already reacted, by this many seconds.
const HEAD_START: f64 = 0.4;
/// It prefers a point that it reaches this many seconds early.
const SPARE_SECONDS: f64 = 0.3;
/// The legs and the hips stop a ball below this share of the robot's height.
const HEIGHT_SHARE: f64 = 0.64;

#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// On the ball's path, and facing the ball.
    pose: Pose<Field>,
    /// Until the ball is first within reach.
    seconds: f64,
}

impl Meeting {
    pub fn play(self, world: &World, skills: &mut Skills, parameters: &InterceptionParameters) {
        skills.look_at(world.ball().position());
        if !(self.seconds < parameters.saving_seconds && skills.save()) {
            skills.go_to(self.pose);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Interceptor {
    plan: Option<Meeting>,
    planned_at: f64,
}

impl Interceptor {
    /// Its plan, if there is a ball to intercept.
    pub fn update(
        &mut self,
        world: &World,
        parameters: &InterceptionParameters,
    ) -> Option<Meeting> {
        if !is_oncoming(world, parameters) {
            self.plan = None;
        } else if (world.now() - self.planned_at).abs() > REPLAN_SECONDS {
            (self.plan, self.planned_at) = (self.replan(world, parameters), world.now());
        }
        self.plan
    }

    fn replan(&self, world: &World, parameters: &InterceptionParameters) -> Option<Meeting> {
        let head_start = if self.plan.is_some() { HEAD_START } else { 0.0 };
        let is_reached = |(point, seconds): (Vec2<Field>, f64), head_start: f64| {
            let running = (seconds + head_start - parameters.reaction_seconds).max(0.0);
            let range = world.reach().half_width + parameters.running_speed * running;
            point.distance(world.pose().position) < range
        };
        let mut path = stoppable_path(world, parameters);
        let (first, seconds) = path.find(|&it| is_reached(it, head_start))?;
        let early = once((first, seconds)).chain(path).find(|&it| is_reached(it, -SPARE_SECONDS));
        let (ball, velocity) = (world.ball().position(), world.ball().velocity().xy());
        // With no time to spare, it takes the shortest way to the path.
        let shortest = || {
            let along = (world.pose().position - ball).dot(velocity) / velocity.length();
            if first.distance(ball) > along { first } else { ball + velocity.with_length(along) }
        };
        let position = early.map_or_else(shortest, |(position, _)| position);
        Some(Meeting { pose: Pose { position, heading: (-velocity).angle() }, seconds })
    }
}

/// Whether a fast ball comes towards our goal, and has yet to pass us.
fn is_oncoming(world: &World, parameters: &InterceptionParameters) -> bool {
    let (ball, velocity) = (world.ball().position(), world.ball().velocity().xy());
    parameters.running_speed > 0.0
        && world.game().play() == Play::On
        && velocity.length() > parameters.ball_speed
        && (world.pose().position - ball).dot(velocity) > 0.0
        && velocity.dot((world.pitch().our_goal() - ball).with_length(1.0))
            > velocity.length() * parameters.widest_angle.cos()
}

/// The points of the ball's path where it is fast and low, each with the seconds until it is there.
/// They lie on the pitch, and outside our box, which is the keeper's.
fn stoppable_path(
    world: &World,
    parameters: &InterceptionParameters,
) -> impl Iterator<Item = (Vec2<Field>, f64)> {
    let (pitch, reach) = (world.pitch(), world.reach());
    let is_open = |point| outside_our_box(pitch, pitch.clamp(point, 0.0), reach.touch) == point;
    let path = world.ball().states().enumerate().take_while(move |(_, (point, velocity))| {
        velocity.xy().length() > parameters.ball_speed && is_open(point.xy())
    });
    path.filter(|(_, (point, _))| point.z() < HEIGHT_SHARE * reach.height)
        .map(|(cycle, (point, _))| (point.xy(), cycle as f64 * CYCLE))
}
