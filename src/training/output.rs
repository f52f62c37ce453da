//! The files of a run of `tune` or `train`. Runs of other tasks and types can share their folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rabona_kinematics::RobotType;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::origin::Origin;
use crate::library::CANDIDATES;
use crate::util::files::write_atomically;

/// The version of the checkpoints that are written. Version 1 has some keys under their former
/// names, which are aliases now, and no `origin`. That of version 2 has only the flags.
const VERSION: u32 = 3;

/// A checkpoint.
pub trait Stored: Serialize + DeserializeOwned {
    /// Whether a run can go on from it.
    fn is_consistent(&self) -> bool;
    fn seed(&self) -> u64;
    fn origin(&mut self) -> &mut Origin;
}

#[derive(Debug)]
pub struct Output {
    pub folder: PathBuf,
    /// Of the run, such as `tune-walk-type0`.
    pub name: String,
    /// None for a run that makes a team file.
    pub robot_type: Option<RobotType>,
}

/// Keeps other runs of the same name out of the folder, until it is dropped or the process ends.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Output {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name))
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

    pub fn manifest(&self) -> PathBuf {
        self.path("manifest.json")
    }

    /// The subfolder that holds the result until its verdict, and after a bad one.
    pub fn candidate(&self) -> PathBuf {
        Path::new(CANDIDATES).join(&self.name)
    }

    /// Creates the folder, and fails at once if another run of this name is using it.
    pub fn lock(&self) -> Result<Lock> {
        let path = self.folder.join(format!(".{}.lock", self.name));
        let file = std::fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
        let file = file.with_context(|| format!("cannot write to {}", self.folder.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => bail!(
                "another run of {} is writing to {}; wait for it, or choose another --out",
                self.name,
                self.folder.display()
            ),
            Err(error) => Err(error).with_context(|| format!("cannot lock {}", path.display())),
        }
    }

    /// Refuses a new run that would overwrite an old one, or one of these results.
    pub fn ensure_free(&self, results: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        let mut files = [self.checkpoint(), self.log(), self.curve()].into_iter().chain(results);
        let Some(path) = files.find(|path| path.exists()) else { return Ok(()) };
        let remedy =
            if self.checkpoint().exists() { "go on with --resume, or choose" } else { "choose" };
        bail!("{} exists already; {remedy} another --out", path.display())
    }

    /// The checkpoint, and whether its version keeps an origin.
    pub fn read_checkpoint<C: Stored>(&self) -> Result<(C, bool)> {
        #[derive(serde::Deserialize)]
        struct Header {
            version: u32,
        }
        let read = |path: &Path| {
            let bytes = std::fs::read(path)?;
            let Header { version } = serde_json::from_slice(&bytes)?;
            ensure!(
                (1..=VERSION).contains(&version),
                "version {version} is unknown; this release reads versions 1 to {VERSION}"
            );
            let checkpoint: C = serde_json::from_slice(&bytes)?;
            ensure!(checkpoint.is_consistent(), "its parts do not fit together");
            Ok((checkpoint, version > 1))
        };
        read(&self.checkpoint())
            .with_context(|| format!("cannot resume from {}", self.checkpoint().display()))
    }

    /// Keeps the old checkpoint, and fails, if the new one could not be resumed.
    pub fn write_checkpoint<C: Stored>(&self, checkpoint: &C) -> Result<()> {
        #[derive(Serialize)]
        struct Versioned<'a, C> {
            version: u32,
            #[serde(flatten)]
            checkpoint: &'a C,
        }
        let bytes = serde_json::to_vec(&Versioned { version: VERSION, checkpoint })?;
        // JSON has no infinity and no NaN, so either is written as null.
        ensure!(
            serde_json::from_slice::<C>(&bytes).is_ok(),
            "the run has diverged: its numbers are no longer finite; try smaller weights or rewards"
        );
        write_atomically(&self.checkpoint(), &bytes)
    }

    /// Writes the log as CSV, with a header if the rows are structs.
    pub fn write_log(&self, rows: impl IntoIterator<Item = impl Serialize>) -> Result<()> {
        let mut table = csv::Writer::from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| table.serialize(row))?;
        write_atomically(&self.log(), &table.into_inner()?)
    }
}
