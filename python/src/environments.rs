//! The robot that learns a skill, its environments and its policies. Arrays go in and out flat.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use rabona::kinematics::{Pose, Vec2};
use rabona::{Goal, embedding};

use crate::convert::{Closable, Columns, Picture, coordinates, value_error};

type In<'py, T> = PyReadonlyArray1<'py, T>;
type Out<'py, T> = Bound<'py, PyArray1<T>>;
type Outcomes<'py> = (Out<'py, f64>, Out<'py, bool>, Out<'py, bool>);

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
        let (rewards, terminated, truncated): (Vec<_>, Vec<_>, Vec<_>) =
            self.0.with(py, |batch| batch.step(&mask, &actions))?.into_iter().collect();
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
            actions.chunks_exact(actions.len() / steps).try_for_each(|actions| {
                let ended =
                    batch.step(&all, actions)?.into_iter().map(|(_, one, other)| one || other);
                batch.reset(&Vec::from_iter(ended), &seeds)
            })
        })
    }

    /// A row of `starts` has the robot's x, y and heading, and the ball's position and velocity.
    fn place(
        &self,
        py: Python<'_>,
        mask: In<'_, bool>,
        starts: In<'_, f64>,
        seeds: In<'_, u64>,
    ) -> PyResult<()> {
        let start = |&[x, y, heading, ball_x, ball_y, speed_x, speed_y]: &[f64; 7]| {
            (Pose::new(x, y, heading), Vec2::new(ball_x, ball_y), Vec2::new(speed_x, speed_y))
        };
        let starts = Vec::from_iter(starts.as_slice()?.as_chunks().0.iter().map(start));
        let (mask, seeds) = (mask.to_vec()?, seeds.to_vec()?);
        self.0.with(py, |batch| batch.place(&mask, &starts, &seeds))
    }

    /// A row has a pose's x, y and heading, the ball's direction, and the amount. NaN stands for none.
    fn command(&self, py: Python<'_>, mask: In<'_, bool>, commands: In<'_, f64>) -> PyResult<()> {
        let goal = |&[x, y, heading, ball_direction, amount]: &[f64; 5]| {
            let goal = Goal::default().with_amount(amount);
            let goal = if x.is_nan() { goal } else { goal.with_pose(Pose::new(x, y, heading)) };
            if ball_direction.is_nan() { goal } else { goal.with_ball(ball_direction) }
        };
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
        self.0.with(py, |batch| {
            let mut state = Columns::default();
            batch.visit_robots(|truth, world| {
                let (torso, joints) = (truth.torso, world.robot_type().robot().joints());
                state.push("position", coordinates(torso.origin()));
                state.push("rotation", torso.rotation().coords.iter().copied());
                state.push("heading", [torso.heading()]);
                state.push("uprightness", [torso.uprightness()]);
                state.push("velocity", coordinates(truth.velocity));
                state.push("spin", coordinates(truth.spin));
                state.push("angles", joints.iter().map(|&joint| world.angles()[joint]));
                state.push("ball", coordinates(truth.ball));
                state.push("ball_velocity", coordinates(truth.ball_velocity));
                state.push("self_collision", [truth.has_self_collision.into()]);
            });
            Ok(state)
        })
    }

    fn terms(&self, py: Python<'_>, row: usize) -> PyResult<Vec<(&'static str, f64)>> {
        self.0.with(py, |batch| Ok(batch.terms(row)))
    }

    fn weights(&self, py: Python<'_>) -> PyResult<Vec<(String, f64)>> {
        self.0.with(py, |batch| Ok(batch.weights()))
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
