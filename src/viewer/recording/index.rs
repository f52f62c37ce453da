//! A recording's files, and the lines of its index.

use serde::{Deserialize, Serialize};

/// The first line has it, beside the game's description.
pub const VERSION: u64 = 3;
pub const FRAMES: &str = "frames.jsonl.gz";
pub const INDEX: &str = "index.jsonl";

/// Where a chunk lies in the file of frames, and the times of its first and its last frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct IndexEntry {
    pub(super) offset: u64,
    pub(super) bytes: usize,
    pub start: f64,
    pub end: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum IndexLine {
    Chunk(IndexEntry),
    Last {
        finished: bool,
        /// What was missing from the log that it was made of.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        flaws: Vec<String>,
    },
}
