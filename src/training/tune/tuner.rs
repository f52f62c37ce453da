//! The generations of a search.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::problem::Problem;
use super::scoring::{Episode, Points, Scorer, candidate};
use super::state::{Record, State};
use super::strategy::Scores;
use crate::training::checkpoint::Header;
use crate::training::conclusion::Judgement;
use crate::training::curve::write_curve;
use crate::training::optimiser::Optimiser;
use crate::training::results::Artifact;
use crate::training::run::Run;
use crate::util::cluster::Workers;
use crate::util::statistics::{derive_seed, mean};

/// At this interval of generations, a search's mean is validated against the incumbent on fresh episodes:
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

impl Stream {
    fn seed(self, run: &Run, generation: u64) -> u64 {
        derive_seed(run.seed(self as u64), generation)
    }
}

type Episodes<P> = Vec<Episode<<P as Problem>::Candidate>>;

pub struct Tuner<P: Problem> {
    problem: P,
    state: State,
    workers: Option<(Workers, Header)>,
    /// Episodes that may be met again, by the generation that prepared them and by search.
    prepared: BTreeMap<(u64, usize), Episodes<P>>,
}

impl<P: Problem> Tuner<P> {
    pub fn new(run: &Run, problem: P, state: State, workers: Option<Workers>) -> Self {
        let workers = workers.map(|workers| (workers, run.header.clone()));
        Self { problem, state, workers, prepared: BTreeMap::new() }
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
    fn screened_episodes(
        &mut self,
        run: &Run,
        search: usize,
        means: &Points,
    ) -> Result<Episodes<P>> {
        let (generation, config) = (run.header.steps, &self.state.config);
        // The incumbent plays their opening, and it only changes in a validation.
        let since_validation = generation % VALIDATION_INTERVAL;
        let validated_at = generation - since_validation;
        let first_use = validated_at + since_validation % self.problem.fresh_generations();
        if !self.prepared.contains_key(&(first_use, search)) {
            let seed = Stream::Episodes.seed(run, first_use);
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
    fn validate(&mut self, seed: u64) -> Result<()> {
        for index in 0..self.state.searches.len() {
            let strategy = &self.state.searches[index].strategy;
            if strategy.expected_gain().is_some() || self.is_mean_better(index, seed)? {
                self.state.searches[index].incumbent = Some(strategy.mean().to_vec());
            }
        }
        Ok(())
    }

    fn is_mean_better(&self, index: usize, seed: u64) -> Result<bool> {
        let (config, incumbent) = (&self.state.config, Points::incumbents(&self.state));
        let count = VALIDATION_FACTOR.max(2 * config.screening) * config.episodes;
        let episodes = self.prepare(index, seed, count)?;
        let challenger = incumbent.with(index, self.state.searches[index].strategy.mean());
        Ok(self.score(index, &challenger, &episodes)? > self.score(index, &incumbent, &episodes)?)
    }

    /// Writes the incumbent into the candidate folder, and draws the curve.
    fn propose(&self, run: &Run) -> Result<Artifact> {
        let artifact = self.problem.artifact(&self.incumbent(), run)?;
        run.propose(&artifact)?;
        let series = self.state.files().map(|name| {
            let records = self.state.log.iter().filter(|record| record.motion == name);
            (name, records.map(|record| (record.generation as f64, record.score)).collect())
        });
        let title = format!("Tuning {}", self.problem.title());
        write_curve(&run.output.curve(), &title, "generation", &Vec::from_iter(series))?;
        Ok(artifact)
    }
}

impl<P: Problem> Optimiser for Tuner<P> {
    fn result_paths(&self) -> Vec<PathBuf> {
        self.problem.result_paths()
    }

    fn status(&self, run: &Run) -> String {
        let (generation, log) = (run.header.steps, &self.state.log);
        let latest = log.iter().rev().take_while(|record| record.generation == generation);
        let score = latest.fold(0.0, |sum, record| sum + record.score);
        format!("generation {generation}, score {score:.2}")
    }

    /// Plays one generation of every search. All its candidates meet the same episodes.
    fn advance(&mut self, run: &Run, _: f64) -> Result<()> {
        let (started, generation) = (Instant::now(), run.header.steps);
        let means = Points::means(&self.state);
        let mut rng = Pcg64Mcg::seed_from_u64(Stream::Sampling.seed(run, generation));
        let mirror_seed = Stream::MirrorEpisodes.seed(run, generation);
        let mirror_seeds =
            (0..self.state.config.mirror_episodes()).map(|it| derive_seed(mirror_seed, it));
        let mirror_seeds = Vec::from_iter(mirror_seeds);
        for index in 0..self.state.searches.len() {
            let episodes = self.screened_episodes(run, index, &means)?;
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
                generation: generation + 1,
                seconds: run.header.seconds + started.elapsed().as_secs_f64(),
                motion: search.space.file.clone(),
                score: score?,
                best_candidate: averages.iter().copied().fold(f64::MIN, f64::max),
                mean_candidate: mean(&averages),
                spread: search.strategy.spread(),
            };
            self.state.searches[index].strategy.tell(&population, &scores);
            self.state.log.push(record);
        }
        if (generation + 1).is_multiple_of(VALIDATION_INTERVAL) {
            self.validate(Stream::Validation.seed(run, generation + 1))?;
        }
        Ok(())
    }

    fn save(&mut self, run: &Run, _: bool) -> Result<()> {
        run.save(&self.state, self.state.log.iter().map(Record::rounded))?;
        // The incumbent only changes in a validation.
        if run.header.steps > 0 && run.header.steps.is_multiple_of(VALIDATION_INTERVAL) {
            self.propose(run)?;
        }
        Ok(())
    }

    /// The last generations are validated first.
    fn finish(&mut self, run: &Run) -> Result<(Artifact, Judgement)> {
        self.validate(Stream::Validation.seed(run, run.header.steps))?;
        let (artifact, config) = (self.propose(run)?, &self.state.config);
        let each = config.population as u64 * (config.episodes + config.mirror_episodes());
        let seed = run.seed(Stream::FinalEvaluation as u64);
        let comparison = self.problem.verdict(&self.incumbent(), run.header.steps * each, seed)?;
        Ok((artifact, Judgement::Compared(comparison.into())))
    }
}
