//! Collects PPO's samples from a batch of environments.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use rabona_learning::{Actor, Trajectory};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::env::environment::{EnvConfig, Step, Transition};
use crate::env::vector::VectorEnv;
use crate::motion::Action;
use crate::util::statistics::derive_seed;

/// A worker's turn is half of its remaining steps, and at least this many.
const SHORTEST_TURN: usize = 16;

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
        let learners = config.learners() as u64;
        let recorder = |slot| Recorder {
            rng: Pcg64Mcg::seed_from_u64(derive_seed(exploration_seed, slot)),
            open: Trajectory::default(),
            closed: Vec::new(),
        };
        let slots = indices.iter().flat_map(|index| index * learners..(index + 1) * learners);
        Ok(Self { envs: VectorEnv::new(config, &seeds)?, recorders: slots.map(recorder).collect() })
    }

    /// Steps every environment `steps` times, with exploration noise on the actor's actions.
    fn play(&mut self, actor: &Actor, steps: usize, discount: f32) -> Result<()> {
        let ((inputs, outputs), mut sampler) = (actor.shape(), actor.sampler());
        let mut actions = vec![Action::default(); self.envs.slots()];
        let (mut batch, mut privileged, mut means) =
            (Vec::new(), Vec::new(), vec![0.0; actions.len() * outputs]);
        for _ in 0..steps {
            batch.clear();
            for observation in self.envs.observations() {
                match observation {
                    Some(observation) => batch.extend_from_slice(observation),
                    // The slot keeps its row, and its action is ignored.
                    None => batch.resize(batch.len() + inputs, 0.0),
                }
            }
            sampler.act(&batch, &mut means);
            for (slot, observation) in self.envs.observations().enumerate() {
                let Some(observation) = observation else { continue };
                let (action, recorder) = (&mut actions[slot], &mut self.recorders[slot]);
                *action = means[slot * outputs..][..outputs].iter().copied().collect();
                let log_density = sampler.explore(action, &mut recorder.rng);
                privileged.clear();
                self.envs.privileged(slot, &mut privileged);
                recorder.open.push(observation, &privileged, action, log_density);
            }
            self.envs.step(&actions, |slot, transition, step| {
                self.recorders[slot].record(transition, step, discount)
            })?;
        }
        Ok(())
    }

    fn take_trajectories(&mut self) -> impl Iterator<Item = Trajectory> {
        self.recorders.iter_mut().for_each(Recorder::close);
        self.recorders.iter_mut().flat_map(|recorder| recorder.closed.drain(..))
    }
}

/// Has every worker play `steps` steps. The threads take them in turns, a few steps at a time, so
/// that all finish together.
pub fn collect(
    workers: &mut [RolloutWorker],
    actor: &Actor,
    steps: usize,
    discount: f32,
) -> Result<Vec<Trajectory>> {
    let queue = Mutex::new(VecDeque::from_iter(workers.iter_mut().map(|worker| (worker, steps))));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let take_turns = |_: rayon::BroadcastContext<'_>| {
        for (worker, left) in std::iter::from_fn(|| lock().pop_front()) {
            let turn = (left / 2).max(SHORTEST_TURN).min(left);
            worker.play(actor, turn, discount)?;
            lock().extend((turn < left).then_some((worker, left - turn)));
        }
        Ok(())
    };
    rayon::broadcast(take_turns).into_iter().collect::<Result<()>>()?;
    drop(queue);
    Ok(workers.iter_mut().flat_map(RolloutWorker::take_trajectories).collect())
}
