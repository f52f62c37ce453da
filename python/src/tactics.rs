//! Our tactics, for a team to build on.

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rabona::{Behaviour, Duty};

use crate::points::Point;
use crate::skills::{Skills, WeighedOption, options_of};
use crate::world::World;

#[pyclass(module = "rabona")]
#[derive(Default)]
pub struct Tactics {
    tactics: Option<rabona::Tactics>,
    // These are what it decided, whatever is ordered after it.
    #[pyo3(get)]
    role: String,
    #[pyo3(get)]
    target: Option<Point>,
    #[pyo3(get)]
    choice: Option<&'static str>,
    #[pyo3(get)]
    options: Vec<WeighedOption>,
}

#[pymethods]
impl Tactics {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn __call__(&mut self, world: &World, skills: &mut Skills) -> PyResult<()> {
        let (skills, template) = skills.lent()?;
        let tactics = self.tactics.get_or_insert_with(|| template.copy());
        tactics.think(&world.0, skills);
        skills.role().clone_into(&mut self.role);
        (self.target, self.choice) = (skills.target(&world.0).map(Point), skills.choice());
        // Those of the cycle before are still there, but none of them is chosen any more.
        let are_fresh = skills.options().iter().any(|option| option.is_chosen);
        self.options = if are_fresh { options_of(skills) } else { Vec::new() };
        Ok(())
    }

    /// A copy or a pickle starts afresh, as each player needs.
    fn __getnewargs__<'py>(&self, py: Python<'py>) -> Bound<'py, PyTuple> {
        PyTuple::empty(py)
    }

    #[getter]
    fn duty(&self) -> &'static str {
        match self.tactics.as_ref().map(rabona::Tactics::duty) {
            Some(Duty::Keeper) => "keeper",
            Some(Duty::OnBall) => "on_ball",
            Some(Duty::Support) => "support",
            _ => "waiting",
        }
    }
}
