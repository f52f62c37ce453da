//! The loop of a run of `tune` or `train`.

use anyhow::{Context, Result};

use super::comparison::Comparison;
use super::origin::Origin;
use super::output::Output;
use super::results::Artifact;
use crate::util::interrupt::{self, Interrupted};
use crate::util::verdict::Verdict;

/// How long a run lasts in all, resumed or not.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// Generations or updates.
    Steps(u64),
    Minutes(f64),
}

#[derive(Debug)]
pub enum Judgement {
    Compared(Box<Comparison>),
    /// With the reason why there is nothing to judge.
    Withheld(String),
}

impl Judgement {
    /// Whether the result may play without being asked for.
    pub fn allows_play(&self) -> bool {
        matches!(self, Self::Compared(comparison) if comparison.verdict() != Verdict::Worse)
    }
}

pub trait Optimiser {
    fn origin(&self) -> &Origin;
    fn steps(&self) -> u64;
    /// The wall time of the steps so far.
    fn seconds(&self) -> f64;
    /// A few words for the progress bar.
    fn status(&self) -> String;
    /// Takes a step. `done` is the share of the run that is over.
    fn advance(&mut self, done: f64) -> Result<()>;
    /// Writes the checkpoint, the log and the result so far. Unless the run stops here, it may
    /// leave out what is not due.
    fn save(&mut self, output: &Output, is_stopping: bool) -> Result<()>;
    /// After the last save: the result, which has been proposed, and its comparison with what plays now.
    fn finish(&mut self, output: &Output) -> Result<(Artifact, Judgement)>;
}

/// Steps until the run has its length. Once [`interrupt::catch`] has been called, a signal
/// stops it sooner, with everything saved.
pub fn optimise(
    optimiser: &mut impl Optimiser,
    output: &Output,
    length: Length,
    progress: impl Fn(f64, String),
) -> Result<()> {
    let outcome = loop {
        let done = match length {
            Length::Steps(steps) => optimiser.steps() as f64 / steps as f64,
            Length::Minutes(minutes) => optimiser.seconds() / 60.0 / minutes,
        };
        progress(done, optimiser.status());
        if done >= 1.0 || interrupt::check().is_err() {
            break optimiser.save(output, true).and_then(|()| Ok(interrupt::check()?));
        }
        if let Err(error) = optimiser.advance(done).and_then(|()| optimiser.save(output, false)) {
            break Err(error);
        }
    };
    match outcome {
        Err(error) if error.is::<Interrupted>() => Err(error)
            .with_context(|| format!("--resume goes on from {}", output.checkpoint().display())),
        outcome => outcome,
    }
}
