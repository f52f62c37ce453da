//! Frames in chunks: gzip members of JSON lines, which a browser can unpack by itself.

use std::io::{self, Read, Write};

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;
use libdeflater::{CompressionLvl, Compressor};
use serde::Serialize;
use serde_json::ser::{CompactFormatter, Formatter, Serializer};

use super::frame::Frame;

const FRAMES_PER_CHUNK: usize = 50;
/// Of libdeflate's 1 to 12. Higher levels cost much time for few bytes.
const COMPRESSION_LEVEL: i32 = 1;
/// The limit on a chunk, packed or unpacked. A full match's are under 1 MiB.
pub const MAX_CHUNK_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct Chunk {
    /// The times of its first and its last frame, in seconds.
    pub start: f64,
    pub end: f64,
    pub gzip: Vec<u8>,
}

/// Collects frames until they fill a chunk.
#[derive(Debug, Default)]
pub struct ChunkBuilder {
    lines: Vec<u8>,
    times: Vec<f64>,
}

impl ChunkBuilder {
    /// Returns the chunk that this frame completes, if any.
    pub fn add(&mut self, frame: &Frame) -> Result<Option<Chunk>> {
        frame.serialize(&mut Serializer::with_formatter(&mut self.lines, Thousandths))?;
        self.lines.push(b'\n');
        self.times.push(frame.time);
        if self.times.len() == FRAMES_PER_CHUNK { self.take() } else { Ok(None) }
    }

    /// Ends the chunk early. There is none without a frame.
    pub fn take(&mut self) -> Result<Option<Chunk>> {
        let times = std::mem::take(&mut self.times);
        let Some((&start, &end)) = times.first().zip(times.last()) else { return Ok(None) };
        let gzip = pack(&self.lines)?;
        self.lines.clear();
        Ok(Some(Chunk { start, end, gzip }))
    }
}

/// Prints what `serde_json` does, but faster for the numbers that frames hold: at most three decimals.
struct Thousandths;

impl Formatter for Thousandths {
    #[inline]
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        let units = (value.abs() * 1000.0 + 0.5) as u32;
        if units >= 100_000 || f64::from(units) / 1000.0 != value.abs() {
            return CompactFormatter.write_f64(out, value);
        }
        let digit = |unit: u32| b'0' + (units / unit % 10) as u8;
        let mut text = [0, digit(10_000), digit(1000), b'.', digit(100), digit(10), digit(1)];
        let sign = usize::from(units < 10_000);
        text[sign] = b'-';
        let zeros = usize::from(units.is_multiple_of(10)) + usize::from(units.is_multiple_of(100));
        out.write_all(&text[sign + usize::from(value.is_sign_positive())..text.len() - zeros])
    }
}

pub fn pack(lines: &[u8]) -> Result<Vec<u8>> {
    let level = CompressionLvl::new(COMPRESSION_LEVEL).expect("the level exists");
    let mut compressor = Compressor::new(level);
    let mut gzip = vec![0; compressor.gzip_compress_bound(lines.len())];
    let bytes = compressor.gzip_compress(lines, &mut gzip)?;
    Ok(gzip[..bytes].to_vec())
}

/// A chunk's lines.
pub fn unpack(gzip: &[u8]) -> Result<String> {
    let text = io::read_to_string(GzDecoder::new(gzip).take(MAX_CHUNK_BYTES as u64 + 1))?;
    ensure!(text.len() <= MAX_CHUNK_BYTES, "it is past the limit of {} MiB", MAX_CHUNK_BYTES >> 20);
    ensure!(!text.is_empty(), "it is empty");
    Ok(text)
}

#[test]
fn numbers_are_printed_as_serde_json_prints_them() {
    let thousandths = (-101_000..101_000).map(|units| f64::from(units) / 1000.0);
    let numbers = Vec::from_iter(thousandths.chain([-0.0, 1e-7, 0.123456, 1e300, f64::NAN]));
    let mut text = Vec::new();
    numbers.serialize(&mut Serializer::with_formatter(&mut text, Thousandths)).unwrap();
    assert!(text == serde_json::to_vec(&numbers).unwrap());
}
