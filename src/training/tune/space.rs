//! The numbers of one motion file, as coordinates for a search.

use std::sync::Arc;

use rabona_kinematics::{Joints, Model};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::recipe::Choice;
use crate::document::{FileError, unknown};
use crate::motion::parameter::{DEGREES, Parameter, written};
use crate::motion::{Interpolation, Motion, Repertoire, STOP_MARGIN, WALK};

const DEFAULT_STEP: f64 = 0.05;
/// What a kick's file says of the ball's flight is a result, and no parameter.
const MEASURED: [&str; 4] = ["distance", "spread", "high_from", "high_until"];
const KEYFRAME_SECONDS: std::ops::RangeInclusive<f64> = 0.02..=0.6;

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
    /// Folds the line back and forth between the bounds, so that the search needs no penalty.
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

/// Visits a file's numbers by their full names, such as `walk.still.lift` or `kick.2.left_knee`.
fn visit(repertoire: &mut Repertoire, file: &str, mut visitor: impl FnMut(String, Parameter<'_>)) {
    let mut visit = |table: &str, parameter: Parameter<'_>| {
        visitor(format!("{file}.{table}.{}", parameter.name), parameter)
    };
    if file == WALK {
        for (table, parameters) in repertoire.gait.tables() {
            parameters.into_iter().for_each(|parameter| visit(table, parameter));
        }
    }
    let model = repertoire.robot_type().model();
    let Some(motion) = repertoire.keyframed.get_mut(file).map(Arc::make_mut) else { return };
    for parameter in motion
        .approach
        .iter_mut()
        .flat_map(|approach| approach.parameters())
        .filter(|parameter| !MEASURED.contains(&parameter.name))
    {
        visit("approach", parameter);
    }
    for (keyframe, number) in motion.keyframes.iter_mut().zip(1_usize..) {
        let (table, range) = (
            number.to_string(),
            *KEYFRAME_SECONDS.start()..=KEYFRAME_SECONDS.end().max(2.0 * keyframe.seconds),
        );
        visit(
            &table,
            Parameter {
                name: "seconds",
                about: "",
                range,
                unit: 1.0,
                value: &mut keyframe.seconds,
            },
        );
        for target in &mut keyframe.targets {
            let Some(link) = model.link(target.selection.joint()) else { continue };
            let [low, high] =
                [f64::MIN, f64::MAX].map(|end| written(link.clamp(end, STOP_MARGIN) / DEGREES));
            visit(
                &table,
                Parameter {
                    name: target.selection.name(),
                    about: "",
                    range: low..=high,
                    unit: DEGREES,
                    value: &mut target.angle,
                },
            );
        }
    }
}

impl Space {
    /// A space for each file in which something is chosen.
    pub fn of(
        files: &[&str],
        start: &Repertoire,
        choices: &[Choice],
    ) -> Result<Vec<Self>, FileError> {
        let (mut problems, mut names) = (FileError::default(), Vec::new());
        let mut spaces = Vec::new();
        for &file in files {
            let mut axes = Vec::new();
            visit(&mut start.clone(), file, |name, parameter| {
                axes.extend(problems.note(axis(&name, &parameter, choices)).flatten());
                names.push(name);
            });
            spaces.extend((!axes.is_empty()).then(|| Self { file: file.to_owned(), axes }));
        }
        for choice in choices.iter().filter(|choice| !names.iter().any(|name| choice.covers(name)))
        {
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

    /// Sets the file's numbers to those of a point.
    pub fn apply(&self, point: &[f64], repertoire: &mut Repertoire) {
        let mut axes = self.axes.iter().zip(point).peekable();
        visit(repertoire, &self.file, |name, mut parameter| {
            if let Some((axis, &coordinate)) = axes.next_if(|(axis, _)| axis.name == name) {
                parameter.set(axis.value(coordinate));
            }
        });
        let model = repertoire.robot_type().model();
        if let Some(motion) = repertoire.keyframed.get_mut(&self.file) {
            let is_searched = |number: usize, name: &str| {
                let name = format!("{}.{number}.{name}", self.file);
                self.axes.iter().any(|axis| axis.name == name)
            };
            keep_to_motor_speeds(Arc::make_mut(motion), model, is_searched);
        }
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
    let Some(last) = covering.clone().next() else { return Ok(None) };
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

/// Pulls searched angles in to what the motors can reach, so that the file says what the robot does.
fn keep_to_motor_speeds(
    motion: &mut Motion,
    model: &Model,
    is_searched: impl Fn(usize, &str) -> bool,
) {
    if motion.interpolation != Interpolation::Linear {
        return;
    }
    let mut angles = Joints::from_fn(|_| f64::NAN);
    for (keyframe, number) in motion.keyframes.iter_mut().zip(1..) {
        for target in &mut keyframe.targets {
            let joint = target.selection.joint();
            let reach = model
                .link(joint)
                .map_or(f64::MAX, |link| 0.9999 * link.max_speed * keyframe.seconds);
            let change = target.angle - angles[joint];
            if change.abs() > reach && is_searched(number, target.selection.name()) {
                target.angle =
                    written((angles[joint] + reach.copysign(change)) / DEGREES) * DEGREES;
            }
        }
        keyframe.apply(&mut angles);
    }
}
