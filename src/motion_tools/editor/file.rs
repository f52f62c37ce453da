//! The one file that the editor reads and writes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rabona_kinematics::Robot;

use super::draft::{BYTE_ORDER_MARK, Draft};
use super::encoding::{decode, encode};
use crate::document::{Place, read_bytes, unknown};
use crate::env::posture_start::Start;
use crate::library::{is_policy, motion_name};
use crate::motion::{Approach, Motion};
use crate::motion_tools::play::{start_of, usual_start};
use crate::skills::{Repertoire, WALK};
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
    /// That of the kick which the file replaces. It supplies what the file leaves out.
    pub inherited_approach: Option<Approach>,
    robot: Robot,
}

/// The text with which the motion `name` starts as a copy of the repertoire's motion `like`.
pub fn template(repertoire: &Repertoire, like: &str, name: &str) -> Result<String> {
    let known = || repertoire.keyframed.keys().map(String::as_str);
    let motion = repertoire.motion(like).with_context(|| unknown("motion", like, known()))?;
    let start = start_of(like, motion, false);
    let is_plain = start == Start::Standing && start == usual_start(name);
    let copy = Motion { posture: (!is_plain).then_some(start), ..Motion::clone(motion) };
    let heading = format!("Started from {like} of robot type {}.", repertoire.robot_type());
    Ok(comment(&heading) + &copy.to_toml())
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
            let text = like.map(|like| template(repertoire, like, &name)).transpose()?;
            write_atomically(path, text.as_deref().unwrap_or(EMPTY_MOTION).as_bytes())?;
        }
        let inherited_approach = repertoire.motion(&name).and_then(|replaced| replaced.approach);
        let robot = repertoire.robot_type().robot();
        let file = Self { path: path.canonicalize()?, place, name, inherited_approach, robot };
        file.draft(&file.read()?.unwrap_or_default())?;
        Ok(file)
    }

    fn bytes(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.path.exists().then(|| read_bytes(&self.path, MAX_MEBIBYTES)).transpose()?)
    }

    fn decode(&self, bytes: Option<&[u8]>) -> Result<Option<String>> {
        bytes.map(decode).transpose().with_context(|| self.place.to_string())
    }

    /// Its text, with any byte-order mark, unless the file has been removed.
    pub fn read(&self) -> Result<Option<String>> {
        self.decode(self.bytes()?.as_deref())
    }

    /// The motion that would play if the file held this text.
    pub fn motion(&self, text: &str) -> Result<Motion> {
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        Ok(Motion::parse_in_place_of(&self.place, text, Some(self.robot), self.inherited_approach)?)
    }

    /// Fails, naming the line, if the text is no valid motion. An empty one counts as a new motion.
    pub fn draft(&self, text: &str) -> Result<Draft> {
        let text = if text.trim().is_empty() { EMPTY_MOTION } else { text };
        self.motion(text)?;
        Draft::parse(text)
    }

    /// Writes `text`, unless the file holds something other than `expected`. Says whether it has.
    pub fn save(&self, text: &str, expected: Option<&str>) -> Result<bool> {
        let (place, original) = (&self.place, self.bytes()?);
        match self.decode(original.as_deref())? {
            Some(current) if current == text => return Ok(true),
            Some(current) if Some(current.as_str()) != expected => return Ok(false),
            _ => {}
        }
        let bytes = encode(text, &original.unwrap_or_default());
        let limit = MAX_MEBIBYTES << 20;
        ensure!(
            bytes.len() as u64 <= limit,
            "{place} would be past the limit of {MAX_MEBIBYTES} MiB"
        );
        let permissions = self.path.metadata().ok().map(|metadata| metadata.permissions());
        ensure!(
            !permissions.as_ref().is_some_and(|known| known.readonly()),
            "{place} is read-only"
        );
        write_atomically(&self.path, &bytes)?;
        permissions.map_or(Ok(()), |known| std::fs::set_permissions(&self.path, known))?;
        Ok(true)
    }
}
