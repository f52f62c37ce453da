//! `rabona tune`

mod motions;
mod search;
mod team;

use anyhow::{Result, ensure};

use self::motions::{MotionOptions, MotionRun};
use self::search::Search;
use self::team::TeamOptions;
pub use self::team::games_against;
use super::options::AvailableCluster;
use crate::env::registry::Registry;
use crate::team::Team;
use crate::training::tune::scoring;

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
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    motions: MotionOptions,
    #[command(flatten)]
    team: TeamOptions,
}

impl Arguments {
    pub fn run(self, team: &Team, registry: &Registry, cluster: &AvailableCluster) -> Result<()> {
        let workers = self.search.ray.start(cluster, &self.search.run.jobs)?;
        if self.is_for_team(registry) {
            ensure!(
                !self.motions.is_given(),
                "--from, --gait and --posture are for motions; `tune team` starts from --team-file"
            );
            return self.team.run(&self.search, team, workers);
        }
        ensure!(
            !self.team.is_given(),
            "--parameter, --against, --seconds and --situations are for `tune team`"
        );
        self.motion_run(team, registry).run(workers)
    }

    /// Scores one candidate on a cluster's worker.
    pub fn work(self, team: &Team, registry: &Registry, job: &str) -> Result<String> {
        match self.is_for_team(registry) {
            true => scoring::work(job, |state| team::problem(team, &state.origin)),
            false => scoring::work(job, |state| self.motion_run(team, registry).problem(state)),
        }
    }

    /// A drill of that name keeps it.
    fn is_for_team(&self, registry: &Registry) -> bool {
        self.skill.eq_ignore_ascii_case("team") && registry.get("team").is_none()
    }

    fn motion_run<'a>(&'a self, team: &'a Team, registry: &'a Registry) -> MotionRun<'a> {
        let name = self.skill.to_lowercase();
        MotionRun { name, options: &self.motions, search: &self.search, team, registry }
    }
}
