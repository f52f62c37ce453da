//! The files of a run of `tune` or `train`. Runs of other tasks and types can share their folder.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::library::CANDIDATES;

#[derive(Debug)]
pub struct Output {
    pub folder: PathBuf,
    /// Of the run, such as `tune-walk-type0`.
    pub name: String,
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

    /// Creates the folder, and fails at once if another run of this name is using it. The lock
    /// holds until the file is closed.
    pub fn lock(&self) -> Result<File> {
        let path = self.folder.join(format!(".{}.lock", self.name));
        let file = std::fs::create_dir_all(&self.folder).and_then(|()| File::create(&path));
        let file = file.with_context(|| format!("cannot write to {}", self.folder.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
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
}
