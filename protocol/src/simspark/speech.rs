//! What players say to each other.

use std::str::FromStr;

use arrayvec::ArrayString;

use crate::names::{NameError, safe_text};

/// What a player says: up to 20 characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Speech(ArrayString<20>);

impl Speech {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text that the server delivers for `(say ATOM)`. It accepts more characters than we send.
    pub(crate) fn overheard(atom: &str) -> Option<Self> {
        let text = atom.split('\'').next().filter(|text| !text.is_empty())?;
        ArrayString::from(text)
            .ok()
            .filter(|text| text.bytes().all(|byte| byte.is_ascii_graphic()))
            .map(Self)
    }
}

impl FromStr for Speech {
    type Err = NameError;
    fn from_str(text: &str) -> Result<Self, NameError> {
        safe_text("a spoken message", text).map(Self)
    }
}
