//! What `eval`, `tune` and `train` need to know of a task.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::Robot;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::config::{COMMON, EPISODE, EVAL, Numbers, TaskConfig, TaskDefaults, shipped_files};
use super::drill::AnyDrill;
use super::measures::{FALLS, Measures, SELF_COLLISIONS, Summary};
use super::simulation::{Setup, Simulation, new_scene};
use super::weights::Weights;
use crate::document::{Entry, FileError, Place};
use crate::skills::{Repertoire, intern};
use crate::util::statistics::derive_seed;

/// Plays the episodes in parallel. `play` gets each one's seed.
pub fn for_seeds<T: Send>(
    episodes: u32,
    seed: u64,
    play: &(dyn Fn(u64) -> Result<T> + Sync),
) -> Result<Vec<T>> {
    (0..episodes).into_par_iter().map(|index| play(derive_seed(seed, index.into()))).collect()
}

/// Why episodes are played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Long episodes, alike on the twin and on a server.
    Measuring,
    /// Short and hard ones, with pushes of up to this many m/s.
    Tuning { push: f64 },
}

/// An episode whose opening has been played. Any number of candidates can play the rest.
pub type Prepared<Candidate> = Arc<dyn Fn(&Candidate) -> Result<Measures> + Send + Sync>;

/// Prepares an episode that tests the named motion file, from a seed.
pub type Prepare = fn(&str, &Setup, Purpose, u64) -> Result<Prepared<Arc<Repertoire>>>;

pub type LearnedTuning = fn(&Repertoire) -> Option<Tuning>;

type Play = dyn Fn(&mut dyn Simulation, Purpose, &mut Pcg64Mcg) -> Result<Measures> + Send + Sync;

#[derive(Clone)]
pub struct Task {
    pub name: &'static str,
    pub measures: Vec<(&'static str, Summary)>,
    pub default_episodes: u32,
    pub robots: usize,
    /// Whether the last of them is an opponent.
    pub has_opponent: bool,
    /// Whether the first of them is the keeper.
    pub has_keeper: bool,
    play: Arc<Play>,
    pub tuning: Option<Tuning>,
    /// In its place, if a policy among these motions plays the task's skill.
    pub learned_tuning: Option<LearnedTuning>,
    pub training: Option<Training>,
}

/// How `tune` searches a task's motions.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    /// The motion files that it changes, each in a search of its own.
    pub files: Vec<&'static str>,
    /// The text of its default task file, and the weights that this starts from.
    pub defaults: String,
    pub weights: Weights,
    /// The measures that can be weighted, if they are not the task's.
    pub measures: Option<Vec<(&'static str, Summary)>>,
    /// What plays in place of the task's own episodes, given the weights.
    pub course: Option<fn(&Weights) -> Task>,
    /// Whether the episodes heed a task file's `push`.
    pub has_pushes: bool,
    /// Whether it steers a policy. Its file then holds parameters of skills, and no motion.
    pub is_for_policy: bool,
    /// Whether the file is a kick, which stores its measured flight.
    pub is_kick: bool,
    /// For an episode with a long opening, which the candidates then share.
    pub prepare: Option<Prepare>,
    /// For how many generations a search gets fresh episodes before it meets the same again.
    pub fresh_generations: u64,
    /// The verdict takes this multiple of the episodes of `eval`, where gains are small beside their noise.
    pub verdict_factor: u32,
}

impl Tuning {
    pub fn new(files: &[&'static str], defaults: &str) -> Self {
        Self {
            files: files.to_vec(),
            defaults: defaults.to_owned(),

            fresh_generations: u64::MAX,
            verdict_factor: 1,
            ..Self::default()
        }
    }

    /// The name of the file, if it tunes the parameters of skills.
    pub fn skills_file(&self) -> Option<&'static str> {
        self.files.first().copied().filter(|_| self.is_for_policy)
    }
}

/// How `train` learns the policy of a task's name.
#[derive(Clone, Debug)]
pub struct Training {
    pub drill: Box<dyn AnyDrill>,
    /// The task whose shipped config has our drill's `[episode]`. A user's drill has none.
    drill_task: Option<&'static str>,
    /// Whether the drill heeds a task file's `flat_out`.
    has_flat_out: bool,
    /// The weights of `eval`'s measures in the verdict. Without them, those are the reward terms.
    pub objective: Option<Weights>,
}

impl Training {
    /// With one of our drills, which is that of `drill_task`.
    pub fn new(drill_task: &'static str, drill: impl AnyDrill, objective: &[(&str, f64)]) -> Self {
        let (drill_task, objective) = (Some(drill_task), Some(Weights::new(objective)));
        Self { drill: drill.boxed(), drill_task, has_flat_out: true, objective }
    }

