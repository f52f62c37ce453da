//! A run of `train tactics`: games against a pool and updates in turn, and the files that they leave.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use rabona_learning::ValueNetwork;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::config::TacticsConfig;
use super::experience::ByNetwork;
use super::game::{Game, Lesson, team_with};
use super::learner::Learner;
use super::pool::{Opponent, Pool, fixed_opponents};
use crate::matches::contestant::Contestant;
use crate::team::file::{FILE_NAME, TeamFile};
use crate::training::checkpoint::{Header, Stored};
use crate::training::conclusion::Judgement;
use crate::training::curve::write_curve;
use crate::training::optimiser::Optimiser;
use crate::training::origin::Origin;
use crate::training::results::{Artifact, Results};
use crate::training::run::{Request, Run};
use crate::training::tune::problem::Problem;
use crate::training::tune::team::TeamProblem;
use crate::util::cluster::{Workers, answer, ensure_same_input};
use crate::util::interrupt;
use crate::util::statistics::{derive_seed, rounded};

/// The team joins the pool once in so many updates.
const UPDATES_PER_VERSION: u64 = 20;

/// The independent random streams of a run.
enum Stream {
    Games,
    Fit,
    FinalEvaluation,
    Start,
}

/// A line of the log. The leads are in goals a match, while the team explores.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    updates: u64,
    seconds: f64,
    lead_over_first: f64,
    lead_over_strongest: f64,
    kicks_explained: f64,
    places_explained: f64,
}

#[derive(Debug, Serialize, Deserialize)]
struct State {
    config: TacticsConfig,
    learner: Learner,
    pool: Pool,
    log: Vec<Record>,
}

/// A [`State`] as it is read. It need not have networks yet, nor every setting.
#[derive(Debug, Serialize, Deserialize)]
struct Checkpoint {
    config: Map<String, Value>,
    learner: Option<Learner>,
    pool: Option<Pool>,
    log: Vec<Record>,
}

impl Stored for Checkpoint {
    fn is_consistent(&self) -> bool {
        self.learner.iter().all(Learner::is_consistent) && self.pool.iter().all(Pool::is_consistent)
    }
}

impl Stored for State {
    fn is_consistent(&self) -> bool {
        self.learner.is_consistent() && self.pool.is_consistent()
    }
}

struct TacticsTrainer {
    state: State,
    fixed: Vec<Contestant>,
    workers: Option<Workers>,
}

/// One game, as a job for a cluster.
#[derive(Serialize, Deserialize)]
struct Job {
    identity: String,
    header: Header,
    config: TacticsConfig,
    networks: ByNetwork<ValueNetwork>,
    game: Game,
}

/// Starts or resumes a run.
pub fn open(request: Request, workers: Option<Workers>) -> Result<(Run, impl Optimiser)> {
    let (run, stored) = Run::open::<Checkpoint>(request, |_, _| Origin::default())?;
    ensure!(
        run.team.has_tactics(),
        "this team plays a behaviour of its own, which reads no values"
    );
    let (fixed, is_resumed) = (fixed_opponents(&run)?, stored.is_some());
    let (settings, learner, pool, log) =
        stored.map(|it| (it.config, it.learner, it.pool, it.log)).unwrap_or_default();
    let mut config = serde_json::to_value(TacticsConfig::new(run.request.program.robot())?)?;
    settings.into_iter().for_each(|(key, value)| config[key] = value);
    let config = run.configure(&TacticsConfig::deserialize(config)?, TacticsConfig::with_file)?;
    if is_resumed && learner.is_none() {
        Results::of(&run.output)?.keep_copy(Path::new(FILE_NAME))?;
    }
    let learner = learner.unwrap_or_else(|| {
        let start = run.team.playbook.values.as_deref().filter(|_| !config.fresh);
        Learner::new(start, &mut Pcg64Mcg::seed_from_u64(run.seed(Stream::Start as u64)))
    });
    let state =
        State { config, learner, pool: pool.unwrap_or_else(|| Pool::new(fixed.len())), log };
    let is_missing = |it: &Opponent| matches!(it, Opponent::Fixed(index) if *index >= fixed.len());
    ensure!(!state.pool.opponents().any(is_missing), "the checkpoint's pool has other opponents");
    Ok((run, TacticsTrainer { state, fixed, workers }))
}

/// Plays one game on a cluster's worker.
pub fn work(request: Request, job: &str) -> Result<String> {
    answer(job, |Job { identity: expected, header, config, networks, game }| {
        let run = Run::new(request, header)?;
        let fixed = fixed_opponents(&run)?;
        ensure_same_input(&expected, &identity(&run, &fixed))?;
        game.play(&run, &config, &networks, &fixed)
    })
}

fn identity(run: &Run, fixed: &[Contestant]) -> String {
    let opponents = Vec::from_iter(fixed.iter().map(Contestant::identity)).join(", ");
    format!("a team with checksum {:08x} against {opponents}", run.team.team().fingerprint())
}

