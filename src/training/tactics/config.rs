//! The settings of `train tactics`, and their task file.

use serde::{Deserialize, Serialize};

use crate::document::{Entry, FileError, Place};

const DEFAULTS: &str = include_str!("../../../training/tactics.toml");

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TacticsConfig {
    /// Of self-play, for each update.
    pub games: u64,
    pub seconds: f64,
    pub verdict_seconds: f64,
}

impl TacticsConfig {
    /// The defaults.
    pub fn new() -> Result<Self, FileError> {
        Self::default().with_file(&Entry::parse(&Place::file("training/tactics.toml"), DEFAULTS)?)
    }

    pub fn with_file(mut self, file: &Entry) -> Result<Self, FileError> {
        file.read_each(|entry| {
            match entry.key.as_str() {
                "games" => self.games = entry.count_in(1..=1000)?,
                "seconds" => self.seconds = entry.number_in(&(40.0..=1200.0))?,
                "verdict_seconds" => self.verdict_seconds = entry.number_in(&(1.0..=1200.0))?,
                _ => {
                    return Err(
                        entry.unknown("key", ["version", "games", "seconds", "verdict_seconds"])
                    );
                }
            }
            Ok(())
        })?;
        Ok(self)
    }
}
