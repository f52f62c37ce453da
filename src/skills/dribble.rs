//! The approach to a dribble, and when the learned dribble takes over.

use rabona_kinematics::{Pose, Vec2, wrap_angle};

use super::NaoExecutor;
use super::go_to::Route;
use super::locomotion::LocomotionTarget;
use super::parameters::{DribbleParameters, SkillParameters};
use crate::motion::DRIBBLE;
use crate::soccer::World;

/// The way ends this far past the ball, so that the gait does not brake for it. In metres.
const FOLLOW_THROUGH: f64 = 1.5;
/// The learned dribble hands back this much farther from the ball than it takes over, in metres.
const ENTRY_HYSTERESIS: f64 = 0.5;

impl NaoExecutor {
    /// Whether the learned dribble is to make the next step. The gait is better at going round the ball.
    pub(super) fn wants_dribble(
        &self,
        direction: f64,
        target: Option<LocomotionTarget>,
        world: &World,
    ) -> bool {
        let SkillParameters { dribble: it, adapter, .. } = &self.repertoire.parameters;
        let is_dribbling = self.is_running(DRIBBLE);
        if self.repertoire.direct_policy(DRIBBLE).is_none() {
            return self.has_learned(DRIBBLE)
                && adapter.dribble.suits_dribble(direction, is_dribbling, target, world);
        }
        if target.is_some_and(|target| !target.allows(it.least_pace)) {
            return false;
        }
        let to_ball = world.ball().position() - world.pose().position;
        let off = |angle: f64| wrap_angle(to_ball.angle() - angle).abs();
        match is_dribbling {
            true => {
                to_ball.length() < it.entry_distance + ENTRY_HYSTERESIS
                    && off(direction) < it.exit_angle
            }
            false => {
                to_ball.length() < it.entry_distance
                    && off(direction).max(off(world.pose().heading)) < it.entry_angle
            }
        }
    }
}

pub fn route(world: &World, direction: f64, speed: f64, parameters: &SkillParameters) -> Route {
    let DribbleParameters { run_up, corridor, corridor_growth, heading_tolerance, .. } =
        parameters.dribble;
    let (here, ball) = (world.pose(), world.interception(speed).position);
    let line = Pose { position: ball, heading: direction };
    let (offset, turn) = (line.to_local(here.position), wrap_angle(direction - here.heading));
    let is_behind =
        offset.x() < -0.08 && offset.y().abs() < corridor - corridor_growth * offset.x();
    if is_behind && (turn.abs() < heading_tolerance || offset.x() < -0.8) {
        // Aiming short of the ball brings the robot onto its line before they meet.
        let aim = line.from_local(Vec2::new((offset.x() + 0.35).max(-run_up), 0.0));
        let way = here.to_local(aim).with_length(offset.length() + FOLLOW_THROUGH);
        return Route { way, turn }.past_obstacles_to(ball, world, &parameters.avoidance);
    }
    let stance = Pose { position: line.from_local(Vec2::new(-run_up, 0.0)), heading: direction };
    Route::round_ball(world, stance, ball, parameters)
}
