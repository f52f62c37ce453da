//! `rabona train`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{AvailableCluster, Ray, positive};
use super::run::RunOptions;
use crate::env::registry::Registry;
use crate::team::Team;
use crate::training::optimiser::Length;
use crate::training::origin::{AGAINST, FROM, Origin};
use crate::training::run::{Request, TRAIN};
use crate::training::{tactics, train};

const DEFAULT_MINUTES: f64 = 10.0;

/// Learn a skill with PPO, or the tactics' values from self-play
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
    /// For `tactics`, an opponent: a team file or a built-in team; it may be given several times [default: a hand-written, a barging and a timid team]
    #[arg(long, value_name = "TEAM")]
    against: Vec<String>,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    run: RunOptions,
}

impl Arguments {
    pub fn run(
        self,
        program: &Team,
        registry: &Registry,
        cluster: &AvailableCluster,
    ) -> Result<()> {
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        let (length, request) =
            (self.updates.map_or(minutes, Length::Steps), self.request(program, registry)?);
        let workers = self.ray.start(cluster, &self.run.jobs)?;
        match request.robot_type {
            Some(_) => self.run.complete(train::open(request, registry)?, length),
            None => self.run.complete(tactics::open(request, workers)?, length),
        }
    }

    /// Plays one game of `train tactics` on a cluster's worker.
    pub fn work(self, program: &Team, registry: &Registry, job: &str) -> Result<String> {
        tactics::work(self.request(program, registry)?, job)
    }

    fn request(&self, program: &Team, registry: &Registry) -> Result<Request> {
        let (task, none) = (registry.get(&self.skill).map(|task| task.name), Origin::default());
        // A user's task of that name keeps it.
        if task.is_some() || !self.skill.eq_ignore_ascii_case("tactics") {
            ensure!(
                self.against.is_empty() && !self.ray.is_wanted(),
                "--against and --ray are for `train tactics`"
            );
            let flags = none.with_path(FROM, self.from.as_deref());
            return self.run.request(TRAIN, task.unwrap_or(&self.skill), flags, program);
        }
        ensure!(
            self.from.is_none(),
            "--from is for policies; `train tactics` starts from --team-file"
        );
        self.run.for_team(self.run.request(
            TRAIN,
            &self.skill,
            none.with(AGAINST, &self.against),
            program,
        )?)
    }
}
