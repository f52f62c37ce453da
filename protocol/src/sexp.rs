//! S-expressions, read lazily and without a tree.

use std::str::FromStr;

use arrayvec::ArrayVec;

use crate::numbers::plain_decimal;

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
    visit_parentheses(message, |_, _| {})
}

/// [`check`], which also hands over each matched parenthesis after its offset.
fn visit_parentheses(message: &[u8], mut visit: impl FnMut(usize, u8)) -> Result<(), SyntaxError> {
    let text_between = |start, end| (start..end).find(|&offset: &usize| !is_blank(message[offset]));
    let (mut depth, mut stray, mut after_list) = (0, None, 0);
    for offset in memchr::memchr2_iter(b'(', b')', message) {
        match (message[offset], depth) {
            (b'(', MAX_DEPTH) => return Err(SyntaxError::TooDeep),
            (b'(', 0) => (depth, stray) = (1, stray.or_else(|| text_between(after_list, offset))),
            (b'(', _) => depth += 1,
            (_, 0) => continue,
            _ => (depth, after_list) = (depth - 1, offset + 1),
        }
        visit(offset, message[offset]);
    }
    let end = message.len();
    let garbled = stray.or(if depth > 0 { Some(end) } else { text_between(after_list, end) });
    garbled.map_or(Ok(()), |offset| Err(SyntaxError::Garbled(offset)))
}

/// The size of what lies between a list's parentheses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    bytes: usize,
    /// At any depth.
    lists: usize,
}

/// The items of a list that have not been read yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Items<'a> {
    text: &'a [u8],
    /// Of each list in the text, in the order in which they open. Empty unless [`Self::indexed`].
    extents: &'a [Extent],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item<'a> {
    Atom(&'a [u8]),
    List(Items<'a>),
}

impl<'a> Items<'a> {
    pub fn of(message: &'a [u8]) -> Result<Self, SyntaxError> {
        check(message).map(|()| Self { text: message, extents: &[] })
    }

    /// Measures all lists at once into the empty `extents`. Without that, a tree's text is read
    /// again at each of its levels.
    pub fn indexed(message: &'a [u8], extents: &'a mut Vec<Extent>) -> Result<Self, SyntaxError> {
        let mut open = ArrayVec::<_, MAX_DEPTH>::new();
        visit_parentheses(message, |offset, parenthesis| {
            if parenthesis == b'(' {
                open.push((offset, extents.len()));
                extents.push(Extent::default());
            } else if let Some((start, list)) = open.pop() {
                extents[list] =
                    Extent { bytes: offset - start - 1, lists: extents.len() - list - 1 };
            }
        })?;
        Ok(Self { text: message, extents })
    }

    /// Reads as rcssserver3d reads its clients: the items end at the first unmatched parenthesis.
    /// Returns them with the message's [`SyntaxError::Garbled`], if it has one.
    pub fn lenient(message: &'a [u8]) -> Result<(Self, Result<(), SyntaxError>), SyntaxError> {
        match check(message) {
            Err(SyntaxError::TooDeep) => Err(SyntaxError::TooDeep),
            syntax => Ok((Self { text: message, extents: &[] }, syntax)),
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
            match plain_decimal(self.text.strip_prefix(b" ").unwrap_or(self.text)) {
                Some(parsed) => (self.text, *number) = parsed,
                None => *number = self.value().filter(|number: &f64| number.is_finite())?,
            }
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

    #[inline]
    fn next(&mut self) -> Option<Item<'a>> {
        let text = &self.text[self.text.iter().position(|&byte| !is_blank(byte))?..];
        if let Some(inside) = text.strip_prefix(b"(") {
            let Extent { bytes, lists } = match self.extents.split_off_first() {
                Some(&extent) => extent,
                None => Extent { bytes: end_of_list(inside)?, lists: 0 },
            };
            self.text = &inside[bytes + 1..];
            let extents = self.extents.split_off(..lists)?;
            Some(Item::List(Items { text: &inside[..bytes], extents }))
        } else {
            let (atom, rest) =
                text.split_at(text.iter().take_while(|&&byte| is_atom(byte)).count());
            self.text = rest;
            // Only an unmatched closing parenthesis gives an empty atom.
            (!atom.is_empty()).then_some(Item::Atom(atom))
        }
    }
}

/// The offset of the parenthesis that closes a list.
fn end_of_list(inside: &[u8]) -> Option<usize> {
    let mut depth = 1;
    inside.iter().position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}
