//! Numbers and texts that are safe on the wire by construction.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayString;

/// A number or text that must not be sent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// It would crash rcssserver3d.
    #[error("player number {0} is outside 1 to 11")]
    Unum(String),
    /// It is empty or too long.
    #[error("{what} must have 1 to {limit} characters")]
    Length {
        /// What the text was for.
        what: &'static str,
        /// The longest that is allowed.
        limit: usize,
    },
    /// The server would cut the text there, or lose the rest of the message.
    #[error(
        "{what} cannot contain {character:?}: use printable ASCII without spaces and ( ) \" ' ; \\"
    )]
    Character {
        /// What the text was for.
        what: &'static str,
        /// The first that is not allowed.
        character: char,
    },
}

/// A shirt number, 1 to 11.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unum(u8);

impl Unum {
    /// Number 1, whom the rules treat as the goalkeeper.
    pub const KEEPER: Self = Self(1);

    /// The number, if it is within 1 to 11.
    pub const fn new(number: u8) -> Option<Self> {
        if matches!(number, 1..=11) { Some(Self(number)) } else { None }
    }

    /// 1 to 11 in order.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=11).map(Self)
    }

    /// The number on the shirt.
    pub fn get(self) -> u8 {
        self.0
    }

    /// The zero-based index, 0 to 10.
    pub fn index(self) -> usize {
        usize::from(self.0) - 1
    }

    /// Reads the number that `init` asks for, where 0 (`None`) leaves the choice to the server.
    pub fn parse_wish(text: &str) -> Result<Option<Self>, NameError> {
        if text.parse() == Ok(0) { Ok(None) } else { text.parse().map(Some) }
    }
}

impl FromStr for Unum {
    type Err = NameError;
    fn from_str(text: &str) -> Result<Self, NameError> {
        text.parse().ok().and_then(Self::new).ok_or_else(|| NameError::Unum(text.to_owned()))
    }
}

impl fmt::Display for Unum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(crate) fn safe_text<const LIMIT: usize>(
    what: &'static str,
    text: &str,
) -> Result<ArrayString<LIMIT>, NameError> {
    let is_safe = |character: char| character.is_ascii_graphic() && !"()\"';\\".contains(character);
    if let Some(character) = text.chars().find(|&character| !is_safe(character)) {
        return Err(NameError::Character { what, character });
    }
    let text = ArrayString::from(text).ok().filter(|text| !text.is_empty());
    text.ok_or(NameError::Length { what, limit: LIMIT })
}

/// A team's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TeamName(ArrayString<64>);

impl TeamName {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for TeamName {
    type Err = NameError;
    fn from_str(text: &str) -> Result<Self, NameError> {
        safe_text("a team name", text).map(Self)
    }
}

impl fmt::Display for TeamName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
