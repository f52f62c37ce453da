//! A batch of environments that step together, so that one matrix product serves them all.

use std::sync::Arc;

use anyhow::Result;

use super::environment::{Env, EnvConfig, EpisodeStatistics, Step, Transition};
use crate::motion::Action;

/// Each learner of each environment has a slot, in the order of the environments. An environment
/// whose episode ends is reset in the same step.
pub struct VectorEnv {
    pub envs: Vec<Env>,
}

impl VectorEnv {
    /// One environment for each seed.
    pub fn new(config: &Arc<EnvConfig>, seeds: &[u64]) -> Result<Self> {
        let envs = seeds.iter().map(|&seed| Env::new(config.clone(), None, seed));
        Ok(Self { envs: envs.collect::<Result<_>>()? })
    }

    pub fn slots(&self) -> usize {
        self.envs.iter().map(Env::learners).sum()
    }

    /// See [`Env::configure`].
    pub fn configure(&mut self, config: &Arc<EnvConfig>) {
        self.envs.iter_mut().for_each(|env| env.configure(config.clone()));
    }

    /// By slot; see [`Env::observation`].
    pub fn observations(&self) -> impl Iterator<Item = Option<&[f32]>> {
        self.envs.iter().flat_map(|env| (0..env.learners()).map(|each| env.observation(each)))
    }

    /// See [`Env::privileged`].
    pub fn privileged(&self, slot: usize, values: &mut Vec<f32>) {
        let learners = self.envs[0].learners();
        self.envs[slot / learners].privileged(slot % learners, values);
    }

    /// Steps with one action for each slot, and hands each slot's outcome to `record`.
    pub fn step(
        &mut self,
        actions: &[Action],
        mut record: impl FnMut(usize, &Transition, &Step),
    ) -> Result<()> {
        let mut first_slot = 0;
        for env in &mut self.envs {
            let learners = env.learners();
            let step = env.step(&actions[first_slot..][..learners])?;
            for (transition, slot) in step.transitions.iter().zip(first_slot..) {
                record(slot, transition, step);
            }
            if step.ends_episode() {
                env.reset()?;
            }
            first_slot += learners;
        }
        Ok(())
    }

    /// Each environment's statistics since the last call.
    pub fn take_statistics(&mut self) -> impl Iterator<Item = EpisodeStatistics> {
        self.envs.iter_mut().map(|env| std::mem::take(&mut env.statistics))
    }
}
