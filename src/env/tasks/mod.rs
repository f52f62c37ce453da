//! Trials of a skill, played through the agent's own code. `eval` and `tune` share them.

mod dive;
mod dribble;
mod get_up;
pub mod kick;
mod own;
mod score;
mod sprint;
mod walk;
mod weights;

use std::sync::Arc;

use anyhow::Result;
pub use get_up::stumble;
pub use own::OwnTask;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
pub use weights::Weights;

use crate::env::arena::{Arena, TwinArena};
use crate::env::drill::AnyDrill;
use crate::env::lessons::{DribbleLesson, KickLesson, RoamingLesson};
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::motion::{
    DIVE, DRIBBLE, GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, KICK, Repertoire, SPRINT, WALK,
};

/// What a trial found, by name. A yes is 1, and a no is 0.
#[derive(Clone, Debug, Default)]
pub struct Measures(Vec<(&'static str, f64)>);

impl Measures {
    /// Adds to a measure, which starts at zero.
    pub fn add(&mut self, name: &'static str, value: impl Into<f64>) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum += value.into(),
            None => self.0.push((name, value.into())),
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (&'static str, f64)> {
        self.0.drain(..)
    }

    pub fn get(&self, name: &str) -> Option<f64> {
        self.0.iter().find_map(|&(known, value)| (known == name).then_some(value))
    }
}

/// How `eval` sums up a measure over the trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Summary {
    Median,
    Mean,
    Total,
    /// It only guides the tuner.
    Hidden,
}

/// Why trials are played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Long trials, alike on the twin and on a server.
    Measuring,
    /// Short and hard ones, with pushes of up to this many m/s.
    Tuning { push: f64 },
}

/// A trial on the twin that waits for the motions to try.
pub type Rehearsal = Arc<dyn Fn(&Arc<Repertoire>) -> Measures + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub enum Task {
    Walk,
    GetUp,
    Kick,
    Sprint,
    Dribble,
    Dive,
    Score,
    Own(&'static OwnTask),
}

impl Task {
    pub const BUILT_IN: [Self; 7] =
        [Self::Walk, Self::GetUp, Self::Kick, Self::Sprint, Self::Dribble, Self::Dive, Self::Score];

    pub fn name(self) -> &'static str {
        match self {
            Self::Walk => WALK,
            Self::GetUp => "get-up",
            Self::Kick => KICK,
            Self::Sprint => SPRINT,
            Self::Dribble => DRIBBLE,
            Self::Dive => DIVE,
            Self::Score => "score",
            Self::Own(task) => task.name,
        }
    }

    /// The motion files that it tunes, each in a search of its own.
    pub fn files(self) -> &'static [&'static str] {
        match self {
            Self::Walk => &[WALK],
            Self::GetUp => &[GET_UP_FRONT, GET_UP_BACK, GET_UP_SIDE],
            Self::Kick => &[KICK],
            Self::Dive => &[DIVE],
            Self::Sprint | Self::Dribble | Self::Score => &[],
            Self::Own(task) => std::slice::from_ref(&task.name),
        }
    }

    /// The drill in which the policy of its name is trained.
    pub fn lesson(self) -> Option<Box<dyn AnyDrill>> {
        Some(match self {
            Self::Walk => Box::new(RoamingLesson::WALK),
            Self::GetUp | Self::Dive | Self::Score => return None,
            Self::Kick => Box::new(KickLesson::default()),
            Self::Sprint => Box::new(RoamingLesson::SPRINT),
            Self::Dribble => Box::new(DribbleLesson::default()),
            Self::Own(task) => task.drill.clone(),
        })
    }

    pub fn can_be_tuned(self) -> bool {
        !self.files().is_empty()
    }

    pub fn can_be_trained(self) -> bool {
        self.lesson().is_some()
    }

    pub fn measures(self) -> &'static [(&'static str, Summary)] {
        match self {
            Self::Walk => walk::MEASURES,
            Self::GetUp => get_up::MEASURES,
            Self::Kick => kick::MEASURES,
            Self::Sprint => sprint::MEASURES,
            Self::Dribble => dribble::MEASURES,
            Self::Dive => dive::MEASURES,
            Self::Score => score::MEASURES,
            Self::Own(task) => &task.measures,
        }
    }

    /// For how many generations a search gets fresh trials before it meets the same again. A fall
    /// takes longer to bring about than to get up from.
    pub fn fresh_generations(self) -> u64 {
        if matches!(self, Self::GetUp) { 3 } else { u64::MAX }
    }

    pub fn default_trials(self) -> u32 {
        match self {
            Self::Walk | Self::Own(_) => 20,
            Self::GetUp | Self::Dive => 100,
            Self::Kick | Self::Sprint | Self::Dribble | Self::Score => 40,
        }
    }

    pub fn trial(self, arena: &mut dyn Arena, purpose: Purpose, seed: u64) -> Result<Measures> {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        match self {
            Self::Walk => walk::trial(arena, purpose, rng),
            Self::GetUp => get_up::trial(arena, purpose, rng),
            Self::Kick => kick::trial(arena, purpose, rng),
            Self::Sprint => sprint::trial(arena, rng),
            Self::Dribble => dribble::trial(arena, rng),
            Self::Dive => dive::trial(arena, rng),
            Self::Score => score::trial(arena, rng),
            Self::Own(task) => task.trial(arena, rng),
        }
    }

    pub fn trial_on_twin(
        self,
        repertoire: &Arc<Repertoire>,
        purpose: Purpose,
        seed: u64,
    ) -> Measures {
        self.trial(&mut TwinArena::new(repertoire.clone(), seed), purpose, seed)
            .expect("the twin has no faults")
    }

    /// A trial that tests one file. What leads up to it is played with `repertoire`.
    pub fn rehearsal(
        self,
        file: &str,
        repertoire: &Arc<Repertoire>,
        purpose: Purpose,
        seed: u64,
    ) -> Rehearsal {
        match self {
            Self::GetUp => get_up::rehearsal(file, repertoire, purpose, seed),
            Self::Dive => dive::rehearsal(repertoire, seed),
            _ => Arc::new(move |candidate| self.trial_on_twin(candidate, purpose, seed)),
        }
    }
}

fn frames(seconds: f64) -> usize {
    (seconds / FRAME_SECONDS).round() as usize
}
