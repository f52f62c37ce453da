//! Policies and recordings.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rabona::bindings::{self, LoadedPolicy};

use crate::convert::{arrays, value_error};

#[pyclass(frozen, module = "rabona._native")]
pub struct Policy(LoadedPolicy);

#[pymethods]
impl Policy {
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        LoadedPolicy::read(&path).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn parse(bytes: &[u8]) -> PyResult<Self> {
        LoadedPolicy::parse(bytes).map(Self).map_err(value_error)
    }

    #[getter]
    fn drives_joints(&self) -> bool {
        self.0.drives_joints()
    }

    fn act<'py>(
        &self,
        py: Python<'py>,
        observations: PyReadonlyArray1<'_, f32>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        Ok(self.0.act(observations.as_slice()?).into_pyarray(py))
    }

    fn write(&self, py: Python<'_>, robot: &str, folder: PathBuf) -> PyResult<PathBuf> {
        py.detach(|| bindings::write_policy(&self.0, robot, &folder)).map_err(value_error)
    }
}

#[pyfunction]
pub fn read_game(
    py: Python<'_>,
    path: PathBuf,
) -> PyResult<(Bound<'_, PyDict>, [String; 2], Vec<String>)> {
    let (columns, teams, gaps) = py.detach(|| bindings::read_game(&path)).map_err(value_error)?;
    Ok((arrays(py, columns)?, teams, gaps))
}

#[pyfunction]
pub fn read_percepts(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    arrays(py, py.detach(|| bindings::read_percepts(&path)).map_err(value_error)?)
}
