//! What the commands ask of Python.

use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use pyo3::prelude::*;
use rabona::Team;
use rabona::kinematics::Robot;
use rabona::scripting::{self, TeamPaths};

use crate::behaviour::{Failure, PythonTeam};
use crate::convert::value_error;

/// Python's own message, without the traceback.
pub fn message(exception: PyErr) -> anyhow::Error {
    Python::attach(|py| anyhow::anyhow!("{}", exception.value(py)))
}

pub fn load_script(py: Python<'_>, script: &Path) -> PyResult<PythonTeam> {
    py.import("rabona._scripts")?.call_method1("load", (script,))?.extract()
}

pub struct Interpreter {
    /// The program's `rabona.Team`.
    team: Py<PyAny>,
    paths: TeamPaths,
    command_line: Option<Vec<OsString>>,
    failure: Failure,
    has_thinking_team: AtomicBool,
}

impl Interpreter {
    /// Has the commands use Python from now on, and returns the program's team without its files.
    pub fn install(
        team: Bound<'_, PyAny>,
        command_line: Option<Vec<OsString>>,
        failure: &Failure,
    ) -> PyResult<Team> {
        let own: PythonTeam = team.extract()?;
        scripting::install(std::sync::Arc::new(Self {
            team: team.unbind(),
            paths: own.paths(),
            command_line,
            failure: failure.clone(),
            has_thinking_team: own.thinks().into(),
        }));
        own.without_files(None, failure).map_err(value_error)
    }
}

impl scripting::Interpreter for Interpreter {
    fn team_paths(&self) -> TeamPaths {
        self.paths.clone()
    }

    fn load(&self, script: &Path, robot: Option<Robot>) -> Result<Team> {
        let team = Python::attach(|py| load_script(py, script)).map_err(message)?;
        self.has_thinking_team.fetch_or(team.thinks(), Ordering::Relaxed);
        team.build(robot.map(Robot::name), &self.failure).map_err(message)
    }

    fn has_thinking_team(&self) -> bool {
        self.has_thinking_team.load(Ordering::Relaxed)
    }

    fn command_line(&self) -> Option<Vec<OsString>> {
        self.command_line.clone()
    }

    fn pack(&self, folder: &Path) -> Result<()> {
        Python::attach(|py| {
            let files = self.team.getattr(py, "files")?;
            py.import("rabona._bundle")?.call_method1("pack", (files, folder)).map(drop)
        })
        .map_err(message)
    }
}
