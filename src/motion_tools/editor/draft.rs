//! A motion as the page edits it, and its way back into the text that it came from.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table, TableLike, Value};

use crate::document::Place;
use crate::motion::Motion;

const BYTE_ORDER_MARK: &str = "\u{feff}";
const KEYFRAME: &str = "keyframe";
const APPROACH: &str = "approach";
const SECONDS: &str = "seconds";

/// A table's numbers by their keys in lower case, in the file's units.
type Numbers = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The text that supplies the comments, the layout, and all that the page does not edit.
    base: String,
    approach: Option<Numbers>,
    keyframes: Vec<DraftKeyframe>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct DraftKeyframe {
    /// Which keyframe of the base text it was made from, if any.
    origin: Option<usize>,
    seconds: f64,
    angles: Numbers,
}

impl Draft {
    /// Fails, naming the line, if the text is no valid motion.
    pub fn parse(place: &Place, text: &str) -> Result<Self> {
        Motion::parse(place, text.trim_start_matches(BYTE_ORDER_MARK))?;
        Self::of_document(text, &parse_document(text)?)
    }

    fn of_document(text: &str, document: &DocumentMut) -> Result<Self> {
        let keyframe = |(index, table): (usize, &Table)| {
            let mut angles = numbers(table);
            let seconds = angles.remove(SECONDS).context("a keyframe has no `seconds`")?;
            Ok(DraftKeyframe { origin: Some(index), seconds, angles })
        };
        let approach = document.get(&spelling(document.as_table(), APPROACH));
        Ok(Self {
            base: text.to_owned(),
            approach: approach.and_then(Item::as_table_like).map(numbers),
            keyframes: keyframes(document)
                .iter()
                .enumerate()
                .map(keyframe)
                .collect::<Result<_>>()?,
        })
    }

    /// The base text with the edits. Lines that they do not concern stay as they are.
    pub fn to_text(&self) -> Result<String> {
        let mut document = parse_document(&self.base)?;
        if *self == Self::of_document(&self.base, &document)? {
            return Ok(self.base.clone());
        }
        self.write_keyframes(&mut document)?;
        self.write_approach(&mut document)?;
        let mark = if self.base.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let line_end = if self.base.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(format!("{mark}{document}").replace('\n', line_end))
    }

    /// Its text, and the motion that the text holds.
    pub fn to_motion(&self, place: &Place) -> Result<(String, Motion)> {
        let text = self.to_text()?;
        let motion = Motion::parse(place, text.trim_start_matches(BYTE_ORDER_MARK))?;
        Ok((text, motion))
    }

    /// This draft's comments and layout with the numbers of another, which has as many keyframes.
    pub fn with_numbers_of(&self, mut other: Self) -> Self {
        for (theirs, ours) in other.keyframes.iter_mut().zip(&self.keyframes) {
            theirs.origin = ours.origin;
        }
        Self { base: self.base.clone(), ..other }
    }

    fn write_keyframes(&self, document: &mut DocumentMut) -> Result<()> {
        let mut originals: Vec<Table> = keyframes(document).into_iter().collect();
        let positions: Vec<_> = originals.iter().map(Table::position).collect();
        let heading = originals.first_mut().map(take_heading).unwrap_or_default();
        let mut tables = ArrayOfTables::new();
        for (index, keyframe) in self.keyframes.iter().enumerate() {
            let mut table = match keyframe.origin {
                Some(origin) => originals.get(origin).context("no such keyframe to copy")?.clone(),
                None => Table::new(),
            };
            if index == 0 {
                let comment = prefix(&table).trim_start_matches('\n').to_owned();
                table.decor_mut().set_prefix(heading.clone() + &comment);
            }
            set_position(&mut table, positions.get(index).or(positions.last()).copied().flatten());
            let angles = keyframe.angles.iter().map(|(key, &degrees)| (key.as_str(), degrees));
            set_numbers(
                &mut table,
                &Vec::from_iter([(SECONDS, keyframe.seconds)].into_iter().chain(angles)),
            );
            tables.push(table);
        }
        let key = spelling(document.as_table(), KEYFRAME);
        if let Some((mut key, Item::Value(_))) = document.get_key_value_mut(&key) {
            // The spaces round an inline array's key would end up inside the brackets.
            key.fmt();
        }
        document[&key] = Item::ArrayOfTables(tables);
        Ok(())
    }

    fn write_approach(&self, document: &mut DocumentMut) -> Result<()> {
        let key = spelling(document.as_table(), APPROACH);
        let Some(approach) = &self.approach else {
            document.remove(&key);
            return Ok(());
        };
        let table = document.entry(&key).or_insert(toml_edit::table());
        let table = table.as_table_like_mut().context("`approach` is no table")?;
        set_numbers(table, &Vec::from_iter(approach.iter().map(|(key, &n)| (key.as_str(), n))));
        Ok(())
    }
}

fn parse_document(text: &str) -> Result<DocumentMut> {
    Ok(text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").parse()?)
}

/// How a table spells a key, as files may use any letter case.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    let known = table.iter().map(|(known, _)| known).find(|known| known.eq_ignore_ascii_case(key));
    known.unwrap_or(key).to_owned()
}

