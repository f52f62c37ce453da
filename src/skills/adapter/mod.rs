//! Plays policies of format version 1. They are trained on rewritten commands, and hand over in a
//! narrow range of states, so stored ones depend on all that happens here.

mod ball_skills;
mod gaits;
#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
mod parameters;
mod unused;

pub use parameters::AdapterParameters;
