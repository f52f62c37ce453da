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

use super::drill::AnyDrill;
use super::measures::{FALLS, Measures, SELF_COLLISIONS};
use super::privileged::Scope;
use super::runner::EpisodeRunner;
use super::simulation::new_scene;
use super::simulation::{MAX_ROBOTS, Simulation, TruthPair};
pub use super::starts::EnvConfig;
use super::starts::{Progress, TwinStarts, start_on_server};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::motion::Action;

/// The mean time between two pushes.
const SECONDS_BETWEEN_PUSHES: f64 = 2.5;
/// A reset gives up after this many episodes that ended before the policy acted.
const RESET_ATTEMPTS: u32 = 1000;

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
pub struct Env {
    config: Arc<EnvConfig>,
    rng: Pcg64Mcg,
    sim: Box<dyn Simulation + Send>,
    /// None on a server.
    starts: Option<TwinStarts>,
    progress: Progress,
    step: Step,
    pub statistics: EpisodeStatistics,
}

impl Env {
    /// An environment at the start of its first episode, on a server if one is given and else on the twin.
    pub fn new(
        config: Arc<EnvConfig>,
        server: Option<Box<dyn Simulation + Send>>,
        seed: u64,
    ) -> Result<Self> {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let (progress, sim, starts) = match server {
            Some(mut sim) => (start_on_server(sim.as_mut(), &config, &mut rng)?, sim, None),
            None => {
                let mut starts = TwinStarts::default();
                let (scene, progress) = starts.next(&config, &mut rng)?;
                (progress, scene as _, Some(starts))
            }
        };
        let transitions = vec![Transition::default(); config.learners()];
        let (step, statistics) = (Step { transitions, ..Step::default() }, Default::default());
        let mut env = Self { config, rng, sim, starts, progress, step, statistics };
        if !env.play_to_first_action()? {
            env.reset()?;
        }
        Ok(env)
    }

    pub fn learners(&self) -> usize {
        self.step.transitions.len()
    }

    pub fn simulation(&mut self) -> &mut dyn Simulation {
        self.sim.as_mut()
    }

