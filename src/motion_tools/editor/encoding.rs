//! A file's bytes as text and back, without loss and without a guess at their encoding.

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

/// A byte that is no UTF-8, as in a comment in a legacy encoding, stands in the text as the
/// character of this number plus its own. These are the last 256 code points, which no font has.
const RAW_BYTES: u32 = 0x10_FF00;

fn raw_byte(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(RAW_BYTES)?).ok()
}

fn stand_ins(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte)))
}

/// The UTF-16 that a byte-order mark declares.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8)
}

/// The text keeps any byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    if let Some(encoding) = utf_16(bytes) {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
        return Ok(text.context("it is marked as UTF-16, but is not")?.into_owned());
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match raw_byte(character) {
                Some(_) => text.extend(stand_ins(character.to_string().as_bytes())),
                None => text.push(character),
            }
        }
        text.extend(stand_ins(chunk.invalid()));
    }
    Ok(text)
}

/// Encodes a text as the `original` bytes were.
pub fn encode(text: &str, original: &[u8]) -> Vec<u8> {
    if let Some(encoding) = utf_16(original) {
        let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return text.encode_utf16().flat_map(order).collect();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match raw_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
