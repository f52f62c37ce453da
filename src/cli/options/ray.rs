//! `--ray`.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::limits::Jobs;
use crate::scripting::local_workers;
use crate::util::cluster::{Cluster, Workers};

/// The cluster of a program that can reach one.
pub type AvailableCluster = Option<Arc<dyn Cluster>>;

#[derive(Debug, clap::Args)]
pub struct Ray {
    /// Run on the Ray cluster at this address; it needs the Python package [default address: auto]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "auto")]
    ray: Option<String>,
}

impl Ray {
    pub fn is_wanted(&self) -> bool {
        self.ray.is_some()
    }

    /// Starts the threads: one for each local core, or one to wait for each job on the cluster.
    /// Teams in Python get a local process for each thread.
    pub fn start(&self, cluster: &AvailableCluster, jobs: &Jobs) -> Result<Option<Workers>> {
        let Some(address) = &self.ray else { return jobs.start().map(|()| local_workers()) };
        let cluster = cluster.clone().context(
            "--ray needs the `rabona` command of the Python package, with its `ray` extra",
        )?;
        let slots = cluster.connect(address)?;
        tracing::info!("the Ray cluster has {slots} CPUs");
        jobs.start_with_default(slots)?;
        Ok(Some(Workers(cluster)))
    }
}
