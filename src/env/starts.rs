//! The states from which training episodes start.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rabona_protocol::Side;
use rabona_simulator::{Rules, Settings};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::config::{Numbers, TaskConfig};
use super::runner::EpisodeRunner;
use super::simulation::{Scene, Setup, Simulation, new_scene};
use super::task::Training;
use crate::skills::Repertoire;

/// The frames before the policy's first action yield no samples, so the state after them is reused
/// until `FRAMES_PER_START` or `EPISODES_PER_START` is reached.
const FRAMES_PER_START: u32 = 500;
const EPISODES_PER_START: u32 = 20;
/// A drill that has not called for the policy within `WARM_UP_FRAMES`, in `WARM_UPS` episodes, never will.
const WARM_UP_FRAMES: u32 = 200;
const WARM_UPS: u32 = 100;
/// For retries, an episode's state is saved at this interval, and the last `SAVES` are kept.
const FRAMES_BETWEEN_SAVES: u32 = 5;
const SAVES: usize = 5;
/// The latest save before a fall is too late to avoid it.
const HOPELESS_SAVES: usize = 1;
const RETRY_FRAMES: u32 = 35;

/// What a policy is trained on.
#[derive(Clone, Debug)]
pub struct EnvConfig {
    /// The name of the policy whose actions come from outside.
    pub policy: &'static str,
    pub training: Training,
    pub task: TaskConfig,
    /// The whole of the task's `[episode]`.
    numbers: Arc<Numbers>,
    /// Its motions must have that policy, which plays wherever no action is asked for.
    pub setup: Setup,
    /// The curriculum level, from 0 to 1.
    pub level: f64,
    /// If the setup has an opponent on the twin, each start draws its motions from these.
    pub pool: Vec<Arc<Repertoire>>,
}

impl EnvConfig {
    /// At level 1, and without a pool.
    pub fn new(
        policy: &'static str,
        training: &Training,
        task: TaskConfig,
        setup: Setup,
    ) -> Result<Self> {
        let defaults = training.defaults(policy, setup.robot())?;
        let mut other_rules = Settings::default();
        other_rules.rules = Rules::V0_7_8;
        ensure!(
            task.mixed_vision == 0.0 || other_rules.check(setup.robot()).is_ok(),
            "`mixed_vision` must be 0, as this robot's server has one vision rate"
        );
        let (training, numbers) = (training.clone(), defaults.episode.with(&task.episode).into());
        Ok(Self { policy, training, task, numbers, setup, level: 1.0, pool: Vec::new() })
    }

    pub fn learners(&self) -> usize {
        self.training.drill.spec().learners
    }
}

/// An episode under way, apart from its simulation.
#[derive(Clone, Debug)]
pub struct Progress {
    pub runner: EpisodeRunner,
    /// A retry is truncated at this frame.
    pub retry_end: Option<u32>,
}

/// All that an episode on the twin needs to go on.
type SavedState = (Box<dyn Scene>, Progress);

/// Starts the next episode on a server, from wherever the last has ended.
pub fn start_on_server(
    sim: &mut dyn Simulation,
    config: &EnvConfig,
    rng: &mut Pcg64Mcg,
) -> Result<Progress> {
    for _ in 0..WARM_UPS {
        if let Some(mut runner) = warm_up(sim, config, rng)? {
            runner.give_first_orders(sim)?;
            return Ok(Progress { runner, retry_end: None });
        }
    }
    Err(never_played(config))
}

/// The saved states from which episodes on the twin start.
#[derive(Debug, Default)]
pub struct TwinStarts {
    /// The current start, and the episodes and frames that have been played from it.
    start: Option<SavedState>,
    episodes: u32,
    frames: u32,
    /// The latest states of the last episode, and how often they are still to be retried. A good
    /// policy falls too rarely to learn from its falls otherwise.
    saves: VecDeque<SavedState>,
    retries: u32,
}

impl TwinStarts {
    pub fn next(&mut self, config: &EnvConfig, rng: &mut Pcg64Mcg) -> Result<SavedState> {
        let (mut scene, progress) = match self.retries.checked_sub(1) {
            Some(retries) => {
                self.retries = retries;
                self.saves[retries as usize % self.saves.len()].clone()
            }
            None => self.fresh(config, rng)?,
        };
        scene.reseed(rng.next_u64());
        scene.set_repertoire(Side::Left, &config.setup.repertoire);
        Ok((scene, progress))
    }

