//! Frames over one TCP connection.

use std::io::{self, ErrorKind};
use std::time::Duration;

use bytes::BytesMut;
use rabona_protocol::{Frames, FramingError, push_frame};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, timeout_at};

/// Servers write a frame in one go, so one that takes longer has been cut.
const LONGEST_FRAME: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub struct Link {
    stream: TcpStream,
    frames: Frames,
    out: Vec<u8>,
    frame_deadline: Option<Instant>,
}

impl Link {
    pub async fn connect(host: &str, port: u16) -> io::Result<Self> {
        let stream = TcpStream::connect((host, port)).await?;
        // With nobody listening on a local port, TCP can connect a socket to itself.
        if stream.local_addr()? == stream.peer_addr()? {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        stream.set_nodelay(true)?;
        Ok(Self { stream, frames: Frames::default(), out: Vec::new(), frame_deadline: None })
    }

    /// Sends what `write` appends. If the peer has gone, reading tells, after its last frames.
    pub async fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.out.clear();
        push_frame(&mut self.out, write);
        tracing::trace!("> {}", self.out[4..].escape_ascii());
        self.stream.write_all(&self.out).await.ok();
    }

    /// Waits for the next frame, or for the peer to go. It may be cancelled without loss.
    pub async fn next(&mut self) -> Result<Option<BytesMut>, FramingError> {
        loop {
            if let Some(frame) = self.pop()? {
                return Ok(Some(frame));
            }
            let is_mid_frame = self.frames.is_mid_frame();
            let read = self.stream.read_buf(self.frames.buffer());
            if is_mid_frame {
                let deadline = self.frame_deadline.get_or_insert(Instant::now() + LONGEST_FRAME);
                let Ok(Ok(1..)) = timeout_at(*deadline, read).await else {
                    return Err(FramingError::Cut);
                };
            } else if !matches!(read.await, Ok(1..)) {
                return Ok(None);
            }
        }
    }

    /// The next frame, if it has already arrived.
    pub fn queued(&mut self) -> Result<Option<BytesMut>, FramingError> {
        loop {
            let frame = self.pop()?;
            if frame.is_some() || !matches!(self.stream.try_read_buf(self.frames.buffer()), Ok(1..))
            {
                return Ok(frame);
            }
        }
    }

    /// Acknowledges what has come at once. rcssserver3d holds a small frame back until the one
    /// before is acknowledged, which for a peer that does not reply takes 40 ms.
    #[cfg(all(feature = "lab", target_os = "linux"))]
    pub fn acknowledge(&self) {
        self.stream.set_quickack(true).ok();
    }

    /// Whether part of a frame has arrived.
    pub fn is_mid_frame(&self) -> bool {
        self.frames.is_mid_frame()
    }

    fn pop(&mut self) -> Result<Option<BytesMut>, FramingError> {
        Ok(self.frames.pop()?.inspect(|_| self.frame_deadline = None))
    }
}