    /// Draws all further episodes from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.starts.iter_mut().for_each(|starts| *starts = TwinStarts::default());
        self.rng = Pcg64Mcg::seed_from_u64(seed);
    }

    /// Changes the level, the weights or the motions. The drill must stay the same.
    pub fn configure(&mut self, config: Arc<EnvConfig>) {
        self.sim.set_repertoire(Side::Left, &config.setup.repertoire);
        self.config = config;
    }

    /// Starts the next episode, and plays it until a learner needs an action.
    pub fn reset(&mut self) -> Result<()> {
        for _ in 0..RESET_ATTEMPTS {
            let (config, rng) = (&self.config, &mut self.rng);
            match &mut self.starts {
                Some(starts) => {
                    let (scene, progress) = starts.next(config, rng)?;
                    (self.sim, self.progress) = (scene, progress);
                }
                None => self.progress = start_on_server(self.sim.as_mut(), config, rng)?,
            }
            if self.play_to_first_action()? {
                return Ok(());
            }
        }
        bail!("the drill's episodes end before `{}` has acted", self.config.policy)
    }

    /// Starts an episode of another drill at once, for a caller that gives the orders itself and
    /// steps with [`Self::apply`]. `seed` is that of the twin's noise.
    pub fn reset_with(&mut self, drill: &dyn AnyDrill, seed: u64) -> Result<()> {
        if self.starts.is_some() {
            self.sim = new_scene(&self.config.setup, seed);
        }
        let (sim, rng) = (self.sim.as_mut(), Pcg64Mcg::seed_from_u64(seed));
        self.progress.runner = EpisodeRunner::begin(drill, sim, rng, 1.0, Arc::default())?;
        Ok(())
    }

    /// A learner's observation, unless another skill plays for it now or the episode is over.
    pub fn observation(&self, learner: usize) -> Option<&[f32]> {
        self.sim.observation(learner, self.config.policy)
    }

    /// A learner's truth as of the last frame.
    pub fn truth(&self, learner: usize) -> &TruthPair {
        &self.progress.runner.state.truths[learner]
    }

    /// Appends the critic's further inputs that go with a learner's [observation](Self::observation).
    pub fn privileged(&self, learner: usize, values: &mut Vec<f32>) {
        let (runner, input) =
            (&self.progress.runner, self.sim.agent_at(learner).body.sequencer().policy_input());
        let scope = Scope {
            truths: &runner.state.truths,
            learner,
            is_mirrored: input.is_some_and(|input| input.is_mirrored),
            seconds_left: runner.seconds_left(),
            level: runner.state.level,
        };
        self.config.task.privileged.observe(&scope, values);
    }

    /// Applies an action for each learner, and plays until one needs the next or the episode ends.
    /// The action of a learner without an observation is ignored.
    pub fn step(&mut self, actions: &[Action]) -> Result<&Step> {
        self.apply(actions)?;
        self.play_to_next_action()?;
        Ok(&self.step)
    }

    /// [`Self::step`] for one cycle only. The caller then has the simulation observe the next.
    pub fn apply(&mut self, actions: &[Action]) -> Result<&Step> {
        self.begin_step();
        let mut is_acting = [false; MAX_ROBOTS];
        for (learner, is_acting) in is_acting[..self.learners()].iter_mut().enumerate() {
            *is_acting = self.observation(learner).is_some();
            self.step.transitions[learner].has_acted |= *is_acting;
        }
        if self.sim.apply(&mut |robot| is_acting[robot].then(|| actions[robot].clone()))? {
            self.end_frame()?;
        }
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
        self.progress.runner.state.is_cut = false;
        self.play_to_next_action()?;
        Ok(!self.step.ends_episode())
    }

    fn play_to_next_action(&mut self) -> Result<()> {
        while !self.step.ends_episode() {
            self.sim.observe()?;
            if (0..self.learners()).any(|learner| self.observation(learner).is_some()) {
                break;
            }
            if self.sim.apply(&mut |_| None)? {
                self.end_frame()?;
            }
        }
        Ok(())
    }

    fn end_frame(&mut self) -> Result<()> {
        let Progress { runner, retry_end } = &mut self.progress;
        runner.end_frame(self.sim.as_mut())?;
        let is_retry_over = retry_end.is_some_and(|end| runner.state.frames >= end);
        self.step.terminated = runner.state.is_terminated;
        self.step.truncated =
            !self.step.terminated && (runner.seconds_left() <= 0.0 || is_retry_over);
        let has_failed = self.collect_rewards() || self.progress.runner.state.has_failed;
        let is_cut = std::mem::take(&mut self.progress.runner.state.is_cut);
        if let Some((starts, scene)) = self.starts.as_mut().zip(self.sim.scene()) {
            starts.note_frame(scene, &self.progress, has_failed, &self.config);
        }
        let is_pushed = self.push_at_random();
        self.step.is_cut |= (is_cut || is_pushed) && !self.step.ends_episode();
        Ok(())
    }

    /// Turns the frame's reward terms into rewards. Says whether a learner has fallen, or has
    /// collided with itself: in a match the referee would freeze its limbs.
    fn collect_rewards(&mut self) -> bool {
        let (share, mut has_failed) = (1.0 / self.learners() as f64, false);
        let mut statistics = self.progress.retry_end.is_none().then_some(&mut self.statistics);
        let learners =
            self.progress.runner.state.rewards.iter_mut().zip(&mut self.step.transitions);
        for (terms, transition) in learners {
            let reward = self.config.task.weights.score(terms);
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
        let (hardest, mut is_pushed) = (self.config.task.push * self.config.level, false);
        for learner in 0..self.learners() {
            if hardest > 0.0 && self.rng.random_bool(FRAME_SECONDS / SECONDS_BETWEEN_PUSHES) {
                let direction = Vec2::from_angle(self.rng.random_range(-PI..PI));
                self.sim.push(learner, direction * hardest * self.rng.random::<f64>());
                is_pushed = true;
            }
        }
        is_pushed
    }
}
