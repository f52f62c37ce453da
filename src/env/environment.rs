//! A drill as a reinforcement-learning environment, with reset and step.
//!
//! The environment does not own the network. The agents run their own code up to the policy's input,
//! the caller supplies the actions, and the agents go on from there. So training sees exactly what
//! the playing agent sees.

use std::f64::consts::PI;
use std::sync::Arc;

use anyhow::{Result, bail};
use rabona_kinematics::Vec2;
use rabona_protocol::Side;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::arena::{Arena, MAX_ROBOTS, Stepwise};
use super::measures::{FALLS, Measures, SELF_COLLISIONS};
pub use super::starts::EpisodeConfig;
use super::starts::{EnvState, EpisodeSource, TwinStarts};
use super::weights::Weights;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::motion::Action;

/// The mean time between two pushes.
const SECONDS_BETWEEN_PUSHES: f64 = 2.5;
/// A reset gives up after so many episodes that ended before the policy acted.
const RESET_ATTEMPTS: u32 = 1000;

#[derive(Clone, Debug)]
pub struct EnvConfig {
    pub episodes: EpisodeConfig,
    /// Of the drill's reward terms.
    pub weights: Weights,
    /// The hardest random push at level 1, in m/s.
    pub push: f64,
}

/// What a step has brought one learner.
#[derive(Clone, Debug, Default)]
pub struct Transition {
    /// One for each 0.04 s frame that ended. An action lasts half a frame, so there is usually none
    /// or one, but a step goes on for as long as other skills play.
    pub rewards: Vec<f32>,
    /// Whether the policy did not act in the last of these frames.
    pub is_idle: bool,
    /// The sum of all of the step's rewards, those after a cut included.
    pub total: f64,
    has_acted: bool,
}

/// The outcome of [`Env::step`].
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// By learner.
    pub transitions: Vec<Transition>,
    /// A learner has fallen, or the drill has ended the episode.
    pub terminated: bool,
    /// The episode has run out of time.
    pub truncated: bool,
    /// A push or a new order came that no learner could foresee. The rewards end before it, and the
    /// return is to be bootstrapped there, whatever came after.
    pub is_cut: bool,
}

impl Step {
    pub fn ends_episode(&self) -> bool {
        self.terminated || self.truncated
    }
}

/// Sums over episodes, averaged over the learners. Retries are left out, as they are the hard cases.
#[derive(Clone, Debug, Default)]
pub struct EpisodeStatistics {
    pub episodes: u64,
    pub reward: f64,
    pub seconds: f64,
    pub terms: Measures,
}

impl EpisodeStatistics {
    pub fn add(&mut self, other: &Self) {
        self.episodes += other.episodes;
        self.reward += other.reward;
        self.seconds += other.seconds;
        self.terms.add_scaled(&other.terms, 1.0);
    }
}

/// One scene with one learner or several. A seed repeats its episodes, given the same actions.
#[derive(Clone, Debug)]
pub struct Env<S: EpisodeSource = TwinStarts> {
    config: Arc<EnvConfig>,
    rng: Pcg64Mcg,
    starts: S,
    state: EnvState<S::Arena>,
    step: Step,
    pub statistics: EpisodeStatistics,
}

impl<S: EpisodeSource> Env<S> {
    /// An environment at the start of its first episode.
    pub fn new(config: Arc<EnvConfig>, mut starts: S, seed: u64) -> Result<Self> {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let state = starts.first(&config.episodes, &mut rng)?;
        let transitions = vec![Transition::default(); config.episodes.drill.spec().learners];
        let step = Step { transitions, ..Step::default() };
        let mut env = Self { config, rng, starts, state, step, statistics: Default::default() };
        if !env.play_to_first_action()? {
            env.reset()?;
        }
        Ok(env)
    }

    pub fn learners(&self) -> usize {
        self.step.transitions.len()
    }

    pub fn arena(&mut self) -> &mut S::Arena {
        &mut self.state.arena
    }

