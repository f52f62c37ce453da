//! The subcommands that put a team on a pitch.

mod agent;
mod bundle;
mod play;

use anyhow::Result;

use crate::team::Team;

#[derive(Debug, clap::Subcommand)]
pub enum Action {
    Match(play::Arguments),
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
            Self::Agent(arguments) => arguments.run(team),
            Self::Bundle(arguments) => arguments.run(team),
        }
    }
}
