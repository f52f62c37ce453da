//! `rabona tune`

mod motions;
mod search;
mod team;

use anyhow::{Result, ensure};

use self::motions::{MotionOptions, MotionRun};
use self::search::Search;
use self::team::TeamOptions;
use crate::env::registry::Registry;
use crate::team::Team;

/// Search for a better gait, better keyframes or a better team with CMA-ES, on the twin
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona tune walk --minutes 5 --from tuning/untuned --out my-motions
  rabona tune walk --type 4 --gait learned --out my-motions
  rabona tune kick --type 4 --generations 300 --resume --out my-motions
  rabona tune my_rise --posture back --from drafts --out my-motions
  rabona tune team --team-file mine/team.toml --parameter 'tactics.*' --minutes 30 --out tuned")]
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
    pub fn run(self, team: &Team, registry: &Registry) -> Result<()> {
        self.search.run.jobs.start()?;
        let name = self.skill.to_lowercase();
        // A drill of that name keeps it.
        if name == "team" && registry.get(&name).is_none() {
            ensure!(
                !self.motions.is_given(),
                "--from, --gait and --posture are for motions; `tune team` starts from --team-file"
            );
            return self.team.run(&self.search, team);
        }
        ensure!(!self.team.is_given(), "--parameter, --against and --seconds are for `tune team`");
        MotionRun { name, options: &self.motions, search: &self.search, team, registry }.run()
    }
}
