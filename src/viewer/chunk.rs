//! Frames in chunks: gzip members of JSON lines, which a browser can unpack by itself.

use std::io::{Read, Write};

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::frame::Frame;

const FRAMES_PER_CHUNK: usize = 50;
/// The limit on a chunk, packed or unpacked. A full match's are under 1 MiB.
pub const MAX_CHUNK_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Chunk {
    /// The times of its first and its last frame, in seconds.
    pub start: f64,
    pub end: f64,
    pub gzip: Vec<u8>,
}

/// Collects frames until they fill a chunk.
#[derive(Debug, Default)]
pub struct ChunkBuilder {
    lines: Vec<u8>,
    times: Vec<f64>,
}

impl ChunkBuilder {
    /// Returns the chunk that this frame completes, if any.
    pub fn add(&mut self, frame: &Frame) -> Result<Option<Chunk>> {
        serde_json::to_writer(&mut self.lines, frame)?;
        self.lines.push(b'\n');
        self.times.push(frame.time);
        if self.times.len() == FRAMES_PER_CHUNK { self.take() } else { Ok(None) }
    }

    /// Ends the chunk early. There is none without a frame.
    pub fn take(&mut self) -> Result<Option<Chunk>> {
        let Self { lines, times } = std::mem::take(self);
        let Some((&start, &end)) = times.first().zip(times.last()) else { return Ok(None) };
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(&lines)?;
        Ok(Some(Chunk { start, end, gzip: encoder.finish()? }))
    }
}

/// A chunk's frames, without their debug states.
pub fn unpack(gzip: &[u8]) -> Result<Vec<Frame>> {
    let mut text = String::new();
    GzDecoder::new(gzip).take(MAX_CHUNK_BYTES as u64 + 1).read_to_string(&mut text)?;
    ensure!(text.len() <= MAX_CHUNK_BYTES, "it is past the limit of {} MiB", MAX_CHUNK_BYTES >> 20);
    let frames = text.lines().map(serde_json::from_str).collect::<Result<Vec<_>, _>>()?;
    ensure!(!frames.is_empty(), "it is empty");
    Ok(frames)
}
