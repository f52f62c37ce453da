//! Options that change what a team plays.

use std::path::PathBuf;

use anyhow::Result;

use crate::motion::Motions;
use crate::tactics::{Formation, Tactics};
use crate::team::Team;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Gait {
    /// The generator with the parameters of walk.toml, and the keyframe kick
    Ik,
    /// The learned skills
    Learned,
}

#[derive(Debug, clap::Args)]
pub struct GaitChoice {
    /// What walks and kicks [default: the learned skills, in a type that has them]
    #[arg(long)]
    pub gait: Option<Gait>,
}

impl GaitChoice {
    pub fn apply(&self, team: Team) -> Team {
        let motions = team.motions().clone();
        team.with_motions(if self.gait == Some(Gait::Ik) {
            motions.with_ik_gait()
        } else {
            motions
        })
    }
}

#[derive(Debug, clap::Args)]
pub struct MotionFolder {
    /// Play the motions in this folder in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    pub motions: Option<PathBuf>,
}

impl MotionFolder {
    pub fn read(&self, team: &Team) -> Result<Motions> {
        Ok(team.motions().clone().with_folders(self.motions.as_deref())?)
    }
}

/// What users can change about the team without a rebuild.
#[derive(Debug, clap::Args)]
pub struct TeamFiles {
    #[command(flatten)]
    pub motions: MotionFolder,
    /// Play Rabona's tactics in this formation; formation.toml is the default
    #[arg(long, value_name = "FILE")]
    pub formation: Option<PathBuf>,
}

impl TeamFiles {
    pub fn apply(&self, team: Team) -> Result<Team> {
        let motions = self.motions.read(&team)?;
        let team = match &self.formation {
            Some(path) => team.with_behaviour(Tactics::new(Formation::read(path)?)),
            None => team,
        };
        Ok(team.with_motions(motions))
    }
}
