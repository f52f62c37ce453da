//! All that a search needs to go on.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::config::TuningConfig;
use super::space::{Searchable, Space};
use super::strategy::Strategy;
use crate::training::checkpoint::Stored;
use crate::util::statistics::rounded;

/// One file's search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    pub space: Space,
    #[serde(flatten)]
    pub strategy: Strategy,
    /// The best point that has been validated so far, or none for the start.
    pub incumbent: Option<Vec<f64>>,
}

/// One line of the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub generation: u64,
    pub seconds: f64,
    pub motion: String,
    /// The score of the search's mean, which under regression is its expected gain over the start.
    /// Then the candidates' best and average.
    pub score: f64,
    pub best_candidate: f64,
    pub mean_candidate: f64,
    /// The search's standard deviation, as a share of the first.
    pub spread: f64,
}

impl Record {
    /// With no more digits than a log needs.
    pub fn rounded(&self) -> Self {
        let [seconds, score, best_candidate, mean_candidate, spread] =
            [self.seconds, self.score, self.best_candidate, self.mean_candidate, self.spread]
                .map(|value| rounded(value, 4));
        Self { seconds, score, best_candidate, mean_candidate, spread, ..self.clone() }
    }
}

/// It holds its start, so a release with other shipped motions goes on from the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub config: TuningConfig,
    /// The text of each motion file, or the value of each of a team's parameters.
    pub start: BTreeMap<String, String>,
    /// Whether the episodes are played with the learned gaits.
    pub has_learned_gait: bool,
    pub searches: Vec<Search>,
    pub log: Vec<Record>,
}

impl State {
    /// A search for each file in which `config` chooses something. The caller fills in `start`.
    pub fn new(files: &[&str], start: &impl Searchable, config: TuningConfig) -> Result<Self> {
        let spaces = Space::of(files, start, &config.parameters)?;
        ensure!(!spaces.is_empty(), "the task file chooses no parameter to tune");
        let method = config.method;
        let search =
            |space| Search { strategy: Strategy::new(method, &space), space, incumbent: None };
        Ok(Self {
            config,
            start: BTreeMap::new(),
            has_learned_gait: false,
            searches: spaces.into_iter().map(search).collect(),
            log: Vec::new(),
        })
    }

    /// Whether the run changes the parameter of this full name.
    pub fn searches(&self, name: &str) -> bool {
        self.searches.iter().any(|search| search.space.searches(name))
    }

    /// The files that the run changes.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.searches.iter().map(|search| search.space.file.as_str())
    }
}

impl Stored for State {
    fn is_consistent(&self) -> bool {
        let fits = |search: &Search| {
            search.space.dimensions() > 0
                && search.strategy.has_dimensions(search.space.dimensions())
        };
        self.searches.iter().all(fits)
            && (4..=1000).contains(&self.config.population)
            && (1..=1000).contains(&self.config.episodes)
            && self.config.mirror_episodes() <= 1000
            && (1..=100).contains(&self.config.screening)
    }
}
