//! Named numbers that files store and tuners search.

use std::fmt::Write;
use std::ops::RangeInclusive;

use crate::document::{Entry, FileError};

/// Files give angles in degrees.
pub const DEGREES: f64 = std::f64::consts::PI / 180.0;

/// One number of a motion, as a file shows it.
#[derive(Debug)]
pub struct Parameter<'a> {
    pub name: &'static str,
    pub about: &'static str,
    /// In the file's unit.
    pub range: RangeInclusive<f64>,
    /// The file's unit, in the one that is used inside.
    pub unit: f64,
    pub value: &'a mut f64,
}

impl Parameter<'_> {
    /// In the file's unit, and with no more digits than a file keeps.
    pub fn get(&self) -> f64 {
        written(*self.value / self.unit)
    }

    pub fn set(&mut self, value: f64) {
        *self.value = value * self.unit;
    }
}

/// A number with the four decimals that files keep.
pub fn written(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// Sets the parameters that a table names. The others keep their values.
pub fn read(table: &Entry, parameters: &mut [Parameter<'_>]) -> Result<(), FileError> {
    table.read_each(|entry| match parameters.iter_mut().find(|known| known.name == entry.key) {
        Some(parameter) => entry.number_in(&parameter.range).map(|value| parameter.set(value)),
        None => Err(entry.unknown("parameter", parameters.iter().map(|known| known.name))),
    })
}

/// Appends a table, with each parameter's meaning beside it.
pub fn write(text: &mut String, table: &str, parameters: &[Parameter<'_>]) {
    let _ = writeln!(text, "\n[{table}]");
    for parameter in parameters {
        let _ = writeln!(
            text,
            "{:<32} #{}",
            format!("{} = {}", parameter.name, parameter.get()),
            parameter.about
        );
    }
}

/// Declares a struct of numbers, each with its meaning, its range and perhaps its unit in files.
macro_rules! parameters {
    ($(#[$doc:meta])* $group:ident { $(#[doc = $about:literal] $name:ident: $low:literal..=$high:literal $($unit:ident)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $group {
            $(#[doc = $about] pub $name: f64,)*
        }

        impl $group {
            pub fn parameters(&mut self) -> Vec<$crate::motion::parameter::Parameter<'_>> {
                vec![$($crate::motion::parameter::Parameter {
                    name: stringify!($name),
                    about: $about,
                    range: $low..=$high,
                    unit: 1.0 $(* $crate::motion::parameter::$unit)?,
                    value: &mut self.$name,
                },)*]
            }

            /// These values, moved by `share` of the way from `from` to `to`.
            #[allow(dead_code, reason = "only some groups are blended")]
            pub fn shifted(&self, from: &Self, to: &Self, share: f64) -> Self {
                Self { $($name: self.$name + (to.$name - from.$name) * share,)* }
            }
        }
    };
}
pub(crate) use parameters;
