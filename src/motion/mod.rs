//! How joints move: their controller, the gait, keyframes, and the files that describe them.

mod control;
mod gait;
mod gait_parameters;
mod keyframes;
mod library;
pub(crate) mod parameter;
mod playback;

pub(crate) use control::JointController;
pub(crate) use gait::Gait;
pub use gait::Twist;
pub(crate) use gait_parameters::GaitParameters;
pub(crate) use keyframes::Approach;
pub use keyframes::Motion;
pub(crate) use library::{BRACE, DIVE, GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, KICK};
pub use library::{Motions, Repertoire};
pub(crate) use playback::Playback;
#[cfg(feature = "lab")]
pub(crate) use {
    control::STOP_MARGIN,
    keyframes::{Interpolation, Keyframe, Selection, Target},
    library::{WALK, motion_name},
    playback::whole_cycles,
};
