//! The numbers of one file, as coordinates for a search.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::config::Choice;
use crate::document::{FileError, unknown};
use crate::parameter::{Parameter, written};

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

    pub fn searches(&self, name: &str) -> bool {
        self.axes.iter().any(|axis| axis.name == name)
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
        // By name, as a checkpoint may have axes that this release's candidate lacks.
        let axes =
            self.axes.iter().zip(point).map(|(axis, &at)| (axis.name.as_str(), axis.value(at)));
        let values = HashMap::<_, _>::from_iter(axes);
        candidate.visit(&self.file, &mut |name, mut parameter| {
            if let Some(&value) = values.get(name.as_str()) {
                parameter.set(value);
            }
        });
        candidate.repair(&self.file, &|name| values.contains_key(name));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::team::Team;
    use crate::team::file::TeamFile;

    #[test]
    fn an_axis_that_the_candidate_lacks_does_not_block_later_ones() {
        let axis =
            |name: &str| Axis { name: name.into(), start: 1.0, deviation: 1.0, min: 0.0, max: 4.0 };
        let axes = vec![axis("formation.gone.cover"), axis("tactics.caution")];
        let mut team = TeamFile::new(Team::default());
        Space { file: "team".into(), axes }.apply(&[0.0, 1.5], &mut team);
        let mut parameters = team.parameters().into_iter();
        assert_eq!(parameters.find(|it| it.0 == "tactics.caution").unwrap().1.get(), 2.5);
    }
}
