//! The generations of a search.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::checkpoint::{Checkpoint, Record, Search};
use super::space::{Searchable, Space};
use crate::env::task::Prepared;
use crate::training::comparison::Comparison;
use crate::training::curve::write_curve;
use crate::training::output::Output;
use crate::training::run::Optimiser;
use crate::util::statistics::{derive_seed, mean};

/// Every so many generations, a search's mean is validated against the incumbent on fresh episodes:
/// at least this many times as many as a candidate plays.
const VALIDATION_INTERVAL: u64 = 10;
const VALIDATION_FACTOR: u64 = 10;

/// The independent random streams of a run.
enum Stream {
    Sampling,
    Episodes,
    Validation,
    FinalEvaluation,
}

/// What is tuned, and how a candidate is tried.
pub trait Problem: Sync {
    type Candidate: Searchable;

    /// For the curve, such as "walk, robot type 0".
    fn title(&self) -> String;

    fn start(&self) -> &Self::Candidate;

    /// An episode that tests one file. Its lead-up, if it has one, is played with `incumbent`.
    fn prepare(
        &self,
        file: &str,
        incumbent: &Self::Candidate,
        state: &Checkpoint,
        seed: u64,
    ) -> Result<Prepared<Self::Candidate>>;

    /// For how many generations a search gets fresh episodes before it meets the same again.
    fn fresh_generations(&self) -> u64 {
        u64::MAX
    }

    fn write(&self, result: &Self::Candidate, state: &Checkpoint, output: &Output) -> Result<()>;

    fn compare(
        &self,
        result: &Self::Candidate,
        state: &Checkpoint,
        seed: u64,
    ) -> Result<Comparison>;
}

type Episodes<P> = Vec<Prepared<<P as Problem>::Candidate>>;

pub struct Tuner<P: Problem> {
    problem: P,
    state: Checkpoint,
    /// Episodes that may be met again, by the generation that prepared them and by search.
    prepared: BTreeMap<(u64, usize), Episodes<P>>,
}

impl<P: Problem> Tuner<P> {
    pub fn new(problem: P, state: Checkpoint) -> Self {
        Self { problem, state, prepared: BTreeMap::new() }
    }

    /// Validates the last generations, writes the result, and compares it with what plays now.
    pub fn finish(&mut self, output: &Output) -> Result<Comparison> {
        self.validate()?;
        self.write_result(output)?;
        let seed = derive_seed(self.state.seed, Stream::FinalEvaluation as u64);
        self.problem.compare(&self.incumbent(), &self.state, seed)
    }

    fn seed(&self, stream: Stream, generation: u64) -> u64 {
        derive_seed(derive_seed(self.state.seed, stream as u64), generation)
    }

    fn assemble(&self, point_of: impl Fn(&Search) -> Option<&[f64]>) -> P::Candidate {
        let mut candidate = self.problem.start().clone();
        for search in &self.state.searches {
            if let Some(point) = point_of(search) {
                search.space.apply(point, &mut candidate);
            }
        }
        candidate
    }

    /// The best candidate so far.
    fn incumbent(&self) -> P::Candidate {
        self.assemble(|search| search.incumbent.as_deref())
    }

    fn prepare(&self, search: usize, seed: u64, count: u64) -> Result<Episodes<P>> {
        let (file, incumbent) = (&self.state.searches[search].space.file, self.incumbent());
        let prepare =
            |index| self.problem.prepare(file, &incumbent, &self.state, derive_seed(seed, index));
        (0..count).into_par_iter().map(prepare).collect()
    }

    /// A generation's episodes. A search that ranks candidates overlooks a failure that few episodes
    /// provoke, so with screening half of them are those, of many, in which its mean does worst.
    fn screened_episodes(&mut self, search: usize, means: &P::Candidate) -> Result<Episodes<P>> {
        let Checkpoint { generation, config, .. } = &self.state;
        // The incumbent plays their lead-up, and it only changes in a validation.
        let since_validation = generation % VALIDATION_INTERVAL;
        let validated_at = generation - since_validation;
        let first_use = validated_at + since_validation % self.problem.fresh_generations();
        if !self.prepared.contains_key(&(first_use, search)) {
            let seed = self.seed(Stream::Episodes, first_use);
            let fresh = self.prepare(search, seed, config.episodes * config.screening)?;
            self.prepared.retain(|&(made, _), _| made >= validated_at);
            self.prepared.insert((first_use, search), fresh);
        }
        let mut episodes = self.prepared[&(first_use, search)].clone();
        // A different few are taken unscreened each time.
        let shift = since_validation * config.episodes % episodes.len() as u64;
        episodes.rotate_left(shift as usize);
        if config.screening > 1 {
            let screened = episodes.split_off(config.episodes as usize / 2);
            let mut scored =
                Vec::from_iter(self.scores(means, &screened)?.into_iter().zip(screened));
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            episodes.extend(scored.into_iter().map(|(_, episode)| episode));
            episodes.truncate(config.episodes as usize);
        }
        Ok(episodes)
    }

