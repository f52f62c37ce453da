//! A training run: rollouts and PPO updates in turn, and the files that they leave.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rabona_learning::Actor;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::checkpoint::{Checkpoint, Record, Stream};
use super::rollout::{RolloutWorker, collect};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::document::Place;
use crate::env::environment::{EnvConfig, EpisodeStatistics};
use crate::env::figures::with_figures;
use crate::env::simulation::Setup;
use crate::env::task::{Task, Training};
use crate::motion::{Motion, POLICY_EXTENSION, Policy};
use crate::skills::Repertoire;
use crate::team::export::Files;
use crate::training::comparison::Comparison;
use crate::training::curve::write_curve;
use crate::training::destination::Destination;
use crate::training::origin::Origin;
use crate::training::output::Output;
use crate::training::results::{Artifact, Results, motion_path};
use crate::training::run::{Judgement, Optimiser};
use crate::util::statistics::derive_seed;

/// A new critic gets so many updates before it may change a policy that has been trained.
const CRITIC_WARM_UP: u64 = 25;
/// Over the second half of a run, the target KL falls linearly to this share.
const FINAL_KL_SHARE: f64 = 0.2;
/// After so many updates the log gets a line, and all files are written.
const UPDATES_PER_SAVE: u64 = 10;
/// After so many updates a version of the policy joins the pool of opponents, which keeps so many.
const UPDATES_PER_VERSION: u64 = 80;
const POOL_SIZE: usize = 4;
/// One matrix product serves so many environments. More would not stay in a core's cache.
const ENVS_PER_WORKER: usize = 4;
/// The figures in a policy's file are measured over so many episodes in mid-run.
const INTERIM_EPISODES: u32 = 3;

pub struct Trainer {
    task: Task,
    training: Training,
    /// What the type plays now. The policy is trained among these motions.
    setup: Setup,
    destination: Destination,
    /// The base of a kick's policy.
    motion: Option<Arc<Motion>>,
    state: Checkpoint,
    workers: Vec<RolloutWorker>,
    /// Since the last line of the log.
    statistics: EpisodeStatistics,
    /// As it was last saved.
    result: Files,
}

impl Trainer {
    pub fn new(
        task: Task,
        training: Training,
        setup: Setup,
        destination: Destination,
        state: Checkpoint,
    ) -> Result<Self> {
        let parse = |text| Policy::parse_motion(&Place::file("the checkpoint"), text);
        let motion = state.motion.as_deref().map(parse).transpose()?;
        let (workers, statistics, result) = Default::default();
        Ok(Self { task, training, setup, destination, motion, state, workers, statistics, result })
    }

    /// Fails if the team, or the output folder, would play something else in place of the policy.
    pub fn ensure_result_plays(&self) -> Result<()> {
        let (name, policy) = (self.task.name, self.policy(self.state.ppo.actor()));
        ensure!(
            !self.destination.team.plays_ik_gait()
                || !self.repertoire_with(policy.clone()).is_dropped_by_ik_gait(name),
            "the team file has `gait = \"ik\"`, so its team would never play a learned `{name}`"
        );
        self.destination.ensure_plays(&self.files(policy))
    }

    fn new_workers(&self) -> Result<Vec<RolloutWorker>> {
        let (config, state) = (self.env_config()?, &self.state);
        let seeds = [Stream::Environments, Stream::Exploration].map(|stream| state.seed_of(stream));
        let indices = Vec::from_iter(0..state.config.num_envs as u64);
        let size = ENVS_PER_WORKER.min(indices.len().div_ceil(rayon::current_num_threads()));
        let workers = indices.par_chunks(size);
        workers.map(|indices| RolloutWorker::new(&config, indices, seeds[0], seeds[1])).collect()
    }

    /// Whether the update after so many changes only the critic.
    fn is_warming_up(&self, updates: u64) -> bool {
        updates < CRITIC_WARM_UP && !self.state.lineage.is_empty()
    }

    /// What the output folder would play with the result, beside the run's start and what plays now.
    fn comparison(&self) -> Result<Comparison> {
        let before = match &self.state.start {
            Some(actor) => {
                self.destination.with(&self.files(self.measured_policy(actor, true)?))?
            }
            None => self.setup.repertoire.clone(),
        };
        let (after, folder) = (self.destination.with(&self.result)?, self.destination.present()?);
        let weights = self.training.objective.as_ref().unwrap_or(&self.state.config.task.weights);
        let candidates = [&before, &after, &folder];
        Comparison::of_motions(
            &self.task,
            &self.setup,
            candidates,
            weights.clone(),
            self.unseen_seed(),
        )
    }

    fn unseen_seed(&self) -> u64 {
        derive_seed(self.state.seed, Stream::FinalEvaluation as u64)
    }

    fn policy(&self, actor: &Actor) -> Policy {
        let (name, repertoire) = (self.task.name, &self.setup.repertoire);
        Policy {
            motion: self.motion.clone(),
            made_by: self.state.lineage.clone(),
            ..repertoire.new_policy(name, repertoire.default_spec(name), actor.clone())
        }
    }

    fn repertoire_with(&self, policy: Policy) -> Arc<Repertoire> {
        self.setup.repertoire.with_policy(self.task.name, policy).into()
    }

    /// The motions with the policy as it has been learned so far.
    fn trained_setup(&self) -> Setup {
        let repertoire = self.repertoire_with(self.policy(self.state.ppo.actor()));
        self.task.setup(self.setup.with(&repertoire))
    }

