//! Running with the ball.

use rabona_kinematics::wrap_angle;

use crate::motion::PolicyCommand;
use crate::skills::names::DRIBBLE;
use crate::skills::skill::{Situation, Skill};
use crate::soccer::Order;

/// It hands back this much farther from the ball than it takes over, in metres.
const HYSTERESIS: f64 = 0.5;
/// The fastest ball that it is trained on, in m/s.
const FASTEST_BALL: f64 = 4.0;

#[derive(Debug)]
pub struct Dribble;

impl Skill for Dribble {
    /// The gait is better at going round the ball, and at keeping to a low speed.
    fn may_start(&self, situation: &Situation<'_>) -> bool {
        let &Order::Dribble { direction } = situation.order else { return false };
        let (world, dribble) = (situation.world, &situation.parameters.dribble);
        if situation.target.is_some_and(|target| !target.allows(dribble.least_pace)) {
            return false;
        }
        let to_ball = world.ball().position() - world.pose().position;
        let off = |angle: f64| wrap_angle(to_ball.angle() - angle).abs();
        match situation.is_playing(DRIBBLE) {
            true => {
                to_ball.length() < dribble.entry_distance + HYSTERESIS
                    && off(direction) < dribble.exit_angle
            }
            false => {
                to_ball.length() < dribble.entry_distance
                    && off(direction).max(off(world.pose().heading)) < dribble.entry_angle
            }
        }
    }

    fn command(&self, situation: &Situation<'_>) -> Option<PolicyCommand> {
        let &Order::Dribble { direction } = situation.order else { return None };
        Some(PolicyCommand {
            aim: situation.aim(direction),
            fastest_ball: Some(FASTEST_BALL),
            ..situation.gait_command(situation.parameters.gait.sprint_pace)
        })
    }

    fn entry_speed(&self, situation: &Situation<'_>, room: f64, _: f64) -> Option<f64> {
        let Order::Dribble { .. } = situation.order else { return None };
        let dribble = &situation.parameters.dribble;
        Some(match situation.is_playing(DRIBBLE) {
            true => f64::INFINITY,
            false => {
                situation.handling.slowing_to(dribble.entry_pace, room - dribble.entry_distance)
            }
        })
    }
}
