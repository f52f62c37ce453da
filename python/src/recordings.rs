//! Recordings and logs as arrays.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rabona::kinematics::{BodySide, Joint, Robot};
use rabona::protocol::{PlayerId, PlayerPose, Side, Snapshot, Unum};
use rabona::{Posture, World, embedding};

use crate::convert::{Columns, coordinates, value_error};

/// A row for each frame, the teams' names, and what is missing. An absent player's numbers are NaN.
/// A team keeps the index of the side on which it started.
#[pyfunction]
pub fn read_game(
    py: Python<'_>,
    path: PathBuf,
) -> PyResult<(Columns, String, [String; 2], Vec<String>)> {
    let (mut columns, mut robot, mut teams) =
        (Columns::default(), Robot::default(), Default::default());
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
    };
    let flaws = py.detach(|| embedding::read_game(&path, push_frame)).map_err(value_error)?;
    Ok((columns, robot.to_string(), teams, flaws))
}

fn push_player(columns: &mut Columns, joints: &[Joint], player: Option<&PlayerPose>) {
    fn or_nan<const N: usize>(values: Option<[f64; N]>) -> [f64; N] {
        values.unwrap_or([f64::NAN; N])
    }
    columns.push("robot_type", or_nan(player.map(|it| [it.robot_type.index() as f64])));
    columns.push("position", or_nan(player.map(|it| coordinates(it.torso.origin()))));
    columns.push("rotation", or_nan::<4>(player.map(|it| it.torso.rotation().coords.into())));
    columns
        .push("angles", joints.iter().map(|&joint| player.map_or(f64::NAN, |it| it.angles[joint])));
}

/// A row for each percept of an agent's recording, of what the agent then believed.
#[pyfunction]
pub fn read_percepts(py: Python<'_>, path: PathBuf) -> PyResult<Columns> {
    let mut columns = Columns::default();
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
    };
    py.detach(|| embedding::read_percepts(&path, push_beliefs)).map_err(value_error)?;
    let refusal = || PyValueError::new_err(format!("{} holds no percept", path.display()));
    (!columns.is_empty()).then_some(columns).ok_or_else(refusal)
}
