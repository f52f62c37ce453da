//! A Python `think` function as a team's behaviour.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use rabona::embedding::{team_of, with_files};
use rabona::{Behaviour, Team};

use crate::convert::value_error;
use crate::skills::Skills;
use crate::world::World;

/// The first exception of a game. Rust's frames cannot carry it, so it waits here while they unwind.
#[derive(Clone, Default)]
pub struct Failure {
    exception: Arc<Mutex<Option<PyErr>>>,
    /// Whether it also stops the other games of the running command.
    interrupts: bool,
}

impl Failure {
    pub fn interrupting() -> Self {
        Self { interrupts: true, ..Self::default() }
    }

    fn slot(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.exception.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, exception: PyErr) {
        self.slot().get_or_insert(exception);
        if self.interrupts {
            rabona::embedding::interrupt();
        }
    }

    /// Runs games without the GIL, and raises the exception that has ended them, if one has.
    pub fn run<R: Send>(&self, py: Python<'_>, games: impl FnOnce() -> R + Send) -> PyResult<R> {
        let result = py.detach(|| catch_unwind(AssertUnwindSafe(games)));
        match self.slot().take() {
            Some(exception) => Err(exception),
            None => Ok(result.unwrap_or_else(|panic| resume_unwind(panic))),
        }
    }
}

/// The attributes of `rabona.Team` that matter here.
#[derive(FromPyObject)]
pub struct PythonTeam {
    think: Option<Py<PyAny>>,
    name: Option<String>,
    team_file: Option<PathBuf>,
    motions: Option<PathBuf>,
}

impl PythonTeam {
    pub fn build(self, robot: Option<&str>, failure: &Failure) -> PyResult<Team> {
        let build = || {
            let mut team = team_of(robot)?;
            if let Some(think) = self.think {
                let failure = failure.clone();
                team = team.with_behaviour(Think { prototype: think.into(), own: None, failure });
            }
            if let Some(name) = self.name {
                team = team.with_name(name.parse()?);
            }
            with_files(team, self.team_file.as_deref(), self.motions.as_deref())
        };
        build().map_err(value_error)
    }
}

/// Each player gets a deep copy of the callable, so an object can keep a player's state.
struct Think {
    prototype: Arc<Py<PyAny>>,
    own: Option<Py<PyAny>>,
    failure: Failure,
}

impl Clone for Think {
    fn clone(&self) -> Self {
        Self { prototype: self.prototype.clone(), own: None, failure: self.failure.clone() }
    }
}

impl Think {
    fn call(
        &mut self,
        py: Python<'_>,
        world: &rabona::World,
        skills: &mut rabona::Skills,
    ) -> PyResult<()> {
        let think = match &self.own {
            Some(think) => think,
            None => {
                let copy = py.import("copy")?.call_method1("deepcopy", (&*self.prototype,))?;
                self.own.insert(copy.unbind())
            }
        };
        let lent = Bound::new(py, Skills(Some(skills.clone())))?;
        think.call1(py, (World(world.clone()), &lent))?;
        if let Some(ordered) = lent.try_borrow_mut()?.0.take() {
            *skills = ordered;
        }
        Ok(())
    }
}

impl Behaviour for Think {
    fn think(&mut self, world: &rabona::World, skills: &mut rabona::Skills) {
        if let Err(exception) = Python::attach(|py| self.call(py, world, skills)) {
            self.failure.record(exception);
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new("a `think` function has raised an exception"));
        }
    }
}
