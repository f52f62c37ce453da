//! `rabona motion`

mod check;
mod edit;
mod import;
mod list;
mod play;
mod selection;

use anyhow::Result;

use crate::team::Team;

/// List, check, play, edit and import keyframe motions
#[derive(Debug, clap::Subcommand)]
pub enum Action {
    List(list::Arguments),
    Check(check::Arguments),
    Play(play::Arguments),
    Edit(edit::Arguments),
    Import(import::Arguments),
}

impl Action {
    pub fn run(self, team: &Team) -> Result<()> {
        match self {
            Self::List(arguments) => arguments.run(team),
            Self::Check(arguments) => arguments.run(team),
            Self::Play(arguments) => arguments.run(team),
            Self::Edit(arguments) => arguments.run(team),
            Self::Import(arguments) => arguments.run(team),
        }
    }
}
