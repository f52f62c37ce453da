//! The part of the main crate's `net` that the log reader needs.

#[path = "../../src/net/lines.rs"]
mod lines;

pub use lines::{Line, LineReader};
