//! An agent's recording: its inputs, and a checksum of each reply.
//!
//! It is text with one percept a line, so a plain list of percepts reads as one too:
//!
//! ```text
//! #rabona-recording 1
//! #team Rabona
//! #type 4
//! (time (now 12.34))...
//! #reply 89abcdef
//! ```

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use rabona_protocol::Command;

use super::ClientError;
use crate::world::World;

const VERSION: u32 = 1;

/// Of a command's text.
pub fn checksum(command: &Command, scratch: &mut Vec<u8>) -> u32 {
    let start = scratch.len();
    command.write(scratch);
    let sum = crc32fast::hash(&scratch[start..]);
    scratch.truncate(start);
    sum
}

/// Writes once a cycle, so a kill loses no more than that.
#[derive(Debug)]
pub struct Recorder {
    file: File,
    /// The header waits here for the first percept, so that a failed start leaves an empty file.
    pending: Vec<u8>,
    has_percepts: bool,
}

impl Recorder {
    pub fn open(path: &Path, world: &World) -> Result<Self, ClientError> {
        let open = || {
            let file = File::options().append(true).create(true).open(path)?;
            match file.metadata()?.len() == 0 && file.try_lock().is_ok() {
                true => Ok(file),
                false => {
                    Err(io::Error::new(io::ErrorKind::AlreadyExists, "the file exists already"))
                }
            }
        };
        let file =
            open().map_err(|source| ClientError::Recording { path: path.to_owned(), source })?;
        let header = format!(
            "#rabona-recording {VERSION}\n#team {}\n#type {}\n",
            world.team(),
            world.robot_type()
        );
        Ok(Self { file, pending: header.into_bytes(), has_percepts: false })
    }

    /// A garbled message may hold line breaks, or look like one of our own lines.
    pub fn percept(&mut self, message: &[u8]) {
        self.has_percepts = true;
        self.pending.extend(message.starts_with(b"#").then_some(b' '));
        self.pending.extend(message.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }));
        self.pending.push(b'\n');
    }

    pub fn reply(&mut self, command: &Command) -> io::Result<()> {
        let sum = checksum(command, &mut self.pending);
        writeln!(self.pending, "#reply {sum:08x}")?;
        let written = self.file.write_all(&self.pending);
        self.pending.clear();
        written
    }
}

/// Keeps the percepts that led to a fault.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.has_percepts {
            self.file.write_all(&self.pending).ok();
        }
    }
}

#[cfg(feature = "lab")]
pub use reading::{Line, Lines};

#[cfg(feature = "lab")]
mod reading {
    use std::io::{BufRead, BufReader, Read};

    use anyhow::{Context, Result, ensure};
    use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
    use rabona_kinematics::RobotType;
    use rabona_protocol::{FramingError, MAX_FRAME_BYTES, Percept, TeamName};

    use super::VERSION;

    #[derive(Debug)]
    pub enum Line<'a> {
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
    pub struct Lines<R> {
        reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
        line: Vec<u8>,
        number: u64,
        is_ours: bool,
    }

    impl<R: Read> Lines<R> {
        pub fn new(reader: R) -> Self {
            let reader =
                BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(reader));
            Self { reader, line: Vec::new(), number: 0, is_ours: false }
        }

        /// Of the last line, from 1.
        pub fn number(&self) -> u64 {
            self.number
        }

        pub fn next(&mut self) -> Result<Option<Line<'_>>> {
            self.line.clear();
            self.number += 1;
            let limit = MAX_FRAME_BYTES as u64 + b" \r\n".len() as u64;
            if self.reader.by_ref().take(limit).read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            let is_whole = self.line.ends_with(b"\n");
            ensure!(is_whole || self.line.len() <= MAX_FRAME_BYTES, FramingError::TooLarge);
            // Editors leave out the last line break, but our recorder never does.
            if !is_whole && (self.is_ours || Percept::parse(&self.line).is_err() && self.number > 1)
            {
                tracing::warn!("the recording was cut short in line {}", self.number);
                return Ok(None);
            }
            let Some(note) = self.line.strip_prefix(b"#") else {
                let message = self.line.trim_ascii();
                return Ok(Some(if message.is_empty() {
                    Line::Blank
                } else {
                    Line::Percept(message)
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
                    Line::Blank
                }
                Some(("team", name)) if self.is_ours => Line::Team(name.parse()?),
                Some(("type", number)) if self.is_ours => Line::Type(number.parse()?),
                Some(("reply", sum)) if self.is_ours => {
                    Line::Reply(u32::from_str_radix(sum, 16).context("a bad checksum")?)
                }
                _ => Line::Blank,
            }))
        }
    }
}
