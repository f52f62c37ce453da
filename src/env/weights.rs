//! The weights that turn measures into a score, or reward terms into a reward.

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use super::measures::Measures;
use crate::document::{Entry, FileError, unknown};

/// The share of its weight that a measure keeps past its goal.
const BEYOND_GOAL: f64 = 0.2;
/// Larger weights and goals would overflow the learner's 32-bit floats.
const RANGE: std::ops::RangeInclusive<f64> = -1e6..=1e6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights(Vec<Weight>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Weight {
    measure: String,
    weight: f64,
    goal: Option<f64>,
}

impl Weight {
    fn one(measure: &str) -> Self {
        Self { measure: measure.to_owned(), weight: 1.0, goal: None }
    }
}

impl Weights {
    pub fn new(weights: &[(&str, f64)]) -> Self {
        Self(weights.iter().map(|&(name, weight)| Weight { weight, ..Weight::one(name) }).collect())
    }

    pub fn ones(measures: &[&str]) -> Self {
        Self(measures.iter().copied().map(Weight::one).collect())
    }

    /// Each measure's weight, without its goal.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> {
        self.0.iter().map(|each| (each.measure.as_str(), each.weight))
    }

    /// Sets one, and keeps the others.
    pub fn set(&mut self, measure: &str, weight: f64, known: &[&str]) -> anyhow::Result<()> {
        ensure!(known.contains(&measure), unknown("reward term", measure, known.iter().copied()));
        ensure!(
            RANGE.contains(&weight),
            "the weight of `{measure}` must lie within ±{}",
            RANGE.end()
        );
        self.0.retain(|old| old.measure != measure);
        self.0.push(Weight { weight, ..Weight::one(measure) });
        Ok(())
    }

    /// Sets those that a table names, and keeps the others.
    pub fn read(&mut self, table: &Entry, known: &[&str]) -> Result<(), FileError> {
        table.read_each(|entry| {
            let measure = known.iter().find(|known| known.eq_ignore_ascii_case(&entry.key));
            let mut weight = Weight::one(
                measure.ok_or_else(|| entry.unknown("measure", known.iter().copied()))?,
            );
            if entry.table().is_err() {
                weight.weight = entry.number_in(&RANGE)?;
            } else {
                entry.read_each(|part| match part.key.as_str() {
                    "weight" => part.number_in(&RANGE).map(|value| weight.weight = value),
                    "goal" => part.number_in(&RANGE).map(|value| weight.goal = Some(value)),
                    _ => Err(part.unknown("key", ["weight", "goal"])),
                })?;
            }
            self.0.retain(|old| old.measure != weight.measure);
            self.0.push(weight);
            Ok(())
        })
    }

    pub fn score(&self, measures: &Measures) -> f64 {
        let term = |Weight { measure, weight, goal }: &Weight| {
            let worth = weight * measures.get(measure).unwrap_or(0.0);
            let beyond = goal.map_or(0.0, |goal| (worth - weight * goal).max(0.0));
            worth - (1.0 - BEYOND_GOAL) * beyond
        };
        self.0.iter().map(term).sum()
    }
}
