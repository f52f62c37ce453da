//! The TOML files that users edit, read so that every value knows its line.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The newest version of the TOML formats. A file without one is taken to have the first.
pub(crate) const VERSION: u32 = 1;
const MAX_TEXT_MEBIBYTES: u64 = 1;
/// Further problems are only counted.
const MAX_PROBLEMS_SHOWN: usize = 50;

/// Values as text, by their full keys.
#[cfg(feature = "lab")]
pub(crate) type Settings = std::collections::BTreeMap<String, String>;

/// A line of a file, or the whole file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    file: Arc<str>,
    line: Option<usize>,
}

impl Place {
    pub fn file(name: impl fmt::Display) -> Self {
        Self { file: name.to_string().into(), line: None }
    }

    pub fn at_line(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line: Some(line) }
    }

    pub fn error(&self, problem: impl fmt::Display) -> FileError {
        FileError { problems: vec![(self.clone(), problem.to_string())] }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// What is wrong with some files, one problem a line, each with its file and line.
#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
pub struct FileError {
    problems: Vec<(Place, String)>,
}

impl FileError {
    /// Adds a problem, unless it is already listed, as when a file is read for several robot types.
    pub(crate) fn add(&mut self, place: &Place, problem: impl fmt::Display) {
        let problem = (place.clone(), problem.to_string());
        if !self.problems.iter().take(MAX_PROBLEMS_SHOWN).any(|known| *known == problem) {
            self.problems.push(problem);
        }
    }

    /// Collects a step's problems, so that reading can go on and find further ones.
    pub(crate) fn note<T>(&mut self, step: Result<T, Self>) -> Option<T> {
        step.map_err(|error| self.problems.extend(error.problems)).ok()
    }

    /// The value, if no problem has been noted.
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.problems.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (place, problem)) in self.problems.iter().take(MAX_PROBLEMS_SHOWN).enumerate() {
            write!(f, "{}{place}: {problem}", if index == 0 { "" } else { "\n" })?;
        }
        match self.problems.len().saturating_sub(MAX_PROBLEMS_SHOWN) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

/// A file's content, unless it is larger than the limit.
pub(crate) fn read_bytes(path: &Path, mebibytes: u64) -> Result<Vec<u8>, FileError> {
    let (place, limit, mut bytes) = (Place::file(path.display()), mebibytes << 20, Vec::new());
    let read = File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
    if read.map_err(|error| place.error(error))? as u64 > limit {
        return Err(place.error(format!("the file is larger than the limit of {mebibytes} MiB")));
    }
    Ok(bytes)
}

/// Whether both paths lead to one file or folder that exists.
pub(crate) fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    a.as_ref().canonicalize().is_ok_and(|a| b.as_ref().canonicalize().is_ok_and(|b| a == b))
}

/// A small text file's content, without its byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, MAX_TEXT_MEBIBYTES)?).0.into_owned())
}

#[derive(Clone, Debug)]
enum Value {
    Number(f64),
    Flag(bool),
    Text(String),
    Table(Vec<Entry>),
    List(Vec<Entry>),
    Other,
}

/// A key in lower case with its value, or an item of a list under the list's key.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub place: Place,
    value: Value,
}

