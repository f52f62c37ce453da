//! `rabona motion edit`

use std::path::PathBuf;

use anyhow::Result;
use rabona_kinematics::RobotType;

use super::selection::{choose_type, setup};
use crate::cli::options::RulesChoice;
use crate::motion_tools::editor::{MotionFile, serve};
use crate::team::Team;

/// Pose, time, try and tune a motion on a page, whose address is printed
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion edit my-motions/wave.toml
  rabona motion edit my-motions/type4/long_kick.toml --like kick")]
pub struct Arguments {
    /// The motion's file; it is created if need be
    file: PathBuf,
    /// The robot type [default: that of the file's folder, or the robot's first]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    /// Start a new file as a copy of this shipped motion [default: the one of its name, if any]
    #[arg(long, value_name = "MOTION")]
    like: Option<String>,
    /// The page's port [default: one that stays the same for this file]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    #[command(flatten)]
    rules: RulesChoice,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        let robot_type = choose_type(team, self.robot_type, Some(&self.file))?;
        let setup = setup(team.motions(), robot_type, self.rules)?;
        let file = MotionFile::open(&self.file, &setup.repertoire, self.like.as_deref())?;
        serve(file, setup, self.port)
    }
}
