//! CMA-ES over motion files, on the twin.
//!
//! All randomness is derived from the seed and the generation's number, and scores are summed in a
//! fixed order. So neither the number of threads nor an interruption changes the result.

mod recipe;
mod space;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rabona_learning::Cma;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
pub use recipe::Recipe;
use serde::{Deserialize, Serialize};
use space::Space;

use crate::env::tasks::{Rehearsal, Task};
use crate::motion::Repertoire;
use crate::training::output::Stored;
use crate::util::statistics::{derive_seed, mean, rounded};

/// So often the search's mean challenges the best motions so far, over at least this many times the trials.
pub const CONTEST_INTERVAL: u64 = 10;
const CONTEST_TRIALS: u64 = 10;

/// What a seed is derived for.
enum Use {
    Sampling,
    Trials,
    Contest,
    FinalEvaluation,
}

/// One file's search.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Search {
    space: Space,
    cma: Cma,
    /// The point that has won the contests so far, or none for the start.
    champion: Option<Vec<f64>>,
}

/// One line of the log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub generation: u64,
    pub seconds: f64,
    pub motion: String,
    /// The score of the search's mean, and the candidates' best and average.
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

/// Everything that a run needs to go on. It holds its start, so a release with other shipped
/// motions goes on from the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    pub seed: u64,
    pub recipe: Recipe,
    /// The text of each motion file.
    pub start: BTreeMap<String, String>,
    searches: Vec<Search>,
    pub generation: u64,
    pub seconds: f64,
    pub log: Vec<Record>,
}

impl Checkpoint {
    pub fn new(task: Task, start: &Repertoire, recipe: Recipe, seed: u64) -> Result<Self> {
        if let Some(missing) = task.files().iter().find(|&&name| !start.sources.contains_key(name))
        {
            bail!("there is no {missing}.toml to start from; put one in the folder of --from");
        }
        let spaces = Space::of(task.files(), start, &recipe.parameters)?;
        ensure!(!spaces.is_empty(), "the task file chooses no parameter to tune");
        let searches = spaces.into_iter().map(|space| Search {
            cma: Cma::new(space.dimensions()),
            space,
            champion: None,
        });
        Ok(Self {
            version: Self::VERSION,
            seed,
            recipe,
            start: start.to_files(),
            searches: searches.collect(),
            generation: 0,
            seconds: 0.0,
            log: Vec::new(),
        })
    }
}

impl Stored for Checkpoint {
    const VERSION: u32 = 1;

    fn is_consistent(&self) -> bool {
        let fits = |search: &Search| {
            search.space.dimensions() > 0 && search.cma.has_dimensions(search.space.dimensions())
        };
        self.searches.iter().all(fits)
            && (4..=1000).contains(&self.recipe.population)
            && (1..=1000).contains(&self.recipe.trials)
            && (1..=100).contains(&self.recipe.screening)
    }
}

pub struct Tuner {
    task: Task,
    start: Arc<Repertoire>,
    pub state: Checkpoint,
    /// Trials that may be met again, by the generation that made them and by search.
    stock: BTreeMap<(u64, usize), Vec<Rehearsal>>,
}

impl Tuner {
    /// `shipped` supplies the robot type, and whatever the checkpoint's release did not have.
    pub fn new(task: Task, shipped: &Repertoire, state: Checkpoint) -> Result<Self> {
        Ok(Self {
            task,
            start: shipped.with_ik_gait().with_files(&state.start)?.into(),
            state,
            stock: BTreeMap::new(),
        })
    }

    pub fn start(&self) -> &Arc<Repertoire> {
        &self.start
    }

