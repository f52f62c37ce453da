//! The subcommands that put a team on a pitch, and say how it did.

mod agent;
mod bundle;
mod compare;
pub mod contestant;
mod league;
mod play;
mod series;
mod stats;
mod table;

use anyhow::Result;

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

    pub fn run(self, team: Team) -> Result<()> {
        match self {
            Self::Match(arguments) => arguments.run(team),
            Self::Compare(arguments) => arguments.run(team),
            Self::League(arguments) => arguments.run(team),
            Self::Stats(arguments) => arguments.run(&team),
            Self::Agent(arguments) => arguments.run(team),
            Self::Bundle(arguments) => arguments.run(team),
        }
    }
}
