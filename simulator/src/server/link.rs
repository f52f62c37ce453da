//! One client's socket. Nothing here waits, so no client can hold up the others.

use std::io;
use std::net::SocketAddr;
use std::task::{Context, Poll};

use rabona_protocol::{
    Frames, FramingError, MAX_FRAME_BYTES, RequestError, SyntaxError, push_frame,
};
use tokio::net::TcpStream;

/// The most that a client may send within one cycle, and that may wait to be sent to it.
const BACKLOG_BYTES: usize = 2 * MAX_FRAME_BYTES;

/// Why a client is dropped.
#[derive(Debug, thiserror::Error)]
pub enum Parting {
    #[error("it closed the connection")]
    Closed,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Framing(#[from] FramingError),
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    #[error(transparent)]
    Request(#[from] RequestError),
    #[error("it sent more than the limit of 2 MiB in one cycle")]
    Flood,
    #[error("it stalled: {0}")]
    Stalled(&'static str),
    #[error("the trainer took its robot off")]
    Killed,
}

#[derive(Debug)]
pub struct Link {
    stream: TcpStream,
    pub address: SocketAddr,
    frames: Frames,
    read_this_cycle: usize,
    unsent: Vec<u8>,
}

impl Link {
    pub fn new(stream: TcpStream, address: SocketAddr) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self {
            stream,
            address,
            frames: Frames::default(),
            read_this_cycle: 0,
            unsent: Vec::new(),
        })
    }

    /// Sends what is waiting and hands whole messages to `take`, as far as the socket is ready.
    pub fn pump(
        &mut self,
        context: &mut Context<'_>,
        mut take: impl FnMut(&[u8]) -> Result<(), Parting>,
    ) -> Result<(), Parting> {
        while let Poll::Ready(ready) = self.stream.poll_read_ready(context) {
            ready?;
            match self.stream.try_read_buf(self.frames.buffer()) {
                Ok(0) if self.frames.is_mid_frame() => return Err(FramingError::Cut.into()),
                Ok(0) => return Err(Parting::Closed),
                Ok(bytes) => self.read_this_cycle += bytes,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => continue,
                Err(error) => return Err(error.into()),
            }
            while let Some(message) = self.frames.pop()? {
                take(&message)?;
            }
            if self.read_this_cycle > BACKLOG_BYTES {
                return Err(Parting::Flood);
            }
        }
        while self.is_congested() && self.stream.poll_write_ready(context)?.is_ready() {
            self.flush()?;
        }
        Ok(())
    }

    pub fn begin_cycle(&mut self) {
        self.read_this_cycle = 0;
    }

    /// Whether the socket has not taken all that was sent.
    pub fn is_congested(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Parting> {
        if self.unsent.len() > BACKLOG_BYTES {
            return Err(Parting::Stalled("it does not read"));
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
