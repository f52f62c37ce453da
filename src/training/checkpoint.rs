//! All that a run needs to go on, as a JSON file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::migration;
use super::origin::Origin;
use crate::document::unknown_version;
use crate::util::files::write_atomically;

const VERSION: u64 = 5;

/// What every checkpoint holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Header {
    pub seed: u64,
    pub origin: Origin,
    /// The generations or updates so far, and their wall time.
    pub steps: u64,
    pub seconds: f64,
}

/// An optimiser's own part of a checkpoint.
pub trait Stored: Serialize + DeserializeOwned {
    /// Whether a run can go on from it.
    fn is_consistent(&self) -> bool;
}

/// `flags` are those that the run is resumed with.
pub fn read<S: Stored>(path: &Path, flags: &Origin) -> Result<(Header, S)> {
    let mut file: Value = serde_json::from_slice(&std::fs::read(path)?)?;
    let version = file["version"].as_u64().context("it has no version")?;
    ensure!((1..=VERSION).contains(&version), unknown_version(version, VERSION));
    if version < VERSION {
        migration::checkpoint(&mut file, flags);
    }
    let (header, state) = (Header::deserialize(&file)?, S::deserialize(&file)?);
    ensure!(state.is_consistent(), "its parts do not fit together");
    Ok((header, state))
}

/// Keeps the old checkpoint, and fails, if the new one could not be resumed.
pub fn write<S: Stored>(path: &Path, header: &Header, state: &S) -> Result<()> {
    #[derive(Serialize)]
    struct File<'a, S> {
        version: u64,
        #[serde(flatten)]
        header: &'a Header,
        #[serde(flatten)]
        state: &'a S,
    }
    let bytes = serde_json::to_vec(&File { version: VERSION, header, state })?;
    // JSON has no infinity and no NaN, so either is written as null.
    ensure!(
        S::deserialize(&serde_json::from_slice::<Value>(&bytes)?).is_ok(),
        "the run has diverged: its numbers are no longer finite; try smaller weights or rewards"
    );
    write_atomically(path, &bytes)
}