impl Entry {
    /// A file as one table, without its `version`.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&Place::file(path.display()), &read_text(path)?)
    }

    pub fn parse(file: &Place, text: &str) -> Result<Self, FileError> {
        let source = Source::new(file, text);
        let table = DeTable::parse(text).map_err(|error| {
            let place = error.span().map_or_else(|| file.clone(), |span| source.place(span.start));
            let line = place.line.and_then(|number| text.lines().nth(number - 1));
            place.error(format!("{}{}", error.message(), pasted_character_hint(line.unwrap_or(""))))
        })?;
        let mut entries = source.entries(table.get_ref())?;
        if let Some(index) = entries.iter().position(|entry| entry.key == "version") {
            let entry = entries.remove(index);
            let version = entry.number()?;
            if version != f64::from(VERSION) {
                return Err(entry.place.error(unknown_version(version, VERSION)));
            }
        }
        Ok(Self { key: String::new(), place: file.clone(), value: Value::Table(entries) })
    }

    fn expected(&self, what: impl fmt::Display) -> FileError {
        self.place.error(format!("`{}` must be {what}", self.key.escape_debug()))
    }

    pub fn number(&self) -> Result<f64, FileError> {
        match self.value {
            Value::Number(number) if number.is_finite() => Ok(number),
            Value::Text(_) => Err(self.expected("a number, without quotes")),
            _ => Err(self.expected("a finite number")),
        }
    }

    pub fn number_in(&self, range: &RangeInclusive<f64>) -> Result<f64, FileError> {
        let number = self.number()?;
        let refusal = || {
            self.expected(format!("between {} and {}, not {number}", range.start(), range.end()))
        };
        range.contains(&number).then_some(number).ok_or_else(refusal)
    }

    pub fn count_in(&self, range: RangeInclusive<u64>) -> Result<u64, FileError> {
        let number = self.number_in(&(*range.start() as f64..=*range.end() as f64))?;
        (number.fract() == 0.0)
            .then_some(number as u64)
            .ok_or_else(|| self.expected("a whole number"))
    }

    pub fn pair_in(&self, range: &RangeInclusive<f64>) -> Result<[f64; 2], FileError> {
        match &self.value {
            Value::List(items) if items.len() == 2 => {
                Ok([items[0].number_in(range)?, items[1].number_in(range)?])
            }
            _ => Err(self.expected("two numbers in brackets")),
        }
    }

    pub fn flag(&self) -> Result<bool, FileError> {
        match self.value {
            Value::Flag(flag) => Ok(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn text(&self) -> Result<&str, FileError> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// The value that goes with this entry's text, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, FileError> {
        let text = self.text()?;
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, value)| value).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("\"{name}\"")));
            self.expected(format!(
                "{}, not \"{:.80}\"",
                names.join(" or "),
                text.escape_debug().to_string()
            ))
        })
    }

    pub fn table(&self) -> Result<&[Self], FileError> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    /// Takes these keys out of a table.
    #[cfg(feature = "lab")]
    pub fn remove_keys(&mut self, keys: &[&str]) {
        if let Value::Table(entries) = &mut self.value {
            entries.retain(|entry| !keys.contains(&entry.key.as_str()));
        }
    }

    pub fn list(&self) -> Result<&[Self], FileError> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.expected(format!("a list of tables, each under [[{}]]", self.key))),
        }
    }

    fn items(&self) -> Result<&[Self], FileError> {
        self.list().map_err(|_| self.expected("a list in brackets"))
    }

    /// Calls `read` for each of this table's entries, and collects what it finds wrong.
    pub fn read_each(
        &self,
        mut read: impl FnMut(&Self) -> Result<(), FileError>,
    ) -> Result<(), FileError> {
        let mut problems = FileError::default();
        for entry in self.table()? {
            problems.note(read(entry));
        }
        problems.or(())
    }

    /// Reads a list of exactly `count` items.
    pub fn read_items<T>(
        &self,
        count: usize,
        read: impl Fn(&Self) -> Result<T, FileError>,
    ) -> Result<Vec<T>, FileError> {
        let (items, mut problems) = (self.items()?, FileError::default());
        if items.len() != count {
            return Err(self.expected(format!("a list of {count}, not of {}", items.len())));
        }
        let values = items.iter().filter_map(|item| problems.note(read(item))).collect();
        problems.or(values)
    }

    /// Reads a list of at most `limit` items.
    pub fn read_up_to<T>(
        &self,
        limit: usize,
        read: impl Fn(&Self) -> Result<T, FileError>,
    ) -> Result<Vec<T>, FileError> {
        match self.items()?.len() {
            count if count <= limit => self.read_items(count, read),
            count => Err(self.expected(format!("a list of at most {limit}, not of {count}"))),
        }
    }

    /// Gives this table's keys their present names. `renames` has each former name with that.
    #[cfg(feature = "lab")]
    pub fn rename_keys(mut self, renames: &[(&str, &str)]) -> Result<Self, FileError> {
        let Value::Table(entries) = &mut self.value else { return Ok(self) };
        for &(former, key) in renames {
            let has_both = entries.iter().any(|entry| entry.key == key);
            let Some(entry) = entries.iter_mut().find(|it| it.key == former) else { continue };
            if has_both {
                let problem = format!("`{former}` is the former name of `{key}`; give one");
                return Err(entry.place.error(problem));
            }
            entry.key = key.to_owned();
        }
        Ok(self)
    }

    /// Every value in this table and those within it, whatever its spelling and the comments.
    #[cfg(feature = "lab")]
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::new();
        for entry in self.table().unwrap_or_default() {
            let inner = entry.settings();
            if inner.is_empty() {
                settings.insert(entry.key.clone(), entry.shown());
            }
            settings
                .extend(inner.into_iter().map(|(key, it)| (format!("{}.{key}", entry.key), it)));
        }
        settings
    }

    #[cfg(feature = "lab")]
    fn shown(&self) -> String {
        match &self.value {
            Value::Number(number) => number.to_string(),
            Value::Flag(flag) => flag.to_string(),
            Value::Text(text) => quoted(text),
            Value::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Self::shown)).join(", "))
            }
            Value::Table(_) | Value::Other => format!("{:?}", self.settings()),
        }
    }

    /// Moves a value from one path of keys to another, if it is there. It keeps its line.
    pub fn rename(&mut self, from: &[&str], to: &[&str]) {
        if let Some(entry) = self.remove(from) {
            self.insert(to, entry);
        }
    }

    /// Takes out the value at a path of keys, if it is there.
    pub fn remove(&mut self, path: &[&str]) -> Option<Self> {
        let (Value::Table(entries), [key, rest @ ..]) = (&mut self.value, path) else {
            return None;
        };
        let index = entries.iter().position(|entry| entry.key == *key)?;
        if rest.is_empty() { Some(entries.remove(index)) } else { entries[index].remove(rest) }
    }

    /// Adds a branch beside any of the same name, as readers visit every entry.
    fn insert(&mut self, path: &[&str], entry: Self) {
        let (Value::Table(entries), [tables @ .., key]) = (&mut self.value, path) else { return };
        let leaf = Self { key: (*key).to_owned(), ..entry };
        entries.push(tables.iter().rfold(leaf, |inner, &key| Self {
            key: key.to_owned(),
            place: inner.place.clone(),
            value: Value::Table(vec![inner]),
        }));
    }

    /// Refuses this key, and suggests the nearest of those that are known.
    pub fn unknown<'a>(&self, what: &str, known: impl IntoIterator<Item = &'a str>) -> FileError {
        self.place.error(unknown(what, &self.key, known))
    }
}

