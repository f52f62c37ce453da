//! A task's TOML file: what is searched, within which bounds, and what counts as good.

use serde::{Deserialize, Serialize};

use crate::document::{Entry, FileError, Place};
use crate::env::tasks::{Purpose, Task, Weights};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Candidates a generation.
    pub population: usize,
    /// For each candidate.
    pub trials: u64,
    /// Half of the trials are the hardest of this many times as many.
    pub screening: u64,
    /// The hardest, in m/s.
    pub push: f64,
    pub weights: Weights,
    /// Later ones overrule earlier ones.
    pub parameters: Vec<Choice>,
}

/// How to search the parameters whose names match a pattern.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub pattern: String,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The first standard deviation, as a share of the range. Zero leaves the parameter alone.
    pub step: Option<f64>,
    #[serde(skip)]
    pub place: Place,
}

impl Recipe {
    /// The task's shipped recipe, under the user's file if there is one.
    pub fn new(task: Task, file: Option<&Entry>) -> Result<Self, FileError> {
        let mut recipe = Self { screening: 1, ..Self::default() };
        let shipped = match task {
            Task::Walk | Task::Sprint | Task::Dribble | Task::Score => {
                include_str!("../../../tuning/walk.toml")
            }
            Task::GetUp => include_str!("../../../tuning/get-up.toml"),
            Task::Dive => include_str!("../../../tuning/dive.toml"),
            Task::Kick => include_str!("../../../tuning/kick.toml"),
            Task::Own(own) => {
                recipe.weights = Weights::ones(own.drill.measures());
                include_str!("../../../tuning/own.toml")
            }
        };
        recipe.read(
            task,
            &Entry::parse(&Place::file(format!("tuning/{}.toml", task.name())), shipped)?,
        )?;
        file.map_or(Ok(()), |file| recipe.read(task, file))?;
        Ok(recipe)
    }

    fn read(&mut self, task: Task, file: &Entry) -> Result<(), FileError> {
        let measures: Vec<_> = task.measures().iter().map(|&(name, _)| name).collect();
        file.read_each(|entry| {
            match entry.key.as_str() {
                "population" => self.population = entry.count_in(4..=1000)? as usize,
                "trials" => self.trials = entry.count_in(1..=1000)?,
                "screening" => self.screening = entry.count_in(1..=100)?,
                "push" => self.push = entry.number_in(&(0.0..=5.0))?,
                "weights" => self.weights.read(entry, &measures)?,
                "parameters" => {
                    self.parameters.clear();
                    entry.read_each(|choice| self.read_choice(choice, choice.key.clone()))?;
                }
                _ => {
                    return Err(entry.unknown(
                        "key",
                        [
                            "version",
                            "population",
                            "trials",
                            "screening",
                            "push",
                            "weights",
                            "parameters",
                        ],
                    ));
                }
            }
            Ok(())
        })
    }

    /// TOML reads a dotted name without quotes as tables within tables, which mean the same here.
    fn read_choice(&mut self, entry: &Entry, pattern: String) -> Result<(), FileError> {
        if entry.table()?.first().is_some_and(|inner| inner.table().is_ok()) {
            return entry
                .read_each(|inner| self.read_choice(inner, format!("{pattern}.{}", inner.key)));
        }
        let mut choice = Choice { pattern, place: entry.place.clone(), ..Choice::default() };
        entry.read_each(|part| match part.key.as_str() {
            "min" => part.number().map(|value| choice.min = Some(value)),
            "max" => part.number().map(|value| choice.max = Some(value)),
            "step" => part.number_in(&(0.0..=1.0)).map(|value| choice.step = Some(value)),
            _ => Err(part.unknown("key", ["min", "max", "step"])),
        })?;
        self.parameters.push(choice);
        Ok(())
    }

    pub fn purpose(&self) -> Purpose {
        Purpose::Tuning { push: self.push }
    }
}
