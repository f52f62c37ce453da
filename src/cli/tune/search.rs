//! What tuning motions and tuning a team share on the command line.

use anyhow::Result;

use crate::cli::options::{Ray, positive};
use crate::cli::run::{Run, Usage};
use crate::training::output::Output;
use crate::training::run::Length;
use crate::training::tune::{Problem, Tuner};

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
    /// Runs the search to its length, and reports the verdict.
    pub fn complete(
        &self,
        mut tuner: Tuner<impl Problem>,
        output: &Output,
        usage: &Usage,
    ) -> Result<()> {
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        Run::optimise(
            "tuning",
            &mut tuner,
            output,
            self.generations.map_or(minutes, Length::Steps),
        )?;
        let comparison = tuner.finish(output)?;
        self.run.report(output, "generations", &tuner, &comparison, usage)
    }
}
