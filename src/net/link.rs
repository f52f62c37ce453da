//! Frames over one TCP connection.

use std::io::{self, ErrorKind};
use std::time::Duration;

use bytes::BytesMut;
use rabona_protocol::{Frames, FramingError, push_frame};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::timeout::Timeout;

/// Servers write a frame in one go, so one that takes longer has been cut.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub struct Link {
    stream: TcpStream,
    frames: Frames,
    out: Vec<u8>,
    /// Runs while part of a frame has arrived.
    frame_timeout: Option<Timeout>,
}

impl Link {
    pub async fn connect(host: &str, port: u16) -> io::Result<Self> {
        let stream = TcpStream::connect((host, port)).await?;
        // With nobody listening on a local port, TCP can connect a socket to itself.
        if stream.local_addr()? == stream.peer_addr()? {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        Self::new(stream)
    }

    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self { stream, frames: Frames::default(), out: Vec::new(), frame_timeout: None })
    }

    /// Sends what `write` appends. Errors are ignored: reading reports a closed connection, after
    /// the peer's last frames.
    pub async fn send(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.out.clear();
        push_frame(&mut self.out, write);
        tracing::trace!("> {}", self.out[4..].escape_ascii());
        self.stream.write_all(&self.out).await.ok();
    }

    pub async fn send_text(&mut self, text: &str) {
        self.send(|out| out.extend(text.bytes())).await;
    }

    /// Waits for the next frame, and returns `None` once the peer has closed. Cancel safe.
    pub async fn next(&mut self) -> Result<Option<BytesMut>, FramingError> {
        loop {
            if let Some(frame) = self.pop()? {
                return Ok(Some(frame));
            }
            let is_mid_frame = self.frames.is_mid_frame();
            let read = self.stream.read_buf(self.frames.buffer());
            if is_mid_frame {
                let timeout = self.frame_timeout.get_or_insert_with(|| Timeout::new(FRAME_TIMEOUT));
                let Some(Ok(1..)) = timeout.wait(read).await else {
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

    /// Sends a TCP acknowledgement now. With Nagle's algorithm, rcssserver3d holds a small frame
    /// back until the previous one is acknowledged, which takes 40 ms if we do not reply.
    #[cfg(all(feature = "lab", target_os = "linux"))]
    pub fn acknowledge(&self) {
        self.stream.set_quickack(true).ok();
    }

    /// Whether part of a frame has arrived.
    pub fn is_mid_frame(&self) -> bool {
        self.frames.is_mid_frame()
    }

    fn pop(&mut self) -> Result<Option<BytesMut>, FramingError> {
        Ok(self.frames.pop()?.inspect(|_| self.frame_timeout = None))
    }
}