impl TacticsTrainer {
    fn values(&self) -> [ValueNetwork; 2] {
        let ByNetwork { kicks, places, .. } = self.state.learner.networks();
        [kicks, places]
    }

    fn result(&self, run: &Run) -> TeamFile {
        team_with(run, self.values(), None)
    }

    /// An update's games, each with its member of the pool. Those on the twin are longest, and come first.
    fn schedule(&self, run: &Run) -> Vec<(Option<usize>, Game)> {
        let State { config, pool, .. } = &self.state;
        let rng = &mut Pcg64Mcg::seed_from_u64(derive_seed(
            run.seed(Stream::Games as u64),
            run.header.steps,
        ));
        let games = (0..config.games + config.abstract_games).map(|index| {
            let member = (!rng.random_bool(config.self_play_share)).then(|| pool.draw(rng));
            let opponent = member.map(|member| pool.opponent(member).clone());
            (member, Game { seed: rng.random(), is_abstract: index >= config.games, opponent })
        });
        games.collect()
    }

    fn play(&self, run: &Run, schedule: &[(Option<usize>, Game)]) -> Result<Vec<Lesson>> {
        let (config, networks) = (&self.state.config, self.state.learner.networks());
        let cluster = self.workers.as_ref().map(|workers| (workers, identity(run, &self.fixed)));
        let lessons = schedule.par_iter().with_max_len(1).map(|(_, game)| match cluster.clone() {
            None => game.play(run, config, &networks, &self.fixed),
            Some((workers, identity)) => {
                let (header, config, networks) =
                    (run.header.clone(), config.clone(), networks.clone());
                let job = Job { identity, header, config, networks, game: game.clone() };
                workers.run(&job, &|| Ok(interrupt::check()?))
            }
        });
        lessons.collect()
    }
}

impl Optimiser for TacticsTrainer {
    fn result_paths(&self) -> Vec<PathBuf> {
        TeamFile::file_names()
    }

    fn status(&self, run: &Run) -> String {
        let [first, strongest] = self.state.pool.leads();
        format!(
            "update {}, lead {first:+.1} over the first opponent and {strongest:+.1} over the strongest",
            run.header.steps
        )
    }

    fn advance(&mut self, run: &Run, _: f64) -> Result<()> {
        let (started, schedule, updates) =
            (Instant::now(), self.schedule(run), run.header.steps + 1);
        let lessons = self.play(run, &schedule)?;
        let State { config, learner, pool, .. } = &mut self.state;
        for (&(member, _), lesson) in schedule.iter().zip(&lessons) {
            member
                .into_iter()
                .for_each(|member| pool.rate(member, -f64::from(lesson.lead), config.seconds));
        }
        let (on_twin, others) = lessons.split_at(config.games as usize);
        let [others, on_twin] =
            [others, on_twin].map(|it| Vec::from_iter(it.iter().flat_map(|it| &it.experience)));
        let explained = learner.update(
            [&others, &on_twin],
            config,
            derive_seed(run.seed(Stream::Fit as u64), updates),
        );
        let ([lead_over_first, lead_over_strongest], [kicks_explained, places_explained]) =
            (pool.leads().map(|it| rounded(it, 2)), explained.map(|it| rounded(it, 5)));
        let seconds = rounded(run.header.seconds + started.elapsed().as_secs_f64(), 1);
        self.state.log.push(Record {
            updates,
            seconds,
            lead_over_first,
            lead_over_strongest,
            kicks_explained,
            places_explained,
        });
        if updates.is_multiple_of(UPDATES_PER_VERSION) {
            self.state.pool.add(self.values());
        }
        Ok(())
    }

    fn save(&mut self, run: &Run, _: bool) -> Result<()> {
        run.save(&self.state, &self.state.log)?;
        run.propose(&Artifact::Team(self.result(run).into()))?;
        let series = |lead: fn(&Record) -> f64| {
            Vec::from_iter(self.state.log.iter().map(|it| (it.updates as f64, lead(it))))
        };
        let series = [
            ("over the first opponent", series(|it| it.lead_over_first)),
            ("over the strongest", series(|it| it.lead_over_strongest)),
        ];
        write_curve(
            &run.output.curve(),
            "Training tactics: lead in goals a match",
            "update",
            &series,
        )
    }

    fn finish(&mut self, run: &Run) -> Result<(Artifact, Judgement)> {
        let (result, seed) =
            (self.result(run), derive_seed(run.seed(Stream::FinalEvaluation as u64), 0));
        let games = TeamProblem::for_verdict(run, self.state.config.verdict_seconds)?;
        let comparison = games.verdict(&result, 0, seed)?;
        Ok((Artifact::Team(result.into()), Judgement::Compared(comparison.into())))
    }
}
