//! Reads an agent's recording, or a plain list of percepts.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use rabona_kinematics::RobotType;
use rabona_protocol::{FramingError, MAX_FRAME_BYTES, Percept, TeamName};

use super::recording::VERSION;

#[derive(Debug)]
pub enum Entry<'a> {
    Team(TeamName),
    Type(RobotType),
    Percept(&'a [u8]),
    /// The agent has answered here, with a command of this checksum.
    Reply(u32),
    /// A comment, or nothing.
    Blank,
}

/// Reads a recording of any length, line by line.
#[derive(Debug)]
pub struct RecordingReader<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    number: u64,
    is_ours: bool,
}

impl<R: Read> RecordingReader<R> {
    pub fn new(reader: R) -> Self {
        let reader = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(reader));
        Self { reader, line: Vec::new(), number: 0, is_ours: false }
    }

    /// Of the last line, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn next(&mut self) -> Result<Option<Entry<'_>>> {
        self.line.clear();
        self.number += 1;
        let limit = MAX_FRAME_BYTES as u64 + b" \r\n".len() as u64;
        if self.reader.by_ref().take(limit).read_until(b'\n', &mut self.line)? == 0 {
            return Ok(None);
        }
        let is_whole = self.line.ends_with(b"\n");
        ensure!(is_whole || self.line.len() <= MAX_FRAME_BYTES, FramingError::TooLarge);
        // Editors leave out the last line break, but our recorder never does.
        if !is_whole && (self.is_ours || Percept::parse(&self.line).is_err() && self.number > 1) {
            tracing::warn!("the recording was cut short in line {}", self.number);
            return Ok(None);
        }
        let Some(note) = self.line.strip_prefix(b"#") else {
            let message = self.line.trim_ascii();
            return Ok(Some(if message.is_empty() {
                Entry::Blank
            } else {
                Entry::Percept(message)
            }));
        };
        Ok(Some(match String::from_utf8_lossy(note).trim().split_once(' ') {
            Some(("rabona-recording", version)) => {
                let is_known = version.parse() == Ok(VERSION);
                ensure!(
                    is_known,
                    "version {} is unknown; this release reads version {VERSION}",
                    version.escape_debug()
                );
                self.is_ours = true;
                Entry::Blank
            }
            Some(("team", name)) if self.is_ours => Entry::Team(name.parse()?),
            Some(("type", number)) if self.is_ours => Entry::Type(number.parse()?),
            Some(("reply", sum)) if self.is_ours => {
                Entry::Reply(u32::from_str_radix(sum, 16).context("a bad checksum")?)
            }
            _ => Entry::Blank,
        }))
    }
}
