//! A match's recording: a folder with two files that only ever grow.
//!
//! `frames.jsonl.gz` is a row of gzip members, each with a few seconds of frames as JSON lines.
//! `index.jsonl` has the version, and then a line for each member, written after the member. So a
//! kill loses no more than the last of them, and any moment is one short read away.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use rabona_protocol::Score;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use crate::env::torso_tracker::FALLEN_BELOW;

const VERSION: u32 = 1;
const FRAMES: &str = "frames.jsonl.gz";
const INDEX: &str = "index.jsonl";
const FRAMES_PER_CHUNK: usize = 50;
/// Ours are a hundredth of these.
const MAX_CHUNK_BYTES: usize = 16 << 20;
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A fall or a foul is news again after so many seconds without it.
const QUIET_SECONDS: f64 = 1.0;

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    version: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Chunk {
    offset: u64,
    bytes: usize,
    /// The times of its first and its last frame.
    pub start: f64,
    pub end: f64,
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    time: f64,
    /// `goal`, `fall` or `foul`.
    kind: String,
    side: usize,
    text: String,
}

/// Writes a recording.
#[derive(Debug)]
pub struct Archivist {
    frames: File,
    index: File,
    chunk: Chunk,
    lines: Vec<u8>,
    count: usize,
    score: Option<Score>,
    /// When each player was last seen in a fall, or in each kind of foul.
    last_seen: HashMap<(usize, u8, &'static str), f64>,
}

impl Archivist {
    pub fn create(folder: &Path) -> Result<Self> {
        ensure!(
            !Archive::is_in(folder),
            "{} holds a recording already; choose another folder",
            folder.display()
        );
        let create = || {
            std::fs::create_dir_all(folder)?;
            let (frames, mut index) =
                (File::create_new(folder.join(FRAMES))?, File::create_new(folder.join(INDEX))?);
            write_line(&mut index, &Header { version: VERSION })?;
            anyhow::Ok(Self {
                frames,
                index,
                chunk: Chunk::default(),
                lines: Vec::new(),
                count: 0,
                score: None,
                last_seen: HashMap::new(),
            })
        };
        create().with_context(|| format!("cannot record into {}", folder.display()))
    }

    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        if self.count == 0 {
            self.chunk.start = frame.time;
        }
        self.chunk.end = frame.time;
        self.note_events(frame);
        serde_json::to_writer(&mut self.lines, frame)?;
        self.lines.push(b'\n');
        self.count += 1;
        if self.count == FRAMES_PER_CHUNK { self.flush() } else { Ok(()) }
    }

    fn note_events(&mut self, frame: &Frame) {
        let mut note = |kind: &str, side: usize, text| {
            self.chunk.events.push(Event { time: frame.time, kind: kind.to_owned(), side, text })
        };
        let before = self.score.replace(frame.score).unwrap_or(frame.score);
        for side in (0..2).filter(|&side| frame.score[side] > before[side]) {
            note(
                "goal",
                side,
                format!("Goal for {}, {}:{}", frame.teams[side], frame.score[0], frame.score[1]),
            );
        }
        let falls = frame
            .players
            .iter()
            .filter(|player| player.uprightness < FALLEN_BELOW)
            .map(|player| ("fall", (player.side, player.unum, "fall")));
        for (kind, key @ (side, unum, what)) in
            falls.chain(frame.fouls.iter().map(|foul| ("foul", (foul.side, foul.unum, foul.kind))))
        {
            if self
                .last_seen
                .insert(key, frame.time)
                .is_none_or(|last| frame.time - last > QUIET_SECONDS)
            {
                note(
                    kind,
                    side,
                    format!("{} {unum}: {}", frame.teams[side], what.replace('_', " ")),
                );
            }
        }
    }

    fn flush(&mut self) -> Result<()> {
        let mut member = GzEncoder::new(Vec::new(), Compression::new(3));
        member.write_all(&self.lines)?;
        let member = member.finish()?;
        self.chunk.bytes = member.len();
        self.frames.write_all(&member).context("cannot write the recording")?;
        write_line(&mut self.index, &self.chunk).context("cannot write the recording")?;
        self.chunk = Chunk { offset: self.chunk.offset + member.len() as u64, ..Chunk::default() };
        self.lines.clear();
        self.count = 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if self.count > 0 { self.flush() } else { Ok(()) }
    }
}

fn write_line(file: &mut File, value: &impl Serialize) -> Result<()> {
    Ok(file.write_all((serde_json::to_string(value)? + "\n").as_bytes())?)
}

/// A recording that is open for reading.
#[derive(Debug)]
pub struct Archive {
    frames: File,
    pub chunks: Vec<Chunk>,
}

impl Archive {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(INDEX).exists()
    }

    /// Opens as much of it as is whole.
    pub fn open(folder: &Path) -> Result<Self> {
        let open = || {
            let (frames, mut index) = (
                File::open(folder.join(FRAMES)).context(FRAMES)?,
                BufReader::new(File::open(folder.join(INDEX))?),
            );
            let mut lines = std::iter::from_fn(|| {
                let mut line = Vec::new();
                index
                    .by_ref()
                    .take(MAX_LINE_BYTES)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|&bytes| bytes > 0)
                    .map(|_| line)
            });
            let Header { version } =
                serde_json::from_slice(&lines.next().unwrap_or_default()).context(INDEX)?;
            ensure!(
                version == VERSION,
                "version {version} is unknown; this release reads version {VERSION}"
            );
            let (size, mut chunks) = (frames.metadata()?.len(), Vec::new());
            for line in lines {
                let is_whole = |chunk: &Chunk| {
                    chunk.bytes <= MAX_CHUNK_BYTES
                        && chunk.offset.saturating_add(chunk.bytes as u64) <= size
                };
                let Some(chunk) = serde_json::from_slice(&line).ok().filter(is_whole) else {
                    tracing::warn!(
                        "the recording is cut short after {} s",
                        chunks.last().map_or(0.0, |chunk: &Chunk| chunk.end)
                    );
                    break;
                };
                chunks.push(chunk);
            }
            ensure!(!chunks.is_empty(), "it holds no frame");
            Ok(Self { frames, chunks })
        };
        open().with_context(|| format!("cannot open the recording in {}", folder.display()))
    }

    /// One gzip member.
    pub fn read(&self, index: usize) -> Option<Vec<u8>> {
        let chunk = self.chunks.get(index)?;
        let mut member = vec![0; chunk.bytes];
        self.frames.read_exact_at(&mut member, chunk.offset).ok().map(|()| member)
    }
}
