//! The parts of the main crate's `motion` that the importers need.

#[path = "../../src/motion/keyframes.rs"]
mod keyframes;
#[path = "../../src/motion/parameter.rs"]
pub mod parameter;
#[path = "../../src/motion/playback.rs"]
mod playback;

pub use keyframes::{Interpolation, Keyframe, Motion, Selection, Target};
pub use playback::whole_cycles;
