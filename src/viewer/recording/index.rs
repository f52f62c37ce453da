//! A recording's files, and the lines of its index.

use rabona_protocol::Pitch;
use serde::{Deserialize, Serialize};

/// Version 2 added the pitch and the last line.
pub const VERSION: u32 = 2;
pub const FRAMES: &str = "frames.jsonl.gz";
pub const INDEX: &str = "index.jsonl";

#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    #[serde(default, with = "StoredPitch")]
    pub pitch: Pitch,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Pitch")]
struct StoredPitch {
    // A getter makes serde build the `Pitch`, which is non-exhaustive, through `From`.
    #[serde(getter = "StoredPitch::length")]
    length: f64,
    width: f64,
    goal_width: f64,
    goal_depth: f64,
    goal_height: f64,
    box_length: f64,
    box_width: f64,
    circle_radius: f64,
    ball_radius: f64,
}

impl StoredPitch {
    fn length(pitch: &Pitch) -> f64 {
        pitch.length
    }
}

impl From<StoredPitch> for Pitch {
    fn from(stored: StoredPitch) -> Self {
        let mut pitch = Self::LEAGUE;
        (pitch.length, pitch.width) = (stored.length, stored.width);
        (pitch.goal_width, pitch.goal_depth) = (stored.goal_width, stored.goal_depth);
        (pitch.box_length, pitch.box_width) = (stored.box_length, stored.box_width);
        (pitch.goal_height, pitch.circle_radius) = (stored.goal_height, stored.circle_radius);
        pitch.ball_radius = stored.ball_radius;
        pitch
    }
}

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
