//! The loop of a run of `tune` or `train`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::conclusion::{Conclusion, Judgement};
use super::results::{Artifact, Results};
use super::run::Run;
use crate::util::interrupt::{self, Interrupted};

/// How long a run lasts in all, resumed or not.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    /// Generations or updates.
    Steps(u64),
    Minutes(f64),
}

pub trait Optimiser {
    /// The files that it will write, within the output folder.
    fn result_paths(&self) -> Vec<PathBuf>;
    /// A few words for the progress bar.
    fn status(&self, run: &Run) -> String;
    /// Takes a step, which the run then counts. `done` is the share of the run that is over.
    fn advance(&mut self, run: &Run, done: f64) -> Result<()>;
    /// Writes the checkpoint, the log and the result so far. Unless the run stops here, it may
    /// leave out what is not due.
    fn save(&mut self, run: &Run, is_stopping: bool) -> Result<()>;
    /// After the last save: the result, which has been proposed, and its comparison with what plays now.
    fn finish(&mut self, run: &Run) -> Result<(Artifact, Judgement)>;
}

/// Steps until the run has its length. A signal stops it sooner, with everything saved.
pub fn optimise(
    run: &mut Run,
    optimiser: &mut impl Optimiser,
    length: Length,
    progress: impl Fn(f64, String),
) -> Result<()> {
    run.begin(optimiser.result_paths())?;
    let mut step_to_the_end = || loop {
        let done = match length {
            Length::Steps(steps) => run.header.steps as f64 / steps as f64,
            Length::Minutes(minutes) => run.header.seconds / 60.0 / minutes,
        };
        progress(done, optimiser.status(run));
        if done >= 1.0 || interrupt::check().is_err() {
            return optimiser.save(run, true).and_then(|()| Ok(interrupt::check()?));
        }
        let started = Instant::now();
        optimiser.advance(run, done)?;
        run.header.steps += 1;
        run.header.seconds += started.elapsed().as_secs_f64();
        optimiser.save(run, false)?;
    };
    step_to_the_end().map_err(|error| match error.is::<Interrupted>() {
        true => {
            error.context(format!("--resume goes on from {}", run.output.checkpoint().display()))
        }
        false => error,
    })
}

/// Judges the result, and moves it to where it plays if the verdict or `keep_worse` allows that.
pub fn conclude(run: Run, mut optimiser: impl Optimiser, keep_worse: bool) -> Result<Conclusion> {
    let (artifact, judgement) = optimiser.finish(&run)?;
    let (is_installed, output) = (keep_worse || judgement.allows_play(), &run.output);
    if is_installed {
        Results::of(output)?.install(&artifact).with_context(|| {
            format!("the result stays in {}", output.folder.join(output.candidate()).display())
        })?;
    }
    Ok(Conclusion { run, judgement, is_installed })
}
