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

use super::error::ClientError;
use crate::world::World;

pub const VERSION: u32 = 1;

/// The CRC-32 of a command's text, which is written at the end of `scratch` and removed again.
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
    pub fn open(path: &Path, world: &World, uses_fat_proxy: bool) -> Result<Self, ClientError> {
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
        let mut header = format!(
            "#rabona-recording {VERSION}\n#team {}\n#type {}\n",
            world.team(),
            world.robot_type()
        );
        if uses_fat_proxy {
            header += "#proxy fat\n";
        }
        Ok(Self { file, pending: header.into_bytes(), has_percepts: false })
    }

    /// Escapes a garbled message that holds line breaks, or starts like one of our own lines.
    pub fn percept(&mut self, message: &[u8]) {
        self.has_percepts = true;
        self.pending.extend(message.starts_with(b"#").then_some(b' '));
        let on_one_line = |&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte };
        self.pending.extend(message.iter().map(on_one_line));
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

/// Writes the percepts that got no reply, as they may show why the agent failed.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.has_percepts {
            self.file.write_all(&self.pending).ok();
        }
    }
}
