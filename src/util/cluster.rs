//! Work that other machines do. Scheduling and retries are the cluster's business.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Workers that run the same command line as this process, for one job at a time.
pub trait Cluster: Send + Sync {
    /// Connects to the cluster at an address, and returns how many jobs it can run at once.
    fn connect(&self, address: &str) -> Result<usize>;

    /// Waits for a job's result. It gives up, and cancels the job, as soon as `check` fails.
    fn run(&self, job: &str, check: &dyn Fn() -> Result<()>) -> Result<String>;
}

/// A cluster that has been connected.
#[derive(Clone)]
pub struct Workers(pub Arc<dyn Cluster>);

impl Workers {
    pub fn run<R: DeserializeOwned>(
        &self,
        job: &impl Serialize,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<R> {
        let result = self.0.run(&serde_json::to_string(job)?, check)?;
        serde_json::from_str(&result).context("a worker's result cannot be read")
    }
}

/// A worker's side of [`Workers::run`].
pub fn answer<J: DeserializeOwned, R: Serialize>(
    job: &str,
    work: impl FnOnce(J) -> Result<R>,
) -> Result<String> {
    let job = serde_json::from_str(job).context("the worker runs another release of Rabona")?;
    Ok(serde_json::to_string(&work(job)?)?)
}

/// A worker reads files again by their paths, and must find what the command found.
pub fn ensure_same_input(expected: &str, found: &str) -> Result<()> {
    anyhow::ensure!(
        expected == found,
        "a worker found {found}, and not {expected}; all machines need the same files and release"
    );
    Ok(())
}
