//! Recordings and logs as arrays.

use std::collections::TryReserveError;
use std::path::{Path, PathBuf};

use numpy::IntoPyArray;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rabona::kinematics::{BodySide, Joint, Robot};
use rabona::protocol::{PlayerId, PlayerPose, Side, Snapshot, Unum};
use rabona::{Posture, World, embedding};

use crate::convert::{coordinates, value_error};

/// Reading on needs memory of its own, and Rust aborts if it cannot have that. So the arrays grow
/// only while so many bytes are free beside them.
const HEADROOM: usize = 64 << 20;
/// They grow by a quarter, and by at least so many numbers.
const LEAST_GROWTH: usize = 1 << 14;

/// Arrays by name, each row after row, which a file may make longer than the memory allows.
#[derive(Default)]
struct Table {
    columns: Vec<(&'static str, Vec<f64>)>,
    shortage: Option<TryReserveError>,
}

impl Table {
    /// Once memory has run out, this adds nothing, and [`Self::check`] fails.
    fn push(&mut self, name: &'static str, values: impl IntoIterator<Item = f64>) {
        let known = self.columns.iter().position(|(known, _)| *known == name);
        let index = known.unwrap_or(self.columns.len());
        self.columns.extend(known.is_none().then_some((name, Vec::new())));
        let column = &mut self.columns[index].1;
        for value in values {
            if column.len() == column.capacity() && self.shortage.is_none() {
                self.shortage = grow(column).err();
            }
            column.extend(self.shortage.is_none().then_some(value));
        }
    }

    fn check(&self) -> anyhow::Result<()> {
        self.shortage.clone().map_or(Ok(()), |shortage| Err(shortage.into()))
    }

    /// Python gets them flat, in a dictionary.
    fn into_dict(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        self.columns.into_iter().map(|(name, it)| (name, it.into_pyarray(py))).into_py_dict(py)
    }
}

fn grow(column: &mut Vec<f64>) -> Result<(), TryReserveError> {
    column.try_reserve_exact(LEAST_GROWTH.max(column.len() / 4))?;
    let mut probe = Vec::<u8>::new();
    probe.try_reserve_exact(HEADROOM)?;
    std::hint::black_box(&probe);
    Ok(())
}

fn reading_error(path: &Path, error: anyhow::Error) -> PyErr {
    match error.is::<TryReserveError>() {
        true => PyMemoryError::new_err(format!("{} is too long for the memory", path.display())),
        false => value_error(error),
    }
}

#[derive(IntoPyObject)]
pub struct Game<'py> {
    /// A row for each frame. An absent player's numbers are NaN.
    columns: Bound<'py, PyDict>,
    robot: String,
    teams: [String; 2],
    /// As JSON.
    events: String,
    /// What is missing, in words.
    gaps: Vec<String>,
}

/// A team keeps the index of the side on which it started.
#[pyfunction]
pub fn read_game(py: Python<'_>, path: PathBuf) -> PyResult<Game<'_>> {
    let (mut columns, mut robot, mut teams) =
        (Table::default(), Robot::default(), Default::default());
    let push_frame = |time, mut snapshot: Snapshot| {
        columns.push("time", [time]);
        columns.push("clock", [snapshot.clock]);
        columns.push("ends_changed", [snapshot.has_changed_ends.into()]);
        if snapshot.has_changed_ends {
            snapshot.swap_sides();
        }
        columns.push("mode", [snapshot.mode.index() as f64]);
        columns.push("score", snapshot.score.map(f64::from));
        columns.push("ball", coordinates(snapshot.ball));
        for side in Side::BOTH {
            for id in Unum::all().map(|unum| PlayerId { side, unum }) {
                push_player(
                    &mut columns,
                    snapshot.robot.joints(),
                    snapshot.players.iter().find(|player| player.id == id),
                );
            }
        }
        (robot, teams) = (snapshot.robot, snapshot.teams);
        columns.check()
    };
    let read = py.detach(|| embedding::read_game(&path, push_frame));
    let (events, gaps) = read.map_err(|error| reading_error(&path, error))?;
    Ok(Game { columns: columns.into_dict(py)?, robot: robot.to_string(), teams, events, gaps })
}

fn push_player(columns: &mut Table, joints: &[Joint], player: Option<&PlayerPose>) {
    fn or_nan<const N: usize>(values: Option<[f64; N]>) -> [f64; N] {
        values.unwrap_or([f64::NAN; N])
    }
    columns.push("robot_type", or_nan(player.map(|it| [it.robot_type.index() as f64])));
    columns.push("position", or_nan(player.map(|it| coordinates(it.torso.origin()))));
    columns.push("rotation", or_nan::<4>(player.map(|it| it.torso.rotation().coords.into())));
    columns
        .push("angles", joints.iter().map(|&joint| player.map_or(f64::NAN, |it| it.angles[joint])));
}

/// A row for each percept of an agent's recording, of what the agent then believed, and what is missing.
#[pyfunction]
pub fn read_percepts(py: Python<'_>, path: PathBuf) -> PyResult<(Bound<'_, PyDict>, Vec<String>)> {
    let mut columns = Table::default();
    let push_beliefs = |world: &World| {
        let known = |is_known: bool| move |value: f64| if is_known { value } else { f64::NAN };
        let (if_localised, ball) = (known(world.is_localised()), world.ball());
        columns.push("time", [world.now()]);
        columns.push("position", coordinates(world.torso().origin()).map(if_localised));
        columns.push("heading", [if_localised(world.pose().heading)]);
        columns.push("up", coordinates(world.up()));
        columns.push("spin", coordinates(world.spin()));
        columns.push(
            "angles",
            world.robot_type().robot().joints().iter().map(|&joint| world.angles()[joint]),
        );
        columns.push("load", BodySide::BOTH.map(|foot| world.load(foot)));
        let centre = coordinates(ball.position().with_z(ball.height()));
        columns.push("ball", centre.map(known(ball.age().is_finite())));
        columns.push("is_upright", [(world.posture() == Posture::Upright).into()]);
        columns.check()
    };
    let read = py.detach(|| embedding::read_percepts(&path, push_beliefs));
    let gaps = read.map_err(|error| reading_error(&path, error))?;
    if columns.columns.is_empty() {
        return Err(PyValueError::new_err(format!("{} holds no percept", path.display())));
    }
    Ok((columns.into_dict(py)?, gaps))
}
