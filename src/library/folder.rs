//! Finds the motion files in a user's folder.

use std::path::{Path, PathBuf};

use rabona_kinematics::RobotType;

use crate::document::{FileError, Place};
use crate::motion::POLICY_EXTENSION;
use crate::skills::{APPROACH, LOCOMOTION};

/// The subfolder in which `tune` and `train` keep results that are not to play.
pub const CANDIDATES: &str = "candidates";
/// Folders that are not read are searched this deep for motion files to warn of.
const UNREAD_DEPTH: u32 = 3;

/// What a motion folder holds.
#[derive(Debug, Default)]
pub struct Listing {
    /// In the order in which they apply, each with the type that it is limited to.
    pub files: Vec<(Option<RobotType>, PathBuf)>,
    /// Subfolders that hold motion files, but are not named after a robot type.
    pub unread: Vec<PathBuf>,
}

impl Listing {
    /// Fails if the folder holds no motion file that would be read.
    pub fn read(root: &Path) -> Result<Self, FileError> {
        let mut listing = Self::default();
        listing.add(root, None)?;
        if listing.files.is_empty() {
            let hint = match root.join(CANDIDATES).is_dir() {
                true => {
                    format!("; those in {CANDIDATES}/ have no verdict yet, or were judged worse")
                }
                false => String::new(),
            };
            return Err(Place::file(root.display()).error(format!(
                "no motions (*.toml or *.safetensors) here, or in type0 to type4 or t1 below{hint}"
            )));
        }
        listing.files.sort_by_key(|(only, path)| (rank(path), only.map(RobotType::index)));
        Ok(listing)
    }

    fn add(&mut self, folder: &Path, only: Option<RobotType>) -> Result<(), FileError> {
        let paths = entries(folder).map_err(|error| Place::file(folder.display()).error(error))?;
        for path in paths {
            match folder_type(&path).filter(|_| only.is_none() && path.is_dir()) {
                Some(robot_type) => self.add(&path, Some(robot_type))?,
                None if motion_name(&path).is_some() => self.files.push((only, path)),
                None if only.is_none() && path.ends_with(CANDIDATES) => {}
                None if holds_motions(&path, UNREAD_DEPTH) => self.unread.push(path),
                None => {}
            }
        }
        Ok(())
    }
}

/// Sorted, and without the hidden files that editors and archivers leave.
fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn holds_motions(folder: &Path, depth: u32) -> bool {
    let holds = |path: &PathBuf| motion_name(path).is_some() || holds_motions(path, depth - 1);
    depth > 0 && entries(folder).is_ok_and(|paths| paths.iter().any(holds))
}

/// The robot type of a folder named as its folder of motions is, in any letter case.
pub fn folder_type(folder: &Path) -> Option<RobotType> {
    let name = folder.file_name()?;
    RobotType::all().into_iter().find(|each| name.eq_ignore_ascii_case(each.folder()))
}

/// The name of the motion or policy that a file holds, in lower case.
pub fn motion_name(path: &Path) -> Option<String> {
    let name = path.file_stem()?.to_str()?.to_lowercase();
    ((has_extension(path, "toml") || is_policy(path)) && !name.starts_with('.')).then_some(name)
}

/// The order in which a folder's files apply, so that none displaces a policy beside it.
pub fn rank(path: &Path) -> u8 {
    match motion_name(path).as_deref() {
        _ if !is_policy(path) => 0,
        Some(LOCOMOTION) => 1,
        Some(APPROACH) => 3,
        _ => 2,
    }
}

pub fn is_policy(path: &Path) -> bool {
    has_extension(path, POLICY_EXTENSION)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Whether a name reads back unchanged from the name of its file.
#[cfg(feature = "lab")]
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
