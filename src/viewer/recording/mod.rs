//! A match's recording: a folder with two append-only files.
//!
//! `frames.jsonl.gz` is a sequence of chunks. `index.jsonl` has a header, one line for each chunk,
//! written after the chunk, and a last line if the game was played out. So a kill loses at most one
//! chunk, and seeking takes one short read.

mod index;
mod migration;
mod writer;

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_protocol::Snapshot;

pub use self::index::IndexEntry;
use self::index::{FRAMES, INDEX, IndexLine, VERSION};
pub use self::writer::RecordingWriter;
use super::chunk::{MAX_CHUNK_BYTES, unpack};
use super::description::Description;
use super::frame::Frame;
use crate::document::unknown_version;
use crate::net::LineReader;

const MAX_LINE_BYTES: usize = 1 << 20;
/// How many levels of folders [`find`] descends.
const SEARCH_DEPTH: u32 = 3;
const CUT_SHORT: &str = "the recording is cut short";

/// A recording that is open for reading.
#[derive(Debug)]
pub struct Recording {
    folder: PathBuf,
    frames: File,
    pub description: Description,
    index: Vec<IndexEntry>,
    flaws: Vec<String>,
    /// A frame from before a change of ends, in a recording that needs [`migration`].
    first_half: Option<Snapshot>,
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
        let mut lines =
            LineReader::new(File::open(folder.join(INDEX)).context(INDEX)?, MAX_LINE_BYTES);
        let header = lines.next().context(INDEX)?.context("it holds no frame")?.text;
        let header = serde_json::from_slice::<serde_json::Value>(header).context(INDEX)?;
        let version = header["version"].as_u64().context("its index has no version")?;
        ensure!((1..=VERSION).contains(&version), unknown_version(version, VERSION));
        let description =
            Description::from_json(migration::header(header, version)).context(INDEX)?;

        let is_present = |entry: &IndexEntry| {
            entry.bytes <= MAX_CHUNK_BYTES
                && entry.offset.saturating_add(entry.bytes as u64) <= size
        };
        let (mut index, mut flaws) = (Vec::new(), Vec::new());
        // Version 1 has no last line, so only a missing chunk shows that it was cut short.
        let (mut is_finished, mut end) = (version == 1, 0);
        while let Ok(Some(line)) = lines.next() {
            match serde_json::from_slice(line.text) {
                Err(_) if line.text.trim_ascii().is_empty() => {}

                Ok(IndexLine::Chunk(entry)) if is_present(&entry) && entry.offset >= end => {
                    if entry.offset > end {
                        flaws.push(format!("the recording lacks frames before {} s", entry.start));
                    }
                    end = entry.offset + entry.bytes as u64;
                    index.push(entry);
                }
                Ok(IndexLine::Last { finished, flaws: known }) => {
                    is_finished = finished || !known.is_empty();
                    flaws.extend(known);
                }
                _ => {
                    is_finished = false;
                    break;
                }
            }
        }
        flaws.extend((!is_finished || end < size).then(|| CUT_SHORT.to_owned()));
        ensure!(!index.is_empty(), "it holds no frame");
        let mut recording =
            Self { folder: folder.to_owned(), frames, description, index, flaws, first_half: None };
        recording.first_half = recording.unmarked_first_half();
        Ok(recording)
    }

    fn unmarked_first_half(&self) -> Option<Snapshot> {
        let last_of = |entry| Some(self.read(entry).ok()?.pop()?.1);
        let last = self.index.iter().rev().find_map(last_of)?;
        let is_named = |snapshot: &Snapshot| snapshot.teams.iter().any(|name| !name.is_empty());
        let snapshots = self.index.iter().take_while(|_| is_named(&last));
        let mut snapshots = snapshots.flat_map(|entry| self.read(entry).unwrap_or_default());
        let (_, first) = snapshots.find(|(_, snapshot)| is_named(snapshot))?;
        migration::has_unmarked_change(&first, &last).then_some(first)
    }

    /// Whether it ends before its game did, or lacks a part of it.
    pub fn is_cut_short(&self) -> bool {
        !self.flaws.is_empty()
    }

    /// What it is known to lack, in words. A damaged chunk shows only when it is read.
    pub fn flaws(&self) -> &[String] {
        &self.flaws
    }

    /// One entry for each chunk, and never empty.
    pub fn index(&self) -> &[IndexEntry] {
        &self.index
    }

    /// A chunk, still packed.
    pub fn gzip(&self, entry: &IndexEntry) -> Result<Vec<u8>> {
        let mut gzip = vec![0; entry.bytes];
        self.frames.read_exact_at(&mut gzip, entry.offset)?;
        match &self.first_half {
            Some(first) => migration::follow_teams(&gzip, first),
            None => Ok(gzip),
        }
    }

    /// A chunk's snapshots, each with its time.
    pub fn read(&self, entry: &IndexEntry) -> Result<Vec<(f64, Snapshot)>> {
        let snapshot = |line: &str| {
            let frame = serde_json::from_str::<Frame>(line)?;
            Ok((frame.time, frame.snapshot(&self.description)?))
        };
        let read = || unpack(&self.gzip(entry)?)?.lines().map(snapshot).collect::<Result<_>>();
        read().with_context(|| {
            format!("the recording is damaged from {} to {} s", entry.start, entry.end)
        })
    }

    /// Hands over every snapshot with its time in seconds, and skips damaged chunks. Returns all
    /// that is missing, in words.
    pub fn for_each_snapshot(
        &self,
        mut take: impl FnMut(f64, Snapshot) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut flaws = Vec::new();
        for entry in &self.index {
            match self.read(entry) {
                Ok(frames) => frames.into_iter().try_for_each(|(time, it)| take(time, it))?,
                Err(error) => flaws.push(format!("{error:#}")),
            }
        }
        let folder = self.folder.display();
        ensure!(
            flaws.len() < self.index.len(),
            "no frame of the recording in {folder} can be read"
        );
        flaws.extend_from_slice(self.flaws());
        Ok(flaws)
    }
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
