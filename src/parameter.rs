//! Named numbers with bounds, which files store and tuners search.

#![cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab writes files"))]

use std::fmt::Write;
use std::ops::RangeInclusive;

use crate::document::{Entry, FileError, unknown};

/// One degree, in radians.
pub const DEGREES: f64 = std::f64::consts::PI / 180.0;

/// One number, as a file shows it.
#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: &'static str,
    pub about: &'static str,
    /// The file's unit. Where that is of degrees, the code's is of radians.
    pub unit: &'static str,
    /// In the file's unit.
    pub range: RangeInclusive<f64>,
    /// A file shows the value times this, for a game of another size than the code's.
    pub stretch: f64,
    pub default: f64,
    pub value: &'a mut f64,
}

impl<'a> Parameter<'a> {
    /// One without help or unit, whose default is its present value.
    pub fn new(name: &'static str, range: RangeInclusive<f64>, value: &'a mut f64) -> Self {
        Self { name, about: "", unit: "", range, stretch: 1.0, default: *value, value }
    }

    /// The file's unit, in the code's.
    pub fn scale(&self) -> f64 {
        (if self.unit.starts_with("deg") { DEGREES } else { 1.0 }) / self.stretch
    }

    /// Has files show it for a game whose lengths are `size` times as long.
    pub fn resize(&mut self, size: f64) {
        self.stretch = match self.unit {
            "m" => size,
            "1/m" => 1.0 / size,
            _ => return,
        };
        let [low, high] =
            [self.range.start(), self.range.end()].map(|it| written(it * self.stretch));
        self.range = low..=high;
    }

    /// In the file's unit, and with no more digits than a file keeps.
    pub fn get(&self) -> f64 {
        written(*self.value / self.scale())
    }

    pub fn set(&mut self, value: f64) {
        *self.value = value * self.scale();
    }

    pub fn is_changed(&self) -> bool {
        *self.value != self.default
    }
}

/// A number with the four decimals that files keep.
pub fn written(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// The parameters under one heading, such as `[tactics.keeper]`.
pub struct Table<'a> {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: Vec<Parameter<'a>>,
}

/// A parameter with its full name, such as `tactics.keeper.territory`.
pub type Row<'a> = (String, Parameter<'a>);

/// Declares a struct of parameters: `name = default, bounds, unit;` under a line of help. A group
/// whose values all come from a file has no defaults, and no table of its own.
macro_rules! parameters {
    (#[doc = $about:literal] $group:ident $(in $table:literal)? {
        $(#[doc = $help:literal] $name:ident $(= $default:expr)?, $range:expr $(, $unit:literal)?;)*
    }) => {
        #[doc = $about]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $group {
            $(#[doc = $help] pub $name: f64,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: 0.0 $(+ $default)?,)* }
            }
        }

        #[allow(dead_code, reason = "not every group is blended, or has a table")]
        impl $group {
            pub fn parameters(&mut self) -> Vec<$crate::parameter::Parameter<'_>> {
                let default = Self::default();
                vec![$($crate::parameter::Parameter {
                    name: stringify!($name),
                    about: $help.trim(),
                    unit: concat!($($unit)?),
                    range: $range,
                    stretch: 1.0,
                    default: default.$name,
                    value: &mut self.$name,
                },)*]
            }

            pub fn table(&mut self) -> $crate::parameter::Table<'_> {
                let (name, about) = (concat!($($table)?), $about.trim());
                $crate::parameter::Table { name, about, parameters: self.parameters() }
            }

            /// These values, moved by `share` of the way from `from` to `to`.
            pub fn shifted(&self, from: &Self, to: &Self, share: f64) -> Self {
                Self { $($name: self.$name + (to.$name - from.$name) * share,)* }
            }
        }
    };
}
pub(crate) use parameters;

pub fn rows(tables: Vec<Table<'_>>) -> Vec<Row<'_>> {
    let rows = tables.into_iter().flat_map(|Table { name, parameters, .. }| {
        parameters.into_iter().map(move |it| (format!("{name}.{}", it.name), it))
    });
    rows.collect()
}

/// Sets the parameters that a table names. The others keep their values.
pub fn read(table: &Entry, parameters: &mut [Parameter<'_>]) -> Result<(), FileError> {
    table.read_each(|entry| match parameters.iter_mut().find(|known| known.name == entry.key) {
        Some(parameter) => read_value(entry, parameter),
        None => Err(entry.unknown("parameter", parameters.iter().map(|known| known.name))),
    })
}

/// Likewise for the table named `path` and those within it. Returns the indices of the rows set.
pub fn read_rows(table: &Entry, path: &str, rows: &mut [Row<'_>]) -> Result<Vec<usize>, FileError> {
    let mut given = Vec::new();
    table.read_each(|entry| {
        let name = format!("{path}.{}", entry.key);
        if let Some(index) = rows.iter().position(|(known, _)| *known == name) {
            read_value(entry, &mut rows[index].1)?;
            given.push(index);
        } else if rows.iter().any(|(known, _)| known.starts_with(&format!("{name}."))) {
            given.extend(read_rows(entry, &name, rows)?);
        } else {
            return Err(entry.place.error(refusal(entry, &name, rows)));
        }
        Ok(())
    })?;
    Ok(given)
}

fn read_value(entry: &Entry, parameter: &mut Parameter<'_>) -> Result<(), FileError> {
    let value = entry.number_in(&parameter.range)?;
    // Files show four decimals, and a value that is only written back must not change.
    if value != parameter.get() {
        parameter.set(value);
    }
    Ok(())
}

fn refusal(entry: &Entry, name: &str, rows: &[Row<'_>]) -> String {
    let names = || rows.iter().map(|(known, _)| known.as_str());
    let table_of = |name| str::rsplit_once(name, '.').map_or("", |(table, _)| table);
    if entry.table().is_ok() {
        return unknown("table", name, names().map(table_of));
    }
    let homes = rows.iter().filter(|(_, parameter)| parameter.name == entry.key);
    let homes: Vec<_> = homes.map(|(known, _)| format!("[{}]", table_of(known))).collect();
    match homes.is_empty() {
        true => unknown("parameter", name, names()),
        false => format!("`{}` belongs under {}", entry.key, homes.join(" or ")),
    }
}

/// Appends a table with a line for each parameter, as motion files have it.
pub fn write(text: &mut String, heading: &str, parameters: &[Parameter<'_>]) {
    let _ = writeln!(text, "\n[{heading}]");
    for parameter in parameters {
        let setting = format!("{} = {}", parameter.name, parameter.get());
        let _ = writeln!(text, "{setting:<32} # {}", parameter.about);
    }
}

impl Table<'_> {
    /// Appends it with help, unit and bounds above each parameter, as team files have it. Those
    /// whose index `is_set` rejects are written as comments.
    pub fn write(&self, text: &mut String, heading: &str, is_set: impl Fn(usize) -> bool) {
        let _ = writeln!(text, "\n# {}\n[{heading}]", self.about);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let Parameter { name, about, unit, range, .. } = parameter;
            let (low, high, value) = (range.start(), range.end(), parameter.get());
            let sign = if is_set(index) { "" } else { "# " };
            let _ = writeln!(text, "\n# {about} ({unit}; {low} to {high})\n{sign}{name} = {value}");
        }
    }
}