    pub fn of_own_drill(drill: Box<dyn AnyDrill>) -> Self {
        Self { drill, drill_task: None, has_flat_out: false, objective: None }
    }

    pub fn without_flat_out(self) -> Self {
        Self { has_flat_out: false, ..self }
    }

    /// Whether the drill begins with a reset of its own, so that the usual one can be saved.
    pub fn drill_resets(&self) -> bool {
        self.drill_task.is_some()
    }

    /// The config of the task of this name, before any task file.
    pub fn defaults(&self, name: &str, robot: Robot) -> Result<TaskDefaults, FileError> {
        let (spec, mut config) = (self.drill.spec(), TaskConfig::default());
        let (files, shared) = match self.drill_task {
            Some(task) => {
                let shared = Numbers::defined_in(&shipped_files(task, robot)?, EPISODE)?;
                (shipped_files(name, robot)?, shared)
            }
            None => {
                config.weights = Weights::ones(spec.measures);
                let own =
                    Entry::parse(&Place::file(format!("the CONFIG of `{name}`")), spec.config)?;
                ([shipped_files(COMMON, robot)?, vec![own]].concat(), Numbers::default())
            }
        };
        let episode = shared.with(&Numbers::defined_in(&files, EPISODE)?);
        let eval = Numbers::defined_in(&files, EVAL)?;
        let reward_terms = [spec.measures, &[FALLS, SELF_COLLISIONS]].concat();
        TaskDefaults { files, reward_terms, has_flat_out: self.has_flat_out, episode, eval, config }
            .with_own_files()
    }
}

impl Task {
    /// A task for one robot that can only be measured.
    pub fn new(
        name: &'static str,
        measures: &[(&'static str, Summary)],
        default_episodes: u32,
        play: impl Fn(&mut dyn Simulation, Purpose, &mut Pcg64Mcg) -> Result<Measures>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let (measures, play) = (measures.to_vec(), Arc::new(play));
        Self {
            name,
            measures,
            default_episodes,
            robots: 1,
            has_opponent: false,
            has_keeper: false,
            play,
            tuning: None,
            learned_tuning: None,
            training: None,
        }
    }

    /// The name of the policy that it trains.
    pub fn skill(&self) -> &'static str {
        intern(&self.name.replace('-', "_"))
    }

    pub fn tuned(self, tuning: Tuning) -> Self {
        Self { tuning: Some(tuning), ..self }
    }

    pub fn tuned_when_learned(self, tuning: LearnedTuning) -> Self {
        Self { learned_tuning: Some(tuning), ..self }
    }

    pub fn trained(self, training: Training) -> Self {
        Self { robots: training.drill.spec().robots, training: Some(training), ..self }
    }

    pub fn against_opponent(self) -> Self {
        Self { has_opponent: true, ..self }
    }

    pub fn for_keeper(self) -> Self {
        Self { has_keeper: true, ..self }
    }

    /// The setup with this task's robots.
    pub fn setup(&self, setup: Setup) -> Setup {
        let Self { robots, has_opponent, has_keeper, .. } = *self;
        Setup { robots, has_opponent, has_keeper, ..setup }
    }

    pub fn play(&self, sim: &mut dyn Simulation, purpose: Purpose, seed: u64) -> Result<Measures> {
        (self.play)(sim, purpose, &mut Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn play_on_twin(&self, setup: &Setup, purpose: Purpose, seed: u64) -> Result<Measures> {
        self.play(new_scene(&self.setup(setup.clone()), seed).as_mut(), purpose, seed)
    }

    /// An episode that tests one file. Its opening is played with the motions of `setup`.
    pub fn prepare(
        &self,
        file: &str,
        setup: &Setup,
        purpose: Purpose,
        seed: u64,
    ) -> Result<Prepared<Arc<Repertoire>>> {
        if let Some(prepare) = self.tuning.as_ref().and_then(|tuning| tuning.prepare) {
            return prepare(file, setup, purpose, seed);
        }
        let (task, setup) = (self.clone(), setup.clone());
        Ok(Arc::new(move |candidate| task.play_on_twin(&setup.with(candidate), purpose, seed)))
    }
}
