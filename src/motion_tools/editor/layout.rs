//! Where a motion's values stand in its text, so that an edit need touch nothing else.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml_edit::{Document, Item, Key, TableLike};

pub const SECONDS: &str = "seconds";

/// A table's numbers by their keys in lower case, in the file's units.
pub type Numbers = BTreeMap<String, f64>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Scalar {
    Number(f64),
    /// In lower case.
    Text(String),
}

impl Scalar {
    fn of(item: &Item) -> Option<Self> {
        let number = item.as_float().or_else(|| item.as_integer().map(|integer| integer as f64));
        number.map(Self::Number).or_else(|| Some(Self::Text(item.as_str()?.trim().to_lowercase())))
    }
}

#[derive(Debug)]
pub struct Field {
    /// In lower case, as files may use any.
    pub key: String,
    pub value: Scalar,
    pub key_start: usize,
    pub value_span: Range<usize>,
}

/// The ways in which TOML writes a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// Under `[name]` or `[[name]]`.
    Header,
    /// In braces.
    Inline,
    /// As keys of the file itself, which may be dotted.
    Bare,
}

#[derive(Debug)]
pub struct Section {
    pub form: Form,
    /// From its header or brace to its last value or brace.
    pub span: Range<usize>,
    /// Its numbers and texts, in the file's order.
    pub fields: Vec<Field>,
    pub gains: Numbers,
}

impl Section {
    fn new(form: Form, table: &dyn TableLike, span: Option<Range<usize>>) -> Self {
        let field = |(key, item): (&str, &Item)| {
            Some(Field {
                key: key.to_lowercase(),
                value: Scalar::of(item)?,
                key_start: table.key(key).and_then(Key::span)?.start,
                value_span: item.span()?,
            })
        };
        let mut fields = Vec::from_iter(table.iter().filter_map(field));
        fields.sort_by_key(|field| field.key_start);
        let gains = child(table, "gain").and_then(Item::as_table_like);
        let gains = gains.map(|gains| Self::new(Form::Bare, gains, None).numbers());
        let span = span.unwrap_or_default();
        let span = span.start..span.end.max(end_of(table));
        Self { form, span, fields, gains: gains.unwrap_or_default() }
    }

    pub fn numbers(&self) -> Numbers {
        let number = |field: &Field| match field.value {
            Scalar::Number(number) => Some((field.key.clone(), number)),
            Scalar::Text(_) => None,
        };
        self.fields.iter().filter_map(number).collect()
    }
}

#[derive(Debug)]
pub struct Layout {
    /// The keys at the top, such as `version`.
    pub settings: Section,
    pub approach: Option<Section>,
    /// There is at least one, and all have the same form.
    pub keyframes: Vec<Section>,
}

impl Layout {
    pub fn parse(text: &str) -> Result<Self> {
        let document = Document::parse(text)?;
        let root = document.as_table();
        let approach = child(root, "approach").and_then(|item| {
            let table = item.as_table_like()?;
            let form = match item.is_inline_table() {
                _ if table.is_dotted() => Form::Bare,
                true => Form::Inline,
                false => Form::Header,
            };
            Some(Section::new(form, table, item.span()))
        });
        let list = child(root, "keyframe");
        let headed = list.and_then(Item::as_array_of_tables).into_iter().flatten();
        let inline = list.and_then(Item::as_array).into_iter().flatten();
        let keyframes: Vec<_> = headed
            .map(|table| Section::new(Form::Header, table, table.span()))
            .chain(inline.filter_map(|value| {
                Some(Section::new(Form::Inline, value.as_inline_table()?, value.span()))
            }))
            .collect();
        keyframes.first().context("a motion needs at least one keyframe")?;
        Ok(Self { settings: Section::new(Form::Bare, root, None), approach, keyframes })
    }
}

fn child<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.iter().find_map(|(known, item)| known.eq_ignore_ascii_case(key).then_some(item))
}

/// Where the last of a table's values ends, those of its own tables included.
fn end_of(table: &dyn TableLike) -> usize {
    let end = |(_, item): (&str, &Item)| {
        item.span().map_or(0, |span| span.end).max(item.as_table_like().map_or(0, end_of))
    };
    table.iter().map(end).max().unwrap_or(0)
}