/// Says that a name is unknown, and suggests the nearest known one.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let name: String = name.chars().take(80).collect();
    let likeness = |known: &str| strsim::normalized_damerau_levenshtein(&name, known);
    let nearest =
        known.into_iter().map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = nearest
        .filter(|(likeness, _)| *likeness > 0.4)
        .map(|(_, known)| format!("; did you mean `{known}`?"));
    format!("unknown {what} `{}`{}", name.escape_debug(), hint.unwrap_or_default())
}

/// Says that a file is of a format's version that lies outside 1 to `newest`.
pub(crate) fn unknown_version(version: impl fmt::Display, newest: impl Into<u64>) -> String {
    match newest.into() {
        1 => format!("version {version} is unknown; this release reads version 1"),
        newest => {
            format!("version {version} is unknown; this release reads versions 1 to {newest}")
        }
    }
}

/// Word processors and web pages replace spaces, quotes and minus signs with look-alikes.
fn pasted_character_hint(line: &str) -> &'static str {
    let hint = |character: char| match character {
        '“' | '”' | '‘' | '’' => Some("; replace the curly quotes with straight ones"),
        '−' | '–' => Some("; replace the dash with a plain minus sign"),
        _ if character.is_whitespace() && !character.is_ascii() => {
            Some("; replace the non-breaking space with a plain one")
        }
        _ => None,
    };
    line.chars().take_while(|&character| character != '#').find_map(hint).unwrap_or_default()
}

/// Any text as a TOML string.
pub(crate) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Tells the line of each byte of a file's text.
pub(crate) struct Source<'a> {
    file: &'a Place,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a Place, text: &str) -> Self {
        Self { file, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    pub fn place(&self, offset: usize) -> Place {
        self.file.at_line(1 + self.line_ends.partition_point(|&end| end < offset))
    }

    fn entries(&self, table: &DeTable<'_>) -> Result<Vec<Entry>, FileError> {
        let mut keys = std::collections::HashSet::new();
        let entries = table.iter().map(|(key, value)| {
            let entry = self.entry(key.get_ref().to_lowercase(), key.span().start, value)?;
            match keys.insert(entry.key.clone()) {
                true => Ok(entry),
                false => {
                    Err(entry.place.error(format!("`{}` is given twice", entry.key.escape_debug())))
                }
            }
        });
        entries.collect()
    }

    fn entry(
        &self,
        key: String,
        offset: usize,
        value: &Spanned<DeValue<'_>>,
    ) -> Result<Entry, FileError> {
        let value = match value.get_ref() {
            DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix())
                .map_or(Value::Other, |integer| Value::Number(integer as f64)),
            DeValue::Float(float) => float.as_str().parse().map_or(Value::Other, Value::Number),
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Table(table) => Value::Table(self.entries(table)?),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| self.entry(key.clone(), item.span().start, item))
                    .collect::<Result<_, _>>()?,
            ),
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Datetime(_) => Value::Other,
        };
        Ok(Entry { key, place: self.place(offset), value })
    }
}
