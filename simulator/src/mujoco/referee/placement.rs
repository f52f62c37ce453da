//! Where players may stand at set plays. Those who stand elsewhere are removed, without a foul.

use std::f64::consts::FRAC_PI_2;

use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Phase, PlayMode, Side};

use super::areas::is_in_goal_area;
use crate::mujoco::state::{PITCH, SIDELINE_BENCH, State};

/// The distance between two places beside the pitch.
const BENCH_SPACING: f64 = 2.0;

pub fn remove_the_misplaced(state: &mut State) {
    let PlayMode::For(takers, phase) = state.game.mode else { return };
    let ball = state.ball().xy();
    let is_across = |side: Side, position: Vec2<_>| side.view(position).x() > 0.0;
    // At a kick-off, the taker nearest to the spot may stand in the other half of the circle.
    let from_centre = |index: usize| state.position(index).xy().length();
    let kicker = (state.team(takers).map(|(index, _)| index))
        .filter(|&index| phase == Phase::KickOff && is_across(takers, state.position(index).xy()))
        .filter(|&index| from_centre(index) <= PITCH.circle_radius)
        .min_by(|&a, &b| from_centre(a).total_cmp(&from_centre(b)));
    for index in 0..state.members.len() {
        let Some(player) = state.members[index].player else { continue };
        let (position, is_opponent) = (state.position(index).xy(), player.side != takers);
        let is_misplaced = match phase {
            Phase::KickOff => {
                is_across(player.side, position) && kicker != Some(index)
                    || is_opponent && position.length() < PITCH.circle_radius
            }
            Phase::GoalKick => is_opponent && is_in_goal_area(takers, position),
            Phase::KickIn | Phase::CornerKick | Phase::FreeKick | Phase::DirectFreeKick => {
                is_opponent && position.distance(ball) < PITCH.circle_radius
            }
            _ => false,
        };
        if is_misplaced {
            send_off(state, index, player.side);
        }
    }
}

/// Stands a robot beside its own half, at the sideline that is farther from the ball.
pub fn send_off(state: &mut State, index: usize, side: Side) {
    let y = if state.ball().y() > 0.0 { -SIDELINE_BENCH } else { SIDELINE_BENCH };
    let is_free = |place: &Vec2<_>| {
        let mut others = (0..state.members.len()).filter(|&other| other != index);
        !others.any(|other| state.position(other).xy().distance(*place) < BENCH_SPACING / 2.0)
    };
    let place = |number: u32| Vec2::new(-side.attack_sign() * BENCH_SPACING * f64::from(number), y);
    let position = (1..).map(place).find(is_free).expect("a robot takes one place at most");
    state.stand(index, Pose { position, heading: -FRAC_PI_2.copysign(y) });
}
