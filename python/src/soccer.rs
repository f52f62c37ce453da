//! Games in which players get their orders from outside, a few times a second.

use std::collections::BTreeMap;

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;
use rabona::embedding;
use rabona::kinematics::Pose;

use crate::convert::{Closable, Picture, coordinates, value_error};
use crate::environments::{In, Out, Outcomes, outcomes};

#[pyclass(frozen, module = "rabona._native")]
pub struct Games {
    games: Closable<embedding::Games>,
    // A model can still be exported once the games are closed.
    #[pyo3(get)]
    learners: Vec<String>,
    #[pyo3(get)]
    shape: (usize, usize),
    #[pyo3(get)]
    notes: BTreeMap<String, String>,
    #[pyo3(get)]
    farthest_target: [f64; 2],
}

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python<'_>, options: &str) -> PyResult<Self> {
        let games = Closable::new(py, || embedding::Games::new(options))?;
        let (learners, shape, notes, farthest_target) = games
            .with(py, |it| Ok((it.learners(), it.shape(), it.notes(), it.farthest_target())))?;
        Ok(Self { games, learners, shape, notes, farthest_target })
    }

    fn watch(&self, py: Python<'_>) -> PyResult<()> {
        self.games.with(py, embedding::Games::watch)
    }

    fn check_situation(&self, py: Python<'_>, json: &str) -> PyResult<()> {
        self.games.with(py, |games| Ok(games.situation(json)))?.map(drop).map_err(value_error)
    }

    fn reset(
        &self,
        py: Python<'_>,
        mask: In<'_, bool>,
        seeds: Vec<u64>,
        situations: Vec<Option<String>>,
    ) -> PyResult<()> {
        let situations = self.games.with(py, |games| {
            let read =
                |json: &Option<String>| json.as_ref().map(|it| games.situation(it)).transpose();
            Ok(situations.iter().map(read).collect::<anyhow::Result<Vec<_>>>())
        });
        let (mask, situations) = (mask.to_vec()?, situations?.map_err(value_error)?);
        self.games.with(py, |games| games.reset(&mask, &seeds, &situations))
    }

    fn orders_of<'py>(&self, py: Python<'py>, actions: In<'_, f32>) -> PyResult<Out<'py, f64>> {
        let actions = actions.to_vec()?;
        let orders = self.games.with(py, |games| Ok(games.orders_of(&actions)))?;
        Ok(orders.into_flattened().into_pyarray(py))
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        mask: In<'_, bool>,
        orders: In<'_, f64>,
    ) -> PyResult<Outcomes<'py>> {
        let (mask, orders) = (mask.to_vec()?, orders.to_vec()?);
        Ok(outcomes(py, self.games.with(py, |games| games.step(&mask, orders.as_chunks().0))?))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f32>> {
        Ok(self.games.with(py, |games| Ok(games.observations().to_vec()))?.into_pyarray(py))
    }

    fn scores<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, i64>> {
        let scores =
            self.games.with(py, |it| Ok(Vec::from_iter(it.scores().flatten().map(i64::from))));
        Ok(scores?.into_pyarray(py))
    }

    /// For each game the score, the ball, and each robot's x, y and heading.
    fn states<'py>(&self, py: Python<'py>) -> PyResult<Out<'py, f32>> {
        let states = self.games.with(py, |games| {
            let mut values = Vec::new();
            for snapshot in games.snapshots() {
                values.extend(snapshot.score.map(f64::from));
                values.extend(coordinates(snapshot.ball));
                for player in &snapshot.players {
                    let Pose { position, heading } = player.torso.on_ground();
                    values.extend([position.x(), position.y(), heading]);
                }
            }
            Ok(Vec::from_iter(values.into_iter().map(|value| value as f32)))
        });
        Ok(states?.into_pyarray(py))
    }

    fn render(&self, py: Python<'_>, game: usize) -> PyResult<Picture> {
        self.games.with(py, |games| games.render(game).map(Picture))
    }

    fn close(&self, py: Python<'_>) {
        self.games.close(py);
    }
}
