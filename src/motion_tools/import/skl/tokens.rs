//! Splits a skill's text into names, numbers, `$parameters` and single characters.

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    /// From 1.
    pub line: usize,
}

/// The tokens of one line, up to any `#`. A number has no sign, so `30-50` is a subtraction.
pub fn split(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = line.split('#').next().unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.chars().next()? {
            '0'..='9' | '.' => number_length(rest),
            '$' => 1 + name_length(&rest[1..]),
            first => name_length(rest).max(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
}

fn number_length(text: &str) -> usize {
    let mantissa = text.bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    let exponent_start = match &text.as_bytes()[mantissa..] {
        [b'e' | b'E', b'0'..=b'9', ..] => mantissa + 1,
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => mantissa + 2,
        _ => return mantissa,
    };
    exponent_start + text[exponent_start..].bytes().take_while(u8::is_ascii_digit).count()
}
