//! A training task's TOML file: how PPO learns, and what counts as good.

use rabona_learning::PpoSettings;
use serde::{Deserialize, Serialize};

use crate::document::{Entry, FileError, Place};
use crate::env::drill::{FALLS, SELF_COLLISIONS};
use crate::env::tasks::{Task, Weights};

const KEYS: [&str; 18] = [
    "version",
    "start",
    "layers",
    "twins",
    "decisions",
    "epochs",
    "minibatch",
    "divergence",
    "entropy",
    "noise",
    "horizon",
    "trace",
    "critic_rate",
    "outliers",
    "ramp",
    "push",
    "retries",
    "weights",
];

/// `training/common.toml` says what each field means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Syllabus {
    pub start: String,
    pub layers: [usize; 2],
    pub twins: usize,
    pub decisions: usize,
    pub ppo: PpoSettings,
    pub noise: f64,
    pub horizon: f64,
    pub ramp: u64,
    pub push: f64,
    pub retries: u32,
    pub weights: Weights,
}

impl Syllabus {
    /// The settings of all tasks, under the task's own, under the user's file if there is one.
    pub fn new(task: Task, file: Option<&Entry>) -> Result<Self, FileError> {
        let measures = task.lesson().map_or(&[][..], |lesson| lesson.measures());
        let (own, weights) = match task {
            Task::Walk => (include_str!("../../../training/walk.toml"), Weights::default()),
            Task::Sprint => (include_str!("../../../training/sprint.toml"), Weights::default()),
            Task::Kick => (include_str!("../../../training/kick.toml"), Weights::default()),
            Task::Dribble => (include_str!("../../../training/dribble.toml"), Weights::default()),
            Task::GetUp | Task::Dive | Task::Score | Task::Own(_) => ("", Weights::ones(measures)),
        };
        let known = [measures, &[FALLS, SELF_COLLISIONS]].concat();
        let mut syllabus = Self { weights, ..Self::default() };
        for (name, text) in
            [("common", include_str!("../../../training/common.toml")), (task.name(), own)]
        {
            syllabus.read(
                &Entry::parse(&Place::file(format!("training/{name}.toml")), text)?,
                &known,
            )?;
        }
        file.map_or(Ok(()), |file| syllabus.read(file, &known))?;
        Ok(syllabus)
    }

    fn read(&mut self, file: &Entry, measures: &[&str]) -> Result<(), FileError> {
        file.read_each(|entry| {
            let count = |range| entry.count_in(range).map(|count| count as usize);
            match entry.key.as_str() {
                "start" => self.start = entry.text()?.to_lowercase(),
                "layers" => {
                    self.layers = entry.pair_in(&(1.0..=512.0))?.map(|width| width as usize)
                }
                "twins" => self.twins = count(1..=4096)?,
                "decisions" => self.decisions = count(64..=1 << 20)?,
                "epochs" => self.ppo.epochs = count(1..=100)?,
                "minibatch" => self.ppo.minibatch = count(16..=1 << 20)?,
                "divergence" => self.ppo.divergence = entry.number_in(&(0.0..=1.0))? as f32,
                "entropy" => self.ppo.entropy = entry.number_in(&(-1.0..=1.0))? as f32,
                "noise" => self.noise = entry.number_in(&(0.0..=10.0))?,
                "horizon" => self.horizon = entry.number_in(&(0.04..=1000.0))?,
                "trace" => self.ppo.trace = entry.number_in(&(0.0..=1.0))? as f32,
                "critic_rate" => self.ppo.critic_rate = entry.number_in(&(0.0..=1.0))? as f32,
                "outliers" => self.ppo.outliers = entry.number_in(&(1.0..=1e6))? as f32,
                "ramp" => self.ramp = entry.count_in(0..=1_000_000)?,
                "push" => self.push = entry.number_in(&(0.0..=5.0))?,
                "retries" => self.retries = entry.count_in(0..=1000)? as u32,
                "weights" => self.weights.read(entry, measures)?,
                _ => return Err(entry.unknown("key", KEYS)),
            }
            Ok(())
        })
    }

    /// Whether one that was read back from a checkpoint can be trained with.
    pub fn is_sound(&self) -> bool {
        (1..=4096).contains(&self.twins)
            && self.decisions <= 1 << 20
            && self.ppo.minibatch > 0
            && self.horizon > 0.0
    }
}
