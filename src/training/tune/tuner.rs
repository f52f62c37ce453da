//! The generations of a search.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::checkpoint::{Checkpoint, Record};
use super::problem::Problem;
use super::scoring::{Episode, Points, Scorer, candidate};
use super::strategy::Scores;
use crate::training::curve::write_curve;
use crate::training::origin::Origin;
use crate::training::output::Output;
use crate::training::results::{Artifact, Results};
use crate::training::run::{Judgement, Optimiser};
use crate::util::cluster::Workers;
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
    MirrorEpisodes,
}

type Episodes<P> = Vec<Episode<<P as Problem>::Candidate>>;

pub struct Tuner<P: Problem> {
    problem: P,
    state: Checkpoint,
    workers: Option<Workers>,
    /// Episodes that may be met again, by the generation that prepared them and by search.
    prepared: BTreeMap<(u64, usize), Episodes<P>>,
}

impl<P: Problem> Tuner<P> {
    pub fn new(problem: P, state: Checkpoint, workers: Option<Workers>) -> Self {
        Self { problem, state, workers, prepared: BTreeMap::new() }
    }

    fn seed(&self, stream: Stream, generation: u64) -> u64 {
        derive_seed(derive_seed(self.state.seed, stream as u64), generation)
    }

    fn scorer(&self) -> Scorer<'_, P> {
        Scorer { problem: &self.problem, state: &self.state, workers: self.workers.as_ref() }
    }

    /// The best candidate so far.
    fn incumbent(&self) -> P::Candidate {
        candidate(&self.problem, &self.state, &Points::incumbents(&self.state))
    }

    fn prepare(&self, search: usize, seed: u64, count: u64) -> Result<Episodes<P>> {
        self.scorer().prepare(search, (0..count).map(|index| derive_seed(seed, index)).collect())
    }

    /// A generation's episodes. A search that ranks candidates overlooks a failure that few episodes
    /// provoke, so with screening half of them are those, of many, in which its mean does worst.
    fn screened_episodes(&mut self, search: usize, means: &Points) -> Result<Episodes<P>> {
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
            let mut scored = Vec::from_iter(
                self.scorer().scores(search, means, &screened)?.into_iter().zip(screened),
            );
            scored.sort_by(|a, b| a.0.total_cmp(&b.0));
            episodes.extend(scored.into_iter().map(|(_, episode)| episode));
            episodes.truncate(config.episodes as usize);
        }
        Ok(episodes)
    }

    fn score(&self, search: usize, points: &Points, episodes: &Episodes<P>) -> Result<f64> {
        Ok(mean(&self.scorer().scores(search, points, episodes)?))
    }

    /// Lets each search's mean replace its incumbent if it does better on fresh episodes,
    /// or if the search's own model vouches for it.
    fn validate(&mut self) -> Result<()> {
        for index in 0..self.state.searches.len() {
            let strategy = &self.state.searches[index].strategy;
            if strategy.expected_gain().is_some() || self.is_mean_better(index)? {
                self.state.searches[index].incumbent = Some(strategy.mean().to_vec());
            }
        }
        Ok(())
    }

    fn is_mean_better(&self, index: usize) -> Result<bool> {
        let (Checkpoint { config, generation, .. }, incumbent) =
            (&self.state, Points::incumbents(&self.state));
        let count = VALIDATION_FACTOR.max(2 * config.screening) * config.episodes;
        let episodes = self.prepare(index, self.seed(Stream::Validation, *generation), count)?;
        let challenger = incumbent.with(index, self.state.searches[index].strategy.mean());
        Ok(self.score(index, &challenger, &episodes)? > self.score(index, &incumbent, &episodes)?)
    }

    /// Writes the incumbent into the candidate folder, and draws the curve.
    fn propose(&self, output: &Output) -> Result<Artifact> {
        let artifact = self.problem.artifact(&self.incumbent(), &self.state)?;
        Results::of(output)?.propose(&artifact)?;
        let series = self.state.files().map(|name| {
            let records = self.state.log.iter().filter(|record| record.motion == name);
            (name, records.map(|record| (record.generation as f64, record.score)).collect())
        });
        let title = format!("Tuning {}", self.problem.title());
        write_curve(&output.curve(), &title, "generation", &Vec::from_iter(series))?;
        Ok(artifact)
    }
}

impl<P: Problem> Optimiser for Tuner<P> {
    fn origin(&self) -> &Origin {
        &self.state.origin
    }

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
        let means = Points::means(&self.state);
        let mut rng = Pcg64Mcg::seed_from_u64(self.seed(Stream::Sampling, self.state.generation));
        let mirror_seed = self.seed(Stream::MirrorEpisodes, self.state.generation);
        let mirror_seeds =
            (0..self.state.config.mirror_episodes()).map(|it| derive_seed(mirror_seed, it));
        let mirror_seeds = Vec::from_iter(mirror_seeds);
        for index in 0..self.state.searches.len() {
            let episodes = self.screened_episodes(index, &means)?;
            let (search, scorer) = (&self.state.searches[index], self.scorer());
            let population = search.strategy.ask(self.state.config.population, &mut rng);
            let play = |(point, mirror): (&Vec<f64>, &Vec<f64>)| {
                let [point, mirror] = [point, mirror].map(|it| means.with(index, it));
                let (plain, against_mirror) = rayon::join(
                    || scorer.scores(index, &point, &episodes),
                    || scorer.scores_against(&point, &mirror, &mirror_seeds),
                );
                Ok(Scores { plain: plain?, against_mirror: against_mirror? })
            };
            let candidates = population.points.par_iter().zip(&population.mirrors).with_max_len(1);
            // The mean plays too, for the log, unless the search can tell what it would gain.
            let expected = search.strategy.expected_gain();
            let (scores, score) = rayon::join(
                || candidates.map(play).collect::<Result<Vec<_>>>(),
                || expected.map_or_else(|| self.score(index, &means, &episodes), Ok),
            );
            let scores = scores?;
            let averages = Vec::from_iter(scores.iter().map(Scores::mean));
            let record = Record {
                generation: self.state.generation + 1,
                seconds: self.state.seconds + started.elapsed().as_secs_f64(),
                motion: search.space.file.clone(),
                score: score?,
                best_candidate: averages.iter().copied().fold(f64::MIN, f64::max),
                mean_candidate: mean(&averages),
                spread: search.strategy.spread(),
            };
            self.state.searches[index].strategy.tell(&population, &scores);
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
            self.propose(output)?;
        }
        Ok(())
    }

    /// The last generations are validated first.
    fn finish(&mut self, output: &Output) -> Result<(Artifact, Judgement)> {
        self.validate()?;
        let artifact = self.propose(output)?;
        let seed = derive_seed(self.state.seed, Stream::FinalEvaluation as u64);
        let comparison = self.problem.compare(&self.incumbent(), &self.state, seed)?;
        Ok((artifact, Judgement::Compared(comparison.into())))
    }
}
