//! `rabona motion import`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::selection::choose_type;
use crate::motion::Motion;
use crate::motion_tools::import::{SOURCE_ROBOT, approach, import};
use crate::team::Team;
use crate::util::files::{comment, create_new, ensure_new};

/// Convert FC Portugal's slot XML or UT Austin Villa's .skl keyframes
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona motion import Wave.xml --out my-motions/wave.toml
  rabona motion import kick.skl --params defaultParams.txt --skill SKILL_KICK_RIGHT_LEG")]
pub struct Arguments {
    /// An .xml or .skl file
    file: PathBuf,
    /// The file to write, or a folder for it [default: the standard output]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Which skill of a .skl file [default: the first]
    #[arg(long, value_name = "NAME")]
    skill: Option<String>,
    /// A file with the values of a .skl file's $parameters; it may be given several times
    #[arg(long, value_name = "FILE")]
    params: Vec<PathBuf>,
    /// The robot type on which a kick's [approach] is found [default: that of --out's folder, or the robot's first]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    /// Convert only the keyframes, without trying them as a kick
    #[arg(long, conflicts_with = "robot_type")]
    no_approach: bool,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        let mut converted = import(&self.file, self.skill.as_deref(), &self.params)?;
        let (source, out) = (self.file.file_name().unwrap_or_default(), self.out_file());
        let robot_type = choose_type(team, self.robot_type, out.as_deref())?;
        ensure!(
            robot_type.robot() == SOURCE_ROBOT,
            "these formats hold motions of the robot {SOURCE_ROBOT}, and not of {}",
            robot_type.robot()
        );
        out.as_deref().map(ensure_new).transpose()?;
        let mut text = comment(&format!("Imported from {}.", source.display()));
        for line in converted.left_out.to_string().lines() {
            tracing::warn!("not converted: {line}");
            text += &comment(&format!("Not converted: {line}"));
        }
        if !self.no_approach {
            let note = self.add_approach(&mut converted.motion, team, robot_type)?;
            text.extend(note.as_deref().map(comment));
        }
        text += &converted.motion.to_toml();
        match out {
            Some(path) => {
                create_new(&path, text.as_bytes())?;
                say!("Wrote {} keyframes to {}", converted.motion.keyframes.len(), path.display());
            }
            None => say!("{}", text.trim_end()),
        }
        Ok(())
    }

    fn out_file(&self) -> Option<PathBuf> {
        let out = self.out.as_ref()?;
        let name = self.file.file_name().unwrap_or_default().to_ascii_lowercase();
        let is_folder = out.is_dir() || out.extension().is_none();
        Some(if is_folder { out.join(name).with_extension("toml") } else { out.clone() })
    }

    /// Makes the motion a kick if it kicks the ball, and returns a note on that for its file.
    fn add_approach(
        &self,
        motion: &mut Motion,
        team: &Team,
        robot_type: RobotType,
    ) -> Result<Option<String>> {
        let setup = team.motions().of(robot_type).clone().into();
        let Some(kick) = approach::find(motion, &setup)? else {
            let name = self.file.file_name().unwrap_or_default().to_string_lossy();
            if (name + self.skill.as_deref().unwrap_or_default()).to_lowercase().contains("kick") {
                tracing::warn!(
                    "type {robot_type} does not kick the ball with this motion, so it has no \
                     [approach] and tactics will not use it; --type names another type"
                );
            }
            return Ok(None);
        };
        let mut note = format!(
            "Its [approach] was found on the twin, where type {robot_type} kicks {:.1} m.",
            kick.distance
        );
        if kick.is_mirrored {
            note += " It was mirrored, as a kick's file is for the right foot.";
        }
        tracing::info!("{note}");
        *motion = kick.motion;
        Ok(Some(note))
    }
}
