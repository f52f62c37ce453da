//! The keeper: narrows the angle, steps or dives into shots, and comes out for near balls.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{BodySide, Pose, Vec2};
use rabona_protocol::{CYCLE, Phase};

use super::parameters::KeeperParameters;
use crate::soccer::{Play, Skills, World};

/// It stands at most this share of the way to the ball.
const FARTHEST_SHARE: f64 = 0.6;
/// For a ball beside the goal, it stays out from the line by about this share of its distance.
const LEAST_FORWARD_SHARE: f64 = 0.3;

/// Where and when a ball that is on target passes the keeper.
struct Shot {
    passing: Vec2<Field>,
    seconds: f64,
}

/// Whether the keeper takes part in the race for the ball.
pub fn should_come_out(world: &World, is_out: bool, parameters: &KeeperParameters) -> bool {
    // A keeper that has come out stays out for a ball that is a little farther away.
    let range = parameters.territory + if is_out { world.pitch().length / 30.0 } else { 0.0 };
    let is_near = world.ball().destination().distance(world.pitch().our_goal()) < range;
    let is_ours_to_play =
        matches!(world.game().play(), Play::On | Play::Ours(Phase::GoalKick | Phase::Pass));
    is_near && is_ours_to_play && shot(world, parameters).is_none()
}

/// Stands `distance` from the middle of the goal until a shot comes.
pub fn guard(world: &World, skills: &mut Skills, distance: f64, parameters: &KeeperParameters) {
    let (here, goal, ball) = (world.pose(), world.pitch().our_goal(), world.ball().position());
    if !world.ball().is_out_of_sight() {
        skills.look_at(ball);
    }
    if skills.is_playing() {
        return;
    }
    let Some(Shot { passing, seconds }) = shot(world, parameters) else {
        let outwards = Vec2::new(
            (ball.x() - goal.x()).max(LEAST_FORWARD_SHARE * ball.distance(goal)),
            ball.y(),
        );
        let distance = distance.min(FARTHEST_SHARE * ball.distance(goal));
        let position = goal + outwards.with_length(distance);
        return skills.go_to(Pose { position, heading: outwards.angle() });
    };
    if skills.save() {
        return;
    }
    let KeeperParameters { dive_seconds, dive_reach, stepping_speed, .. } = *parameters;
    let aside = here.to_local(passing).y();
    let within_steps =
        world.reach().half_width + stepping_speed * (seconds - dive_seconds / 2.0).max(0.0);
    let wants_dive = !world.is_down()
        && seconds < dive_seconds
        && (within_steps..dive_reach).contains(&aside.abs());
    if wants_dive && skills.dive(if aside < 0.0 { BodySide::Right } else { BodySide::Left }) {
        return;
    }
    match aside.abs() < world.reach().half_width / 2.0 {
        true => skills.stand(),
        false => skills.go_to(Pose { position: passing, ..here }),
    }
}

/// [`guard`] with the shipped parameters, for training.
#[cfg(feature = "lab")]
pub fn guard_goal(world: &World, skills: &mut Skills, distance: f64) {
    guard(world, skills, distance, &KeeperParameters::default());
}

fn shot(world: &World, parameters: &KeeperParameters) -> Option<Shot> {
    let (ball, pitch, here) = (world.ball(), world.pitch(), world.pose().position);
    let velocity = ball.velocity().xy();
    if velocity.x() > -parameters.shot_speed {
        return None;
    }
    let line = pitch.our_goal().x();
    let entry = ball.position() + velocity * ((line - ball.position().x()) / velocity.x());
    let is_on_target = entry.y().abs() < pitch.goal_width / 2.0 + parameters.post_margin
        && ball.destination().x() < line + 2.0 * world.reach().touch;
    if !is_on_target {
        return None;
    }
    let (cycle, point) =
        ball.path().enumerate().find(|(_, point)| (point.xy() - here).dot(velocity) > 0.0)?;
    (cycle > 0).then(|| Shot { passing: point.xy(), seconds: cycle as f64 * CYCLE })
}
