//! Changes, adds and removes the single values of a table in a motion's text.

use toml_edit::Key;

use super::layout::{Field, Form, Scalar, Section};
use super::lines::{
    Splice, comment_length, comments, line_end, line_start, newline, next_token, whole_lines,
};
use crate::document::quoted;

/// The next edits towards a section with just the `wanted` values. There are none once it has them.
pub fn edits(text: &str, section: &Section, wanted: &[(&str, Scalar)]) -> Vec<Splice> {
    let (mut splices, mut missing) = (Vec::new(), Vec::new());
    for (key, value) in wanted {
        match section.fields.iter().find(|field| field.key == *key) {
            Some(field) if field.value == *value => {}
            Some(field) => splices.push(replace(text, field, written(value))),
            None => missing.push(assignment(key, value)),
        }
    }
    // Each kind of edit has a round of its own, so that none overlaps another. Removals come last,
    // as a table of dotted keys would vanish with its last one.
    if !splices.is_empty() {
        return splices;
    }
    if !missing.is_empty() {
        return vec![insert(text, section, &missing)];
    }
    let is_unwanted = |field: &&Field| wanted.iter().all(|(key, _)| *key != field.key);
    let mut unwanted = section.fields.iter().filter(is_unwanted);
    match section.form {
        // One at a time, as neighbours share a comma.
        Form::Inline => unwanted.next().map(|field| remove_inline(text, field)).unwrap_or_default(),
        _ => unwanted.map(|field| remove_line(text, field)).collect(),
    }
}

pub fn assignment(key: &str, value: &Scalar) -> String {
    format!("{} = {}", Key::new(key), written(value))
}

fn written(value: &Scalar) -> String {
    match value {
        // Adding zero turns -0 into 0.
        Scalar::Number(number) => (number + 0.0).to_string(),
        Scalar::Text(text) => quoted(text),
    }
}

/// A comment after the value keeps its column, if there is room.
fn replace(text: &str, Field { value_span: old, .. }: &Field, new: String) -> Splice {
    let rest = text[old.end..].trim_start_matches(' ');
    let comment = text.len() - rest.len();
    if !rest.starts_with('#') || comment == old.end {
        return (old.clone(), new);
    }
    (old.start..comment, format!("{new:<width$} ", width = comment - old.start - 1))
}

fn insert(text: &str, section: &Section, assignments: &[String]) -> Splice {
    let (position, new) = match (section.form, section.fields.last()) {
        (Form::Inline, Some(last)) => {
            (last.value_span.end, format!(", {}", assignments.join(", ")))
        }
        (Form::Inline, None) => (section.span.start + 1, assignments.join(", ")),
        (form, last) => {
            // The indent, and the first part of a dotted key.
            let prefix =
                last.map_or("", |last| &text[line_start(text, last.key_start)..last.key_start]);
            let position = match last {
                Some(last) => line_end(text, last.value_span.end),
                None if form == Form::Header => line_end(text, section.span.start),
                None => comment_length(text.split_inclusive('\n')),
            };
            let line = |assignment| format!("{prefix}{assignment}{}", newline(text));
            (position, assignments.iter().map(line).collect())
        }
    };
    (position..position, new)
}

fn remove_line(text: &str, field: &Field) -> Splice {
    let line = whole_lines(text, &(field.key_start..field.value_span.end));
    (line.clone(), comments(&text[line]))
}

/// Takes the comma after the field along, or else one before it on its line.
fn remove_inline(text: &str, field: &Field) -> Vec<Splice> {
    let (start, end) = (field.key_start, field.value_span.end);
    let comma = next_token(text, end);
    if let Some(rest) = text[comma..].strip_prefix(',') {
        let next = text.len() - rest.trim_start_matches(' ').len();
        return vec![(start..end, String::new()), (comma..next, String::new())];
    }
    let before = text[..start].trim_end_matches(' ').strip_suffix(',');
    vec![(before.map_or(start, str::len)..end, String::new())]
}
