//! Keyframe motions and policies, and their files, for any robot.

mod gait_parameters;
mod keyframes;
mod migration;
mod observation;
mod playback;
mod policy;
mod size;
mod spec;

pub(crate) use gait_parameters::{Balance, GaitParameters, Limits, Stride};
pub(crate) use keyframes::Approach;
pub use keyframes::Motion;
pub(crate) use observation::{BallForecast, FARTHEST_WAY, JointState, PolicyCommand, observe};
pub(crate) use playback::Playback;
pub(crate) use policy::{Mobility, POLICY_EXTENSION, Policy};
pub(crate) use size::size;
pub(crate) use spec::{Action, Observation, Term};
#[cfg(feature = "lab")]
pub(crate) use {
    keyframes::{Interpolation, Keyframe, Selection, Start, Target},
    migration::former_joints,
    playback::whole_cycles,
    spec::{ActionKind, PolicySpec},
};
