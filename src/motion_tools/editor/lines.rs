//! The lines and comments of a motion's text. Positions are byte offsets.

use std::ops::Range;

use crate::motion::Approach;

/// A range of a text, and what takes its place.
pub type Splice = (Range<usize>, String);

/// The splices must not overlap. Those at the same position keep their order.
pub fn splice(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::new(), 0);
    for (range, replacement) in splices {
        result.extend([&text[copied..range.start], &replacement]);
        copied = range.end;
    }
    result + &text[copied..]
}

/// What new lines end with: the same as the first line.
pub fn newline(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

pub fn line_start(text: &str, position: usize) -> usize {
    text[..position].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the next line starts.
pub fn line_end(text: &str, position: usize) -> usize {
    text[position..].find('\n').map_or(text.len(), |length| position + length + 1)
}

pub fn whole_lines(text: &str, range: &Range<usize>) -> Range<usize> {
    line_start(text, range.start)..line_end(text, range.end)
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// The length of the comment lines that these lines begin with.
pub fn comment_length<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    lines.take_while(|line| is_comment(line)).map(str::len).sum()
}

/// The length of the text's last line, if that is blank.
pub fn final_blank_line(text: &str) -> Option<usize> {
    text.split_inclusive('\n').next_back().filter(|line| line.trim().is_empty()).map(str::len)
}

/// Skips white space and comments.
pub fn next_token(text: &str, mut position: usize) -> usize {
    loop {
        position = text.len() - text[position..].trim_start().len();
        if !text[position..].starts_with('#') {
            return position;
        }
        position = line_end(text, position);
    }
}

/// What stays of lines that are removed: their comments, except our own explanations of an
/// approach. No key or value of a valid motion has a `#`.
pub fn comments(lines: &str) -> String {
    let ours = Vec::from_iter(Approach::default().parameters().iter().map(|each| each.about));
    let comment = |line: &str| {
        let (_, comment) = line.split_once('#')?;
        let indent = &line[..line.len() - line.trim_start().len()];
        (!ours.contains(&comment.trim())).then(|| format!("{indent}#{comment}"))
    };
    lines.split_inclusive('\n').filter_map(comment).collect()
}