    fn scores(&self, candidate: &P::Candidate, episodes: &Episodes<P>) -> Result<Vec<f64>> {
        let weights = &self.state.config.weights;
        episodes.par_iter().map(|episode| Ok(weights.score(&episode(candidate)?))).collect()
    }

    fn score(&self, candidate: &P::Candidate, episodes: &Episodes<P>) -> Result<f64> {
        Ok(mean(&self.scores(candidate, episodes)?))
    }

    /// Lets each search's mean replace its incumbent if it does better on fresh episodes.
    fn validate(&mut self) -> Result<()> {
        for index in 0..self.state.searches.len() {
            let (Checkpoint { config, generation, .. }, incumbent) =
                (&self.state, self.incumbent());
            let count = VALIDATION_FACTOR.max(2 * config.screening) * config.episodes;
            let episodes =
                self.prepare(index, self.seed(Stream::Validation, *generation), count)?;
            let Search { space, cma, .. } = &self.state.searches[index];
            let challenger = moved_to(cma.mean(), space, &incumbent);
            if self.score(&challenger, &episodes)? > self.score(&incumbent, &episodes)? {
                self.state.searches[index].incumbent = Some(cma.mean().to_vec());
            }
        }
        Ok(())
    }

    fn write_result(&self, output: &Output) -> Result<()> {
        self.problem.write(&self.incumbent(), &self.state, output)?;
        let series = self.state.files().map(|name| {
            let records = self.state.log.iter().filter(|record| record.motion == name);
            (name, records.map(|record| (record.generation as f64, record.score)).collect())
        });
        let title = format!("Tuning {}", self.problem.title());
        write_curve(&output.curve(), &title, "generation", &Vec::from_iter(series))
    }
}

impl<P: Problem> Optimiser for Tuner<P> {
    fn steps(&self) -> u64 {
        self.state.generation
    }

    fn seconds(&self) -> f64 {
        self.state.seconds
    }

    fn status(&self) -> String {
        let Checkpoint { generation, log, .. } = &self.state;
        let latest = log.iter().rev().take_while(|record| record.generation == *generation);
        let score = latest.fold(0.0, |sum, record| sum + record.score);
        format!("generation {generation}, score {score:.2}")
    }

    /// Plays one generation of every search. All its candidates meet the same episodes.
    fn advance(&mut self, _: f64) -> Result<()> {
        let started = Instant::now();
        let means = self.assemble(|search| Some(search.cma.mean()));
        let mut rng = Pcg64Mcg::seed_from_u64(self.seed(Stream::Sampling, self.state.generation));
        for index in 0..self.state.searches.len() {
            let episodes = self.screened_episodes(index, &means)?;
            let Search { space, cma, .. } = &self.state.searches[index];
            let population = self.state.config.population;
            let generation = cma.ask(population, &mut rng);
            // The mean plays too, last, for the log.
            let score = |candidate| match candidate < population {
                true => {
                    self.score(&moved_to(generation.point(candidate), space, &means), &episodes)
                }
                false => self.score(&means, &episodes),
            };
            let scores = (0..population + 1).into_par_iter().with_max_len(1).map(score);
            let mut scores: Vec<_> = scores.collect::<Result<_>>()?;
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
        if self.state.generation.is_multiple_of(VALIDATION_INTERVAL) {
            self.validate()?;
        }
        self.state.seconds += started.elapsed().as_secs_f64();
        Ok(())
    }

    fn save(&mut self, output: &Output, _: bool) -> Result<()> {
        output.write_checkpoint(&self.state)?;
        output.write_log(self.state.log.iter().map(Record::rounded))?;
        // The incumbent only changes in a validation.
        let generation = self.state.generation;
        if generation > 0 && generation.is_multiple_of(VALIDATION_INTERVAL) {
            self.write_result(output)?;
        }
        Ok(())
    }
}

fn moved_to<C: Searchable>(point: &[f64], space: &Space, base: &C) -> C {
    let mut candidate = base.clone();
    space.apply(point, &mut candidate);
    candidate
}
