//! A training run: rollouts and PPO updates in turn, and the files that they leave.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rabona_learning::Actor;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::rollout::{RolloutWorker, collect};
use super::state::{Record, State, Stream};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::document::Place;
use crate::env::environment::{EnvConfig, EpisodeStatistics};
use crate::env::figures::with_figures;
use crate::env::task::{Task, Training};
use crate::motion::{Motion, POLICY_EXTENSION, Policy};
use crate::skills::Repertoire;
use crate::team::export::Files;
use crate::training::comparison::Comparison;
use crate::training::conclusion::Judgement;
use crate::training::curve::write_curve;
use crate::training::destination::Destination;
use crate::training::optimiser::Optimiser;
use crate::training::results::Artifact;
use crate::training::run::Run;
use crate::util::statistics::derive_seed;

/// The updates that a new critic gets before it may change a trained policy.
const CRITIC_WARM_UP: u64 = 25;
/// Over the second half of a run, the target KL falls linearly to this share.
const FINAL_KL_SHARE: f64 = 0.2;
/// At this interval the log gets a line, and all files are written.
const UPDATES_PER_SAVE: u64 = 10;
/// At this interval a version of the policy joins the pool of opponents.
const UPDATES_PER_VERSION: u64 = 80;
const POOL_SIZE: usize = 4;
/// They share one matrix product. More would not stay in a core's cache.
const ENVS_PER_WORKER: usize = 4;
/// For the figures in a policy's file, in mid-run.
const INTERIM_EPISODES: u32 = 3;

pub struct Trainer {
    /// The name of the policy.
    skill: &'static str,
    task: Task,
    training: Training,
    /// The policy is trained among the motions that play now.
    destination: Destination,
    /// The base of a kick's policy.
    motion: Option<Arc<Motion>>,
    state: State,
    workers: Vec<RolloutWorker>,
    /// Since the last line of the log.
    statistics: EpisodeStatistics,
    /// As it was last saved.
    result: Files,
}

impl Trainer {
    /// Fails if the team, or the output folder, would play something else in place of the policy.
    pub fn new(
        skill: &'static str,
        task: Task,
        training: Training,
        destination: Destination,
        state: State,
    ) -> Result<Self> {
        let parse = |text| Policy::parse_motion(&Place::file("the checkpoint"), text);
        let motion = state.motion.as_deref().map(parse).transpose()?;
        let (workers, statistics, result) = Default::default();
        let trainer =
            Self { skill, task, training, destination, motion, state, workers, statistics, result };
        let (name, policy) = (skill, trainer.policy(trainer.state.ppo.actor()));
        ensure!(
            !trainer.destination.team.plays_ik_gait()
                || !trainer.repertoire_with(policy.clone()).is_dropped_by_ik_gait(name),
            "the team file has `gait = \"ik\"`, so its team would never play a learned `{name}`"
        );
        trainer.destination.now.repertoire.ensure_playable(
            name,
            &policy,
            &Place::file("--task"),
        )?;
        trainer.destination.ensure_plays(&trainer.files(&policy))?;
        Ok(trainer)
    }

    fn new_workers(&self, run: &Run) -> Result<Vec<RolloutWorker>> {
        let (config, state) = (self.env_config(run)?, &self.state);
        let seeds =
            [Stream::Environments, Stream::Exploration].map(|stream| next_seed(run, stream));
        let indices = Vec::from_iter(0..state.config.num_envs as u64);
        let size = ENVS_PER_WORKER.min(indices.len().div_ceil(rayon::current_num_threads()));
        let workers = indices.par_chunks(size);
        workers.map(|indices| RolloutWorker::new(&config, indices, seeds[0], seeds[1])).collect()
    }

    /// Whether the update after this many changes only the critic.
    fn is_warming_up(&self, updates: u64) -> bool {
        updates < CRITIC_WARM_UP && !self.state.lineage.is_empty()
    }

    /// What the output folder would play with the result, beside the run's start and what plays now.
    fn comparison(&self, run: &Run) -> Result<Comparison> {
        let destination = &self.destination;
        let before = match &self.state.start {
            Some(actor) => destination.with(&self.measured_files(run, actor, true)?)?,
            None => destination.now.repertoire.clone(),
        };
        let candidates = [before, destination.with(&self.result)?, destination.present()?];
        let weights = self.training.objective.as_ref().unwrap_or(&self.state.config.task.weights);
        let seed = run.seed(Stream::FinalEvaluation as u64);
        Comparison::of_motions(&self.task, &destination.now, &candidates, weights, seed)
    }

    fn policy(&self, actor: &Actor) -> Policy {
        let (name, repertoire) = (self.skill, &self.destination.now.repertoire);
        Policy {
            motion: self.motion.clone(),
            made_by: self.state.lineage.clone(),
            ..repertoire.new_policy(name, self.state.config.spec(), actor.clone())
        }
    }

    fn repertoire_with(&self, policy: Policy) -> Arc<Repertoire> {
        self.destination.now.repertoire.with_policy(self.skill, policy).into()
    }

    /// The opponents' motions: without the policy, with its earlier versions, and with the newest.
    fn pool(&self) -> Vec<Arc<Repertoire>> {
        if !self.task.has_opponent {
            return Vec::new();
        }
        let versions = self.state.pool.iter().chain([self.state.ppo.actor()]);
        let versions = versions.map(|actor| self.repertoire_with(self.policy(actor)));
        versions
            .chain([self.destination.now.repertoire.without_policy(self.skill).into()])
            .collect()
    }

