//! The robot that learns a skill, its environments and its policies. Arrays go in and out flat.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rabona::embedding;

use crate::convert::{Closable, Columns, Picture, value_error};
use crate::learning::task::{columns, goal, start};

pub type In<'py, T> = PyReadonlyArray1<'py, T>;
pub type Out<'py, T> = Bound<'py, PyArray1<T>>;
pub type Outcomes<'py> = (Out<'py, f64>, Out<'py, bool>, Out<'py, bool>);

pub fn outcomes(py: Python<'_>, rows: Vec<embedding::Outcome>) -> Outcomes<'_> {
    let (rewards, terminated, truncated): (Vec<_>, Vec<_>, Vec<_>) = rows.into_iter().collect();
    (rewards.into_pyarray(py), terminated.into_pyarray(py), truncated.into_pyarray(py))
}

#[pyclass(frozen, module = "rabona._native")]
pub struct Learner(embedding::Learner);

#[pymethods]
impl Learner {
    #[new]
    fn new(options: &str) -> PyResult<Self> {
        embedding::Learner::new(options).map(Self).map_err(value_error)
    }

    #[getter]
    fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    #[getter]
    fn joints(&self) -> Vec<&'static str> {
        self.0.joints().iter().map(|joint| joint.name()).collect()
    }

    fn notes(&self) -> PyResult<BTreeMap<String, String>> {
        self.0.notes().map_err(value_error)
    }

    fn path(&self, folder: PathBuf) -> PathBuf {
        self.0.path(&folder)
    }

    fn export(&self, py: Python<'_>, policy: &Policy, folder: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.export(&policy.0, &folder)).map_err(value_error)
    }
}

#[pyclass(frozen, module = "rabona._native")]
pub struct Policy(embedding::Network);

#[pymethods]
impl Policy {
    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        embedding::Network::read(&path).map(Self).map_err(value_error)
    }

    #[staticmethod]
    fn parse(bytes: &[u8]) -> PyResult<Self> {
        embedding::Network::parse(bytes).map(Self).map_err(value_error)
    }

    #[getter]
    fn inputs(&self) -> usize {
        self.0.inputs()
    }

    #[getter]
    fn is_for_team(&self) -> bool {
        self.0.is_for_team()
    }

    fn write(&self, path: PathBuf) -> PyResult<()> {
        self.0.write(&path).map_err(value_error)
    }

    fn act<'py>(&self, py: Python<'py>, observations: In<'_, f32>) -> PyResult<Out<'py, f32>> {
        let rows = observations.as_slice()?.chunks_exact(self.0.inputs());
        Ok(PyArray1::from_iter(py, rows.flat_map(|row| self.0.act(row))))
    }
}

#[pyclass(frozen, module = "rabona._native")]
pub struct Batch(Closable<embedding::Batch>);

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, learner: &Learner, options: &str) -> PyResult<Self> {
        Closable::new(py, || embedding::Batch::new(&learner.0, options)).map(Self)
    }

    fn reset(
        &self,
        py: Python<'_>,
        mask: In<'_, bool>,
        seeds: Option<Vec<Option<u64>>>,
    ) -> PyResult<()> {
        let mask = mask.to_vec()?;
        let seeds = seeds.unwrap_or_else(|| vec![None; mask.len()]);
        self.0.with(py, |batch| batch.reset(&mask, &seeds))
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        mask: In<'_, bool>,
        actions: In<'_, f32>,
    ) -> PyResult<Outcomes<'py>> {
        let (mask, actions) = (mask.to_vec()?, actions.to_vec()?);
        Ok(outcomes(py, self.0.with(py, |batch| batch.step(&mask, &actions))?))
    }

    /// Steps and resets without returning to Python, as the benchmark's yardstick. `actions` has a
    /// batch of rows for each step.
    fn step_in_rust(
        &self,
        py: Python<'_>,
        actions: In<'_, f32>,
        steps: usize,
        num_envs: usize,
    ) -> PyResult<()> {
        let (actions, all, seeds) =
            (actions.as_slice()?, vec![true; num_envs], vec![None; num_envs]);
        self.0.with(py, |batch| {
            actions.chunks_exact(actions.len() / steps).try_for_each(|actions| {
                let ended =
                    batch.step(&all, actions)?.into_iter().map(|(_, one, other)| one || other);
                batch.reset(&Vec::from_iter(ended), &seeds)
            })
        })
    }

    fn place(
        &self,
        py: Python<'_>,
        mask: In<'_, bool>,
        starts: In<'_, f64>,
        seeds: In<'_, u64>,
    ) -> PyResult<()> {
        let starts = Vec::from_iter(starts.as_slice()?.as_chunks().0.iter().map(start));
        let (mask, seeds) = (mask.to_vec()?, seeds.to_vec()?);
        self.0.with(py, |batch| batch.place(&mask, &starts, &seeds))
    }

    fn command(&self, py: Python<'_>, mask: In<'_, bool>, commands: In<'_, f64>) -> PyResult<()> {
        let goals = Vec::from_iter(commands.as_slice()?.as_chunks().0.iter().map(goal));
        let mask = mask.to_vec()?;
        self.0.with(py, |batch| batch.command(&mask, &goals))
    }

    fn apply(&self, py: Python<'_>, mask: In<'_, bool>, actions: In<'_, f32>) -> PyResult<()> {
        let (mask, actions) = (mask.to_vec()?, actions.to_vec()?);
        self.0.with(py, |batch| batch.apply(&mask, &actions))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f32>> {
        Ok(self.0.with(py, |batch| Ok(batch.observations().to_vec()))?.into_pyarray(py))
    }

    fn state(&self, py: Python<'_>) -> PyResult<Columns> {
        self.0.with(py, |batch| Ok(columns(batch.states())))
    }

    fn terms(&self, py: Python<'_>, row: usize) -> PyResult<Vec<(&'static str, f64)>> {
        self.0.with(py, |batch| Ok(batch.terms(row)))
    }

    fn weights(&self, py: Python<'_>) -> PyResult<Vec<(String, f64)>> {
        self.0.with(py, |batch| Ok(batch.weights()))
    }

    fn set_weights(&self, py: Python<'_>, weights: Vec<(String, f64)>) -> PyResult<()> {
        self.0.with(py, |batch| Ok(batch.set_weights(&weights)))?.map_err(value_error)
    }

    fn level(&self, py: Python<'_>) -> PyResult<f64> {
        self.0.with(py, |batch| Ok(batch.level()))
    }

    fn set_level(&self, py: Python<'_>, level: f64) -> PyResult<()> {
        self.0.with(py, |batch| Ok(batch.set_level(level)))?.map_err(value_error)
    }

    fn render(&self, py: Python<'_>, row: usize) -> PyResult<Picture> {
        self.0.with(py, |batch| batch.render(row).map(Picture))
    }

    fn show(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, embedding::Batch::show)
    }

    fn close(&self, py: Python<'_>) {
        self.0.close(py);
    }
}
