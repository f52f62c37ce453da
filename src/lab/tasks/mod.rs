//! Trials of a skill, played through the agent's own code. `eval` and `tune` share them.

mod get_up;
mod kick;
mod walk;

use std::sync::Arc;

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::arena::{Arena, TwinArena};
use super::gauge::FRAME_SECONDS;
use crate::Repertoire;
pub use get_up::stumble;

/// What a trial found, by name. A yes is 1, and a no is 0.
#[derive(Clone, Debug, Default)]
pub struct Measures(Vec<(&'static str, f64)>);

impl Measures {
    /// Adds to a measure, which starts at zero.
    fn add(&mut self, name: &'static str, value: impl Into<f64>) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum += value.into(),
            None => self.0.push((name, value.into())),
        }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Task {
    /// Straight runs in every direction, turns, random targets and stops.
    Walk,
    /// Falls in every direction out of a walk.
    GetUp,
    /// A walk-up to the ball, and a kick.
    Kick,
}

impl Task {
    pub fn name(self) -> &'static str {
        ["walk", "get-up", "kick"][self as usize]
    }

    /// The motion files that it tunes, each in a search of its own.
    pub fn files(self) -> &'static [&'static str] {
        use crate::motion::{GET_UP_BACK, GET_UP_FRONT, GET_UP_SIDE, KICK, WALK};
        match self {
            Self::Walk => &[WALK],
            Self::GetUp => &[GET_UP_FRONT, GET_UP_BACK, GET_UP_SIDE],
            Self::Kick => &[KICK],
        }
    }

    pub fn measures(self) -> &'static [(&'static str, Summary)] {
        match self {
            Self::Walk => walk::MEASURES,
            Self::GetUp => get_up::MEASURES,
            Self::Kick => kick::MEASURES,
        }
    }

    /// For how many generations a search gets fresh trials before it meets the same again. A fall
    /// takes longer to bring about than to get up from.
    pub fn fresh_generations(self) -> u64 {
        if self == Self::GetUp { 3 } else { u64::MAX }
    }

    pub fn default_trials(self) -> u32 {
        match self {
            Self::Walk => 20,
            Self::GetUp => 100,
            Self::Kick => 40,
        }
    }

    pub fn trial(self, arena: &mut dyn Arena, purpose: Purpose, seed: u64) -> Result<Measures> {
        let rng = &mut Pcg64Mcg::seed_from_u64(seed);
        match self {
            Self::Walk => walk::trial(arena, purpose, rng),
            Self::GetUp => get_up::trial(arena, purpose, rng),
            Self::Kick => kick::trial(arena, purpose, rng),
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
            _ => Arc::new(move |candidate| self.trial_on_twin(candidate, purpose, seed)),
        }
    }
}

fn frames(seconds: f64) -> usize {
    (seconds / FRAME_SECONDS).round() as usize
}
