//! A run of `train tactics`: games of self-play and fits in turn, and the files that they leave.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use rabona_protocol::{League, Unum};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::config::TacticsConfig;
use super::fit::Data;
use super::samples::{Recorder, Samples};
use crate::matches::conditions::Conditions;
use crate::matches::entrant::Entrant;
use crate::matches::fixture::Fixture;
use crate::tactics::TacticsParameters;
use crate::team::file::TeamFile;
use crate::training::checkpoint::Stored;
use crate::training::conclusion::Judgement;
use crate::training::curve::write_curve;
use crate::training::optimiser::Optimiser;
use crate::training::origin::Origin;
use crate::training::results::Artifact;
use crate::training::run::{Request, Run};
use crate::training::tune::problem::Problem;
use crate::training::tune::team::TeamProblem;
use crate::util::statistics::{derive_seed, mean, rounded};
use crate::viewer::Telemetry;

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
struct State {
    config: TacticsConfig,
    samples: Samples,
    log: Vec<Record>,
}

impl Stored for State {
    fn is_consistent(&self) -> bool {
        self.log.last().map_or(0, |record| record.passes) == self.samples.passes.len()
    }
}

struct TacticsTrainer {
    state: State,
    /// The mean speed at which the team's players cover ground, in m/s.
    speed: f64,
    fitted: TacticsParameters,
}

/// Starts or resumes a run.
pub fn open(request: Request) -> Result<(Run, impl Optimiser)> {
    let (run, stored) = Run::open::<State>(request, |_, _| Origin::default())?;
    ensure!(
        run.team.has_tactics(),
        "this team plays a behaviour of its own, which has no models to fit"
    );
    let mut state = stored.unwrap_or(State {
        config: TacticsConfig::new()?,
        samples: Samples::default(),
        log: Vec::new(),
    });
    state.config = run.configure(&state.config, TacticsConfig::with_file)?;
    let team = run.team.team();
    let speed = |unum| team.agent(team.robot_type(unum)).skills().top_speed();
    let speed = mean(&Vec::from_iter(
        Unum::all().take(League::of(team.robot()).team_size.into()).map(speed),
    ));
    let mut trainer = TacticsTrainer { state, speed, fitted: run.team.playbook.parameters };
    trainer.fit(&run);
    Ok((run, trainer))
}

impl TacticsTrainer {
    fn result(&self, run: &Run) -> TeamFile {
        let mut team = run.team.clone();
        team.playbook.parameters = self.fitted;
        team
    }

    fn fit(&mut self, run: &Run) {
        if let Some(Record { updates, .. }) = self.state.log.last() {
            let rng =
                &mut Pcg64Mcg::seed_from_u64(derive_seed(run.seed(Stream::Fit as u64), *updates));
            let data = Data {
                samples: &self.state.samples,
                speed: self.speed,
                robot: run.request.program.robot(),
            };
            self.fitted = data.fit(run.team.playbook.parameters, rng);
        }
    }

    /// A game of the team, with the models so far, against itself.
    fn play(&self, run: &Run, game: u64) -> Result<Samples> {
        let seed = derive_seed(run.seed(Stream::Games as u64), game);
        let conditions = Conditions::on_twin(
            run.team.team().robot(),
            self.state.config.seconds,
            run.rules,
            seed,
        );
        let (team, recorder) =
            (Entrant::BuiltIn(self.result(run).team().into()), RefCell::new(Recorder::default()));
        Fixture::new([team.clone(), team], conditions)?.play(
            Telemetry::default(),
            &|snapshot, _| {
                recorder.borrow_mut().observe(snapshot);
                Ok(())
            },
        )?;
        Ok(recorder.into_inner().samples())
    }
}

impl Optimiser for TacticsTrainer {
    fn result_paths(&self) -> Vec<PathBuf> {
        TeamFile::file_names()
    }

    fn status(&self, run: &Run) -> String {
        let Samples { passes, shots } = &self.state.samples;
        format!("update {}, {} passes, {} shots", run.header.steps, passes.len(), shots.len())
    }

    /// The fit is to all games of the run.
    fn advance(&mut self, run: &Run, _: f64) -> Result<()> {
        let (started, count) = (Instant::now(), self.state.config.games);
        let first = run.header.steps * count;
        let games = (first..first + count).into_par_iter().map(|game| self.play(run, game));
        let mut new = Samples::default();
        games.collect::<Result<Vec<_>>>()?.into_iter().for_each(|game| new.add(game));
        let losses = Data { samples: &new, speed: self.speed, robot: run.request.program.robot() }
            .losses(&self.fitted);
        let [race_log_loss, value_squared_error, shot_log_loss] = losses.map(|it| rounded(it, 4));
        self.state.samples.add(new);
        self.state.log.push(Record {
            updates: run.header.steps + 1,
            seconds: rounded(run.header.seconds + started.elapsed().as_secs_f64(), 1),
            passes: self.state.samples.passes.len(),
            shots: self.state.samples.shots.len(),
            race_log_loss,
            value_squared_error,
            shot_log_loss,
        });
        self.fit(run);
        Ok(())
    }

    fn save(&mut self, run: &Run, _: bool) -> Result<()> {
        run.save(&self.state, &self.state.log)?;
        run.propose(&Artifact::Team(self.result(run).into()))?;
        let series = |loss: fn(&Record) -> f64| {
            Vec::from_iter(self.state.log.iter().map(|it| (it.updates as f64, -loss(it))))
        };
        let series = [
            ("race", series(|it| it.race_log_loss)),
            ("value", series(|it| it.value_squared_error)),
            ("shot", series(|it| it.shot_log_loss)),
        ];
        let title = "Training tactics: minus the loss on new games";
        write_curve(&run.output.curve(), title, "update", &series)
    }

    fn finish(&mut self, run: &Run) -> Result<(Artifact, Judgement)> {
        let (result, seed) =
            (self.result(run), derive_seed(run.seed(Stream::FinalEvaluation as u64), 0));
        let games = TeamProblem::against_itself(run, self.state.config.verdict_seconds);
        let comparison = games.verdict(&result, 0, seed)?;
        Ok((Artifact::Team(result.into()), Judgement::Compared(comparison.into())))
    }
}
