//! The Booster T1 of the league's MuJoCo server.

pub(crate) mod body;
mod links;

pub use body::{hinge_index, link_index};
pub use links::{
    ARMATURE, CAMERA, COLLIDERS, Collider, DAMPING, DRY_FRICTION, EXCLUDED_PAIRS, FOOT_MARKERS,
    HEAD_MARKER, HINGES, Hinge, JOINTS, MASSES, MICROPHONE, MassProperties, SPAWN_HEIGHT, SPEAKER,
    Site,
};