    /// For the next update, with the policy as it has been learned so far.
    fn env_config(&self, run: &Run) -> Result<Arc<EnvConfig>> {
        let (config, actor) = (&self.state.config, self.state.ppo.actor());
        let setup =
            self.task.setup(self.destination.now.with(&self.repertoire_with(self.policy(actor))));
        let mut env = EnvConfig::new(self.skill, &self.training, config.task.clone(), setup)?;
        env.level =
            ((run.header.steps + 1) as f64 / (config.curriculum_updates + 1) as f64).min(1.0);
        env.pool = self.pool();
        Ok(env.into())
    }

    /// Adds a line to the log for the updates since the last, if there were any.
    fn extend_log(&mut self, run: &Run) {
        let state = &mut self.state;
        if run.header.steps == state.log.last().map_or(0, |record| record.updates) {
            return;
        }
        let EpisodeStatistics { episodes, reward, seconds, terms } =
            std::mem::take(&mut self.statistics);
        let episodes = episodes.max(1) as f64;
        state.log.push(Record {
            updates: run.header.steps,
            seconds: run.header.seconds,
            score: reward / episodes,
            episode_seconds: seconds / episodes,
            action_std: state.ppo.actor().action_std().into(),
            measures: terms.iter().map(|(name, sum)| (name.to_owned(), sum / episodes)).collect(),
        });
    }

    /// The policy's file, with its measured figures and the command that made it.
    fn measured_files(&self, run: &Run, actor: &Actor, is_final: bool) -> Result<Files> {
        let episodes = if is_final { self.task.default_episodes } else { INTERIM_EPISODES };
        let (now, seed) = (&self.destination.now, run.seed(Stream::FinalEvaluation as u64));
        let mut policy = with_figures(self.skill, self.policy(actor), now, episodes, seed)?;
        let minutes = self.state.cpu_seconds / 60.0;
        policy.made_by += &format!("{}  # {minutes:.1} CPU minutes\n", run.command());
        Ok(self.files(&policy))
    }

    fn files(&self, policy: &Policy) -> Files {
        self.result_paths().into_iter().map(|path| (path, policy.to_bytes())).collect()
    }
}

impl Optimiser for Trainer {
    fn result_paths(&self) -> Vec<PathBuf> {
        vec![self.destination.path(self.skill, POLICY_EXTENSION)]
    }

    fn status(&self, run: &Run) -> String {
        let score = self.state.log.last().map(|record| format!(", score {:.2}", record.score));
        format!("update {}{}", run.header.steps, score.unwrap_or_default())
    }

    fn advance(&mut self, run: &Run, done: f64) -> Result<()> {
        if self.workers.is_empty() {
            self.workers = self.new_workers(run)?;
        }
        let is_warming_up = self.is_warming_up(run.header.steps);
        let cpu_before = cpu_seconds();
        let (env_config, state) = (self.env_config(run)?, &mut self.state);
        let slots = state.config.num_envs * self.training.drill.spec().learners;
        let steps = state.config.batch_size.div_ceil(slots).max(2);
        let discount = (-FRAME_SECONDS / state.config.horizon).exp() as f32;
        self.workers.iter_mut().for_each(|worker| worker.envs.configure(&env_config));
        let trajectories = collect(&mut self.workers, state.ppo.actor(), steps, discount)?;
        for statistics in self.workers.iter_mut().flat_map(|worker| worker.envs.take_statistics()) {
            self.statistics.add(&statistics);
        }

        let mut config = state.config.ppo;
        let kl_share = (1.0 - (1.0 - FINAL_KL_SHARE) * (2.0 * done - 1.0)).min(1.0);
        config.target_kl *= if is_warming_up { 0.0 } else { kl_share as f32 };
        let rng = &mut Pcg64Mcg::seed_from_u64(next_seed(run, Stream::Shuffling));
        state.ppo.learn(&trajectories, &config, rng);
        if self.task.has_opponent && (run.header.steps + 1).is_multiple_of(UPDATES_PER_VERSION) {
            state.pool.insert(0, state.ppo.averaged_actor());
            state.pool.truncate(POOL_SIZE);
        }
        state.cpu_seconds += cpu_seconds() - cpu_before;
        Ok(())
    }

    fn save(&mut self, run: &Run, is_stopping: bool) -> Result<()> {
        if !is_stopping && !run.header.steps.is_multiple_of(UPDATES_PER_SAVE) {
            return Ok(());
        }
        self.extend_log(run);
        run.save(&self.state, self.state.log_table())?;
        self.result = self.measured_files(run, &self.state.ppo.averaged_actor(), is_stopping)?;
        run.propose(&Artifact::Motions(self.result.clone()))?;
        let points = self.state.log.iter().map(|record| (record.seconds / 60.0, record.score));
        let (name, robot_type) = (self.skill, self.destination.robot_type);
        let title = format!("Training {name}, robot type {robot_type}");
        write_curve(&run.output.curve(), &title, "minutes", &[(name, points.collect())])
    }

    fn finish(&mut self, run: &Run) -> Result<(Artifact, Judgement)> {
        let judgement = match self.is_warming_up(run.header.steps.saturating_sub(1)) {
            true => Judgement::Withheld(format!(
                "the first {CRITIC_WARM_UP} updates from a trained policy only fit the critic, \
                 so the policy is still its start. --resume with a longer run changes it"
            )),
            false => Judgement::Compared(self.comparison(run)?.into()),
        };
        Ok((Artifact::Motions(self.result.clone()), judgement))
    }
}

/// The seed of a stream for the next update.
fn next_seed(run: &Run, stream: Stream) -> u64 {
    derive_seed(run.seed(stream as u64), run.header.steps)
}

fn cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_SELF);
    usage.map_or(0.0, |usage| {
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    })
}
