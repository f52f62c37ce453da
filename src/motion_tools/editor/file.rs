//! The one file that the editor reads and writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::draft::Draft;
use crate::document::{Place, read_bytes, unknown};
use crate::motion::{Repertoire, WALK, is_policy, motion_name};
use crate::util::files::{comment, write_atomically};

/// As for every TOML file, in MiB.
const MAX_MEBIBYTES: u64 = 1;
const EMPTY_MOTION: &str = "version = 1\n\n[[keyframe]]\nseconds = 0.5\n";

#[derive(Debug)]
pub struct MotionFile {
    /// With links resolved, so that saving replaces the file and not a link to it.
    pub path: PathBuf,
    /// The path as the user gave it, for messages.
    pub place: Place,
    /// The motion's name.
    pub name: String,
}

/// The text of a new file that starts as one of the repertoire's motions.
pub fn template(repertoire: &Repertoire, name: &str) -> Result<String> {
    let known = || repertoire.keyframed.keys().map(String::as_str);
    let motion = repertoire.motion(name).with_context(|| unknown("motion", name, known()))?;
    let heading = format!("Started from {name} of robot type {}.", repertoire.robot_type());
    Ok(comment(&heading) + &motion.to_toml())
}

impl MotionFile {
    /// A file that does not exist is created, as a copy of the motion `like` or of its namesake.
    pub fn open(path: &Path, repertoire: &Repertoire, like: Option<&str>) -> Result<Self> {
        let place = Place::file(path.display());
        let name = motion_name(path).filter(|_| !is_policy(path));
        let name = name.with_context(|| format!("{place}: a motion's file must end in .toml"))?;
        ensure!(name != WALK, "{place} is for the gait's parameters; the editor is for keyframes");
        if path.exists() {
            ensure!(like.is_none(), "{place} exists already; leave out --like to edit it");
        } else {
            let like = like.or(repertoire.motion(&name).map(|_| name.as_str()));
            let text = like.map_or(Ok(EMPTY_MOTION.to_owned()), |like| template(repertoire, like));
            write_atomically(path, text?.as_bytes())?;
        }
        let file = Self { path: path.canonicalize()?, place, name };
        file.draft(&file.read()?.unwrap_or_default())?;
        Ok(file)
    }

    /// Its text, with any byte-order mark, unless the file has been removed.
    pub fn read(&self) -> Result<Option<String>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let bytes = read_bytes(&self.path, MAX_MEBIBYTES)?;
        // Comments in a legacy encoding must survive, though they are saved as UTF-8.
        let unmarked = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let encoding = Encoding::for_bom(&bytes).map_or(unmarked, |(encoding, _)| encoding);
        Ok(Some(encoding.decode_without_bom_handling(&bytes).0.into_owned()))
    }

    /// An empty file counts as a new motion.
    pub fn draft(&self, text: &str) -> Result<Draft> {
        Draft::parse(&self.place, if text.trim().is_empty() { EMPTY_MOTION } else { text })
    }

    /// Writes `text`, unless the file holds something other than `expected`. Says whether it has.
    pub fn save(&self, text: &str, expected: Option<&str>) -> Result<bool> {
        let place = &self.place;
        match self.read()? {
            Some(current) if current == text => return Ok(true),
            Some(current) if Some(current.as_str()) != expected => return Ok(false),
            _ => {}
        }
        let limit = MAX_MEBIBYTES << 20;
        ensure!(
            text.len() as u64 <= limit,
            "{place} would be past the limit of {MAX_MEBIBYTES} MiB"
        );
        let permissions = self.path.metadata().ok().map(|metadata| metadata.permissions());
        ensure!(
            !permissions.as_ref().is_some_and(|known| known.readonly()),
            "{place} is read-only"
        );
        write_atomically(&self.path, text.as_bytes())?;
        permissions.map_or(Ok(()), |known| std::fs::set_permissions(&self.path, known))?;
        Ok(true)
    }
}