fn keyframes(document: &DocumentMut) -> ArrayOfTables {
    let item = document.get(&spelling(document.as_table(), KEYFRAME)).cloned();
    item.and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default()
}

fn number(item: &Item) -> Option<f64> {
    item.as_float().or_else(|| item.as_integer().map(|integer| integer as f64))
}

fn numbers(table: &dyn TableLike) -> Numbers {
    table.iter().filter_map(|(key, item)| Some((key.to_lowercase(), number(item)?))).collect()
}

/// The blank lines and comments above a table's header.
fn prefix(table: &Table) -> &str {
    table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n")
}

/// Splits off what stands above the first keyframe's own comment, up to the last blank line. It
/// belongs to the file, and must stay if the keyframe moves or goes.
fn take_heading(first: &mut Table) -> String {
    let text = prefix(first).to_owned();
    let end = format!("\n{text}").rfind("\n\n").map_or(0, |blank| blank + 1);
    let (heading, comment) = text.split_at(end);
    first.decor_mut().set_prefix(format!("\n{comment}"));
    heading.to_owned()
}

/// Tables are written in the order of their positions, and equal ones in the document's order.
fn set_position(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for child in table.iter_mut().filter_map(|(_, item)| item.as_table_mut()) {
        child.set_position(position);
    }
}

/// Makes the table hold just these numbers, beside its other values.
fn set_numbers(table: &mut dyn TableLike, wanted: &[(&str, f64)]) {
    for key in numbers(table).keys().filter(|key| wanted.iter().all(|(kept, _)| kept != key)) {
        table.remove(&spelling(table, key));
    }
    for &(key, new) in wanted {
        let value = if new.fract() == 0.0 { Value::from(new as i64) } else { Value::from(new) };
        let key = spelling(table, key);
        match table.get_mut(&key) {
            Some(item) if number(item) == Some(new) => {}
            Some(Item::Value(old)) => replace_value(old, value),
            _ => _ = table.insert(&key, value.into()),
        }
    }
}

/// Keeps the comment after the value, in its column if there is room.
fn replace_value(old: &mut Value, mut new: Value) {
    let width = |value: &Value| value.clone().decorated("", "").to_string().len();
    *new.decor_mut() = old.decor().clone();
    let suffix = old.decor().suffix().and_then(RawString::as_str).unwrap_or_default();
    if let Some(column) = suffix.find('#') {
        let gap = (column + width(old)).saturating_sub(width(&new)).max(1);
        new.decor_mut().set_suffix(" ".repeat(gap) + &suffix[column..]);
    }
    *old = new;
}

#[cfg(test)]
mod tests {
    use super::*;

    const WAVE: &str = "# A wave.\n\n# Up.\n[[Keyframe]]\nseconds = 0.50  # slowly\nKnee = -60\n\
        [Keyframe.gain]\nknee = 2\n\n# Down.\n[[Keyframe]]\nseconds = 1\nelbow = -5.0     # bent\n\n\
        [approach]\naim = 1\n# The end.\n";

    fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
        let mut draft = Draft::parse(&Place::file("wave.toml"), text).unwrap();
        edit(&mut draft);
        draft.to_motion(&Place::file("wave.toml")).unwrap().0
    }

    #[test]
    fn an_edit_changes_only_its_value() {
        for (mark, line_end) in [("", "\n"), (BYTE_ORDER_MARK, "\r\n")] {
            let text = format!("{mark}{}", WAVE.replace('\n', line_end));
            let new = edited(&text, |draft| {
                draft.keyframes[0].angles.insert("knee".to_owned(), -70.0);
                draft.keyframes[1].angles.insert("elbow".to_owned(), -12.25);
            });
            assert_eq!(new, text.replace("-60", "-70").replace("-5.0     #", "-12.25   #"));
        }
    }

    #[test]
    fn a_keyframe_moves_with_its_comments_and_gains_but_not_with_the_files_heading() {
        let expected = "# A wave.\n\n# Down.\n[[Keyframe]]\nseconds = 1\nelbow = -5.0     # bent\n\n\
            # Up.\n[[Keyframe]]\nseconds = 0.50  # slowly\nKnee = -60\n[Keyframe.gain]\nknee = 2\n\n\
            [[Keyframe]]\nseconds = 2\n\n[approach]\naim = 1\n# The end.\n";
        let new = edited(WAVE, |draft| {
            draft.keyframes.swap(0, 1);
            let angles = Numbers::new();
            draft.keyframes.push(DraftKeyframe { origin: None, seconds: 2.0, angles });
        });
        assert_eq!(new, expected);
    }

    #[test]
    fn inline_keyframes_can_be_edited() {
        let text = "version = 1\nkeyframe = [{ seconds = 1, knee = -5 }]\n";
        assert_eq!(edited(text, |_| {}), text);
        let new = edited(text, |draft| draft.keyframes[0].seconds = 2.0);
        assert_eq!(new, "version = 1\n\n[[keyframe]]\nseconds = 2\nknee = -5\n");
    }
}
