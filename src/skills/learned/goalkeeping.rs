//! The keeper's steps and dives into a shot.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec3, wrap_angle};
use rabona_protocol::{CYCLE, Unum};

use crate::motion::{BallForecast, PolicyCommand, size};
use crate::skills::names::DIVE;
use crate::skills::parameters::WALKING_PACE;
use crate::skills::skill::{Situation, Skill};
use crate::soccer::{Order, World};

/// A standing robot's head and shoulders reach this high, in metres.
const BODY_HEIGHT: f64 = 0.48;
/// A ball that is a metre above that is as hard to reach as one that is this many metres away.
const HEIGHT_COST: f64 = 3.0;
/// The keeper meets the ball at least this far in front of the goal line, in metres.
const LINE_CLEARANCE: f64 = 0.05;
/// The keeper uses its hands within this many lengths of the box from the middle of its goal. That
/// lies inside the area where it may.
const HANDLING_RANGE: f64 = 2.0;

#[derive(Debug)]
pub struct Goalkeeping;

impl Skill for Goalkeeping {
    fn may_start(&self, situation: &Situation<'_>) -> bool {
        matches!(situation.order, Order::Save)
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        self.may_start(situation).then(|| interception(situation.world))
    }

    /// A shot leaves no time to finish the step.
    fn is_urgent(&self) -> bool {
        true
    }

    fn replaced_motion(&self) -> Option<&'static str> {
        Some(DIVE)
    }
}

/// Leads to the point of the ball's path that is easiest to reach, facing the ball.
fn interception(world: &World) -> PolicyCommand {
    let (here, line) = (world.pose(), world.pitch().our_goal().x() + LINE_CLEARANCE);
    let reach = BODY_HEIGHT * size(world.robot_type().robot());
    let effort = |point: Vec3<Field>| {
        point.xy().distance(here.position) + HEIGHT_COST * (point.z() - reach).max(0.0)
    };
    let states = world.ball().states().take_while(|(point, _)| point.x() > line).enumerate();
    let efforts = states.map(|(cycle, (point, velocity))| (effort(point), cycle, point, velocity));
    let stop = PolicyCommand::stop(WALKING_PACE);
    let Some((_, cycle, point, velocity)) = efforts.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return stop;
    };
    // The ball moves up to 0.4 m in a cycle, so the nearest point lies between two of them.
    let speed_squared = velocity.xy().dot(velocity.xy()).max(f64::EPSILON);
    let shift = ((here.position - point.xy()).dot(velocity.xy()) / speed_squared)
        .clamp(-CYCLE / 2.0, CYCLE / 2.0);
    let point = point + velocity * shift;
    let from_goal = here.position.distance(world.pitch().our_goal());
    let is_keeper = world.unum() == Some(Unum::KEEPER);
    let may_handle = is_keeper && from_goal < HANDLING_RANGE * world.pitch().box_length;
    PolicyCommand {
        way: here.to_local(point.xy()),
        turn: wrap_angle((-velocity.xy()).angle() - here.heading),
        interception: Some(BallForecast {
            seconds: cycle as f64 * CYCLE + shift,
            height: point.z(),
            velocity: world.to_local(velocity.xy()).with_z(velocity.z()),
        }),
        reach: may_handle.then(|| world.torso().inverse().point(point)),
        ..stop
    }
}
