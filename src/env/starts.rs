//! The states from which training episodes start.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rabona_protocol::Side;
use rabona_simulator::Rules;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::arena::{Arena, ServerArena, Setup, Stepwise, TwinArena};
use super::drill::AnyDrill;
use super::runner::EpisodeRunner;
use crate::motion::Repertoire;

/// The frames before the policy's first action yield no samples, so several episodes start from the
/// state after them: until they have filled so many frames (20 s), and no more than so many.
const FRAMES_PER_START: u32 = 500;
const EPISODES_PER_START: u32 = 20;
/// A drill that has not called for the policy in so many frames of so many episodes never will.
const LONGEST_LEAD_UP: u32 = 200;
const LEAD_UPS: u32 = 100;
/// For retries, an episode's state is saved every so many frames, and the last few are kept.
const FRAMES_BETWEEN_SAVES: u32 = 5;
const SAVES: usize = 5;
/// The latest save before a fall is too late to avoid it.
const HOPELESS_SAVES: usize = 1;
const RETRY_FRAMES: u32 = 35;

/// What a policy is trained on.
#[derive(Clone, Debug)]
pub struct EpisodeConfig {
    /// The name of the policy whose actions come from outside.
    pub policy: &'static str,
    pub drill: Box<dyn AnyDrill>,
    /// Whether the drill begins with a reset of its own, so that the usual one can be saved.
    pub drill_resets: bool,
    /// Its motions must have that policy, which plays wherever no action is asked for.
    pub setup: Setup,
    /// The curriculum level, from 0 to 1.
    pub level: f64,
    /// How often the second before a fall, or another failure, is played again.
    pub retries: u32,
    /// The share of episodes on the twin that have the other rules, for their vision rate.
    pub mixed_vision: f64,
    /// The share of episodes in which one of our drills only asks for the top speed or distance.
    pub flat_out: f64,
    /// If the setup has an opponent on the twin, each start draws its motions from these.
    pub pool: Vec<Arc<Repertoire>>,
}

/// All that an episode needs to go on.
#[derive(Clone, Debug)]
pub struct EnvState<A = TwinArena> {
    pub arena: A,
    pub runner: EpisodeRunner,
    /// A retry is truncated at this frame.
    pub retry_end: Option<u32>,
}

/// Where an environment's episodes come from.
pub trait EpisodeSource {
    type Arena: Stepwise;

