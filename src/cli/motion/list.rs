//! `rabona motion list`

use anyhow::Result;
use rabona_kinematics::RobotType;

use super::selection::types;
use crate::cli::options::MotionFolder;
use crate::team::Team;
use crate::util::files::printable;

/// Show each type's motions, and the files that they come from
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Only this robot type
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    motions: MotionFolder,
    /// Also show the commands and the CPU time that made each policy
    #[arg(long)]
    origins: bool,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        let motions = self.motions.read(team)?;
        say!("{:<6}{:<16}{:>10}{:>9}  file", "type", "motion", "keyframes", "seconds");
        for robot_type in types(team.robot(), self.robot_type) {
            let repertoire = motions.of(robot_type);
            for (name, source) in &repertoire.sources {
                let size = repertoire.motion(name).map(|motion| {
                    format!("{:>10}{:>9.2}", motion.keyframes.len(), motion.seconds())
                });
                say!(
                    "{:<6}{name:<16}{:19}  {source}",
                    robot_type.to_string(),
                    size.unwrap_or_default()
                );
            }
            for (name, source) in &repertoire.policy_sources {
                say!("{:<6}{name:<16}{:>19}  {source}", robot_type.to_string(), "learned");
                for command in repertoire.policies[name].made_by.lines().filter(|_| self.origins) {
                    say!("{:6}{}", "", printable(command));
                }
            }
        }
        Ok(())
    }
}
