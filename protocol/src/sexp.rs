//! S-expressions, read lazily and without allocation.

use std::str::FromStr;

/// The deepest nesting that is accepted.
pub const MAX_DEPTH: usize = 64;

/// A message that cannot be understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SyntaxError {
    /// Nesting past [`MAX_DEPTH`].
    #[error("a message is nested deeper than the limit of 64 levels")]
    TooDeep,
    /// An unmatched parenthesis, text outside any list, or a malformed value.
    #[error("a message is garbled at byte {0}")]
    Garbled(usize),
}

pub(crate) fn is_blank(byte: u8) -> bool {
    byte <= b' '
}

pub(crate) fn is_atom(byte: u8) -> bool {
    !is_blank(byte) && byte != b'(' && byte != b')'
}

/// Appends formatted text. Writing to memory cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{ let _ = write!($out, $($format)*); }};
}

pub(crate) use put;

/// A text with each character replaced that would end an atom.
pub(crate) fn as_atom(text: &str) -> String {
    text.replace(|character| matches!(character, '\0'..=' ' | '(' | ')'), "_")
}

/// Checks that a message is a sequence of balanced lists.
pub(crate) fn check(message: &[u8]) -> Result<(), SyntaxError> {
    let mut depth = 0;
    let mut stray = None;
    for (offset, &byte) in message.iter().enumerate() {
        match byte {
            b'(' if depth == MAX_DEPTH => return Err(SyntaxError::TooDeep),
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            _ if depth == 0 && !is_blank(byte) => stray = stray.or(Some(offset)),
            _ => {}
        }
    }
    stray
        .or((depth > 0).then_some(message.len()))
        .map_or(Ok(()), |at| Err(SyntaxError::Garbled(at)))
}

/// The items of a list that have not been read yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Items<'a>(&'a [u8]);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item<'a> {
    Atom(&'a [u8]),
    List(Items<'a>),
}

impl<'a> Items<'a> {
    pub fn of(message: &'a [u8]) -> Result<Self, SyntaxError> {
        check(message).map(|()| Self(message))
    }

    /// Reads as rcssserver3d reads its clients: the items end at the first unmatched parenthesis.
    /// Returns them with the message's [`SyntaxError::Garbled`], if it has one.
    pub fn lenient(message: &'a [u8]) -> Result<(Self, Result<(), SyntaxError>), SyntaxError> {
        match check(message) {
            Err(SyntaxError::TooDeep) => Err(SyntaxError::TooDeep),
            syntax => Ok((Self(message), syntax)),
        }
    }

    /// Reads the next item as text.
    pub fn atom(&mut self) -> Option<&'a str> {
        match self.next()? {
            Item::Atom(atom) => str::from_utf8(atom).ok(),
            Item::List(_) => None,
        }
    }

    /// Reads the next item as a value.
    pub fn value<T: FromStr>(&mut self) -> Option<T> {
        self.atom()?.parse().ok()
    }

    /// Reads the next `N` items as finite numbers.
    pub fn numbers<const N: usize>(&mut self) -> Option<[f64; N]> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.value().filter(|number: &f64| number.is_finite())?;
        }
        Some(numbers)
    }

    /// The sublists that start with an atom: that atom, and the rest.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Items<'a>)> {
        self.filter_map(|item| match item {
            Item::List(mut items) => Some((items.atom()?, items)),
            Item::Atom(_) => None,
        })
    }

    /// The rest of the first sublist that starts with `name`.
    pub fn field(self, name: &str) -> Option<Items<'a>> {
        self.fields().find_map(|(head, rest)| (head == name).then_some(rest))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let text = &self.0[self.0.iter().position(|&byte| !is_blank(byte))?..];
        if let Some(inside) = text.strip_prefix(b"(") {
            let mut depth = 1;
            let end = inside.iter().position(|&byte| {
                depth += i32::from(byte == b'(') - i32::from(byte == b')');
                depth == 0
            })?;
            self.0 = &inside[end + 1..];
            Some(Item::List(Items(&inside[..end])))
        } else {
            let (atom, rest) =
                text.split_at(text.iter().take_while(|&&byte| is_atom(byte)).count());
            self.0 = rest;
            // Only an unmatched closing parenthesis gives an empty atom.
            (!atom.is_empty()).then_some(Item::Atom(atom))
        }
    }
}
