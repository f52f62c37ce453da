//! Tables of named parameters with defaults, as a team file holds them.

use std::fmt::Write;
use std::ops::RangeInclusive;

use crate::document::{Entry, FileError, unknown};
use crate::motion::parameter::Parameter;

/// The parameters under one heading, such as `[tactics.keeper]`.
pub struct Table<'a> {
    pub name: &'static str,
    pub about: &'static str,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub parameter: Parameter<'a>,
    pub unit: &'static str,
    pub default: f64,
}

impl Row<'_> {
    pub fn is_changed(&self) -> bool {
        *self.parameter.value != self.default
    }
}

/// Declares a struct of parameters: `name = default, bounds, unit;` under a line of help.
macro_rules! tunable {
    (#[doc = $about:literal] $group:ident in $table:literal {
        $(#[doc = $help:literal] $name:ident = $default:expr, $range:expr, $unit:literal;)*
    }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {
            $(#[doc = $help] pub $name: f64,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $group {
            pub fn table(&mut self) -> $crate::skills::tunable::Table<'_> {
                let rows = vec![$($crate::skills::tunable::Row {
                    parameter: $crate::motion::parameter::Parameter {
                        about: $help.trim(),
                        ..$crate::skills::tunable::named(stringify!($name), $range, &mut self.$name)
                    },
                    unit: $unit,
                    default: $default,
                },)*];
                $crate::skills::tunable::Table { name: $table, about: $about.trim(), rows }
            }
        }
    };
}
pub(crate) use tunable;

/// A parameter whose unit in files is the one used in the code.
pub fn named<'a>(
    name: &'static str,
    range: RangeInclusive<f64>,
    value: &'a mut f64,
) -> Parameter<'a> {
    Parameter { name, about: "", range, unit: 1.0, value }
}

/// Every row with its full name, such as `tactics.keeper.territory`.
pub fn rows(tables: Vec<Table<'_>>) -> Vec<(String, Row<'_>)> {
    let rows = tables.into_iter().flat_map(|Table { name, rows, .. }| {
        rows.into_iter().map(move |row| (format!("{name}.{}", row.parameter.name), row))
    });
    rows.collect()
}

/// Sets the rows that the table named `path` and its sub-tables give, and returns their indices.
pub fn read(
    table: &Entry,
    path: &str,
    rows: &mut [(String, Row<'_>)],
) -> Result<Vec<usize>, FileError> {
    let mut given = Vec::new();
    table.read_each(|entry| {
        let name = format!("{path}.{}", entry.key);
        let position = |name: &str| rows.iter().position(|(known, _)| known == name);
        if let Some(index) = position(&name).or_else(|| position(&present_name(&name))) {
            let parameter = &mut rows[index].1.parameter;
            let value = entry.number_in(&parameter.range)?;
            // Files show four decimals, and a value that is only written back must not change.
            if value != parameter.get() {
                parameter.set(value);
            }
            given.push(index);
        } else if rows.iter().any(|(known, _)| known.starts_with(&format!("{name}."))) {
            given.extend(read(entry, &name, rows)?);
        } else {
            return Err(entry.place.error(refusal(entry, &name, rows)));
        }
        Ok(())
    })?;
    Ok(given)
}

/// The keys of `[skills.adapter.gait]` are also read under `[skills.gait]`, and so on.
fn present_name(name: &str) -> String {
    name.replacen("skills.", "skills.adapter.", 1)
}

fn refusal(entry: &Entry, name: &str, rows: &[(String, Row<'_>)]) -> String {
    let names = || rows.iter().map(|(known, _)| known.as_str());
    let table_of = |name| str::rsplit_once(name, '.').map_or("", |(table, _)| table);
    if entry.table().is_ok() {
        return unknown("table", name, names().map(table_of));
    }
    let homes = rows.iter().filter(|(_, row)| row.parameter.name == entry.key);
    let homes: Vec<_> = homes.map(|(known, _)| format!("[{}]", table_of(known))).collect();
    match homes.is_empty() {
        true => unknown("parameter", name, names()),
        false => format!("`{}` belongs under {}", entry.key, homes.join(" or ")),
    }
}

/// Appends a table under a heading, with each parameter's help, unit and bounds above it.
pub fn write(text: &mut String, heading: &str, table: &Table<'_>) {
    write_with_comments(text, heading, table, |_| true);
}

/// Likewise, with the rows whose index `is_set` rejects as comments.
pub fn write_with_comments(
    text: &mut String,
    heading: &str,
    table: &Table<'_>,
    is_set: impl Fn(usize) -> bool,
) {
    let _ = writeln!(text, "\n# {}\n[{heading}]", table.about);
    for (index, Row { parameter, unit, .. }) in table.rows.iter().enumerate() {
        let Parameter { name, about, range, .. } = parameter;
        let (low, high, value) = (range.start(), range.end(), parameter.get());
        let sign = if is_set(index) { "" } else { "# " };
        let _ = writeln!(text, "\n# {about} ({unit}; {low} to {high})\n{sign}{name} = {value}");
    }
}
