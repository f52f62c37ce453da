//! Reads an agent's recording, or a plain list of percepts.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::simspark::Percept;
use rabona_protocol::{MAX_FRAME_BYTES, TeamName, Unum};

use super::lines::LineReader;
use super::recording::VERSION;
use crate::document::unknown_version;

/// What one line holds.
#[derive(Debug)]
pub enum Entry<'a> {
    Team(TeamName),
    Type(RobotType),
    /// The player's number, if no percept tells it.
    Number(Unum),
    /// The agent played through the fat proxy.
    FatProxy,
    /// The agent was not allowed to beam.
    NoBeams,
    Percept(&'a [u8]),
    /// The agent has answered here, with a command of this checksum.
    Reply(u32),
    /// A comment, or nothing.
    Blank,
}

/// Reads a recording of any length, line by line.
#[derive(Debug)]
pub struct RecordingReader<R> {
    lines: LineReader<R>,
    /// Whether `agent --record` wrote it. In other files, lines with `#` are only comments.
    has_header: bool,
    is_cut_short: bool,
}

impl<R: Read> RecordingReader<R> {
    pub fn new(reader: R) -> Self {
        // The recorder may put a space before a percept.
        Self {
            lines: LineReader::new(reader, MAX_FRAME_BYTES + 1),
            has_header: false,
            is_cut_short: false,
        }
    }

    /// The number of the last line, from 1.
    pub fn line_number(&self) -> u64 {
        self.lines.number()
    }

    /// Whether it has come to a last line that is not whole.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    pub fn next(&mut self) -> Result<Option<Entry<'_>>> {
        let Some(line) = self.lines.next()? else { return Ok(None) };
        // Editors leave out the last line break, but our recorder never does.
        let is_garbled = || line.number > 1 && Percept::parse(line.text).is_err();
        if !line.has_ending && (self.has_header || is_garbled()) {
            tracing::warn!("the recording was cut short in line {}", line.number);
            self.is_cut_short = true;
            return Ok(None);
        }
        let Some(note) = line.text.strip_prefix(b"#") else {
            let message = line.text.trim_ascii();
            return Ok(Some(if message.is_empty() {
                Entry::Blank
            } else {
                Entry::Percept(message)
            }));
        };
        Ok(Some(match String::from_utf8_lossy(note).trim().split_once(' ') {
            Some(("rabona-recording", version)) => {
                ensure!(
                    version.parse() == Ok(VERSION),
                    unknown_version(version.escape_debug(), VERSION)
                );
                self.has_header = true;
                Entry::Blank
            }
            Some(("team", name)) if self.has_header => Entry::Team(name.parse()?),
            Some(("type", number)) if self.has_header => Entry::Type(number.parse()?),
            Some(("unum", number)) if self.has_header => Entry::Number(number.parse()?),
            Some(("proxy", "fat")) if self.has_header => Entry::FatProxy,
            Some(("beam", "off")) if self.has_header => Entry::NoBeams,
            Some(("reply", sum)) if self.has_header => {
                Entry::Reply(u32::from_str_radix(sum, 16).context("a bad checksum")?)
            }
            _ => Entry::Blank,
        }))
    }
}
