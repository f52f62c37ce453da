//! A tuning task's TOML file: what is searched, within which bounds, and the weights of the score.

use serde::{Deserialize, Serialize};

use crate::document::{Entry, FileError, Place};
use crate::env::measures::Summary;
use crate::env::task::Purpose;
use crate::env::weights::Weights;

const KEYS: [&str; 9] = [
    "version",
    "method",
    "population",
    "episodes",
    MIRROR_EPISODES,
    "screening",
    "push",
    "weights",
    "parameters",
];
const MIRROR_EPISODES: &str = "mirror_episodes";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// CMA-ES, which learns how numbers depend on each other.
    #[default]
    Cma,
    /// A response surface, which resolves many numbers from very noisy scores.
    Regression,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TuningConfig {
    pub method: Method,
    /// Candidates a generation.
    pub population: usize,
    /// For each candidate.
    pub episodes: u64,
    /// Further games of each candidate against its mirror image, if the task has games.
    mirror_episodes: Option<u64>,
    /// Half of the episodes are the hardest of this many times as many.
    pub screening: u64,
    /// The hardest push, in m/s.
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
    /// It only lends its bounds and its step to parameters that another choice selects.
    pub is_passive: bool,
    #[serde(skip)]
    pub place: Place,
}

impl TuningConfig {
    /// The text of a task's default file, on top of its own weights.
    pub fn new(
        defaults: &str,
        weights: &Weights,
        measures: &[(&str, Summary)],
    ) -> Result<Self, FileError> {
        let config = Self { screening: 1, weights: weights.clone(), ..Self::default() };
        config.read(&Entry::parse(&Place::file("the defaults in tuning/"), defaults)?, measures)
    }

    /// The same with what a task file sets.
    pub fn with_file(
        self,
        file: &Entry,
        measures: &[(&str, Summary)],
        has_pushes: bool,
    ) -> Result<Self, FileError> {
        file.read_each(|entry| match entry.key.as_str() {
            MIRROR_EPISODES if self.mirror_episodes.is_none() => Err(entry
                .place
                .error("`mirror_episodes` is only for the whole games of `tune team`")),
            "push" if !has_pushes && entry.number()? != 0.0 => {
                Err(entry.place.error("`push` is only for `tune walk`"))
            }
            _ => Ok(()),
        })?;
        self.read(file, measures)
    }

    /// Searches only the parameters that `choices` select. They keep the bounds and steps that they have now.
    pub fn narrow_to(&mut self, choices: impl IntoIterator<Item = Choice>) {
        let earlier = std::mem::take(&mut self.parameters).into_iter().map(|choice| Choice {
            is_passive: true,
            step: choice.step.filter(|&step| step > 0.0),
            ..choice
        });
        self.parameters = choices.into_iter().chain(earlier).collect();
    }

    pub fn mirror_episodes(&self) -> u64 {
        self.mirror_episodes.unwrap_or(0)
    }

    fn read(mut self, file: &Entry, measures: &[(&str, Summary)]) -> Result<Self, FileError> {
        let measures: Vec<_> = measures.iter().map(|&(name, _)| name).collect();
        file.read_each(|entry| {
            match entry.key.as_str() {
                "method" => {
                    self.method =
                        entry.choice(&[("cma", Method::Cma), ("regression", Method::Regression)])?
                }
                MIRROR_EPISODES => self.mirror_episodes = Some(entry.count_in(0..=1000)?),
                "population" => self.population = entry.count_in(4..=1000)? as usize,
                "episodes" => self.episodes = entry.count_in(1..=1000)?,
                "screening" => self.screening = entry.count_in(1..=100)?,
                "push" => self.push = entry.number_in(&(0.0..=5.0))?,
                "weights" => self.weights.read(entry, &measures)?,
                "parameters" => {
                    self.parameters.clear();
                    entry.read_each(|choice| self.read_choice(choice, choice.key.clone()))?;
                }
                _ => return Err(entry.unknown("key", KEYS)),
            }
            Ok(())
        })?;
        Ok(self)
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
