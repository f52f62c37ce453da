//! What a team in Python needs beyond the public interface. It changes with the bindings.

mod interpreter;
mod scenario;
mod workers;

pub use interpreter::{Interpreter, TeamPaths, install, is_script};
pub(crate) use interpreter::{interpreter, load_script, restart};
pub use scenario::Stage;
pub(crate) use workers::{has_a_worker_failed, local_workers, serve_jobs};
