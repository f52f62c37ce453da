//! The settings of `train tactics`, and their task file.

use std::collections::BTreeMap;

use rabona_kinematics::Robot;
use serde::{Deserialize, Serialize};

use super::abstract_game::Model;
use crate::document::{Entry, FileError};
use crate::env::config::shipped_layers;
use crate::parameter;
use crate::tactics::values::Exploration;

const KEYS: [&str; 16] = [
    "version",
    "games",
    "abstract_games",
    "seconds",
    "verdict_seconds",
    "fresh",
    "self_play_share",
    "temperature",
    "detour",
    "horizon",
    "kick_trace",
    "place_trace",
    "learning_rate",
    "averaging",
    "twin_weight",
    "abstract_game",
];

/// `training/tactics.toml` explains each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TacticsConfig {
    pub games: u64,
    pub abstract_games: u64,
    pub seconds: f64,
    pub verdict_seconds: f64,
    pub fresh: bool,
    pub self_play_share: f64,
    #[serde(flatten)]
    pub exploration: Exploration,
    pub horizon: f64,
    pub kick_trace: f64,
    pub place_trace: f64,
    pub learning_rate: f64,
    pub averaging: f64,
    pub twin_weight: u64,
    /// The [`Model`]'s numbers by name.
    abstract_game: BTreeMap<String, f64>,
}

impl TacticsConfig {
    /// The defaults.
    pub fn new(robot: Robot) -> Result<Self, FileError> {
        shipped_layers(&["tactics"], robot)?.iter().try_fold(Self::default(), Self::with_file)
    }

    pub fn model(&self) -> Model {
        let mut model = Model::default();
        for mut parameter in model.parameters() {
            parameter.set(
                self.abstract_game.get(parameter.name).copied().unwrap_or(*parameter.range.start()),
            );
        }
        model
    }

    pub fn with_file(mut self, file: &Entry) -> Result<Self, FileError> {
        file.read_each(|entry| {
            let number = |range| entry.number_in(&range);
            match entry.key.as_str() {
                "games" => self.games = entry.count_in(0..=1000)?,
                "abstract_games" => self.abstract_games = entry.count_in(0..=1000)?,
                "seconds" => self.seconds = number(40.0..=1200.0)?,
                "verdict_seconds" => self.verdict_seconds = number(1.0..=1200.0)?,
                "fresh" => self.fresh = entry.flag()?,
                "self_play_share" => self.self_play_share = number(0.0..=1.0)?,
                "temperature" => self.exploration.temperature = number(0.0..=1.0)?,
                "detour" => self.exploration.detour = number(0.0..=0.5)?,
                "horizon" => self.horizon = number(1.0..=300.0)?,
                "kick_trace" => self.kick_trace = number(0.1..=300.0)?,
                "place_trace" => self.place_trace = number(0.1..=300.0)?,
                "learning_rate" => self.learning_rate = number(0.0..=0.1)?,
                "averaging" => self.averaging = number(0.001..=1.0)?,
                "twin_weight" => self.twin_weight = entry.count_in(0..=100)?,
                "abstract_game" => {
                    let mut model = self.model();
                    parameter::read(entry, &mut model.parameters())?;
                    let numbers =
                        model.parameters().into_iter().map(|it| (it.name.to_owned(), it.get()));
                    self.abstract_game = numbers.collect();
                }
                _ => return Err(entry.unknown("key", KEYS)),
            }
            Ok(())
        })?;
        match self.games + self.abstract_games {
            0 => Err(file.place.error("`games` and `abstract_games` cannot both be 0")),
            _ => Ok(self),
        }
    }
}
