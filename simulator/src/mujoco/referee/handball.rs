//! When a touch with an arm is a foul.

use nalgebra::{Vector3, vector};
use rabona_kinematics::t1::{CAMERA, COLLIDERS, Collider, Site};
use rabona_protocol::{PlayerId, Unum};

use super::areas::is_in_penalty_area;
use super::touches::ball_touches;
use crate::mujoco::physics::Part;
use crate::mujoco::state::State;

/// An arm is outstretched if its centre is farther from the torso's, forwards or backwards.
const REACH_AHEAD: f64 = 0.165;
/// The same to the side.
const REACH_ASIDE: f64 = 0.25;
/// The same upwards, for a robot that lies.
const REACH_ABOVE_LYING: f64 = 0.2;
/// A robot lies if its camera is lower.
const LYING_CAMERA_HEIGHT: f64 = 0.45;
/// The head's top is this far above the middle of its shell.
const HEAD_TOP: (Site, f64) =
    (Site { link: CAMERA.link, position: vector![0.0144, -0.0005, 0.1034] }, 0.1334);

/// Whether a player touches the ball with an outstretched arm, and is not a keeper who may.
pub fn is_foul(state: &State, player: PlayerId) -> bool {
    let Some(index) = state.find(player) else { return false };
    let centre = |it: &Collider| state.site(index, Site { link: it.link, position: it.centre });
    let mut arms =
        ball_touches(state).filter(|&(who, _)| who == player).filter_map(|(_, part)| match part {
            Part::Forearm(side) => Some(&COLLIDERS[2 + 2 * side as usize]),
            Part::Hand(side) => Some(&COLLIDERS[3 + 2 * side as usize]),
            _ => None,
        });
    let may_handle =
        player.unum == Unum::KEEPER && is_in_penalty_area(player.side, state.ball().xy());
    !may_handle && arms.any(|arm| is_outstretched(state, index, centre(&COLLIDERS[0]), centre(arm)))
}

fn is_outstretched(state: &State, index: usize, torso: Vector3<f64>, arm: Vector3<f64>) -> bool {
    let to_torso = state.physics.robots[index].link_pose(0).rotation.inverse();
    let (camera, reach) = (state.site(index, CAMERA), to_torso * (arm - torso));
    if camera.z < LYING_CAMERA_HEIGHT {
        let up = to_torso * Vector3::z();
        let is_beyond_head = reach.z > (to_torso * (camera - torso)).z.abs();
        arm.z > torso.z + REACH_ABOVE_LYING || up.y.abs() > up.x.abs() && is_beyond_head
    } else {
        let head_top = state.site(index, HEAD_TOP.0).z + HEAD_TOP.1;
        reach.x.abs() > REACH_AHEAD || reach.y.abs() > REACH_ASIDE || arm.z > head_top
    }
}
