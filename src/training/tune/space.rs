//! The numbers of one file, as coordinates for a search.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::config::Choice;
use crate::document::{FileError, unknown};
use crate::motion::parameter::{Parameter, written};

const DEFAULT_STEP: f64 = 0.05;

/// One searched number, in the file's unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Axis {
    name: String,
    start: f64,
    deviation: f64,
    min: f64,
    max: f64,
}

impl Axis {
    /// Reflects the coordinate at the bounds, so that the search needs no penalty.
    fn value(&self, coordinate: f64) -> f64 {
        let width = self.max - self.min;
        let along = (self.start - self.min + coordinate * self.deviation).rem_euclid(2.0 * width);
        written(self.max - (along - width).abs())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    pub file: String,
    axes: Vec<Axis>,
}

/// Something whose numbers can be searched.
pub trait Searchable: Clone + Send + Sync {
    /// Visits a file's numbers by their full names, such as `walk.still.lift` or `kick.2.left_knee`.
    fn visit(&mut self, file: &str, visitor: &mut dyn FnMut(String, Parameter<'_>));

    /// Makes the file consistent again, after the numbers that `is_searched` accepts were set.
    fn repair(&mut self, _file: &str, _is_searched: &dyn Fn(&str) -> bool) {}
}

impl Space {
    /// A space for each file in which something is chosen.
    pub fn of(
        files: &[&str],
        start: &impl Searchable,
        choices: &[Choice],
    ) -> Result<Vec<Self>, FileError> {
        let (mut problems, mut names) = (FileError::default(), Vec::new());
        let mut spaces = Vec::new();
        for &file in files {
            let mut axes = Vec::new();
            start.clone().visit(file, &mut |name, parameter| {
                axes.extend(problems.note(axis(&name, &parameter, choices)).flatten());
                names.push(name);
            });
            spaces.extend((!axes.is_empty()).then(|| Self { file: file.to_owned(), axes }));
        }
        let selecting = choices.iter().filter(|choice| !choice.is_passive);
        for choice in selecting.filter(|choice| !names.iter().any(|name| choice.covers(name))) {
            problems.add(
                &choice.place,
                unknown("parameter", &choice.pattern, names.iter().map(String::as_str)),
            );
        }
        problems.or(spaces)
    }

    pub fn dimensions(&self) -> usize {
        self.axes.len()
    }

    /// The coordinates between which no axis reflects.
    pub fn bounds(&self) -> impl Iterator<Item = RangeInclusive<f64>> {
        self.axes.iter().map(|Axis { start, deviation, min, max, .. }| {
            (min - start) / deviation..=(max - start) / deviation
        })
    }

    /// Sets the file's numbers to those of a point.
    pub fn apply(&self, point: &[f64], candidate: &mut impl Searchable) {
        let mut axes = self.axes.iter().zip(point).peekable();
        candidate.visit(&self.file, &mut |name, mut parameter| {
            if let Some((axis, &coordinate)) = axes.next_if(|(axis, _)| axis.name == name) {
                parameter.set(axis.value(coordinate));
            }
        });
        candidate.repair(&self.file, &|name| self.axes.iter().any(|axis| axis.name == name));
    }
}

impl Choice {
    fn covers(&self, name: &str) -> bool {
        WildMatch::new(&self.pattern).matches(name)
    }
}

fn axis(
    name: &str,
    parameter: &Parameter<'_>,
    choices: &[Choice],
) -> Result<Option<Axis>, FileError> {
    let mut covering = choices.iter().filter(|choice| choice.covers(name)).rev();
    let Some(last) = covering.clone().find(|choice| !choice.is_passive) else { return Ok(None) };
    let (lowest, highest) = (*parameter.range.start(), *parameter.range.end());
    let min = covering.clone().find_map(|choice| choice.min).map_or(lowest, |min| min.max(lowest));
    let max =
        covering.clone().find_map(|choice| choice.max).map_or(highest, |max| max.min(highest));
    if min >= max {
        return Err(last.place.error(format!(
            "these bounds leave no room for `{name}`, which lies between {lowest} and {highest}"
        )));
    }
    let deviation = covering.find_map(|choice| choice.step).unwrap_or(DEFAULT_STEP) * (max - min);
    Ok((deviation > 0.0).then(|| Axis {
        name: name.to_owned(),
        start: parameter.get().clamp(min, max),
        deviation,
        min,
        max,
    }))
}
