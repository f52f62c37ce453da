//! What players say to each other.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

/// Like the server, it ignores the bits that are left over in the last character.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);
const LONGEST_TEXT: usize = Speech::MAX_BYTES.div_ceil(3) * 4;

/// What a player says: 1 to 10 bytes of any value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speech {
    bytes: [u8; Self::MAX_BYTES],
    length: u8,
}

impl Speech {
    /// The server delivers a longer message to nobody.
    pub const MAX_BYTES: usize = 10;

    /// A message, unless it is empty or too long.
    pub fn new(message: &[u8]) -> Option<Self> {
        let mut bytes = [0; Self::MAX_BYTES];
        bytes.get_mut(..message.len())?.copy_from_slice(message);
        (!message.is_empty()).then_some(Self { bytes, length: message.len() as u8 })
    }

    /// The message.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    pub(crate) fn from_base64(text: &[u8]) -> Option<Self> {
        let mut bytes = [0; LONGEST_TEXT];
        let length = BASE64.decode_slice(text, &mut bytes).ok()?;
        Self::new(&bytes[..length])
    }

    pub(crate) fn push_base64(&self, out: &mut Vec<u8>) {
        let mut text = [0; LONGEST_TEXT];
        let length = BASE64.encode_slice(self.as_bytes(), &mut text).expect("the longest fits");
        out.extend(&text[..length]);
    }
}
