//! Options that change what a team plays.

use std::path::PathBuf;

use anyhow::Result;
use rabona_kinematics::{Robot, RobotType};

use crate::library::Motions;
use crate::team::Team;
pub use crate::team::file::Gait;
use crate::team::file::TeamFile;

#[derive(Debug, clap::Args)]
pub struct GaitChoice {
    /// What walks and kicks [default: the learned skills, in a type that has them]
    #[arg(long)]
    pub gait: Option<Gait>,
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

#[derive(Debug, clap::Args)]
pub struct TeamFileOption {
    /// Play the team that this file describes; `rabona team new` writes one
    #[arg(long, value_name = "FILE")]
    pub team_file: Option<PathBuf>,
}

impl TeamFileOption {
    /// With the folder's motions on top.
    pub fn read(&self, team: Team, folder: &MotionFolder) -> Result<TeamFile> {
        Ok(TeamFile::open(team, self.team_file.as_deref(), folder.motions.as_deref())?)
    }
}

/// What users can change about the team without a rebuild.
#[derive(Debug, clap::Args)]
pub struct TeamFiles {
    #[command(flatten)]
    pub team_file: TeamFileOption,
    #[command(flatten)]
    pub motions: MotionFolder,
    /// Play Rabona's tactics in this formation; formation.toml is the default
    #[arg(long, value_name = "FILE")]
    pub formation: Option<PathBuf>,
}

impl TeamFiles {
    /// The team file, with the other options on top.
    pub fn read(&self, team: Team) -> Result<TeamFile> {
        let file = self.team_file.read(team, &self.motions)?;
        Ok(self.formation.as_deref().into_iter().try_fold(file, TeamFile::with_formation)?)
    }

    /// Those of its flags that were given.
    pub fn given(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--team-file", &self.team_file.team_file),
            ("--motions", &self.motions.motions),
            ("--formation", &self.formation),
        ];
        flags.into_iter().filter_map(|(flag, path)| path.as_ref().and(Some(flag)))
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct TypeChoice {
    /// The robot type of a skill or a motion, 0 to 4 for the Nao [default: the robot's first]
    #[arg(long = "type", value_name = "T")]
    pub robot_type: Option<RobotType>,
}

impl TypeChoice {
    pub fn of(self, robot: Robot) -> RobotType {
        self.robot_type.unwrap_or(robot.types()[0])
    }
}
