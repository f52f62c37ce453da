//! A run of `train tactics`: games of self-play and fits in turn, and the files that they leave.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::Result;
use rabona_protocol::{Snapshot, Unum};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::config::TacticsConfig;
use super::fit::{Data, Losses};
use super::samples::{Recorder, Samples};
use crate::tactics::TacticsParameters;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::training::curve::write_curve;
use crate::training::origin::Origin;
use crate::training::output::{Output, Stored};
use crate::training::results::{Artifact, Results};
use crate::training::run::{Judgement, Optimiser};
use crate::training::tune::team::TeamProblem;
use crate::util::statistics::{derive_seed, mean, rounded};

/// Plays a game of a team against itself from a seed, and shows every frame to the last argument.
pub type SelfPlay = dyn Fn(Team, u64, &dyn Fn(&Snapshot)) -> Result<()> + Send + Sync;

/// The independent random streams of a run.
enum Stream {
    Games,
    Fit,
    FinalEvaluation,
}

/// A line of the log. The losses are those of an update's new games, before the models have seen them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Record {
    updates: u64,
    seconds: f64,
    passes: usize,
    shots: usize,
    race_log_loss: f64,
    value_squared_error: f64,
    shot_log_loss: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    seed: u64,
    pub origin: Origin,
    pub config: TacticsConfig,
    samples: Samples,
    log: Vec<Record>,
}

impl Checkpoint {
    pub fn new(config: TacticsConfig, seed: u64, origin: Origin) -> Self {
        Self { seed, origin, config, samples: Samples::default(), log: Vec::new() }
    }
}

impl Stored for Checkpoint {
    fn is_consistent(&self) -> bool {
        self.log.last().map_or(0, |record| record.passes) == self.samples.passes.len()
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn origin(&mut self) -> &mut Origin {
        &mut self.origin
    }
}

pub struct TacticsTrainer {
    /// The team file, and the games for the verdict.
    problem: TeamProblem,
    self_play: Arc<SelfPlay>,
    state: Checkpoint,
    /// The mean speed at which the team's players cover ground, in m/s.
    speed: f64,
    fitted: TacticsParameters,
}

impl TacticsTrainer {
    pub fn new(problem: TeamProblem, self_play: Arc<SelfPlay>, state: Checkpoint) -> Self {
        let team = problem.start.team();
        let speed = |unum| team.agent(team.robot_type(unum)).skills().top_speed();
        let speed = mean(&Vec::from_iter(Unum::all().map(speed)));
        let mut trainer =
            Self { fitted: problem.start.tactics(), problem, self_play, state, speed };
        trainer.fit();
        trainer
    }

    fn seed(&self, stream: Stream, index: u64) -> u64 {
        derive_seed(derive_seed(self.state.seed, stream as u64), index)
    }

    fn result(&self) -> TeamFile {
        self.problem.start.clone().with_tactics(self.fitted)
    }

    fn fit(&mut self) {
        if self.steps() > 0 {
            let rng = &mut Pcg64Mcg::seed_from_u64(self.seed(Stream::Fit, self.steps()));
            let data = Data { samples: &self.state.samples, speed: self.speed };
            self.fitted = data.fit(self.problem.start.tactics(), rng);
        }
    }

    fn play(&self, game: u64) -> Result<Samples> {
        let recorder = Mutex::new(Recorder::default());
        let recorder = || recorder.lock().expect("only this thread holds it");
        let (team, seed) = (self.result().team(), self.seed(Stream::Games, game));
        (self.self_play)(team, seed, &|snapshot| recorder().observe(snapshot))?;
        Ok(recorder().samples())
    }
}

impl Optimiser for TacticsTrainer {
    fn origin(&self) -> &Origin {
        &self.state.origin
    }

    fn steps(&self) -> u64 {
        self.state.log.len() as u64
    }

    fn seconds(&self) -> f64 {
        self.state.log.last().map_or(0.0, |record| record.seconds)
    }

    fn status(&self) -> String {
        let Samples { passes, shots } = &self.state.samples;
        format!("update {}, {} passes, {} shots", self.steps(), passes.len(), shots.len())
    }

    /// The games are played with the models so far, and the fit is to all games of the run.
    fn advance(&mut self, _: f64) -> Result<()> {
        let (started, count) = (Instant::now(), self.state.config.games);
        let first = self.steps() * count;
        let games = (first..first + count).into_par_iter().map(|game| self.play(game));
        let mut new = Samples::default();
        games.collect::<Result<Vec<_>>>()?.into_iter().for_each(|game| new.add(game));
        let Losses { race_log_loss, value_squared_error, shot_log_loss } =
            Data { samples: &new, speed: self.speed }.losses(&self.fitted);
        self.state.samples.add(new);
        self.state.log.push(Record {
            updates: self.steps() + 1,
            seconds: rounded(self.seconds() + started.elapsed().as_secs_f64(), 1),
            passes: self.state.samples.passes.len(),
            shots: self.state.samples.shots.len(),
            race_log_loss: rounded(race_log_loss, 4),
            value_squared_error: rounded(value_squared_error, 4),
            shot_log_loss: rounded(shot_log_loss, 4),
        });
        self.fit();
        Ok(())
    }

    fn save(&mut self, output: &Output, _: bool) -> Result<()> {
        output.write_checkpoint(&self.state)?;
        output.write_log(&self.state.log)?;
        Results::of(output)?.propose(&Artifact::Team(self.result().into()))?;
        let series = |loss: fn(&Record) -> f64| {
            Vec::from_iter(self.state.log.iter().map(|it| (it.updates as f64, -loss(it))))
        };
        let series = [
            ("race", series(|it| it.race_log_loss)),
            ("value", series(|it| it.value_squared_error)),
            ("shot", series(|it| it.shot_log_loss)),
        ];
        write_curve(
            &output.curve(),
            "Training tactics: minus the loss on new games",
            "update",
            &series,
        )
    }

    fn finish(&mut self, _: &Output) -> Result<(Artifact, Judgement)> {
        let (result, seed) = (self.result(), self.seed(Stream::FinalEvaluation, 0));
        let comparison = self.problem.verdict(&result, seed)?;
        Ok((Artifact::Team(result.into()), Judgement::Compared(comparison.into())))
    }
}
