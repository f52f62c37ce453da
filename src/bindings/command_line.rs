//! The command line inside an interpreter.

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::{self, Drills};
use crate::team::Team;
use crate::util::cluster::Cluster;
use crate::util::program::set_interpreter;

/// Runs a command, whose first argument is the program's name, and returns its exit code.
pub fn run_command(
    team: Team,
    arguments: &[OsString],
    python: OsString,
    cluster: Arc<dyn Cluster>,
) -> u8 {
    set_interpreter(python, vec!["-m".into(), "rabona".into()]);
    cli::run(team, &Drills::default(), arguments, &Some(cluster))
}

/// Does one job that the command with these arguments has sent to its cluster.
pub fn work(team: &Team, arguments: &[OsString], job: &str) -> Result<String> {
    cli::work(team, arguments, job)
}

/// Stops the running command as Ctrl-C would.
pub fn interrupt() {
    crate::util::interrupt::request();
}
