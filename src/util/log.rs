//! The log on the standard error.

use std::io;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The modules whose notes are always shown.
const CHATTY: [&str; 2] = ["rabona::cli", "rabona::training"];

/// Who comes and goes is news only for those who run one agent or the server.
pub fn start_log(is_verbose: bool, shows_connections: bool) {
    let level = match (is_verbose, shows_connections) {
        (true, _) => Level::TRACE,
        (false, true) => Level::INFO,
        (false, false) => Level::WARN,
    };
    let filter =
        Targets::new().with_default(level).with_targets(CHATTY.map(|it| (it, Level::INFO)));
    let format = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .without_time()
        .log_internal_errors(false);
    tracing_subscriber::registry().with(format).with(filter).try_init().ok();
}
