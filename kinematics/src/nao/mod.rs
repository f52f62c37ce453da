//! The Nao of rcssserver3d: its five bodies, their inverse kinematics, and their self-collisions.

pub(crate) mod bodies;
mod inverse;
pub mod self_collision;

pub use bodies::limb_joints;
pub use inverse::{LegSolution, solve_leg};
