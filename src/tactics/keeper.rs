//! Number 1: narrows the angle, steps or dives into shots, and comes out for near balls.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{CYCLE, Phase};

use crate::motion::DIVE;
use crate::skills::Skills;
use crate::world::{Play, Posture, World};

/// All in metres: how far from the goal's middle it stands, and how far it may come out.
const GUARD_DISTANCE: f64 = 0.9;
const TERRITORY: f64 = 3.0;
/// Half the width that a standing robot blocks.
const REACH: f64 = 0.14;
/// A shot that misses by less than this is treated as on target.
const POST_MARGIN: f64 = 0.25;
/// A dive begins this long before the ball arrives, and is no use for one that passes farther off.
const DIVE_SECONDS: f64 = 0.9;
const DIVE_REACH: f64 = 1.1;
/// What steps to the side surely make up in the time before a dive would be too late, in m/s.
const STEPPING_SPEED: f64 = 0.3;
/// A ball that has been seen within this time is kept in view, and any other is searched for.
const FRESH_SECONDS: f64 = 0.4;
/// The ball's velocity is certain enough above this, in m/s.
const SHOT_SPEED: f64 = 0.8;

/// Whether the keeper takes part in the race for the ball.
pub fn should_come_out(world: &World, is_out: bool) -> bool {
    let range = if is_out { TERRITORY + 1.0 } else { TERRITORY };
    let is_near = world.ball().destination().distance(world.pitch().our_goal()) < range;
    let is_ours_to_play =
        matches!(world.game().play(), Play::On | Play::Ours(Phase::GoalKick | Phase::Pass));
    is_near && is_ours_to_play && shot(world).is_none()
}

pub fn guard(world: &World, skills: &mut Skills) {
    let (here, goal, ball) = (world.pose(), world.pitch().our_goal(), world.ball().position());
    if world.ball().age() < FRESH_SECONDS {
        skills.look_at(ball);
    }
    if skills.is_playing() {
        return;
    }
    let Some((passing, seconds)) = shot(world) else {
        let outwards = Vec2::new((ball.x() - goal.x()).max(0.3 * ball.distance(goal)), ball.y());
        let place = goal + outwards.with_length(GUARD_DISTANCE.min(0.6 * ball.distance(goal)));
        return skills.go_to(Pose { position: place, heading: outwards.angle() });
    };
    let aside = here.to_local(passing).y();
    let dive = skills.repertoire().motion(DIVE).filter(|_| world.posture() == Posture::Upright);
    let within_steps = REACH + STEPPING_SPEED * (seconds - DIVE_SECONDS / 2.0).max(0.0);
    match dive.cloned() {
        Some(dive)
            if seconds < DIVE_SECONDS && (within_steps..DIVE_REACH).contains(&aside.abs()) =>
        {
            skills.play(dive, aside < 0.0)
        }
        _ if aside.abs() < REACH / 2.0 => skills.stand(),
        _ => skills.go_to(Pose { position: passing, ..here }),
    }
}

/// Where and in how many seconds a ball that is on target passes us.
fn shot(world: &World) -> Option<(Vec2<Field>, f64)> {
    let (ball, pitch, here) = (world.ball(), world.pitch(), world.pose().position);
    let course = ball.velocity().xy();
    if course.x() > -SHOT_SPEED {
        return None;
    }
    let line = pitch.our_goal().x();
    let entry = ball.position() + course * ((line - ball.position().x()) / course.x());
    let is_on_target = entry.y().abs() < pitch.goal_width / 2.0 + POST_MARGIN
        && ball.destination().x() < line + 0.5;
    let passing = ball.path().enumerate().find(|(_, point)| (point.xy() - here).dot(course) > 0.0);
    passing
        .filter(|&(cycle, _)| is_on_target && cycle > 0)
        .map(|(cycle, point)| (point.xy(), cycle as f64 * CYCLE))
}
