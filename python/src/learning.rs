//! The classes and constants of the environments. `rabona/_native_learning.pyi` has their types.

pub mod task;

use pyo3::prelude::*;
use rabona::embedding;

use crate::environments::{Batch, Learner, Policy};
use crate::soccer::Games;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Batch>()?;
    module.add_class::<Games>()?;
    module.add_class::<Learner>()?;
    module.add_class::<Policy>()?;
    module.add_function(wrap_pyfunction!(task::load_tasks_with, module)?)?;
    module.add("TASKS", embedding::Learner::tasks())?;
    module.add("POLICY_JOINTS", embedding::Learner::default_joints())
}
