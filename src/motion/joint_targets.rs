//! A policy whose outputs are plain joint targets. It has no base motion, and is never mirrored.

use rabona_kinematics::{BodySide, Joints};

use super::observation::{Limbs, Observation, PolicyCommand, moved_joints, observe};
use super::residual::Action;
use crate::soccer::World;

pub fn observe_unmirrored(command: &PolicyCommand, limbs: Limbs<'_>, world: &World) -> Observation {
    observe(BodySide::Left, 0.0, command, limbs, world)
}

/// The outputs are radians, in the order of the observed joints. The last output is not used.
pub fn set_targets(action: &Action, targets: &mut Joints<f64>) {
    for (joint, &angle) in moved_joints().zip(action).filter(|(_, angle)| angle.is_finite()) {
        targets[joint] = angle.into();
    }
}
