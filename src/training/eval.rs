//! Many episodes of a task, summed up.

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::env::measures::{Measures, Summary};
use crate::env::simulation::Setup;
use crate::env::task::{Purpose, Task, for_seeds};
use crate::env::weights::Weights;
use crate::util::statistics::{mean, median, quantile, rounded};

#[derive(Clone, Debug)]
pub struct Evaluation {
    pub measures: Vec<(&'static str, Summary)>,
    pub episodes: Vec<Measures>,
}

impl Evaluation {
    /// `play` gets each episode's seed.
    pub fn play(
        measures: &[(&'static str, Summary)],
        episodes: u32,
        seed: u64,
        play: impl Fn(u64) -> Result<Measures> + Sync,
    ) -> Result<Self> {
        Ok(Self { measures: measures.to_vec(), episodes: for_seeds(episodes, seed, &play)? })
    }

    /// Likewise for two candidates, which share each episode's opening.
    pub fn play_pair(
        measures: &[(&'static str, Summary)],
        episodes: u32,
        seed: u64,
        play: impl Fn(u64) -> Result<(Measures, Measures)> + Sync,
    ) -> Result<[Self; 2]> {
        let (first, second) = for_seeds(episodes, seed, &play)?.into_iter().unzip();
        Ok([first, second].map(|episodes| Self { measures: measures.to_vec(), episodes }))
    }

    pub fn on_twin(task: &Task, setup: &Setup, episodes: u32, seed: u64) -> Result<Self> {
        let play = |seed| task.play_on_twin(setup, Purpose::Measuring, seed);
        Self::play(&task.measures, episodes, seed, play)
    }

    fn values(&self, name: &str) -> Vec<f64> {
        self.episodes.iter().filter_map(|episode| episode.get(name)).collect()
    }

    /// Each episode's score.
    pub fn scores(&self, weights: &Weights) -> Vec<f64> {
        self.episodes.iter().map(|episode| weights.score(episode)).collect()
    }

    /// Each measure with its summary. A median or a mean is missing if no episode got that far.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, Option<f64>)> {
        self.measures.iter().filter_map(|&(name, summary)| {
            let values = self.values(name);
            let figure = match summary {
                Summary::Median => median(&values),
                Summary::Mean => (!values.is_empty()).then(|| mean(&values)),
                Summary::Total => Some(values.iter().sum()),
                Summary::Hidden => return None,
            };
            Some((name, figure.map(|figure| rounded(figure, 3))))
        })
    }

    pub fn figure(&self, wanted: &str) -> Option<f64> {
        self.figures().find_map(|(name, figure)| figure.filter(|_| name == wanted))
    }

    /// The 10th and 90th percentile of a measure whose figure is a median.
    pub fn spread(&self, name: &str) -> Option<[f64; 2]> {
        self.measures.iter().find(|&&measure| measure == (name, Summary::Median))?;
        let values = self.values(name);
        Some([quantile(&values, 0.1)?, quantile(&values, 0.9)?].map(|value| rounded(value, 3)))
    }

    /// Each rate with its successes so far, such as `success_rate: 3 of 4`. An episode counts only
    /// for the rates that it measures, as in [`Self::figures`].
    pub fn tallies(&self) -> Vec<String> {
        let rates = self.measures.iter().filter(|(name, _)| name.ends_with("_rate"));
        let tally = |&(name, _): &(&str, Summary)| {
            let values = self.values(name);
            let successes = rounded(values.iter().sum(), 2);
            (!values.is_empty()).then(|| format!("{name}: {successes} of {}", values.len()))
        };
        rates.filter_map(tally).collect()
    }

    /// How many episodes each figure is taken over.
    pub fn counts(&self) -> Map<String, Value> {
        self.figures().map(|(name, _)| (name.to_owned(), self.values(name).len().into())).collect()
    }

    pub fn to_json(&self) -> Map<String, Value> {
        let spreads: Map<_, _> = self
            .figures()
            .filter_map(|(name, _)| Some((name.to_owned(), json!(self.spread(name)?))))
            .collect();
        let figures = self.figures().map(|(name, figure)| (name.to_owned(), json!(figure)));
        figures.chain([("p10_p90".to_owned(), spreads.into())]).collect()
    }
}

/// A figure as a table shows it.
pub fn cell(figure: Option<f64>) -> String {
    figure.map_or("-".to_owned(), |figure| figure.to_string())
}