    /// The start of the first episode.
    fn first(
        &mut self,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<EnvState<Self::Arena>>;

    /// Turns the state into the start of the next episode.
    fn restart(
        &mut self,
        state: &mut EnvState<Self::Arena>,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<()>;

    /// Forgets what earlier episodes have left behind.
    fn clear(&mut self) {}

    /// Is told of every frame.
    fn note_frame(&mut self, _: &EnvState<Self::Arena>, _has_failed: bool, _: &EpisodeConfig) {}
}

/// Episodes one after another, on the server that a command starts.
#[derive(Debug)]
pub struct ServerStarts {
    pub command: String,
}

impl ServerStarts {
    fn begin(
        arena: &mut ServerArena,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<EpisodeRunner> {
        for _ in 0..LEAD_UPS {
            if let Some(mut runner) = lead_up(arena, config, rng)? {
                runner.give_first_orders(arena)?;
                return Ok(runner);
            }
        }
        Err(never_played(config))
    }
}

impl EpisodeSource for ServerStarts {
    type Arena = ServerArena;

    fn first(
        &mut self,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<EnvState<ServerArena>> {
        let mut arena = ServerArena::start(&self.command, &config.setup)?;
        let runner = Self::begin(&mut arena, config, rng)?;
        Ok(EnvState { arena, runner, retry_end: None })
    }

    fn restart(
        &mut self,
        state: &mut EnvState<ServerArena>,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<()> {
        state.runner = Self::begin(&mut state.arena, config, rng)?;
        Ok(())
    }
}

/// Episodes on the twin, from saved states.
#[derive(Clone, Debug, Default)]
pub struct TwinStarts {
    /// The current start, and the episodes and frames that have been played from it.
    start: Option<EnvState>,
    episodes: u32,
    frames: u32,
    /// The latest states of the last episode, and how often they are still to be retried. A good
    /// policy falls too rarely to learn from its falls otherwise.
    saves: VecDeque<EnvState>,
    retries: u32,
}

impl EpisodeSource for TwinStarts {
    type Arena = TwinArena;

    fn first(&mut self, config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
        let mut state = match self.retries.checked_sub(1) {
            Some(retries) => {
                self.retries = retries;
                self.saves[retries as usize % self.saves.len()].clone()
            }
            None => self.fresh(config, rng)?,
        };
        state.arena.reseed(rng.next_u64());
        state.arena.set_repertoire(Side::Left, &config.setup.repertoire);
        Ok(state)
    }

    fn restart(
        &mut self,
        state: &mut EnvState,
        config: &EpisodeConfig,
        rng: &mut Pcg64Mcg,
    ) -> Result<()> {
        *state = self.first(config, rng)?;
        Ok(())
    }

    fn clear(&mut self) {
        *self = Self::default();
    }

    /// Saves an episode's frames, to retry those before a failure.
    fn note_frame(&mut self, state: &EnvState, has_failed: bool, config: &EpisodeConfig) {
        let frames = state.runner.state.frames;
        self.frames += u32::from(state.retry_end.is_none());
        // An episode may go on after a failure, and its first one is kept.
        if config.retries == 0 || state.retry_end.is_some() || self.retries > 0 {
            return;
        }
        if has_failed {
            self.saves.truncate(self.saves.len().saturating_sub(HOPELESS_SAVES));
            self.saves.retain_mut(|save| is_playing(&mut save.arena, config));
            self.retries = if self.saves.is_empty() { 0 } else { config.retries };
        } else if frames.is_multiple_of(FRAMES_BETWEEN_SAVES) {
            if self.saves.len() == SAVES {
                self.saves.pop_front();
            }
            let retry_end = Some(frames + RETRY_FRAMES);
            self.saves.push_back(EnvState { retry_end, ..state.clone() });
        }
    }
}

impl TwinStarts {
    fn fresh(&mut self, config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
        self.saves.clear();
        if self.frames >= FRAMES_PER_START || self.episodes >= EPISODES_PER_START {
            (self.start, self.episodes, self.frames) = (None, 0, 0);
        }
        let mut state = match &self.start {
            Some(start) => start.clone(),
            None => self.start.insert(Self::new_start(config, rng)?).clone(),
        };
        self.episodes += 1;
        state.runner.state.rng = Pcg64Mcg::from_rng(rng);
        state.runner.give_first_orders(&mut state.arena)?;
        Ok(state)
    }

    fn new_start(config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
        for _ in 0..LEAD_UPS {
            let mut setup = config.setup.clone();
            if config.mixed_vision > 0.0 && rng.random_bool(config.mixed_vision) {
                setup.rules =
                    if setup.rules == Rules::V0_7_3 { Rules::V0_7_8 } else { Rules::V0_7_3 };
            }
            let mut arena = TwinArena::new(setup, rng.next_u64());
            if let Some(motions) = config.pool.choose(rng) {
                arena.set_repertoire(Side::Right, motions);
            }
            if let Some(runner) = lead_up(&mut arena, config, rng)? {
                return Ok(EnvState { arena, runner, retry_end: None });
            }
        }
        Err(never_played(config))
    }
}

/// Plays an episode until the policy takes over, from whichever skill really comes before it.
fn lead_up(
    arena: &mut dyn Arena,
    config: &EpisodeConfig,
    rng: &mut Pcg64Mcg,
) -> Result<Option<EpisodeRunner>> {
    if !config.drill_resets {
        EpisodeRunner::line_up(arena)?;
    }
    let (drill, rng) = (config.drill.as_ref(), Pcg64Mcg::from_rng(rng));
    let mut runner = EpisodeRunner::begin(drill, arena, rng, config.level)?;
    runner.state.flat_out = config.flat_out;
    for _ in 0..LONGEST_LEAD_UP {
        arena.advance()?;
        runner.end_frame(arena)?;
        if is_playing(arena, config) {
            runner.restart_clock();
            return Ok(Some(runner));
        }
    }
    Ok(None)
}

/// Whether any learner plays the policy.
fn is_playing(arena: &mut dyn Arena, config: &EpisodeConfig) -> bool {
    (0..config.drill.spec().learners).any(|learner| {
        arena.agent_of(learner).playing().is_some_and(|(name, _)| name == config.policy)
    })
}

fn never_played(config: &EpisodeConfig) -> anyhow::Error {
    anyhow!(
        "the drill never has the robot play `{0}`; it should call `perform(\"{0}\", ..)`",
        config.policy
    )
}
