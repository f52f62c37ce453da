//! Parameter files, and the substitution of their values into a skill.

use std::collections::HashMap;

use super::tokens::{Token, split};

/// More than any file within the limit of size has, so only substitution can exceed it.
const MAX_TOKENS: usize = 1 << 20;

/// Each name's value, as tokens. As in UT Austin Villa's code, a value may be any text.
#[derive(Debug, Default)]
pub struct Parameters(HashMap<String, Vec<String>>);

#[derive(Debug, thiserror::Error)]
#[error("with its parameters it is longer than the limit of {MAX_TOKENS} words")]
pub struct TooLong;

impl Parameters {
    /// Adds lines of a name and a value, in place of earlier values. It skips `#` comments, and
    /// all from a line that starts with `/*` to one that ends with `*/`.
    pub fn read(&mut self, text: &str) {
        let mut is_in_comment = false;
        for line in text.lines().map(str::trim) {
            if is_in_comment || line.starts_with("/*") {
                is_in_comment = !line.ends_with("*/");
            } else if let Some((name, value)) = line.split_once(char::is_whitespace) {
                let value = value_tokens(value);
                if !name.starts_with('#') && !value.is_empty() {
                    self.0.insert(name.to_owned(), value);
                }
            }
        }
    }

    /// A skill file's tokens, with each `$name` that has a value replaced by it.
    pub fn substitute<'a>(&'a self, text: &'a str) -> Result<Vec<Token<'a>>, TooLong> {
        let mut tokens = Vec::new();
        for (code, line) in text.lines().zip(1..) {
            for text in split(code) {
                match text.strip_prefix('$').and_then(|name| self.0.get(name)) {
                    Some(value) => tokens.extend(value.iter().map(|text| Token { text, line })),
                    None => tokens.push(Token { text, line }),
                }
                if tokens.len() > MAX_TOKENS {
                    return Err(TooLong);
                }
            }
        }
        Ok(tokens)
    }
}

/// A number may be followed by a remark or a further column, which is no part of the value.
fn value_tokens(text: &str) -> Vec<String> {
    let text = ["//", "/*"].iter().fold(text, |text, mark| text.split(mark).next().unwrap_or(text));
    let value = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [number, next, ..] if number.parse::<f64>().is_ok() && !"+-*/".contains(next) => number,
        _ => text,
    };
    split(value).map(str::to_owned).collect()
}
