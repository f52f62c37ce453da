//! One client's socket. Nothing here blocks, so no client can hold up the others.

use std::io;
use std::net::SocketAddr;
use std::task::{Context, Poll};

use rabona_protocol::{Frames, FramingError, MAX_FRAME_BYTES, SyntaxError, TeamName, push_frame};
use tokio::net::TcpStream;

use crate::line_up::Refusal;

/// The most that a client may send within one cycle, and that may wait to be sent to it.
const MAX_BACKLOG_BYTES: usize = 2 * MAX_FRAME_BYTES;

/// Why a client is dropped.
#[derive(Debug, thiserror::Error)]
pub enum Disconnect {
    #[error("it closed the connection")]
    Closed,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Framing(#[from] FramingError),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Request(Box<dyn std::error::Error + Send + Sync>),
    #[error("it cannot join {0}: {1}")]
    Refused(TeamName, Refusal),
    #[error("it sent more than the limit of 2 MiB in one cycle")]
    Flood,
    #[error("it stalled: {0}")]
    Stalled(&'static str),
    #[error("the trainer took its robot off")]
    Killed,
}

/// Warnings come ever more rarely, as a client may repeat its mistake in every cycle.
pub fn is_worth_a_warning(mistakes: u64) -> bool {
    mistakes < 8 || mistakes.is_power_of_two()
}

#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    pub address: SocketAddr,
    frames: Frames,
    read_this_cycle: usize,
    unsent: Vec<u8>,
    garbled_messages: u64,
}

impl Connection {
    pub fn new(stream: TcpStream, address: SocketAddr) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            address,
            frames: Frames::default(),
            read_this_cycle: 0,
            unsent: Vec::new(),
            garbled_messages: 0,
        })
    }

    /// Passes each complete message to `handle` and sends buffered data, without blocking.
    ///
    /// `handle` returns the syntax error of a message that it could obey only in part.
    pub fn poll(
        &mut self,
        context: &mut Context<'_>,
        mut handle: impl FnMut(&[u8]) -> Result<Option<SyntaxError>, Disconnect>,
    ) -> Result<(), Disconnect> {
        while let Poll::Ready(ready) = self.stream.poll_read_ready(context) {
            ready?;
            match self.stream.try_read_buf(self.frames.buffer()) {
                Ok(0) if self.frames.is_mid_frame() => return Err(FramingError::Cut.into()),
                Ok(0) => return Err(Disconnect::Closed),
                Ok(bytes) => self.read_this_cycle += bytes,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Err(error) => return Err(error.into()),
            }
            while let Some(message) = self.frames.pop()? {
                if let Some(error) = handle(&message)? {
                    self.warn_of_garbled(error);
                }
            }
            if self.read_this_cycle > MAX_BACKLOG_BYTES {
                return Err(Disconnect::Flood);
            }
        }
        while self.is_congested() && self.stream.poll_write_ready(context)?.is_ready() {
            self.flush()?;
        }
        Ok(())
    }

    fn warn_of_garbled(&mut self, error: SyntaxError) {
        self.garbled_messages += 1;
        if is_worth_a_warning(self.garbled_messages) {
            tracing::warn!(
                "{}: {error}; only its complete lists up to an unmatched parenthesis are obeyed \
                 ({} so far)",
                self.address,
                self.garbled_messages
            );
        }
    }

    pub fn begin_cycle(&mut self) {
        self.read_this_cycle = 0;
    }

    /// Whether data is still waiting for room in the socket.
    pub fn is_congested(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Disconnect> {
        if self.unsent.len() > MAX_BACKLOG_BYTES {
            return Err(Disconnect::Stalled("it does not read"));
        }
        push_frame(&mut self.unsent, write);
        Ok(self.flush()?)
    }

    fn flush(&mut self) -> io::Result<()> {
        match self.stream.try_write(&self.unsent) {
            Ok(bytes) => drop(self.unsent.drain(..bytes)),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
