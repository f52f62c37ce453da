//! A training task's TOML file: PPO's settings, the policy's inputs and outputs, and the environment's half.

use rabona_learning::{Notes, Optimiser, PpoConfig};
use serde::{Deserialize, Serialize};

use crate::document::{Entry, FileError, unknown};
use crate::env::config::{TaskConfig, TaskDefaults};
use crate::motion::PolicySpec;

const MAX_ENVS: usize = 4096;
const MAX_BATCH: usize = 1 << 20;

const KEYS: &str = "version start layers num_envs batch_size epochs minibatch_size target_kl entropy_coef \
    action_std horizon gae_lambda critic_learning_rate advantage_clip curriculum_updates optimiser";

/// `training/common.toml` says what each field means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrainingConfig {
    pub start: String,
    pub layers: [usize; 2],
    pub num_envs: usize,
    pub batch_size: usize,
    pub ppo: PpoConfig,
    pub action_std: f64,
    pub horizon: f64,
    pub curriculum_updates: u64,
    /// What the policy observes and moves, as its file will say it.
    spec: Notes,
    #[serde(flatten)]
    pub task: TaskConfig,
}

impl TrainingConfig {
    /// The common defaults, under the task's own. `policies` are the names that `start` may have.
    pub fn new(
        task: &TaskDefaults,
        spec: &PolicySpec,
        policies: &[String],
    ) -> Result<Self, FileError> {
        let config = Self { spec: spec.notes(), task: task.config.clone(), ..Self::default() };
        task.files.iter().try_fold(config, |config, file| config.with_file(file, task, policies))
    }

    /// The same with what a task file sets.
    pub fn with_file(
        mut self,
        file: &Entry,
        task: &TaskDefaults,
        policies: &[String],
    ) -> Result<Self, FileError> {
        file.read_each(|entry| {
            let count = |least, most: usize| Ok(entry.count_in(least..=most as u64)? as usize);
            let number = |range| entry.number_in(&range).map(|number| number as f32);
            match entry.key.as_str() {
                "start" => self.start = read_start(entry, policies)?,
                "layers" => {
                    let widths = entry.read_items(2, |width| width.count_in(1..=512))?;
                    self.layers = [widths[0], widths[1]].map(|width| width as usize)
                }
                "num_envs" => self.num_envs = count(1, MAX_ENVS)?,
                "batch_size" => self.batch_size = count(64, MAX_BATCH)?,
                "epochs" => self.ppo.epochs = count(1, 100)?,
                "minibatch_size" => self.ppo.minibatch_size = count(16, MAX_BATCH)?,
                "target_kl" => self.ppo.target_kl = number(0.0..=1.0)?,
                "entropy_coef" => self.ppo.entropy_coef = number(-1.0..=1.0)?,
                "action_std" => self.action_std = entry.number_in(&(0.0..=10.0))?,
                "horizon" => self.horizon = entry.number_in(&(0.04..=1000.0))?,
                "gae_lambda" => self.ppo.gae_lambda = number(0.0..=1.0)?,
                "critic_learning_rate" => self.ppo.critic_learning_rate = number(0.0..=1.0)?,
                "advantage_clip" => self.ppo.advantage_clip = number(1.0..=1e6)?,
                "curriculum_updates" => self.curriculum_updates = entry.count_in(0..=1_000_000)?,
                "optimiser" => {
                    self.ppo.optimiser =
                        entry.choice(&[("adam", Optimiser::Adam), ("soap", Optimiser::Soap)])?
                }
                key if TaskConfig::KEYS.contains(&key) => self.task.read_key(entry, task)?,
                key if PolicySpec::KEYS.contains(&key) => {
                    let mut spec = self.spec();
                    spec.read_key(entry)?;
                    self.spec = spec.notes();
                }
                _ => {
                    let keys = KEYS.split(' ').chain(TaskConfig::KEYS).chain(PolicySpec::KEYS);
                    return Err(entry.unknown("key", keys));
                }
            }
            Ok(())
        })?;
        Ok(self)
    }

    pub fn spec(&self) -> PolicySpec {
        PolicySpec::from_notes(&self.spec)
            .expect("a spec has written them, or `is_sound` has read them")
    }

    /// Whether one that was read back from a checkpoint can be trained with.
    pub fn is_sound(&self) -> bool {
        (1..=MAX_ENVS).contains(&self.num_envs)
            && self.batch_size <= MAX_BATCH
            && self.ppo.minibatch_size > 0
            && PolicySpec::from_notes(&self.spec).is_ok()
            && self.horizon > 0.0
    }
}

fn read_start(entry: &Entry, policies: &[String]) -> Result<String, FileError> {
    let name = entry.text()?.to_lowercase();
    match name.is_empty() || policies.contains(&name) {
        true => Ok(name),
        false => {
            Err(entry.place.error(unknown("policy", &name, policies.iter().map(String::as_str))))
        }
    }
}
