//! A Python `think` function as a team's behaviour.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use rabona::embedding::{team_of, with_files};
use rabona::scripting::TeamPaths;
use rabona::{Behaviour, Team};

use crate::convert::value_error;
use crate::skills::{Access, Skills};
use crate::template::Template;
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
    pub fn thinks(&self) -> bool {
        self.think.is_some()
    }

    pub fn paths(&self) -> TeamPaths {
        TeamPaths { team_file: self.team_file.clone(), motions: self.motions.clone() }
    }

    pub fn without_files(self, robot: Option<&str>, failure: &Failure) -> anyhow::Result<Team> {
        let mut team = team_of(robot)?;
        if let Some(think) = self.think {
            let (prototype, failure, is_settled) =
                (Arc::new(think), failure.clone(), Arc::default());
            team = team.with_wrapped_tactics(move |tactics| Think {
                prototype: prototype.clone(),
                own: None,
                template: Template::new(tactics, Arc::clone(&is_settled)).into(),
                failure: failure.clone(),
            });
        }
        Ok(match self.name {
            Some(name) => team.with_name(name.parse()?),
            None => team,
        })
    }

    pub fn build(self, robot: Option<&str>, failure: &Failure) -> PyResult<Team> {
        let TeamPaths { team_file, motions } = self.paths();
        self.without_files(robot, failure)
            .and_then(|team| with_files(team, team_file.as_deref(), motions.as_deref()))
            .map_err(value_error)
    }
}

/// Each player gets a deep copy of the callable, so an object can keep a player's state.
struct Think {
    prototype: Arc<Py<PyAny>>,
    own: Option<Py<PyAny>>,
    template: Arc<Template>,
    failure: Failure,
}

impl Clone for Think {
    fn clone(&self) -> Self {
        Self {
            prototype: self.prototype.clone(),
            own: None,
            template: self.template.clone(),
            failure: self.failure.clone(),
        }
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
        let lent = Bound::new(py, Skills(Access::Lent(skills.clone(), self.template.clone())))?;
        let result = think.bind(py).call1((World(world.clone()), &lent))?;
        // Generators and coroutines have this method, and their code has not run.
        if !result.is_none() && (result.hasattr("send")? || result.hasattr("asend")?) {
            return Err(PyTypeError::new_err(
                "`think` must give its orders and return, but it has made a generator or a coroutine",
            ));
        }
        if let Access::Lent(ordered, _) =
            std::mem::replace(&mut lent.try_borrow_mut()?.0, Access::Returned)
        {
            *skills = ordered;
        }
        self.template.warn_if_unused(py, world)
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
