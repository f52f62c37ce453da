//! The last minutes of a live game, kept in memory so that the page can show an event again.

use std::collections::VecDeque;

use anyhow::Result;
use serde_json::{Value, json};

use super::chunk::{Chunk, ChunkBuilder};
use super::frame::Frame;

/// A whole match with its line-ups, which takes about 25 MB.
const KEPT_SECONDS: f64 = 900.0;

#[derive(Debug, Default)]
pub struct History {
    pending: ChunkBuilder,
    chunks: VecDeque<Chunk>,
    /// How many chunks have been dropped from the front. Chunks keep their numbers.
    dropped: usize,
}

impl History {
    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        self.chunks.extend(self.pending.add(frame)?);
        while self.chunks.pop_front_if(|chunk| chunk.end < frame.time - KEPT_SECONDS).is_some() {
            self.dropped += 1;
        }
        Ok(())
    }

    /// Lists the chunks up to the latest frame.
    pub fn outline(&mut self) -> Result<Value> {
        self.chunks.extend(self.pending.take()?);
        let starts: Vec<_> = self.chunks.iter().map(|chunk| chunk.start).collect();
        let end = self.chunks.back().map_or(0.0, |chunk| chunk.end);
        Ok(json!({ "first": self.dropped, "starts": starts, "end": end }))
    }

    pub fn gzip(&self, number: usize) -> Option<Vec<u8>> {
        Some(self.chunks.get(number.checked_sub(self.dropped)?)?.gzip.clone())
    }
}
