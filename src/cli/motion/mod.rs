//! `rabona motion`

mod check;
mod import;
mod list;
mod play;

use anyhow::Result;
use rabona_kinematics::RobotType;

use crate::team::Team;

/// List, check, play and import keyframe motions
#[derive(Debug, clap::Subcommand)]
pub enum Action {
    List(list::Arguments),
    Check(check::Arguments),
    Play(play::Arguments),
    Import(import::Arguments),
}

impl Action {
    pub fn run(self, team: &Team) -> Result<()> {
        match self {
            Self::List(arguments) => arguments.run(team),
            Self::Check(arguments) => arguments.run(team),
            Self::Play(arguments) => arguments.run(team),
            Self::Import(arguments) => arguments.run(),
        }
    }
}

fn types(only: Option<RobotType>) -> impl Iterator<Item = RobotType> {
    RobotType::ALL.into_iter().filter(move |&robot_type| only.is_none_or(|only| only == robot_type))
}
