//! Lines of bounded length, from text as any editor or system saves it.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Splits at LF, CRLF or CR. A byte-order mark is dropped, and UTF-16 with one is decoded.
#[derive(Debug)]
pub struct LineReader<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    max_bytes: usize,
    line: Vec<u8>,
    number: u64,
    previous_ending: Option<u8>,
}

#[derive(Debug)]
pub struct Line<'a> {
    /// Without the line break.
    pub text: &'a [u8],
    /// From 1.
    pub number: u64,
    /// Only the last line can lack its line break.
    pub has_ending: bool,
}

impl<R: Read> LineReader<R> {
    pub fn new(reader: R, max_bytes: usize) -> Self {
        let reader = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(reader));
        Self { reader, max_bytes, line: Vec::new(), number: 0, previous_ending: None }
    }

    /// The number of the line that was read last, or that could not be read.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>> {
        self.line.clear();
        self.number += 1;
        if self.previous_ending.take() == Some(b'\r') && self.reader.fill_buf()?.starts_with(b"\n")
        {
            self.reader.consume(1);
        }
        while self.previous_ending.is_none() {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                break;
            }
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let length = end.unwrap_or(buffer.len());
            self.line.extend(&buffer[..length]);
            self.previous_ending = end.map(|end| buffer[end]);
            self.reader.consume(length + usize::from(end.is_some()));
            ensure!(
                self.line.len() <= self.max_bytes,
                "a line is longer than the limit of {} MiB",
                self.max_bytes >> 20
            );
        }
        let has_ending = self.previous_ending.is_some();
        let line = Line { text: &self.line, number: self.number, has_ending };
        Ok((has_ending || !self.line.is_empty()).then_some(line))
    }
}
