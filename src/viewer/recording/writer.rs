//! Writes a recording as its game goes on.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_protocol::Snapshot;
use serde::Serialize;

use super::index::{FRAMES, INDEX, IndexEntry, IndexLine, VERSION};
use crate::viewer::chunk::{Chunk, ChunkBuilder};
use crate::viewer::description::Description;
use crate::viewer::frame::Frame;

/// Writes a recording. Without [`Self::finish`], the recording counts as cut short.
#[derive(Debug)]
pub struct RecordingWriter {
    folder: PathBuf,
    frames: File,
    index: File,
    /// Of the latest frame. It is stored with the first chunk.
    description: Description,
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
            description: Description::default(),
            pending: ChunkBuilder::default(),
            bytes_written: 0,
        })
    }

    /// `snapshot` is what the frame was made of.
    pub fn add(&mut self, frame: &Frame, snapshot: &Snapshot) -> Result<()> {
        self.description.follow(snapshot);
        let chunk = self.pending.add(frame)?;
        self.write(chunk)
    }

    pub fn finish(self) -> Result<()> {
        self.finish_with(Vec::new())
    }

    /// Ends a recording that was made of a log, with what was missing from that.
    pub fn finish_with(mut self, flaws: Vec<String>) -> Result<()> {
        self.flush()?;
        self.write_line(&IndexLine::Last { finished: flaws.is_empty(), flaws })
    }

    fn flush(&mut self) -> Result<()> {
        let chunk = self.pending.take()?;
        self.write(chunk)
    }

    fn write(&mut self, chunk: Option<Chunk>) -> Result<()> {
        let Some(Chunk { start, end, gzip }) = chunk else { return Ok(()) };
        let offset = self.bytes_written;
        if offset == 0 {
            let mut header = self.description.to_json();
            header["version"] = VERSION.into();
            self.write_line(&header)?;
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
