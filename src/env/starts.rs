//! The states from which training episodes start.

use std::collections::VecDeque;

use anyhow::{Result, bail};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::arena::{Arena, Setup, TwinArena};
use super::drill::AnyDrill;
use super::runner::EpisodeRunner;

/// The frames before the policy's first action yield no samples, so several episodes start from the
/// state after them: until they have filled so many frames (20 s), and no more than so many.
const FRAMES_PER_START: u32 = 500;
const EPISODES_PER_START: u32 = 20;
/// A drill that has not called for the policy in so many frames of so many episodes never will.
const LONGEST_LEAD_UP: u32 = 200;
const LEAD_UPS: u32 = 100;
/// For retries, an episode's state is saved every so many frames, and the last few are kept.
const FRAMES_BETWEEN_SAVES: u32 = 3;
const SAVES: usize = 7;
/// The latest saves before a fall are too late to avoid it.
const HOPELESS_SAVES: usize = 2;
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
    /// How often the second before a fall is played again.
    pub retries: u32,
}

/// All that an episode needs to go on.
#[derive(Clone, Debug)]
pub struct EnvState {
    pub arena: TwinArena,
    pub runner: EpisodeRunner,
    /// A retry is truncated at this frame.
    pub retry_end: Option<u32>,
}

impl EnvState {
    fn is_playing(&self, policy: &str) -> bool {
        let learners = &self.arena.scene.players[..self.runner.state.rewards.len()];
        let mut playing = learners.iter().filter_map(|player| player.agent.skills().playing());
        playing.any(|(name, _)| name == policy)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Starts {
    /// The current start, and the episodes and frames that have been played from it.
    start: Option<EnvState>,
    episodes: u32,
    frames: u32,
    /// The latest states of the last episode, and how often they are still to be retried. A good
    /// policy falls too rarely to learn from its falls otherwise.
    saves: VecDeque<EnvState>,
    retries: u32,
}

impl Starts {
    pub fn next(&mut self, config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
        let mut state = match self.retries.checked_sub(1) {
            Some(retries) => {
                self.retries = retries;
                self.saves[retries as usize % self.saves.len()].clone()
            }
            None => self.fresh(config, rng)?,
        };
        state.arena.reseed(rng.next_u64());
        state.arena.set_repertoire(&config.setup.repertoire);
        Ok(state)
    }

    /// Follows an episode's frames, to retry the last of them if it ends in a fall.
    pub fn note_frame(&mut self, state: &EnvState, has_fallen: bool, config: &EpisodeConfig) {
        let frames = state.runner.state.frames;
        self.frames += u32::from(state.retry_end.is_none());
        if config.retries == 0 || state.retry_end.is_some() {
            return;
        }
        if has_fallen {
            self.saves.truncate(self.saves.len().saturating_sub(HOPELESS_SAVES));
            self.saves.retain(|save| save.is_playing(config.policy));
            self.retries = if self.saves.is_empty() { 0 } else { config.retries };
        } else if frames.is_multiple_of(FRAMES_BETWEEN_SAVES) {
            if self.saves.len() == SAVES {
                self.saves.pop_front();
            }
            let retry_end = Some(frames + RETRY_FRAMES);
            self.saves.push_back(EnvState { retry_end, ..state.clone() });
        }
    }

    fn fresh(&mut self, config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
        self.saves.clear();
        if self.frames >= FRAMES_PER_START || self.episodes >= EPISODES_PER_START {
            (self.start, self.episodes, self.frames) = (None, 0, 0);
        }
        let mut state = match &self.start {
            Some(start) => start.clone(),
            None => self.start.insert(lead_up(config, rng)?).clone(),
        };
        self.episodes += 1;
        state.runner.state.rng = Pcg64Mcg::from_rng(rng);
        state.runner.give_first_orders(&mut state.arena)?;
        Ok(state)
    }
}

/// Plays an episode until the policy takes over, from whichever skill really comes before it.
fn lead_up(config: &EpisodeConfig, rng: &mut Pcg64Mcg) -> Result<EnvState> {
    for _ in 0..LEAD_UPS {
        let mut arena = TwinArena::new(config.setup.clone(), rng.next_u64());
        if !config.drill_resets {
            EpisodeRunner::line_up(&mut arena)?;
        }
        let (drill, rng) = (config.drill.as_ref(), Pcg64Mcg::from_rng(rng));
        let runner = EpisodeRunner::begin(drill, &mut arena, rng, config.level)?;
        let mut state = EnvState { arena, runner, retry_end: None };
        for _ in 0..LONGEST_LEAD_UP {
            state.arena.advance()?;
            state.runner.end_frame(&mut state.arena)?;
            if state.is_playing(config.policy) {
                state.runner.restart_clock();
                return Ok(state);
            }
        }
    }
    bail!(
        "the drill never has the robot play `{0}`; it should call `perform(\"{0}\", ..)`",
        config.policy
    )
}
