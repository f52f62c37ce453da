//! The subcommands that put a team on a pitch, and say how it did.

mod agent;
mod bundle;
mod cluster;
mod compare;
mod league;
mod play;
mod series;
mod stats;
mod table;

use anyhow::{Result, bail};

use crate::cli::options::AvailableCluster;
use crate::team::Team;

#[derive(Debug, clap::Subcommand)]
pub enum Action {
    Match(play::Arguments),
    Compare(compare::Arguments),
    League(league::Arguments),
    Stats(stats::Arguments),
    Agent(agent::Arguments),
    Bundle(bundle::Arguments),
}

impl Action {
    /// Whether the log should say who joins and leaves.
    pub fn shows_connections(&self) -> bool {
        matches!(self, Self::Agent(_))
    }

    /// Plays one game on a cluster's worker.
    pub fn work(self, team: &Team, job: &str) -> Result<String> {
        match self {
            Self::Compare(arguments) => cluster::work(team, arguments.options.conditions()?, job),
            Self::League(arguments) => cluster::work(team, arguments.options.conditions()?, job),
            _ => bail!("this command has no games for a cluster"),
        }
    }

    pub fn run(self, team: Team, cluster: &AvailableCluster) -> Result<()> {
        match self {
            Self::Match(arguments) => arguments.run(team),
            Self::Compare(arguments) => arguments.run(team, cluster),
            Self::League(arguments) => arguments.run(team, cluster),
            Self::Stats(arguments) => arguments.run(&team),
            Self::Agent(arguments) => arguments.run(team),
            Self::Bundle(arguments) => arguments.run(team),
        }
    }
}
