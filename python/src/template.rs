//! What a team's file sets, on its way to the `Tactics` that a `think` function may call.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

/// A team that has not called its tactics by this time of the game clock is taken not to, in seconds.
const PATIENCE: f64 = 1.0;

/// The tactics as a team's file has set them. Each `Tactics` copies them when it is first called.
pub struct Template {
    tactics: rabona::Tactics,
    is_configured: bool,
    /// Whether any player of the team has called them, or has warned that none does.
    is_settled: Arc<AtomicBool>,
}

impl Template {
    pub fn new(tactics: rabona::Tactics, is_settled: Arc<AtomicBool>) -> Self {
        Self { is_configured: tactics.is_configured(), tactics, is_settled }
    }

    pub fn copy(&self) -> rabona::Tactics {
        self.is_settled.store(true, Ordering::Relaxed);
        self.tactics.clone()
    }

    /// No check can tell beforehand whether a function will call the tactics.
    pub fn warn_if_unused(&self, py: Python<'_>, world: &rabona::World) -> PyResult<()> {
        let is_due = self.is_configured && world.game().clock() > PATIENCE;
        if !is_due || self.is_settled.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let warning =
            c"the team's formation, set plays and [tactics] have no effect, as `think` has \
            not called a rabona.Tactics(). Give each player one, and call it with (world, skills), \
            or put behaviour = \"rabona\" in the team file to play without `think`";
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), warning, 1)
    }
}
