//! All that a training run needs to go on. Episodes that were under way are begun anew.

use std::collections::{BTreeMap, BTreeSet};

use rabona_learning::{Actor, Ppo};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::config::TrainingConfig;
use crate::motion::Policy;
use crate::skills::{KICK, Repertoire};
use crate::training::checkpoint::Stored;
use crate::training::run::Run;
use crate::util::statistics::rounded;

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
    pub episode_seconds: f64,
    pub action_std: f64,
    pub measures: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub config: TrainingConfig,
    /// The commands that made the policy that the run started from.
    pub lineage: String,
    /// The network that the run started with, if that is known.
    pub start: Option<Actor>,
    /// The text of the motion that a kick's policy is a residual on.
    pub motion: Option<String>,
    pub ppo: Ppo,
    /// Earlier versions of the policy, for the opponent of a task that has one. The newest comes first.
    pub pool: Vec<Actor>,
    pub cpu_seconds: f64,
    pub log: Vec<Record>,
}

impl Stored for State {
    fn is_consistent(&self) -> bool {
        self.config.is_sound() && {
            let shape = (self.config.spec().inputs(), self.config.spec().outputs());
            self.ppo.has_shape(shape)
                && self.ppo.privileged_inputs() == self.config.task.privileged.width()
                && self.start.iter().chain(&self.pool).all(|actor| actor.has_shape(shape))
        }
    }
}

impl State {
    /// A run for a skill's policy, from a policy of any skill and robot type or from nothing.
    pub fn new(
        skill: &str,
        motions: &Repertoire,
        start: Option<&Policy>,
        config: TrainingConfig,
        run: &Run,
    ) -> Self {
        let rng = &mut Pcg64Mcg::seed_from_u64(run.seed(Stream::Weights as u64));
        let spec = config.spec();
        let inherit = |start: &Policy| start.actor.with_inputs(&spec.input_sources(&start.spec));
        let mut actor = start.map(inherit).unwrap_or_else(|| {
            let mut actor = Actor::random(spec.inputs(), &config.layers, spec.outputs(), rng);
            actor.set_action_std(FRESH_ACTION_STD);
            actor
        });
        if config.action_std > 0.0 {
            actor.set_action_std(config.action_std as f32);
        }
        let motion = || {
            start
                .and_then(|it| it.motion.as_ref())
                .unwrap_or_else(|| motions.shipped(KICK))
                .to_toml()
        };
        Self {
            motion: (skill == KICK).then(motion),
            lineage: start.map(|policy| policy.made_by.clone()).unwrap_or_default(),
            start: Some(actor.clone()),
            ppo: Ppo::new(actor, config.task.privileged.width(), rng),
            config,
            pool: Vec::new(),
            cpu_seconds: 0.0,
            log: Vec::new(),
        }
    }

    /// The log's rows under a header, with a column for every reward term.
    pub fn log_table(&self) -> Vec<Vec<String>> {
        let terms: BTreeSet<_> =
            self.log.iter().flat_map(|record| record.measures.keys().map(String::as_str)).collect();
        let header =
            ["updates", "seconds", "score", "episode_seconds", "action_std"].iter().chain(&terms);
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
