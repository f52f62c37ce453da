//! A match's recording: a folder with two append-only files.
//!
//! `frames.jsonl.gz` is a sequence of chunks. `index.jsonl` has a header, one line for each chunk,
//! written after the chunk, and a last line if the game was played out. So a kill loses at most one
//! chunk, and seeking takes one short read.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_protocol::{Pitch, Snapshot};
use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, ChunkBuilder, MAX_CHUNK_BYTES, unpack};
use super::frame::Frame;

/// Version 2 added the pitch and the last line.
const VERSION: u32 = 2;
const FRAMES: &str = "frames.jsonl.gz";
const INDEX: &str = "index.jsonl";
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How many levels of folders [`find`] descends.
const SEARCH_DEPTH: u32 = 3;

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(default, with = "StoredPitch")]
    pitch: Pitch,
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
    offset: u64,
    bytes: usize,
    pub start: f64,
    pub end: f64,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum IndexLine {
    Chunk(IndexEntry),
    Last { finished: bool },
}

/// Writes a recording. Without [`Self::finish`], the recording counts as cut short.
#[derive(Debug)]
pub struct RecordingWriter {
    folder: PathBuf,
    frames: File,
    index: File,
    pitch: Pitch,
    pending: ChunkBuilder,
    bytes_written: u64,
}

impl RecordingWriter {
    pub fn create(folder: &Path) -> Result<Self> {
        let context = || format!("cannot record into {}", folder.display());
        std::fs::create_dir_all(folder).with_context(context)?;
        let frames = File::options().create(true).append(true).open(folder.join(FRAMES));
        let frames = frames.with_context(context)?;
        ensure!(
            frames.metadata()?.len() == 0,
            "{} holds a recording already; choose another folder",
            folder.display()
        );
        frames.try_lock().context("another run is recording there").with_context(context)?;
        Ok(Self {
            folder: folder.to_owned(),
            frames,
            index: File::create(folder.join(INDEX)).with_context(context)?,
            pitch: Pitch::LEAGUE,
            pending: ChunkBuilder::default(),
            bytes_written: 0,
        })
    }

    /// The pitch is stored with the first chunk, so later calls have no effect.
    pub fn set_pitch(&mut self, pitch: Pitch) {
        self.pitch = pitch;
    }

    pub fn add(&mut self, frame: &Frame) -> Result<()> {
        let chunk = self.pending.add(frame)?;
        self.write(chunk)
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.write_line(&IndexLine::Last { finished: true })
    }

    fn flush(&mut self) -> Result<()> {
        let chunk = self.pending.take()?;
        self.write(chunk)
    }

    fn write(&mut self, chunk: Option<Chunk>) -> Result<()> {
        let Some(Chunk { start, end, gzip }) = chunk else { return Ok(()) };
        let offset = self.bytes_written;
        if offset == 0 {
            self.write_line(&Header { version: VERSION, pitch: self.pitch })?;
        }
        self.frames.write_all(&gzip).context("cannot write the recording")?;
        self.bytes_written += gzip.len() as u64;
        self.write_line(&IndexLine::Chunk(IndexEntry { offset, bytes: gzip.len(), start, end }))
    }

    fn write_line(&mut self, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        self.index.write_all(line.as_bytes()).context("cannot write the recording")
    }
}

impl Drop for RecordingWriter {
    /// Keeps the last frames of a game that failed, and leaves no files if it never started.
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            tracing::warn!("{error:#}");
        }
        if self.bytes_written == 0 {
            for name in [FRAMES, INDEX] {
                std::fs::remove_file(self.folder.join(name)).ok();
            }
        }
    }
}

/// A recording that is open for reading.
#[derive(Debug)]
pub struct Recording {
    frames: File,
    pitch: Pitch,
    index: Vec<IndexEntry>,
    is_cut_short: bool,
}

impl Recording {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(INDEX).exists()
    }

    /// Opens it up to the first chunk that is missing.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read_index(folder)
            .with_context(|| format!("cannot open the recording in {}", folder.display()))
    }

    fn read_index(folder: &Path) -> Result<Self> {
        let frames = File::open(folder.join(FRAMES)).context(FRAMES)?;
        let size = frames.metadata()?.len();
        let mut lines = bounded_lines(File::open(folder.join(INDEX)).context(INDEX)?);
        let header = lines.next().context("it holds no frame")?;
        let version = serde_json::from_slice::<serde_json::Value>(&header).context(INDEX)?;
        let version = version["version"].as_u64().context("its index has no version")?;
        ensure!(
            (1..=VERSION.into()).contains(&version),
            "version {version} is unknown; this release reads versions 1 to {VERSION}"
        );
        let Header { pitch, .. } = serde_json::from_slice(&header).context(INDEX)?;

        let is_present = |entry: &IndexEntry| {
            entry.bytes <= MAX_CHUNK_BYTES
                && entry.offset.saturating_add(entry.bytes as u64) <= size
        };
        // Version 1 has no last line, so only a missing chunk shows that it was cut short.
        let (mut index, mut is_cut_short) = (Vec::new(), version > 1);
        for line in lines {
            match serde_json::from_slice(&line) {
                Ok(IndexLine::Chunk(entry)) if is_present(&entry) => index.push(entry),
                Ok(IndexLine::Last { finished }) => is_cut_short = !finished,
                _ => {
                    is_cut_short = true;
                    break;
                }
            }
        }
        ensure!(!index.is_empty(), "it holds no frame");
        Ok(Self { frames, pitch, index, is_cut_short })
    }

    pub fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// Whether it ends before its game did.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// One entry for each chunk, and never empty.
    pub fn index(&self) -> &[IndexEntry] {
        &self.index
    }

    /// A chunk as it is stored.
    pub fn gzip(&self, entry: &IndexEntry) -> Result<Vec<u8>> {
        let mut gzip = vec![0; entry.bytes];
        self.frames.read_exact_at(&mut gzip, entry.offset)?;
        Ok(gzip)
    }

    /// A chunk's snapshots, each with its time.
    pub fn read(&self, entry: &IndexEntry) -> Result<Vec<(f64, Snapshot)>> {
        let read = || {
            let frames = unpack(&self.gzip(entry)?)?;
            frames
                .iter()
                .map(|frame| Ok((frame.time, frame.snapshot(self.pitch)?)))
                .collect::<Result<_>>()
        };
        read().with_context(|| {
            format!("the recording is damaged from {} to {} s", entry.start, entry.end)
        })
    }

    /// Every snapshot with its time in seconds. A damaged chunk yields one error, and is skipped.
    pub fn snapshots(&self) -> impl Iterator<Item = Result<(f64, Snapshot)>> {
        self.index.iter().flat_map(|entry| match self.read(entry) {
            Ok(snapshots) => snapshots.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }
}

/// A line past the limit comes in pieces, which then fail to parse.
fn bounded_lines(file: File) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(file);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let bytes = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (bytes > 0).then_some(line)
    })
}

/// The recordings in and below a folder, with `seed-9` before `seed-10`.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    search(folder, SEARCH_DEPTH, &mut found);
    found
}

fn search(folder: &Path, depth: u32, found: &mut Vec<PathBuf>) {
    if Recording::is_in(folder) {
        found.push(folder.to_owned());
    } else if let (1.., Ok(entries)) = (depth, folder.read_dir()) {
        let mut children: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        children.sort_by_cached_key(|child| (child.as_os_str().len(), child.clone()));
        children.iter().for_each(|child| search(child, depth - 1, found));
    }
}
