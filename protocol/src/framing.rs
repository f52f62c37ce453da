//! Messages on a byte stream: a 4-byte big-endian length, then the payload.

use bytes::BytesMut;
use tokio_util::codec::{Decoder, LengthDelimitedCodec};

/// The largest payload that is accepted.
pub const MAX_FRAME_BYTES: usize = 1 << 20;

const READ_BYTES: usize = 16 << 10;

/// A stream that cannot be read any further.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FramingError {
    /// A length prefix past [`MAX_FRAME_BYTES`].
    #[error("a frame is larger than the limit of 1 MiB")]
    TooLarge,
    /// The stream ended or stalled inside a frame.
    #[error("a frame was cut short")]
    Cut,
}

/// Collects the bytes of a stream, however they are split, and yields whole payloads.
#[derive(Debug)]
pub struct Frames {
    codec: LengthDelimitedCodec,
    buffer: BytesMut,
}

impl Default for Frames {
    fn default() -> Self {
        // The prefix stays in the buffer until its payload is whole, so that
        // `is_mid_frame` can detect a truncated frame.
        let codec = LengthDelimitedCodec::builder()
            .max_frame_length(MAX_FRAME_BYTES)
            .length_adjustment(4)
            .num_skip(0)
            .new_codec();
        Self { codec, buffer: BytesMut::new() }
    }
}

impl Frames {
    /// Where to append what is read. It has spare room.
    pub fn buffer(&mut self) -> &mut BytesMut {
        self.buffer.reserve(READ_BYTES);
        &mut self.buffer
    }

    /// The next whole payload, if there is one.
    pub fn pop(&mut self) -> Result<Option<BytesMut>, FramingError> {
        let frame = self.codec.decode(&mut self.buffer).map_err(|_| FramingError::TooLarge)?;
        Ok(frame.map(|mut frame| frame.split_off(4)))
    }

    /// Whether a frame has begun. Meaningful once [`Self::pop`] has nothing more.
    pub fn is_mid_frame(&self) -> bool {
        !self.buffer.is_empty()
    }
}

/// Appends a frame whose payload `write` appends in place.
pub fn push_frame(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; 4]);
    write(out);
    let length = u32::try_from(out.len() - start - 4).expect("messages are far below 4 GiB");
    out[start..start + 4].copy_from_slice(&length.to_be_bytes());
}
