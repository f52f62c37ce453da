//! What tuning motions and tuning a team share on the command line.

use anyhow::{Result, ensure};

use crate::cli::options::{Ray, positive};
use crate::cli::run::Run;
use crate::training::output::Output;
use crate::training::run::Length;
use crate::training::tune::{Problem, Tuner, TuningConfig};

const DEFAULT_MINUTES: f64 = 5.0;

#[derive(Debug, clap::Args)]
pub struct Search {
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Stop after this many minutes in all [default: 5]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    #[command(flatten)]
    pub ray: Ray,
    #[command(flatten)]
    pub run: Run,
}

impl Search {
    /// Refuses a task file's `push` for episodes that have none.
    pub fn ensure_pushes(&self, config: &TuningConfig, has_pushes: bool) -> Result<()> {
        ensure!(has_pushes || config.push == 0.0, "`push` in --task is only for `tune walk`");
        Ok(())
    }

    /// Runs the search to its length, and reports the verdict.
    pub fn complete(&self, mut tuner: Tuner<impl Problem>, output: &Output) -> Result<()> {
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        let length = self.generations.map_or(minutes, Length::Steps);
        self.run.complete(["tuning", "generations"], &mut tuner, output, length)
    }
}
