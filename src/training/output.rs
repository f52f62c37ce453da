//! The files of a run of `tune` or `train`. Runs of other tasks and types can share their folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rabona_kinematics::RobotType;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::util::files::write_atomically;

/// A checkpoint.
pub trait Stored: Serialize + DeserializeOwned {
    const VERSION: u32;

    /// Whether a run can go on from it.
    fn is_consistent(&self) -> bool;
}

#[derive(Debug)]
pub struct Output {
    pub folder: PathBuf,
    /// Of the run, such as `tune-walk`.
    pub name: String,
    pub robot_type: RobotType,
}

impl Output {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}-type{}.{extension}", self.name, self.robot_type))
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path("checkpoint.json")
    }

    pub fn log(&self) -> PathBuf {
        self.path("csv")
    }

    pub fn curve(&self) -> PathBuf {
        self.path("png")
    }

    pub fn motion(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("type{}/{name}.{extension}", self.robot_type))
    }

    /// Refuses a new run that would overwrite an old one, or one of these motions.
    pub fn ensure_free(&self, motions: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut files = [self.checkpoint(), self.log(), self.curve()].into_iter().chain(motions);
        let Some(path) = files.find(|path| path.exists()) else { return Ok(()) };
        let remedy =
            if self.checkpoint().exists() { "go on with --resume, or choose" } else { "choose" };
        bail!("{} exists already; {remedy} another --out", path.display())
    }

    pub fn read_checkpoint<C: Stored>(&self) -> Result<Option<C>> {
        #[derive(serde::Deserialize)]
        struct Header {
            version: u32,
        }
        let read = |path: &Path| {
            let bytes = match std::fs::read(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
                bytes => bytes?,
            };
            let Header { version } = serde_json::from_slice(&bytes)?;
            ensure!(
                version == C::VERSION,
                "version {version} is unknown; this release reads version {}",
                C::VERSION
            );
            let checkpoint: C = serde_json::from_slice(&bytes)?;
            ensure!(checkpoint.is_consistent(), "its parts do not fit together");
            Ok(Some(checkpoint))
        };
        read(&self.checkpoint())
            .with_context(|| format!("cannot resume from {}", self.checkpoint().display()))
    }

    pub fn write_checkpoint(&self, checkpoint: &impl Stored) -> Result<()> {
        write_atomically(&self.checkpoint(), &serde_json::to_vec(checkpoint)?)
    }

    /// Writes the log as CSV, with a header if the rows are structs.
    pub fn write_log(&self, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        let mut table = csv::Writer::from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| table.serialize(row))?;
        write_atomically(&self.log(), &table.into_inner()?)
    }
}