    /// The opponents' motions: without the policy, with its earlier versions, and with the newest.
    fn pool(&self) -> Vec<Arc<Repertoire>> {
        if !self.task.has_opponent {
            return Vec::new();
        }
        let versions = self.state.pool.iter().chain([self.state.ppo.actor()]);
        let versions = versions.map(|actor| self.repertoire_with(self.policy(actor)));
        versions.chain([self.setup.repertoire.without_policy(self.task.name).into()]).collect()
    }

    fn env_config(&self) -> Result<Arc<EnvConfig>> {
        let Checkpoint { config, updates, .. } = &self.state;
        let (name, task) = (self.task.name, config.task.clone());
        let mut env = EnvConfig::new(name, &self.training, task, self.trained_setup())?;
        env.level = ((updates + 1) as f64 / (config.curriculum_updates + 1) as f64).min(1.0);
        env.pool = self.pool();
        Ok(env.into())
    }

    /// Adds a line to the log for the updates since the last, if there were any.
    fn extend_log(&mut self) {
        let state = &mut self.state;
        if state.updates == state.log.last().map_or(0, |record| record.updates) {
            return;
        }
        let EpisodeStatistics { episodes, reward, seconds, terms } =
            std::mem::take(&mut self.statistics);
        let episodes = episodes.max(1) as f64;
        state.log.push(Record {
            updates: state.updates,
            seconds: state.seconds,
            score: reward / episodes,
            episode_seconds: seconds / episodes,
            action_std: state.ppo.actor().action_std().into(),
            measures: terms.iter().map(|(name, sum)| (name.to_owned(), sum / episodes)).collect(),
        });
    }

    fn measured_policy(&self, actor: &Actor, is_final: bool) -> Result<Policy> {
        let episodes = if is_final { self.task.default_episodes } else { INTERIM_EPISODES };
        with_figures(self.task.name, self.policy(actor), &self.setup, episodes, self.unseen_seed())
    }

    fn files(&self, mut policy: Policy) -> Files {
        let Checkpoint { updates, seed, origin, cpu_seconds, .. } = &self.state;
        let (name, robot_type) = (self.task.name, self.setup.repertoire.robot_type());
        policy.made_by += &format!(
            "rabona train {name} --updates {updates} --type {robot_type} --seed {seed}{origin}  # {:.1} CPU minutes\n",
            cpu_seconds / 60.0
        );
        vec![(motion_path(robot_type, name, POLICY_EXTENSION), policy.to_bytes())]
    }
}

impl Optimiser for Trainer {
    fn origin(&self) -> &Origin {
        &self.state.origin
    }

    fn steps(&self) -> u64 {
        self.state.updates
    }

    fn seconds(&self) -> f64 {
        self.state.seconds
    }

    fn status(&self) -> String {
        let score = self.state.log.last().map(|record| format!(", score {:.2}", record.score));
        format!("update {}{}", self.state.updates, score.unwrap_or_default())
    }

    fn advance(&mut self, done: f64) -> Result<()> {
        if self.workers.is_empty() {
            self.workers = self.new_workers()?;
        }
        let is_warming_up = self.is_warming_up(self.state.updates);
        let (started, cpu_before) = (Instant::now(), cpu_seconds());
        let (env_config, state) = (self.env_config()?, &mut self.state);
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
        let rng = &mut Pcg64Mcg::seed_from_u64(state.seed_of(Stream::Shuffling));
        state.ppo.learn(&trajectories, &config, rng);
        state.updates += 1;
        if self.task.has_opponent && state.updates.is_multiple_of(UPDATES_PER_VERSION) {
            state.pool.insert(0, state.ppo.averaged_actor());
            state.pool.truncate(POOL_SIZE);
        }
        state.seconds += started.elapsed().as_secs_f64();
        state.cpu_seconds += cpu_seconds() - cpu_before;
        Ok(())
    }

    fn save(&mut self, output: &Output, is_stopping: bool) -> Result<()> {
        if !is_stopping && !self.state.updates.is_multiple_of(UPDATES_PER_SAVE) {
            return Ok(());
        }
        self.extend_log();
        output.write_checkpoint(&self.state)?;
        self.result =
            self.files(self.measured_policy(&self.state.ppo.averaged_actor(), is_stopping)?);
        Results::of(output)?.propose(&Artifact::Motions(self.result.clone()))?;
        output.write_log(self.state.log_table())?;
        let points = self.state.log.iter().map(|record| (record.seconds / 60.0, record.score));
        let (name, robot_type) = (self.task.name, self.setup.repertoire.robot_type());
        let title = format!("Training {name}, robot type {robot_type}");
        write_curve(&output.curve(), &title, "minutes", &[(name, points.collect())])
    }

    fn finish(&mut self, _: &Output) -> Result<(Artifact, Judgement)> {
        let judgement = match self.is_warming_up(self.state.updates.saturating_sub(1)) {
            true => Judgement::Withheld(format!(
                "the first {CRITIC_WARM_UP} updates from a trained policy only fit the critic, \
                 so the policy is still its start. --resume with a longer run changes it"
            )),
            false => Judgement::Compared(self.comparison()?.into()),
        };
        Ok((Artifact::Motions(self.result.clone()), judgement))
    }
}

fn cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_SELF);
    usage.map_or(0.0, |usage| {
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    })
}
