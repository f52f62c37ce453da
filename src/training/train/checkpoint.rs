//! All that a training run needs to go on. Episodes that were under way are begun anew.

use std::collections::{BTreeMap, BTreeSet};

use rabona_learning::{Actor, Ppo};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::config::TrainingConfig;
use crate::env::task::Task;
use crate::motion::Policy;
use crate::skills::{KICK, Repertoire};
use crate::training::origin::Origin;
use crate::training::output::Stored;
use crate::util::statistics::{derive_seed, rounded};

/// The exploration noise of a policy that starts from nothing.
const FRESH_ACTION_STD: f32 = 0.35;

/// The independent random streams of a run.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Weights,
    Environments,
    Shuffling,
    FinalEvaluation,
    Exploration,
}

/// One line of the log. `score` and `measures` are means over an episode.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub updates: u64,
    pub seconds: f64,
    pub score: f64,
    #[serde(alias = "trial_seconds")]
    pub episode_seconds: f64,
    #[serde(alias = "noise")]
    pub action_std: f64,
    pub measures: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    pub seed: u64,
    #[serde(default)]
    pub origin: Origin,
    #[serde(alias = "syllabus")]
    pub config: TrainingConfig,
    /// The commands that made the policy that the run started from.
    pub lineage: String,
    /// The network that the run started with. Version 1 did not keep it.
    #[serde(default)]
    pub start: Option<Actor>,
    /// The text of the motion that a kick's policy is a residual on.
    pub motion: Option<String>,
    pub ppo: Ppo,
    /// Earlier versions of the policy, for the opponent of a task that has one. The newest comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pool: Vec<Actor>,
    pub updates: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub log: Vec<Record>,
}

impl Stored for Checkpoint {
    fn is_consistent(&self) -> bool {
        let has_inputs = |inputs| {
            self.ppo.has_shape((inputs, 19))
                && self.start.iter().chain(&self.pool).all(|it| it.has_shape((inputs, 19)))
        };
        (has_inputs(66) || has_inputs(72)) && self.config.is_sound()
    }

    fn seed(&self) -> u64 {
        self.seed
    }

    fn origin(&mut self) -> &mut Origin {
        &mut self.origin
    }
}

impl Checkpoint {
    /// A run for the task's policy, from a policy of any skill and robot type or from nothing.
    pub fn new(
        task: &Task,
        motions: &Repertoire,
        start: Option<&Policy>,
        config: TrainingConfig,
        seed: u64,
        origin: Origin,
    ) -> Self {
        let rng = &mut Pcg64Mcg::seed_from_u64(derive_seed(seed, Stream::Weights as u64));
        let spec = motions.default_spec(task.name);
        let mut actor = start.map(|policy| policy.actor.clone()).unwrap_or_else(|| {
            let mut actor = Actor::random(spec.inputs(), &config.layers, spec.outputs(), rng);
            actor.set_action_std(FRESH_ACTION_STD);
            actor
        });
        if task.has_opponent {
            actor.widen(spec.inputs());
        }
        if config.action_std > 0.0 {
            actor.set_action_std(config.action_std as f32);
        }
        let inherited = start.and_then(|policy| policy.motion.clone());
        let motion = inherited.unwrap_or_else(|| motions.shipped(KICK).clone());
        Self {
            motion: (task.name == KICK).then(|| motion.to_toml()),
            seed,
            origin,
            config,
            lineage: start.map(|policy| policy.made_by.clone()).unwrap_or_default(),
            start: Some(actor.clone()),
            ppo: Ppo::new(actor, rng),
            pool: Vec::new(),
            updates: 0,
            seconds: 0.0,
            cpu_seconds: 0.0,
            log: Vec::new(),
        }
    }

    /// The seed of a stream for the next update.
    pub fn seed_of(&self, stream: Stream) -> u64 {
        derive_seed(derive_seed(self.seed, stream as u64), self.updates)
    }

    /// The log's rows under a header, with a column for every reward term.
    pub fn log_table(&self) -> Vec<Vec<String>> {
        let terms: BTreeSet<_> =
            self.log.iter().flat_map(|record| record.measures.keys().map(String::as_str)).collect();
        let header = ["updates", "seconds", "score", "trial_seconds", "noise"].iter().chain(&terms);
        let row = |record: &Record| {
            let Record { updates, seconds, score, episode_seconds, action_std, .. } = *record;
            let terms = terms.iter().map(|&name| record.measures.get(name).copied().unwrap_or(0.0));
            let values = [updates as f64, seconds, score, episode_seconds, action_std].into_iter();
            values.chain(terms).map(|value| rounded(value, 3).to_string()).collect()
        };
        let header = header.map(ToString::to_string).collect();
        [header].into_iter().chain(self.log.iter().map(row)).collect()
    }
}