    /// Saves an episode's frames, to retry those before a failure.
    pub fn note_frame(
        &mut self,
        scene: &dyn Scene,
        progress: &Progress,
        has_failed: bool,
        config: &EnvConfig,
    ) {
        let frames = progress.runner.state.frames;
        self.frames += u32::from(progress.retry_end.is_none());
        // An episode may go on after a failure, and its first one is kept.
        if config.task.retries == 0 || progress.retry_end.is_some() || self.retries > 0 {
            return;
        }
        if has_failed {
            self.saves.truncate(self.saves.len().saturating_sub(HOPELESS_SAVES));
            self.saves.retain(|(scene, _)| is_playing(scene.as_ref(), config));
            self.retries = if self.saves.is_empty() { 0 } else { config.task.retries };
        } else if frames.is_multiple_of(FRAMES_BETWEEN_SAVES) {
            if self.saves.len() == SAVES {
                self.saves.pop_front();
            }
            let retry_end = Some(frames + RETRY_FRAMES);
            self.saves.push_back((scene.boxed(), Progress { retry_end, ..progress.clone() }));
        }
    }

    fn fresh(&mut self, config: &EnvConfig, rng: &mut Pcg64Mcg) -> Result<SavedState> {
        self.saves.clear();
        if self.frames >= FRAMES_PER_START || self.episodes >= EPISODES_PER_START {
            (self.start, self.episodes, self.frames) = (None, 0, 0);
        }
        let (mut scene, mut progress) = match &self.start {
            Some(start) => start.clone(),
            None => self.start.insert(new_start(config, rng)?).clone(),
        };
        self.episodes += 1;
        progress.runner.state.rng = Pcg64Mcg::from_rng(rng);
        progress.runner.give_first_orders(scene.as_mut())?;
        Ok((scene, progress))
    }
}

fn new_start(config: &EnvConfig, rng: &mut Pcg64Mcg) -> Result<SavedState> {
    for _ in 0..WARM_UPS {
        let mut setup = config.setup.clone();
        if config.task.mixed_vision > 0.0 && rng.random_bool(config.task.mixed_vision) {
            setup.rules = if setup.rules == Rules::V0_7_3 { Rules::V0_7_8 } else { Rules::V0_7_3 };
        }
        let mut scene = new_scene(&setup, rng.next_u64());
        if let Some(motions) = config.pool.choose(rng) {
            scene.set_repertoire(Side::Right, motions);
        }
        if let Some(runner) = warm_up(scene.as_mut(), config, rng)? {
            return Ok((scene, Progress { runner, retry_end: None }));
        }
    }
    Err(never_played(config))
}

/// Plays an episode until the policy takes over, from whichever skill really comes before it.
fn warm_up(
    sim: &mut dyn Simulation,
    config: &EnvConfig,
    rng: &mut Pcg64Mcg,
) -> Result<Option<EpisodeRunner>> {
    if !config.training.drill_resets() {
        EpisodeRunner::line_up(sim)?;
    }
    let (drill, rng) = (config.training.drill.as_ref(), Pcg64Mcg::from_rng(rng));
    let mut runner = EpisodeRunner::begin(drill, sim, rng, config.level, config.numbers.clone())?;
    runner.state.flat_out = config.task.flat_out;
    for _ in 0..WARM_UP_FRAMES {
        sim.advance()?;
        runner.end_frame(sim)?;
        if is_playing(sim, config) {
            runner.restart_clock();
            return Ok(Some(runner));
        }
    }
    Ok(None)
}

/// Whether any learner plays the policy.
fn is_playing(sim: &dyn Simulation, config: &EnvConfig) -> bool {
    (0..config.learners()).any(|learner| {
        sim.agent_at(learner).playing().is_some_and(|(name, _)| name == config.policy)
    })
}

fn never_played(config: &EnvConfig) -> anyhow::Error {
    anyhow!(
        "the drill never has the robot play `{0}`; it should call `perform(\"{0}\", ..)`",
        config.policy
    )
}
