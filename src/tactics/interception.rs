//! Off the ball: steps into the path of a ball that comes towards our goal. The player on the ball
//! still runs to where it would stop.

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
struct Plan {
    /// On the ball's path, and facing the ball.
    pose: Pose<Field>,
    /// Until the ball is first within reach.
    seconds: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Interceptor {
    plan: Option<Plan>,
    planned_at: f64,
}

impl Interceptor {
    /// Gives the orders, if there is a ball to intercept, and says whether there is.
    pub fn play(
        &mut self,
        world: &World,
        skills: &mut Skills,
        parameters: &InterceptionParameters,
    ) -> bool {
        if !is_oncoming(world, parameters) {
            self.plan = None;
        } else if (world.now() - self.planned_at).abs() > REPLAN_SECONDS {
            (self.plan, self.planned_at) = (self.replan(world, parameters), world.now());
        }
        let Some(Plan { pose, seconds }) = self.plan else { return false };
        skills.look_at(world.ball().position());
        if !(seconds < parameters.saving_seconds && skills.save()) {
            skills.go_to(pose);
        }
        true
    }

    fn replan(&self, world: &World, parameters: &InterceptionParameters) -> Option<Plan> {
        let head_start = if self.plan.is_some() { HEAD_START } else { 0.0 };
        let (first, seconds) = first_within_reach(world, head_start, parameters)?;
        let (ball, velocity) = (world.ball().position(), world.ball().velocity().xy());
        // With no time to spare, it takes the shortest way to the path.
        let shortest = || {
            let along = (world.pose().position - ball).dot(velocity) / velocity.length();
            if first.distance(ball) > along { first } else { ball + velocity.with_length(along) }
        };
        let early = first_within_reach(world, -SPARE_SECONDS, parameters);
        let position = early.map_or_else(shortest, |(position, _)| position);
        Some(Plan { pose: Pose { position, heading: (-velocity).angle() }, seconds })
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

/// The first point of the ball's path that we reach in time, and the seconds until the ball is there.
/// It lies on the pitch, and outside our box, which is the keeper's.
fn first_within_reach(
    world: &World,
    head_start: f64,
    parameters: &InterceptionParameters,
) -> Option<(Vec2<Field>, f64)> {
    let (here, pitch, reach) = (world.pose().position, world.pitch(), world.reach());
    let is_open = |point| outside_our_box(pitch, pitch.clamp(point, 0.0), reach.touch) == point;
    let mut path = world.ball().states().enumerate().take_while(|(_, (point, velocity))| {
        velocity.xy().length() > parameters.ball_speed && is_open(point.xy())
    });
    path.find_map(|(cycle, (point, _))| {
        let seconds = cycle as f64 * CYCLE;
        let running = (seconds + head_start - parameters.reaction_seconds).max(0.0);
        let range = reach.half_width + parameters.running_speed * running;
        let is_reached =
            point.z() < HEIGHT_SHARE * reach.height && point.xy().distance(here) < range;
        is_reached.then_some((point.xy(), seconds))
    })
}
