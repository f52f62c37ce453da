//! Scores a search's candidates, in this process or on a cluster, with the same results.

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::problem::Problem;
use super::state::State;
use crate::env::task::Prepared;
use crate::training::checkpoint::Header;
use crate::training::run::{Request, Run};
use crate::util::cluster::{Workers, answer, ensure_same_input};
use crate::util::interrupt;

/// A candidate, as a point in the space of each search. Without one, that file stays at its start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Points(Vec<Option<Vec<f64>>>);

impl Points {
    pub fn incumbents(state: &State) -> Self {
        Self(state.searches.iter().map(|search| search.incumbent.clone()).collect())
    }

    pub fn means(state: &State) -> Self {
        Self(state.searches.iter().map(|search| Some(search.strategy.mean().to_vec())).collect())
    }

    /// The same with another point for one search.
    pub fn with(&self, search: usize, point: &[f64]) -> Self {
        let mut points = self.clone();
        points.0[search] = Some(point.to_vec());
        points
    }
}

pub fn candidate<P: Problem>(problem: &P, state: &State, points: &Points) -> P::Candidate {
    let mut candidate = problem.start().clone();
    for (search, point) in state.searches.iter().zip(&points.0) {
        point.iter().for_each(|point| search.space.apply(point, &mut candidate));
    }
    candidate
}

#[derive(Clone)]
pub struct Episode<C> {
    seed: u64,
    /// With a cluster, each worker plays the opening itself.
    prepared: Option<Prepared<C>>,
}

/// One candidate's episodes, as a job for a cluster.
#[derive(Serialize, Deserialize)]
struct ScoringJob {
    identity: String,
    header: Header,
    state: State,
    search: usize,
    points: Points,
    rival: Option<Points>,
    seeds: Vec<u64>,
}

pub struct Scorer<'a, P> {
    pub problem: &'a P,
    pub state: &'a State,
    /// With the header that tells them the run's flags.
    pub workers: Option<&'a (Workers, Header)>,
}

impl<P: Problem> Scorer<'_, P> {
    /// An episode for each seed. The incumbent plays their opening.
    pub fn prepare(&self, search: usize, seeds: Vec<u64>) -> Result<Vec<Episode<P::Candidate>>> {
        let Self { problem, state, workers } = *self;
        let file = &state.searches[search].space.file;
        let incumbent = candidate(problem, state, &Points::incumbents(state));
        let episodes = seeds.into_par_iter().map(|seed| {
            let prepared = workers.is_none().then(|| problem.prepare(file, &incumbent, seed));
            Ok(Episode { seed, prepared: prepared.transpose()? })
        });
        episodes.collect()
    }

    /// A candidate's score in each of the episodes.
    pub fn scores(
        &self,
        search: usize,
        points: &Points,
        episodes: &[Episode<P::Candidate>],
    ) -> Result<Vec<f64>> {
        if let Some(workers) = self.workers {
            let seeds = Vec::from_iter(episodes.iter().map(|episode| episode.seed));
            return self.on_cluster(workers, search, points, None, &seeds);
        }
        let candidate = candidate(self.problem, self.state, points);
        let prepared = episodes.par_iter().filter_map(|episode| episode.prepared.as_ref());
        prepared.map(|play| Ok(self.state.config.weights.score(&play(&candidate)?))).collect()
    }

    /// A candidate's score in a game against another, for each seed.
    pub fn scores_against(
        &self,
        points: &Points,
        rival: &Points,
        seeds: &[u64],
    ) -> Result<Vec<f64>> {
        let Self { problem, state, workers } = *self;
        if let Some(workers) = workers {
            return self.on_cluster(workers, 0, points, Some(rival), seeds);
        }
        let play = |&seed: &u64| {
            let [ours, theirs] = [points, rival].map(|it| candidate(problem, state, it));
            Ok(state.config.weights.score(&problem.play_against([&ours, &theirs], seed)?))
        };
        seeds.par_iter().map(play).collect()
    }

    fn on_cluster(
        &self,
        (workers, header): &(Workers, Header),
        search: usize,
        points: &Points,
        rival: Option<&Points>,
        seeds: &[u64],
    ) -> Result<Vec<f64>> {
        let jobs =
            seeds.par_chunks(self.state.config.episodes as usize).with_max_len(1).map(|seeds| {
                let job = ScoringJob {
                    identity: self.problem.identity(),
                    header: header.clone(),
                    state: State { log: Vec::new(), ..self.state.clone() },
                    search,
                    points: points.clone(),
                    rival: rival.cloned(),
                    seeds: seeds.to_vec(),
                };
                workers.run::<Vec<u64>>(&job, &|| Ok(interrupt::check()?))
            });
        Ok(jobs.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(f64::from_bits).collect())
    }
}

/// The worker's side of a [`Scorer`]. Scores go as bits, as JSON has no infinities.
pub fn work<P: Problem>(
    request: Request,
    job: &str,
    problem: impl FnOnce(&Run, &State) -> Result<P>,
) -> Result<String> {
    answer(job, |ScoringJob { identity, header, state, search, points, rival, seeds }| {
        let problem = problem(&Run::new(request, header)?, &state)?;
        ensure_same_input(&identity, &problem.identity())?;
        let scorer = Scorer { problem: &problem, state: &state, workers: None };
        // A job is given one of the cluster's CPUs.
        let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let scores = thread.install(|| match rival {
            Some(rival) => scorer.scores_against(&points, &rival, &seeds),
            None => scorer.scores(search, &points, &scorer.prepare(search, seeds)?),
        })?;
        Ok(Vec::from_iter(scores.into_iter().map(f64::to_bits)))
    })
}
