//! `rabona tune`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{AvailableCluster, Gait, Ray, positive};
use super::run::RunOptions;
use crate::env::posture_start::Start;
use crate::env::registry::Registry;
use crate::matches::situation::SituationKind;
use crate::team::Team;
use crate::training::optimiser::Length;
use crate::training::origin::{
    AGAINST, FROM, GAIT, Origin, PARAMETER, POSTURE, SECONDS, SITUATIONS,
};
use crate::training::run::{Request, TUNE};
use crate::training::tune::{open_motions, open_team, score_motions, score_team};

const DEFAULT_MINUTES: f64 = 5.0;

/// Search for a better gait, better keyframes or a better team with CMA-ES, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona tune walk --type 4 --out my-motions
  rabona tune walk --minutes 5 --from tuning/untuned --keep-worse --out my-ik-gait
  rabona tune kick --type 4 --generations 300 --resume --out my-motions
  rabona tune my_rise --posture back --from drafts --out my-motions
  rabona tune team --team-file mine/team.toml --parameter 'tactics.*' --minutes 30 --out tuned
  rabona tune team --situations kick_off --out tuned")]
pub struct Arguments {
    /// What to tune: one of these, or any motion by its name
    skill: String,
    /// Stop after this many generations in all
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = clap::value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// Stop after this many minutes in all [default: 5]
    #[arg(long, value_name = "M", value_parser = positive)]
    minutes: Option<f64>,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    motions: MotionOptions,
    #[command(flatten)]
    team: TeamOptions,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For motions")]
struct MotionOptions {
    /// Start from the motions in this folder, and not from those that play now
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The gait to tune, or to tune a motion for [default: the one that the type plays]
    #[arg(long)]
    gait: Option<Gait>,
    /// For a motion by name: play it from this posture, and have it end on its feet
    #[arg(long, value_name = "POSTURE", ignore_case = true)]
    posture: Option<Start>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "For a team")]
struct TeamOptions {
    /// Search this number of the team file; * stands for anything, and it may be given several times [default: all of them]
    #[arg(long, value_name = "NAME")]
    parameter: Vec<String>,
    /// An opponent: a team file or a built-in team; it may be given several times [default: stock]
    #[arg(long, value_name = "TEAM")]
    against: Vec<String>,
    /// The length of each game [default: 60]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
    /// Play 12 s from such moments of games, in place of whole games; a set play's own numbers are then the default to search
    #[arg(long, value_name = "KIND", conflicts_with = "seconds")]
    situations: Option<SituationKind>,
}

impl Arguments {
    pub fn run(self, team: &Team, registry: &Registry, cluster: &AvailableCluster) -> Result<()> {
        let (workers, request) =
            (self.ray.start(cluster, &self.run.jobs)?, self.request(team, registry)?);
        let minutes = Length::Minutes(self.minutes.unwrap_or(DEFAULT_MINUTES));
        let length = self.generations.map_or(minutes, Length::Steps);
        match request.robot_type {
            Some(_) => self.run.complete(open_motions(request, registry, workers)?, length),
            None => self.run.complete(open_team(request, workers)?, length),
        }
    }

    /// Scores one candidate on a cluster's worker.
    pub fn work(self, team: &Team, registry: &Registry, job: &str) -> Result<String> {
        let request = self.request(team, registry)?;
        match request.robot_type {
            Some(_) => score_motions(request, registry, job),
            None => score_team(request, job),
        }
    }

    fn request(&self, program: &Team, registry: &Registry) -> Result<Request> {
        let (Self { motions, team, run, .. }, none) = (self, Origin::default());
        let for_motions = (none.clone().with_path(FROM, motions.from.as_deref()))
            .with_choice(GAIT, motions.gait)
            .with_choice(POSTURE, motions.posture);
        let for_team = (none.clone().with(PARAMETER, &team.parameter))
            .with(AGAINST, &team.against)
            .with(SECONDS, team.seconds)
            .with_choice(SITUATIONS, team.situations);
        // A user's task that is called `team` keeps that name.
        let task = registry.get(&self.skill).map(|task| task.name);
        if task.is_some() || !self.skill.eq_ignore_ascii_case("team") {
            ensure!(
                for_team == none,
                "--parameter, --against, --seconds and --situations are for `tune team`"
            );
            return run.request(TUNE, task.unwrap_or(&self.skill), for_motions, program);
        }
        ensure!(
            for_motions == none,
            "--from, --gait and --posture are for motions; `tune team` starts from --team-file"
        );
        run.for_team(run.request(TUNE, &self.skill, for_team, program)?)
    }
}
