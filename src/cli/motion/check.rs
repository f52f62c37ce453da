//! `rabona motion check`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::types;
use crate::cli::options::MotionFolder;
use crate::document::{Entry, FileError, Place, unknown};
use crate::motion::{Motion, Motions, Policy, WALK, is_policy, motion_name};
use crate::motion_tools::check::check;
use crate::team::Team;

/// Find unknown joints, angles past limits, moves faster than the motors, and self-collisions
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Files, folders or names of motions [default: all that would be played]
    #[arg(value_name = "MOTION")]
    subjects: Vec<PathBuf>,
    /// Only for this robot type [default: that of a file's folder, or all]
    #[arg(long = "type", value_name = "T")]
    robot_type: Option<RobotType>,
    #[command(flatten)]
    motions: MotionFolder,
}

impl Arguments {
    pub fn run(self, team: &Team) -> Result<()> {
        let mut problems = FileError::default();
        let subjects = match (&self.subjects[..], &self.motions.motions) {
            ([], Some(folder)) => std::slice::from_ref(folder),
            (subjects, _) => subjects,
        };
        let mut count = if subjects.is_empty() {
            self.check_known(team.motions(), None, &mut problems)
        } else {
            0
        };
        for subject in subjects {
            if subject.is_dir() {
                for (only, path) in Motions::files(subject)? {
                    self.check_file(team.motions(), &path, only, &mut problems);
                    count += 1;
                }
            } else if subject.exists() || subject.extension().is_some() {
                let folder =
                    subject.parent().and_then(Path::file_name).and_then(|name| name.to_str());
                let only = folder.and_then(|name| name.strip_prefix("type")?.parse().ok());
                self.check_file(team.motions(), subject, only, &mut problems);
                count += 1;
            } else {
                let (motions, name) = (self.motions.read(team)?, subject.to_string_lossy());
                let found = self.check_known(&motions, Some(&name), &mut problems);
                ensure!(
                    found > 0,
                    unknown(
                        "motion",
                        &name,
                        motions.of(RobotType::default()).sources.keys().map(String::as_str)
                    )
                );
                count += found;
            }
        }
        problems.or(())?;
        say!("No problems in {count} {}.", if count == 1 { "motion" } else { "motions" });
        Ok(())
    }

    /// Returns how many there were.
    fn check_known(
        &self,
        motions: &Motions,
        name: Option<&str>,
        problems: &mut FileError,
    ) -> usize {
        let mut count = 0;
        for repertoire in types(self.robot_type).map(|robot_type| motions.of(robot_type)) {
            for known in repertoire
                .sources
                .keys()
                .filter(|known| name.is_none_or(|name| name.eq_ignore_ascii_case(known)))
            {
                repertoire
                    .motion(known)
                    .into_iter()
                    .for_each(|motion| check(motion, repertoire, problems));
                count += 1;
            }
        }
        count
    }

    fn check_file(
        &self,
        motions: &Motions,
        path: &Path,
        only: Option<RobotType>,
        problems: &mut FileError,
    ) {
        if is_policy(path) {
            problems.note(
                Policy::read(path)
                    .and_then(|policy| policy.ensure_type(only, &Place::file(path.display()))),
            );
            return;
        }
        let Some(file) = problems.note(Entry::read(path)) else { return };
        let mut gait = motions.of(RobotType::default()).gait.clone();
        let is_gait_table =
            |entry: &Entry| gait.clone().tables().iter().any(|(name, _)| *name == entry.key);
        if motion_name(path).as_deref() == Some(WALK)
            || file.table().is_ok_and(|entries| entries.first().is_some_and(is_gait_table))
        {
            problems.note(gait.read(&file));
            return;
        }
        let motion = Motion::from_entries(&file, None, problems);
        types(only.or(self.robot_type))
            .for_each(|robot_type| check(&motion, motions.of(robot_type), problems));
    }
}
