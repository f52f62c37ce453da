//! Collects PPO's samples from a batch of environments.

use std::sync::Arc;

use anyhow::Result;
use rabona_learning::{Actor, Trajectory};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::env::environment::{EnvConfig, Step, Transition};
use crate::env::vector::VectorEnv;
use crate::motion::Action;
use crate::util::statistics::derive_seed;

/// Records the trajectories of one learner in one environment.
#[derive(Debug)]
struct Recorder {
    /// For exploration. Each has its own, so that results do not depend on the batch.
    rng: Pcg64Mcg,
    open: Trajectory,
    closed: Vec<Trajectory>,
}

impl Recorder {
    /// `discount` is for one frame.
    fn record(&mut self, transition: &Transition, step: &Step, discount: f32) {
        transition.rewards.iter().for_each(|&reward| self.open.reward(reward, discount));
        if !step.is_cut && !step.ends_episode() {
            return;
        }
        if step.terminated && !step.is_cut {
            self.open.terminate();
        } else if let Some(reward) = transition.rewards.last().filter(|_| transition.is_idle) {
            // The critic has no observation of a robot that stands or plays another skill, so the
            // return is bootstrapped as if the last reward went on for ever.
            self.open.reward(reward / (1.0 - discount), 0.0);
            self.open.terminate();
        }
        self.close();
    }

    fn close(&mut self) {
        self.closed.push(std::mem::take(&mut self.open));
    }
}

/// The environments that one thread steps together.
#[derive(Debug)]
pub struct RolloutWorker {
    pub envs: VectorEnv,
    /// By slot.
    recorders: Vec<Recorder>,
}

impl RolloutWorker {
    /// `indices` are those of its environments among all of the run's.
    pub fn new(
        config: &Arc<EnvConfig>,
        indices: &[u64],
        env_seed: u64,
        exploration_seed: u64,
    ) -> Result<Self> {
        let seeds = Vec::from_iter(indices.iter().map(|&index| derive_seed(env_seed, index)));
        let learners = config.episodes.drill.spec().learners as u64;
        let recorder = |slot| Recorder {
            rng: Pcg64Mcg::seed_from_u64(derive_seed(exploration_seed, slot)),
            open: Trajectory::default(),
            closed: Vec::new(),
        };
        let slots = indices.iter().flat_map(|index| index * learners..(index + 1) * learners);
        Ok(Self { envs: VectorEnv::new(config, &seeds)?, recorders: slots.map(recorder).collect() })
    }

    /// Steps every environment so many times, with exploration noise on the actor's actions.
    pub fn collect(
        &mut self,
        actor: &Actor,
        steps: usize,
        discount: f32,
    ) -> Result<Vec<Trajectory>> {
        let (mut batch, mut actions) = (Vec::new(), vec![Action::default(); self.envs.slots()]);
        let mut sampler = actor.sampler();
        for _ in 0..steps {
            batch.clear();
            // A slot without an observation keeps its row, and its action is ignored.
            batch.extend(
                self.envs
                    .observations()
                    .map(|observation| observation.copied().unwrap_or([0.0; _])),
            );
            sampler.act(batch.as_flattened(), actions.as_flattened_mut());
            let slots = self.envs.observations().zip(&mut actions).zip(&mut self.recorders);
            for ((observation, action), recorder) in slots {
                let Some(observation) = observation else { continue };
                let log_density = sampler.explore(action, &mut recorder.rng);
                recorder.open.push(observation, action, log_density);
            }
            self.envs.step(&actions, |slot, transition, step| {
                self.recorders[slot].record(transition, step, discount)
            })?;
        }
        self.recorders.iter_mut().for_each(Recorder::close);
        Ok(self.recorders.iter_mut().flat_map(|recorder| recorder.closed.drain(..)).collect())
    }
}
