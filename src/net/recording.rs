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
use std::path::{Path, PathBuf};

use rabona_protocol::Unum;

use super::client::Client;
use super::error::ClientError;
use crate::body::Body;
use crate::soccer::World;

pub const VERSION: u32 = 1;

/// The CRC-32 of a command's text, which is written at the end of `scratch` and removed again.
pub fn checksum<R: Body>(command: &R::Command, scratch: &mut Vec<u8>) -> u32 {
    let start = scratch.len();
    R::write(command, scratch);
    let sum = crc32fast::hash(&scratch[start..]);
    scratch.truncate(start);
    sum
}

/// In a recording's path, this stands for the player's number.
const NUMBER_PLACEHOLDER: &str = "{unum}";

/// Writes once a cycle, so a kill loses no more than that.
#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    /// None while the path waits for a number that the server chooses.
    file: Option<File>,
    /// The header waits here for the first percept, so that a failed start leaves an empty file.
    pending: Vec<u8>,
    has_percepts: bool,
}

impl Recorder {
    pub fn new(path: &Path, client: &Client, world: &World) -> Result<Self, ClientError> {
        let mut header = format!(
            "#rabona-recording {VERSION}\n#team {}\n#type {}\n",
            world.team(),
            world.robot_type()
        );
        if client.uses_fat_proxy {
            header += "#proxy fat\n";
        }
        if !client.may_beam {
            header += "#beam off\n";
        }
        let mut recorder =
            Self { path: path.into(), file: None, pending: header.into(), has_percepts: false };
        recorder.open(client.unum)?;
        Ok(recorder)
    }

    /// Opens the file, unless it is open or its path needs a number that is not known yet.
    pub fn open(&mut self, unum: Option<Unum>) -> Result<(), ClientError> {
        let template = self.path.to_str().filter(|path| path.contains(NUMBER_PLACEHOLDER));
        let path = match (template, unum) {
            _ if self.file.is_some() => return Ok(()),
            (Some(_), None) => return Ok(()),
            (Some(path), Some(unum)) => path.replace(NUMBER_PLACEHOLDER, &unum.to_string()).into(),
            (None, _) => self.path.clone(),
        };
        let file = open_empty(&path).map_err(|source| ClientError::Recording { path, source })?;
        self.file = Some(file);
        Ok(())
    }

    /// Notes a number that no percept will tell.
    pub fn number(&mut self, unum: Unum) {
        self.pending.extend(format!("#unum {unum}\n").bytes());
    }

    /// Escapes a garbled message that holds line breaks, or starts like one of our own lines.
    pub fn percept(&mut self, message: &[u8]) {
        self.has_percepts = true;
        self.pending.extend(message.starts_with(b"#").then_some(b' '));
        let on_one_line = |&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte };
        self.pending.extend(message.iter().map(on_one_line));
        self.pending.push(b'\n');
    }

    pub fn reply<R: Body>(&mut self, command: &R::Command) -> io::Result<()> {
        let sum = checksum::<R>(command, &mut self.pending);
        writeln!(self.pending, "#reply {sum:08x}")?;
        self.flush()
    }

    fn flush(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let written = file.write_all(&self.pending);
        self.pending.clear();
        written
    }
}

fn open_empty(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let file = File::options().append(true).create(true).open(path)?;
    match file.metadata()?.len() == 0 && file.try_lock().is_ok() {
        true => Ok(file),
        false => Err(io::Error::new(io::ErrorKind::AlreadyExists, "the file exists already")),
    }
}

/// Writes the percepts that got no reply, as they may show why the agent failed.
impl Drop for Recorder {
    fn drop(&mut self) {
        if self.has_percepts {
            self.flush().ok();
        }
    }
}
