//! PPO over many twins. The policy is played by the agent's own code, and sees only its beliefs.

mod classroom;
mod syllabus;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use classroom::{Classroom, Curriculum, Tally};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rabona_learning::{Actor, Ppo};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use syllabus::Syllabus;

use crate::document::Place;
use crate::env::drill::AnyDrill;
use crate::env::tasks::Task;
use crate::motion::{ACTIONS, KICK, Motion, OBSERVATIONS, Policy, Repertoire};
use crate::training::output::Stored;
use crate::util::statistics::derive_seed;

/// A run's new critic gets so many updates before it may change a policy that has been trained.
const WARM_UP: u64 = 25;
/// Over the second half of a run, updates shrink to this share of their size.
const LAST_STRIDE: f64 = 0.2;
const FRESH_NOISE: f32 = 0.35;

/// What a seed is derived for.
enum Use {
    Weights,
    Classrooms,
    Shuffling,
    FinalEvaluation,
}

/// One line of the log. `score` and `measures` are means over a trial.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub updates: u64,
    pub seconds: f64,
    pub score: f64,
    pub trial_seconds: f64,
    pub noise: f64,
    pub measures: BTreeMap<String, f64>,
}

/// Everything that a run needs to go on. Trials that were under way are begun anew.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    version: u32,
    pub seed: u64,
    pub syllabus: Syllabus,
    /// The commands that made the policy that the run started from.
    pub lineage: String,
    /// The text of the motion that a kick corrects.
    motion: Option<String>,
    ppo: Ppo,
    pub updates: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub log: Vec<Record>,
}

impl Stored for Checkpoint {
    const VERSION: u32 = 1;

    fn is_consistent(&self) -> bool {
        self.ppo.has_shape((OBSERVATIONS, ACTIONS)) && self.syllabus.is_sound()
    }
}

impl Checkpoint {
    /// A run from a policy of any skill and robot type, or from nothing.
    pub fn new(
        task: Task,
        company: &Repertoire,
        start: Option<&Policy>,
        syllabus: Syllabus,
        seed: u64,
    ) -> Self {
        let rng = &mut Pcg64Mcg::seed_from_u64(derive_seed(seed, Use::Weights as u64));
        let mut actor = start.map(|policy| policy.actor.clone()).unwrap_or_else(|| {
            let mut actor = Actor::random(OBSERVATIONS, &syllabus.layers, ACTIONS, rng);
            actor.set_noise(FRESH_NOISE);
            actor
        });
        if syllabus.noise > 0.0 {
            actor.set_noise(syllabus.noise as f32);
        }
        let motion =
            start.and_then(|policy| policy.motion.as_ref()).unwrap_or(company.shipped(KICK));
        Self {
            motion: matches!(task, Task::Kick).then(|| motion.to_toml()),
            version: Self::VERSION,
            seed,
            syllabus,
            lineage: start.map(|policy| policy.made_by.clone()).unwrap_or_default(),
            ppo: Ppo::new(actor, rng),
            updates: 0,
            seconds: 0.0,
            cpu_seconds: 0.0,
            log: Vec::new(),
        }
    }
}

pub struct Trainer {
    name: &'static str,
    drill: Box<dyn AnyDrill>,
    /// The motions that the policy plays among.
    company: Repertoire,
    motion: Option<Arc<Motion>>,
    pub state: Checkpoint,
    classrooms: Vec<Classroom>,
    /// Since the last line of the log.
    tally: Tally,
}

impl Trainer {
    pub fn new(task: Task, company: &Repertoire, state: Checkpoint) -> Result<Self> {
        let seed = derive_seed(derive_seed(state.seed, Use::Classrooms as u64), state.updates);
        let classroom = |index| Classroom::new(derive_seed(seed, index as u64));
        Ok(Self {
            name: task.name(),
            drill: task
                .lesson()
                .with_context(|| format!("{} is tuned, and not trained", task.name()))?,
            company: company.clone(),
            motion: state
                .motion
                .as_deref()
                .map(|text| Policy::parse_motion(&Place::file("the checkpoint"), text))
                .transpose()?,
            classrooms: (0..state.syllabus.twins).map(classroom).collect(),
            state,
            tally: Tally::default(),
        })
    }

    /// A seed that training has not seen.
    pub fn unseen_seed(&self) -> u64 {
        derive_seed(self.state.seed, Use::FinalEvaluation as u64)
    }

    /// What has been learned so far.
    pub fn policy(&self) -> Policy {
        Policy {
            robot_type: self.company.robot_type(),
            actor: self.state.ppo.actor().clone(),
            motion: self.motion.clone(),
            flights: Vec::new(),
            made_by: self.state.lineage.clone(),
        }
    }

    /// The motions with that policy among them.
    pub fn repertoire(&self) -> Arc<Repertoire> {
        let mut repertoire = self.company.clone();
        repertoire.policies.insert(self.name.to_owned(), self.policy().into());
        repertoire.into()
    }

    /// Practises, and learns from that. `done` is the share of the run that is over.
    pub fn advance(&mut self, done: f64) -> Result<()> {
        let (started, cpu_before) = (Instant::now(), cpu_seconds());
        let Checkpoint { syllabus, updates, seed, lineage, .. } = &self.state;
        let curriculum = Curriculum {
            name: self.name,
            drill: self.drill.as_ref(),
            syllabus,
            repertoire: self.repertoire(),
            level: ((updates + 1) as f64 / (syllabus.ramp + 1) as f64).min(1.0),
        };
        let share = syllabus.decisions.div_ceil(syllabus.twins).max(2);
        let practice = self.classrooms.par_iter_mut().map(|room| room.practise(&curriculum, share));
        let mut trajectories = Vec::new();
        for (played, tally) in practice.collect::<Result<Vec<_>>>()? {
            trajectories.extend(played);
            self.tally.add(&tally);
        }

        let mut settings = syllabus.ppo;
        let stride = (1.0 - (1.0 - LAST_STRIDE) * (2.0 * done - 1.0)).min(1.0);
        settings.divergence *=
            if *updates < WARM_UP && !lineage.is_empty() { 0.0 } else { stride as f32 };
        let seed = derive_seed(derive_seed(*seed, Use::Shuffling as u64), *updates);
        self.state.ppo.update(&trajectories, &settings, &mut Pcg64Mcg::seed_from_u64(seed));
        self.state.updates += 1;
        self.state.seconds += started.elapsed().as_secs_f64();
        self.state.cpu_seconds += cpu_seconds() - cpu_before;
        Ok(())
    }

    /// Adds a line to the log for the updates since the last.
    pub fn take_stock(&mut self) {
        let Tally { trials, reward, seconds, measures } = std::mem::take(&mut self.tally);
        let trials = trials.max(1) as f64;
        self.state.log.push(Record {
            updates: self.state.updates,
            seconds: self.state.seconds,
            score: reward / trials,
            trial_seconds: seconds / trials,
            noise: self.state.ppo.actor().noise().into(),
            measures: measures
                .into_iter()
                .map(|(name, sum)| (name.to_owned(), sum / trials))
                .collect(),
        });
    }
}

fn cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_SELF);
    usage.map_or(0.0, |usage| {
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    })
}