    /// The files that the run changes.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.state.searches.iter().map(|search| search.space.file.as_str())
    }

    fn seed(&self, purpose: Use) -> u64 {
        derive_seed(derive_seed(self.state.seed, purpose as u64), self.state.generation)
    }

    /// A seed that the search has not seen.
    pub fn unseen_seed(&self) -> u64 {
        derive_seed(self.state.seed, Use::FinalEvaluation as u64)
    }

    fn assemble<'a>(
        &'a self,
        point_of: impl Fn(&'a Search) -> Option<&'a [f64]>,
    ) -> Arc<Repertoire> {
        let mut repertoire = Repertoire::clone(&self.start);
        for search in &self.state.searches {
            point_of(search)
                .into_iter()
                .for_each(|point| search.space.apply(point, &mut repertoire));
        }
        repertoire.into()
    }

    /// The best motions so far.
    pub fn champion(&self) -> Arc<Repertoire> {
        self.assemble(|search| search.champion.as_deref())
    }

    fn rehearsals(
        &self,
        file: &str,
        lead_up: &Arc<Repertoire>,
        seed: u64,
        count: u64,
    ) -> Vec<Rehearsal> {
        let rehearsal = |index| {
            self.task.rehearsal(
                file,
                lead_up,
                self.state.recipe.purpose(),
                derive_seed(seed, index),
            )
        };
        (0..count).into_par_iter().map(rehearsal).collect()
    }

    /// A search that ranks candidates overlooks a failure that few trials provoke. So half of a
    /// generation's trials are those, of many, in which its mean does worst.
    fn screened_rehearsals(&mut self, search: usize, means: &Arc<Repertoire>) -> Vec<Rehearsal> {
        let Checkpoint { generation, seed, recipe, searches, .. } = &self.state;
        // The champion leads up to them, and it only changes in a contest.
        let since_contest = generation % CONTEST_INTERVAL;
        let first_use = generation - since_contest + since_contest % self.task.fresh_generations();
        if !self.stock.contains_key(&(first_use, search)) {
            let seed = derive_seed(derive_seed(*seed, Use::Trials as u64), first_use);
            let fresh = self.rehearsals(
                &searches[search].space.file,
                &self.champion(),
                seed,
                recipe.trials * recipe.screening,
            );
            self.stock.retain(|&(made, _), _| made >= generation - since_contest);
            self.stock.insert((first_use, search), fresh);
        }
        let mut rehearsals = self.stock[&(first_use, search)].clone();
        // A different few are taken unscreened each time.
        let shift = since_contest * recipe.trials % rehearsals.len() as u64;
        rehearsals.rotate_left(shift as usize);
        if recipe.screening > 1 {
            let screened = rehearsals.split_off(recipe.trials as usize / 2).into_par_iter();
            let mut scored: Vec<_> = screened
                .map(|rehearsal| (recipe.weights.score(&rehearsal(means)), rehearsal))
                .collect();
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            rehearsals.extend(scored.into_iter().map(|(_, rehearsal)| rehearsal));
            rehearsals.truncate(recipe.trials as usize);
        }
        rehearsals
    }

    fn score(&self, candidate: &Arc<Repertoire>, rehearsals: &[Rehearsal]) -> f64 {
        let scores: Vec<_> = rehearsals
            .par_iter()
            .map(|rehearsal| self.state.recipe.weights.score(&rehearsal(candidate)))
            .collect();
        mean(&scores)
    }

    /// Plays one generation of every search. All its candidates meet the same trials.
    pub fn advance(&mut self) {
        let started = std::time::Instant::now();
        let means = self.assemble(|search| Some(search.cma.mean()));
        let mut rng = Pcg64Mcg::seed_from_u64(self.seed(Use::Sampling));
        for index in 0..self.state.searches.len() {
            let rehearsals = self.screened_rehearsals(index, &means);
            let (Search { space, cma, .. }, recipe) =
                (&self.state.searches[index], &self.state.recipe);
            let generation = cma.ask(recipe.population, &mut rng);
            let mut scores: Vec<_> = (0..recipe.population + 1)
                .into_par_iter()
                .with_max_len(1)
                .map(|candidate| match candidate < recipe.population {
                    true => {
                        self.score(&varied(&means, space, generation.point(candidate)), &rehearsals)
                    }
                    false => self.score(&means, &rehearsals),
                })
                .collect();
            let record = Record {
                generation: self.state.generation + 1,
                seconds: self.state.seconds + started.elapsed().as_secs_f64(),
                motion: space.file.clone(),
                score: scores.pop().unwrap_or_default(),
                best_candidate: scores.iter().copied().fold(f64::MIN, f64::max),
                mean_candidate: mean(&scores),
                spread: cma.spread(),
            };
            self.state.searches[index].cma.tell(&generation, &scores);
            self.state.log.push(record);
        }
        self.state.generation += 1;
        if self.state.generation.is_multiple_of(CONTEST_INTERVAL) {
            self.hold_contest();
        }
        self.state.seconds += started.elapsed().as_secs_f64();
    }

    /// Lets each search's mean replace its champion if it does better on fresh trials.
    pub fn hold_contest(&mut self) {
        for index in 0..self.state.searches.len() {
            let (Search { space, cma, .. }, champion) =
                (&self.state.searches[index], self.champion());
            let rehearsals = self.rehearsals(
                &space.file,
                &champion,
                self.seed(Use::Contest),
                CONTEST_TRIALS.max(2 * self.state.recipe.screening) * self.state.recipe.trials,
            );
            if self.score(&varied(&champion, space, cma.mean()), &rehearsals)
                > self.score(&champion, &rehearsals)
            {
                self.state.searches[index].champion = Some(cma.mean().to_vec());
            }
        }
    }
}

fn varied(base: &Repertoire, space: &Space, point: &[f64]) -> Arc<Repertoire> {
    let mut repertoire = base.clone();
    space.apply(point, &mut repertoire);
    repertoire.into()
}