    /// Draws all further episodes from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.starts.clear();
        self.rng = Pcg64Mcg::seed_from_u64(seed);
    }

    /// Changes the level, the weights or the motions. The drill must stay the same.
    pub fn configure(&mut self, config: Arc<EnvConfig>) {
        self.state.arena.set_repertoire(Side::Left, &config.episodes.setup.repertoire);
        self.config = config;
    }

    /// Starts the next episode, and plays it until a learner needs an action.
    pub fn reset(&mut self) -> Result<()> {
        for _ in 0..RESET_ATTEMPTS {
            self.starts.restart(&mut self.state, &self.config.episodes, &mut self.rng)?;
            if self.play_to_first_action()? {
                return Ok(());
            }
        }
        bail!("the drill's episodes end before `{}` has acted", self.config.episodes.policy)
    }

    /// A learner's observation, unless another skill plays for it now or the episode is over.
    pub fn observation(&self, learner: usize) -> Option<&[f32]> {
        self.state.arena.observation(learner, self.config.episodes.policy)
    }

    /// Applies an action for each learner, and plays until one needs the next or the episode ends.
    /// The action of a learner without an observation is ignored.
    pub fn step(&mut self, actions: &[Action]) -> Result<&Step> {
        self.begin_step();
        let mut is_acting = [false; MAX_ROBOTS];
        for (learner, is_acting) in is_acting[..self.learners()].iter_mut().enumerate() {
            *is_acting = self.observation(learner).is_some();
            self.step.transitions[learner].has_acted |= *is_acting;
        }
        let mut action_of = |robot: usize| is_acting[robot].then(|| actions[robot]);
        if self.state.arena.apply(&mut action_of)? {
            self.end_frame()?;
        }
        self.play_to_next_action()?;
        Ok(&self.step)
    }

    fn begin_step(&mut self) {
        for transition in &mut self.step.transitions {
            transition.rewards.clear();
            transition.total = 0.0;
        }
        (self.step.terminated, self.step.truncated, self.step.is_cut) = (false, false, false);
    }

    /// Says whether the episode got that far.
    fn play_to_first_action(&mut self) -> Result<bool> {
        self.begin_step();
        self.state.runner.state.is_cut = false;
        self.play_to_next_action()?;
        Ok(!self.step.ends_episode())
    }

    fn play_to_next_action(&mut self) -> Result<()> {
        while !self.step.ends_episode() {
            self.state.arena.observe()?;
            if (0..self.learners()).any(|learner| self.observation(learner).is_some()) {
                break;
            }
            if self.state.arena.apply(&mut |_| None)? {
                self.end_frame()?;
            }
        }
        Ok(())
    }

    fn end_frame(&mut self) -> Result<()> {
        let EnvState { arena, runner, retry_end } = &mut self.state;
        runner.end_frame(arena)?;
        let is_retry_over = retry_end.is_some_and(|end| runner.state.frames >= end);
        self.step.terminated = runner.state.is_terminated;
        self.step.truncated = !self.step.terminated && (runner.is_out_of_time() || is_retry_over);
        let has_failed = self.collect_rewards() || self.state.runner.state.has_failed;
        let is_cut = std::mem::take(&mut self.state.runner.state.is_cut);
        self.starts.note_frame(&self.state, has_failed, &self.config.episodes);
        let is_pushed = self.push_at_random();
        self.step.is_cut |= (is_cut || is_pushed) && !self.step.ends_episode();
        Ok(())
    }

    /// Turns the frame's reward terms into rewards. Says whether a learner has fallen, or has
    /// collided with itself: in a match the referee would freeze its limbs.
    fn collect_rewards(&mut self) -> bool {
        let (share, mut has_failed) = (1.0 / self.learners() as f64, false);
        let mut statistics = self.state.retry_end.is_none().then_some(&mut self.statistics);
        let learners = self.state.runner.state.rewards.iter_mut().zip(&mut self.step.transitions);
        for (terms, transition) in learners {
            let reward = self.config.weights.score(terms);
            let has_acted = std::mem::take(&mut transition.has_acted);
            transition.total += reward;
            if !self.step.is_cut {
                transition.rewards.push(reward as f32);
                transition.is_idle = !has_acted;
            }
            if let Some(statistics) = &mut statistics {
                statistics.reward += share * reward;
                statistics.terms.add_scaled(terms, share);
            }
            has_failed |= [FALLS, SELF_COLLISIONS].iter().any(|name| terms.get(name) > Some(0.0));
            terms.clear();
        }
        if let Some(statistics) = statistics {
            statistics.seconds += FRAME_SECONDS;
            statistics.episodes += u64::from(self.step.ends_episode());
        }
        has_failed
    }

    /// Says whether anybody was pushed.
    fn push_at_random(&mut self) -> bool {
        let (hardest, mut is_pushed) = (self.config.push * self.config.episodes.level, false);
        for learner in 0..self.learners() {
            if hardest > 0.0 && self.rng.random_bool(FRAME_SECONDS / SECONDS_BETWEEN_PUSHES) {
                let direction = Vec2::from_angle(self.rng.random_range(-PI..PI));
                self.state.arena.push(learner, direction * hardest * self.rng.random::<f64>());
                is_pushed = true;
            }
        }
        is_pushed
    }
}
