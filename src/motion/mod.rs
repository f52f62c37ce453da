//! How joints move: their controller, the gait, keyframes, and the files that describe them.

mod control;
mod gait;
mod gait_parameters;
mod keyframes;
mod library;
pub(crate) mod parameter;
mod playback;

pub(crate) use control::{JointController, STOP_MARGIN};
pub(crate) use gait::Gait;
pub use gait::Twist;
pub(crate) use gait_parameters::GaitParameters;
pub use keyframes::Motion;
pub(crate) use keyframes::{Approach, Interpolation, Keyframe, Selection, Target};
pub use library::{Motions, Repertoire};
pub(crate) use library::{GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, KICK, WALK, BRACE};
pub(crate) use playback::Playback;
