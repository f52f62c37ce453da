//! Tells the kinds of log apart by their first bytes.

use std::io::{self, Chain, Cursor, Read};

/// Enough for a tar header, and for blank lines before a log's first.
const PEEK_BYTES: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogKind {
    /// Monitor frames, as a server or RoboViz logs them, or a web replay that was made of them.
    Server,
    /// What `agent --record` writes, or a plain list of percepts.
    Percepts,
}

impl LogKind {
    pub fn of(start: &[u8]) -> Option<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(start);
        match text.trim_start().as_bytes() {
            [b'(', b'(', b'A'..=b'z', ..] | [b'[', b'0'..=b'3', b',', ..] => Some(Self::Server),
            text if is_recording(start) || text.starts_with(b"(time") => Some(Self::Percepts),
            _ => is_web_replay(start).then_some(Self::Server),
        }
    }
}

/// Whether `agent --record` wrote it.
pub fn is_recording(start: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(start).0.trim_start().starts_with("#rabona-recording")
}

/// `.rpl3d` and `.rpl2d` files have a header. A `.replay` has its teams in quotes, after a line
/// with its version if it is of the 3D league.
pub fn is_web_replay(start: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    let mut lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    match lines.next().unwrap_or_default() {
        first if first.starts_with('V') => lines.next().is_some_and(|line| line.starts_with("T ")),
        first => first.starts_with("RPL ") || first.starts_with("T \""),
    }
}

/// A stream whose first bytes can be looked at before it is read.
#[derive(Debug)]
pub struct Peeked<R>(Chain<Cursor<Vec<u8>>, R>);

impl<R: Read> Peeked<R> {
    pub fn new(mut reader: R) -> io::Result<Self> {
        let mut start = Vec::new();
        reader.by_ref().take(PEEK_BYTES).read_to_end(&mut start)?;
        Ok(Self(Cursor::new(start).chain(reader)))
    }

    pub fn start(&self) -> &[u8] {
        self.0.get_ref().0.get_ref()
    }

    /// The underlying stream, which has been read past the first bytes.
    pub fn inner(&self) -> &R {
        self.0.get_ref().1
    }
}

impl<R: Read> Read for Peeked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}
