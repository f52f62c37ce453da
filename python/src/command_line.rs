//! Games and commands for a team, here or on a Ray cluster.

use std::cell::Cell;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use pyo3::prelude::*;
use rabona::embedding::{self, Cluster, Contender};
use rabona::scripting::is_script;

use crate::behaviour::{Failure, PythonTeam};
use crate::convert::{runtime_error, value_error};
use crate::interpreter::{Interpreter, load_script, message};

/// How often a game takes the GIL to look for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// A `rabona._ray.RayCluster`.
struct PythonCluster(Py<PyAny>);

impl Cluster for PythonCluster {
    fn connect(&self, address: &str) -> Result<usize> {
        Python::attach(|py| self.0.call_method1(py, "connect", (address,))?.extract(py))
            .map_err(message)
    }

    fn run(&self, job: &str, check: &dyn Fn() -> Result<()>) -> Result<String> {
        let call = |method, argument: &Py<PyAny>| {
            Python::attach(|py| self.0.call_method1(py, method, (argument,))?.extract(py))
        };
        let task =
            Python::attach(|py| self.0.call_method1(py, "submit", (job,))).map_err(message)?;
        loop {
            let result: Option<String> = call("poll", &task).map_err(message)?;
            if let Some(result) = result {
                return Ok(result);
            }
            if let Err(reason) = check() {
                call("cancel", &task).map_err(message)?;
                return Err(reason);
            }
        }
    }
}

#[pyfunction]
pub fn run_command(
    py: Python<'_>,
    team: Bound<'_, PyAny>,
    arguments: Vec<OsString>,
    python: OsString,
    command_line: Option<Vec<OsString>>,
    cluster: Py<PyAny>,
) -> PyResult<u8> {
    let failure = Failure::interrupting();
    let team = Interpreter::install(team, command_line, &failure)?;
    let cluster = Arc::new(PythonCluster(cluster));
    failure.run(py, || rabona::cli::main_in_python(team, &arguments, python, cluster))
}

#[pyfunction]
pub fn work(
    py: Python<'_>,
    team: Bound<'_, PyAny>,
    arguments: Vec<OsString>,
    job: &str,
) -> PyResult<String> {
    let failure = Failure::default();
    let team = Interpreter::install(team, None, &failure)?;
    failure.run(py, || rabona::cli::work(&team, &arguments, job))?.map_err(runtime_error)
}

#[derive(FromPyObject)]
pub enum AnyTeam {
    Named(String),
    Python(PythonTeam),
}

#[pyfunction]
pub fn play(
    py: Python<'_>,
    left: AnyTeam,
    right: AnyTeam,
    robot: Option<&str>,
    options: &str,
) -> PyResult<String> {
    let failure = Failure::default();
    let build = |team: PythonTeam| Ok(Contender::Team(team.build(robot, &failure)?.into()));
    let contender = |team| match team {
        AnyTeam::Named(source) if is_script(&source) => build(load_script(py, source.as_ref())?),
        AnyTeam::Named(source) => PyResult::Ok(Contender::Named(source)),
        AnyTeam::Python(team) => build(team),
    };
    let teams = [contender(left)?, contender(right)?];
    let outcome = failure.run(py, || {
        let checked = Cell::new(Instant::now());
        embedding::play(teams, options, &|| {
            if checked.get().elapsed() < SIGNAL_INTERVAL {
                return Ok(());
            }
            checked.set(Instant::now());
            Python::attach(|py| py.check_signals()).map_err(|exception| {
                failure.record(exception);
                anyhow!("interrupted")
            })
        })
    });
    outcome?.map_err(value_error)
}
