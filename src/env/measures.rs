//! The named numbers that an episode yields.

use crate::analysis::torso_tracker::FRAME_SECONDS;

pub const FALLS: &str = "falls";
pub const SELF_COLLISIONS: &str = "self_collisions";
pub const SUCCESS_RATE: &str = "success_rate";

/// Measures or reward terms by name. True counts as 1, and false as 0.
#[derive(Clone, Debug, Default)]
pub struct Measures(Vec<(&'static str, f64)>);

impl Measures {
    /// Adds to a measure, which starts at zero.
    pub fn add(&mut self, name: &'static str, value: impl Into<f64>) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum += value.into(),
            None => self.0.push((name, value.into())),
        }
    }

    /// Adds all of another's measures, each times a factor.
    pub fn add_scaled(&mut self, other: &Self, factor: f64) {
        other.iter().for_each(|(name, value)| self.add(name, factor * value));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.iter().find_map(|(known, value)| (known == name).then_some(value))
    }
}

/// How `eval` sums up a measure over the episodes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    Median,
    Mean,
    Total,
    /// Not shown; it only shapes the score that `tune` maximises.
    Hidden,
}

/// The number of monitor frames in this many seconds.
pub fn frames(seconds: f64) -> usize {
    (seconds / FRAME_SECONDS).round() as usize
}
