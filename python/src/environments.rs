//! The three kinds of native environment. Arrays go in and out flat.

use numpy::{IntoPyArray, PyArray1, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rabona::bindings;

use crate::convert::{Closable, arrays, pixels, value_error};

type In<'py, T> = PyReadonlyArray1<'py, T>;
type Out<'py, T> = Bound<'py, PyArray1<T>>;
type Picture<'py> = Bound<'py, PyArray3<u8>>;
type Outcomes<'py> = (Out<'py, f64>, Out<'py, bool>, Out<'py, bool>);

#[pyclass(frozen, module = "rabona._native")]
pub struct TaskBatch(Closable<bindings::TaskBatch>);

#[pymethods]
impl TaskBatch {
    #[new]
    fn new(py: Python<'_>, options: &str) -> PyResult<Self> {
        Closable::new(py, || bindings::TaskBatch::new(options)).map(Self)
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
        let (rewards, terminated, truncated) =
            self.0.with(py, |batch| batch.step(&mask, &actions))?;
        Ok((rewards.into_pyarray(py), terminated.into_pyarray(py), truncated.into_pyarray(py)))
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
            for actions in actions.chunks_exact(actions.len() / steps) {
                let (_, terminated, truncated) = batch.step(&all, actions)?;
                let ended =
                    terminated.iter().zip(truncated).map(|(&first, second)| first || second);
                batch.reset(&Vec::from_iter(ended), &seeds)?;
                std::hint::black_box(batch.observations());
            }
            Ok(())
        })
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f32>> {
        Ok(self.0.with(py, |batch| Ok(batch.observations()))?.into_pyarray(py))
    }

    fn terms(&self, py: Python<'_>, index: usize) -> PyResult<Vec<(&'static str, f64)>> {
        self.0.with(py, |batch| Ok(batch.terms(index)))
    }

    fn weights(&self, py: Python<'_>) -> PyResult<Vec<(String, f64)>> {
        self.0.with(py, |batch| Ok(batch.weights()))
    }

    fn set_level(&self, py: Python<'_>, level: f64) -> PyResult<()> {
        self.0.with(py, |batch| Ok(batch.set_level(level)))?.map_err(value_error)
    }

    fn render<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Picture<'py>> {
        pixels(py, self.0.with(py, |batch| batch.render(index))?)
    }

    fn show(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, bindings::TaskBatch::show)
    }

    fn close(&self, py: Python<'_>) {
        self.0.close(py);
    }
}

#[pyclass(frozen, module = "rabona._native")]
pub struct RobotBatch(Closable<bindings::RobotBatch>);

#[pymethods]
impl RobotBatch {
    #[new]
    fn new(py: Python<'_>, options: &str) -> PyResult<Self> {
        Closable::new(py, || bindings::RobotBatch::new(options)).map(Self)
    }

    fn reset(
        &self,
        py: Python<'_>,
        mask: In<'_, bool>,
        starts: In<'_, f64>,
        seeds: In<'_, u64>,
    ) -> PyResult<()> {
        let (mask, starts, seeds) = (mask.to_vec()?, starts.to_vec()?, seeds.to_vec()?);
        self.0.with(py, |batch| batch.reset(&mask, starts.as_chunks().0, &seeds))
    }

    fn observe<'py>(
        &self,
        py: Python<'py>,
        mask: In<'_, bool>,
        commands: In<'_, f64>,
    ) -> PyResult<Out<'py, f32>> {
        let (mask, commands) = (mask.to_vec()?, commands.to_vec()?);
        Ok(self.0.with(py, |batch| batch.observe(&mask, commands.as_chunks().0))?.into_pyarray(py))
    }

    fn apply(&self, py: Python<'_>, mask: In<'_, bool>, actions: In<'_, f32>) -> PyResult<()> {
        let (mask, actions) = (mask.to_vec()?, actions.to_vec()?);
        self.0.with(py, |batch| batch.apply(&mask, &actions))
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays(py, self.0.with(py, |batch| Ok(batch.state()))?)
    }

    fn render<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Picture<'py>> {
        pixels(py, self.0.with(py, |batch| batch.render(index))?)
    }

    fn show(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, bindings::RobotBatch::show)
    }

    fn close(&self, py: Python<'_>) {
        self.0.close(py);
    }
}

#[pyclass(frozen, module = "rabona._native")]
pub struct OrdersGame(Closable<bindings::OrdersGame>);

#[pymethods]
impl OrdersGame {
    #[new]
    fn new(py: Python<'_>, options: &str) -> PyResult<Self> {
        Closable::new(py, || bindings::OrdersGame::new(options)).map(Self)
    }

    fn numbers(&self, py: Python<'_>) -> PyResult<Vec<u32>> {
        self.0.with(py, |game| Ok(game.numbers().into_iter().map(u32::from).collect()))
    }

    fn watch(&self, py: Python<'_>) -> PyResult<()> {
        self.0.with(py, bindings::OrdersGame::watch)
    }

    fn reset(&self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.0.with(py, |game| game.reset(seed))
    }

    fn step(&self, py: Python<'_>, orders: In<'_, f64>) -> PyResult<bool> {
        let orders = orders.to_vec()?;
        self.0.with(py, |game| game.step(orders.as_chunks().0))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f32>> {
        Ok(self.0.with(py, |game| Ok(game.observations()))?.into_pyarray(py))
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays(py, self.0.with(py, |game| Ok(game.state()))?)
    }

    fn render<'py>(&self, py: Python<'py>) -> PyResult<Picture<'py>> {
        pixels(py, self.0.with(py, |game| game.render())?)
    }

    fn close(&self, py: Python<'_>) {
        self.0.close(py);
    }
}
