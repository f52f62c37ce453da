//! Plays stored policies of format version 1, and those of version 2 that are marked `adapted`.
//!
//! They were trained on rewritten commands, and hand over in a narrow range of states, so they
//! depend on all that happens here. No new policy comes here.

#[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes team files"))]
pub mod parameters;
mod skill;

pub use skill::skill;
