//! Our own training tasks, as a batch that is reset and stepped from outside.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::batch::{Batch, BatchOptions, Image, Slot, action_of, blank_observation};
use super::robot::RobotOptions;
use crate::document::unknown;
use crate::env::config::TaskConfig;
use crate::env::environment::{Env, EnvConfig};
use crate::env::registry::Registry;
use crate::env::simulation::Simulation;
use crate::launch;
use crate::motion::{Action, Observation};

/// A task with an opponent needs the pool of earlier policies that `rabona train` keeps.
pub fn training_tasks() -> Vec<&'static str> {
    let registry = Registry::default();
    let tasks = registry.tasks().filter(|task| task.training.is_some() && !task.has_opponent);
    tasks.map(|task| task.name).collect()
}

#[derive(Debug, Deserialize)]
struct TaskOptions {
    #[serde(flatten)]
    robot: RobotOptions,
    #[serde(flatten)]
    batch: BatchOptions,
    weights: BTreeMap<String, f64>,
    level: f64,
    push: Option<f64>,
}

impl TaskOptions {
    fn config(&self) -> Result<EnvConfig> {
        let (registry, names, skill) = (Registry::default(), training_tasks(), &self.robot.skill);
        let task = registry.get(skill).filter(|task| names.contains(&task.name));
        let task = task.and_then(|task| Some((task.name, task.training.as_ref()?)));
        let (policy, training) = task.with_context(|| unknown("task", skill, names.clone()))?;
        let setup = self.robot.training_setup()?;
        let defaults = training.defaults(policy, setup.repertoire.robot_type().robot())?;
        let TaskConfig { mut weights, push, .. } = defaults.config;
        for (term, &weight) in &self.weights {
            weights.set(term, weight, &defaults.reward_terms)?;
        }
        let is_on_server = self.robot.server.is_some();
        let push = self.push.unwrap_or(if is_on_server { 0.0 } else { push });
        ensure!((0.0..=5.0).contains(&push), "push must be 0 to 5 m/s");
        ensure!(!is_on_server || push == 0.0, "a server cannot push a robot, so push must be 0");
        let task = TaskConfig { weights, push, ..TaskConfig::default() };
        let mut config = EnvConfig::new(policy, training, task, setup)?;
        config.level = checked_level(self.level)?;
        Ok(config)
    }
}

fn checked_level(level: f64) -> Result<f64> {
    ensure!((0.0..=1.0).contains(&level), "level must be 0 to 1");
    Ok(level)
}

/// What a step has brought one environment.
#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    reward: f64,
    terminated: bool,
    truncated: bool,
}

struct TaskSlot {
    env: Env,
    /// An episode that ends while another skill plays keeps the policy's last input.
    observation: Observation,
    outcome: Outcome,
}

impl TaskSlot {
    fn observe(&mut self) -> Result<()> {
        self.env.simulation().observe()?;
        if let Some(observation) = self.env.observation(0) {
            self.observation = observation.iter().copied().collect();
        }
        Ok(())
    }

    fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        seed.into_iter().for_each(|seed| self.env.reseed(seed));
        self.env.reset()?;
        self.env.statistics = Default::default();
        self.observe()
    }

    fn step(&mut self, action: Action) -> Result<()> {
        let step = self.env.step(&[action])?;
        let (reward, terminated, truncated) =
            (step.transitions[0].total, step.terminated, step.truncated);
        self.outcome = Outcome { reward, terminated, truncated };
        self.observe()
    }
}

impl Slot for TaskSlot {
    fn sim(&mut self) -> &mut dyn Simulation {
        self.env.simulation()
    }

    fn observation(&self) -> &Observation {
        &self.observation
    }
}

pub struct TaskBatch {
    batch: Batch<TaskSlot>,
    config: Arc<EnvConfig>,
}

impl TaskBatch {
    pub fn new(options: &str) -> Result<Self> {
        let options: TaskOptions = serde_json::from_str(options)?;
        let config = Arc::new(options.config()?);
        let batch = Batch::new(&options.batch, || {
            let open = |command| launch::open(Some(command), &config.setup, 0);
            let server = options.robot.server.as_deref().map(open).transpose()?;
            let env = Env::new(config.clone(), server, 0)?;
            Ok(TaskSlot { env, observation: blank_observation(), outcome: Outcome::default() })
        })?;
        Ok(Self { batch, config })
    }

    /// Starts a new episode wherever `mask` says, from its seed if it has one.
    pub fn reset(&mut self, mask: &[bool], seeds: &[Option<u64>]) -> Result<()> {
        self.batch.for_each(mask, |index, slot| slot.reset(seeds[index]))
    }

    /// Returns the rewards, and which episodes have been terminated and truncated.
    pub fn step(
        &mut self,
        mask: &[bool],
        actions: &[f32],
    ) -> Result<(Vec<f64>, Vec<bool>, Vec<bool>)> {
        self.batch
            .for_each(mask, |index, slot| slot.step(action_of(actions, mask.len(), index)))?;
        let outcomes = self.batch.slots.iter_mut().map(|slot| std::mem::take(&mut slot.outcome));
        Ok(outcomes.map(|it| (it.reward, it.terminated, it.truncated)).collect())
    }

    pub fn observations(&self) -> Vec<f32> {
        self.batch.observations()
    }

    pub fn terms(&self, index: usize) -> Vec<(&'static str, f64)> {
        self.batch.slots[index].env.statistics.terms.iter().collect()
    }

    pub fn weights(&self) -> Vec<(String, f64)> {
        self.config.task.weights.iter().map(|(term, weight)| (term.to_owned(), weight)).collect()
    }

    pub fn set_level(&mut self, level: f64) -> Result<()> {
        Arc::make_mut(&mut self.config).level = checked_level(level)?;
        self.batch.slots.iter_mut().for_each(|slot| slot.env.configure(self.config.clone()));
        Ok(())
    }

    pub fn render(&mut self, index: usize) -> Result<Image> {
        self.batch.render(index)
    }

    pub fn show(&mut self) -> Result<()> {
        self.batch.show(self.config.policy)
    }
}
