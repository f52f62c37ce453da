//! Many trials of a task, summed up.

use std::sync::Arc;

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::env::arena::{Arena, TwinArena};
use crate::env::tasks::{Measures, Purpose, Summary, Task, kick};
use crate::motion::{Flight, Repertoire};
use crate::util::statistics::{derive_seed, mean, median, quantile, rounded};

#[derive(Debug)]
pub struct Evaluation {
    task: Task,
    trials: Vec<Measures>,
}

impl Evaluation {
    pub fn on_twin(task: Task, repertoire: &Arc<Repertoire>, trials: u32, seed: u64) -> Self {
        let trial = |index: u32| {
            task.trial_on_twin(repertoire, Purpose::Measuring, derive_seed(seed, index.into()))
        };
        Self { task, trials: (0..trials).into_par_iter().map(trial).collect() }
    }

    /// Kicks over one distance, on the twin.
    pub fn of_kicks(repertoire: &Arc<Repertoire>, request: f64, trials: u32, seed: u64) -> Self {
        let trial = |index: u32| {
            let seed = derive_seed(seed, index.into());
            let (arena, rng) =
                (&mut TwinArena::new(repertoire.clone(), seed), &mut Pcg64Mcg::seed_from_u64(seed));
            kick::kick(arena, Purpose::Measuring, request, rng).expect("the twin has no faults")
        };
        Self { task: Task::Kick, trials: (0..trials).into_par_iter().map(trial).collect() }
    }

    /// What these kicks usually did, which were asked to go so far.
    pub fn flight(&self, request: f64) -> Flight {
        let [distance, error, high_from, high_until] =
            ["distance_m", "error_deg", "high_from_m", "high_until_m"]
                .map(|name| self.figure(name).unwrap_or(0.0));
        Flight { request, distance, spread: error.to_radians(), high_from, high_until }
    }

    pub fn figure(&self, wanted: &str) -> Option<f64> {
        self.figures().find_map(|(name, figure)| figure.filter(|_| name == wanted))
    }

    /// The same trials, one after the other in one arena.
    pub fn in_arena(task: Task, arena: &mut dyn Arena, trials: u32, seed: u64) -> Result<Self> {
        let trial =
            |index: u32| task.trial(arena, Purpose::Measuring, derive_seed(seed, index.into()));
        Ok(Self { task, trials: (0..trials).map(trial).collect::<Result<_>>()? })
    }

    fn values(&self, name: &str) -> Vec<f64> {
        self.trials.iter().filter_map(|trial| trial.get(name)).collect()
    }

    /// Each measure with its summary. A median or a mean is missing if no trial got that far.
    pub fn figures(&self) -> impl Iterator<Item = (&'static str, Option<f64>)> {
        self.task.measures().iter().filter_map(|&(name, summary)| {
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

    /// The 10th and 90th percentile of a measure whose figure is a median.
    pub fn spread(&self, name: &str) -> Option<[f64; 2]> {
        self.task.measures().iter().find(|&&measure| measure == (name, Summary::Median))?;
        let values = self.values(name);
        Some([quantile(&values, 0.1)?, quantile(&values, 0.9)?].map(|value| rounded(value, 3)))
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
