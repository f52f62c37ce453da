//! `rabona train`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::positive;
use super::run::RunOptions;
use crate::env::registry::Registry;
use crate::team::Team;
use crate::training::optimiser::Length;
use crate::training::origin::{FROM, Origin};
use crate::training::run::TRAIN;
use crate::training::{tactics, train};

const DEFAULT_MINUTES: f64 = 10.0;

/// Learn a skill with PPO, or the tactics' models from self-play, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona train sprint --type 4 --minutes 30 --resume --out my-motions
  rabona train kick --type 3 --from motions/type4/kick.safetensors --out my-motions
  rabona train tactics --team-file mine/team.toml --out trained
  rabona eval sprint --type 4 --motions my-motions")]
pub struct Arguments {
    /// What to learn: a skill, or `tactics`
    skill: String,
    /// Stop after this many updates in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    updates: Option<u64>,
    /// Stop after this many minutes in all [default: 10]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    /// Start from this policy, of any skill and type [default: the task's `start`, or nothing]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    run: RunOptions,
}

impl Arguments {
    pub fn run(self, program: &Team, registry: &Registry) -> Result<()> {
        self.run.jobs.start()?;
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        let length = self.updates.map_or(minutes, Length::Steps);
        let (task, flags) =
            (registry.get(&self.skill), Origin::default().with_path(FROM, self.from.as_deref()));
        let request =
            self.run.request(TRAIN, task.map_or(&self.skill, |task| task.name), flags, program)?;
        // A user's task of that name keeps it.
        if request.task != "tactics" || task.is_some() {
            return self.run.complete(train::open(request, registry)?, length);
        }
        ensure!(
            self.from.is_none(),
            "--from is for policies; `train tactics` starts from --team-file"
        );
        self.run.complete(tactics::open(self.run.for_team(request)?)?, length)
    }
}
