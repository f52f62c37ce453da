//! What a folder of motions would really play with a run's result in it. The files are laid out in
//! a temporary copy and read as a match reads them, so a verdict cannot be about anything else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use rabona_kinematics::RobotType;

use super::run::Run;
use crate::document::Place;
use crate::env::simulation::Setup;
use crate::library::{Motions, is_policy, motion_name};
use crate::skills::Repertoire;
use crate::team::export::Files;
use crate::team::file::TeamFile;

/// The output folder of a run for one robot type.
#[derive(Clone, Debug)]
pub struct Destination {
    /// The folder plays where this names it, or else on top of its motions.
    pub team: TeamFile,
    folder: PathBuf,
    pub robot_type: RobotType,
    /// What the type plays now, without the folder.
    pub now: Setup,
}

impl Destination {
    pub fn of(run: &Run) -> Self {
        let robot_type = run.request.robot_type.unwrap_or_default();
        let now = Setup::of(&run.team.team(), robot_type, run.rules);
        Self { team: run.team.clone(), folder: run.request.out.clone(), robot_type, now }
    }

    /// The path of one of the type's files within the folder.
    pub fn path(&self, name: &str, extension: &str) -> PathBuf {
        Path::new(self.robot_type.folder()).join(format!("{name}.{extension}"))
    }

    /// What the type plays with the folder as it is.
    pub fn present(&self) -> Result<Arc<Repertoire>> {
        self.read(Motions::files(&self.folder).is_ok().then_some(&self.folder))
    }

    /// What it would play with these files in the folder.
    pub fn with(&self, files: &Files) -> Result<Arc<Repertoire>> {
        self.read(Some(self.copy_with(files)?.path()))
    }

    /// Fails if another file would play in place of one of these.
    pub fn ensure_plays(&self, files: &Files) -> Result<()> {
        let copy = self.copy_with(files)?;
        let played = self.read(Some(copy.path()))?;
        for (path, _) in files {
            let name = motion_name(path).unwrap_or_default();
            let source = match is_policy(path) {
                true => played.policy_sources.get(&name),
                false => played.source_of_played(&name),
            };
            let rival = source.map_or("another file".to_owned(), Place::to_string);
            let rival = Path::new(&rival);
            ensure!(
                rival == copy.path().join(path),
                "{} would never play, as {} plays in its place; choose another --out",
                self.folder.join(path).display(),
                rival
                    .strip_prefix(copy.path())
                    .map_or(rival.into(), |it| self.folder.join(it))
                    .display()
            );
        }
        Ok(())
    }

    fn read(&self, stand_in: Option<&Path>) -> Result<Arc<Repertoire>> {
        let team = self.team.with_stand_in(&self.folder, stand_in)?.playable_team()?;
        Ok(team.motions().of(self.robot_type).clone())
    }

    fn copy_with(&self, files: &Files) -> Result<tempfile::TempDir> {
        let copy = tempfile::tempdir()?;
        let write = |path: &Path, content: &[u8]| {
            let path = copy.path().join(path);
            std::fs::create_dir_all(path.with_file_name(""))?;
            std::fs::write(path, content)
        };
        for (only, path) in Motions::files(&self.folder).unwrap_or_default() {
            if only.is_none_or(|only| only == self.robot_type) {
                write(path.strip_prefix(&self.folder)?, &std::fs::read(&path)?)?;
            }
        }
        files.iter().try_for_each(|(path, content)| write(path, content))?;
        Ok(copy)
    }
}
