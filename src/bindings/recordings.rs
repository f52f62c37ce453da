//! Recordings and logs as arrays.

use std::path::Path;

use anyhow::{Result, ensure};
use rabona_kinematics::{BodySide, Joint};
use rabona_protocol::{PlayerId, PlayerPose, Side, Unum};

use super::columns::{Columns, coordinates};
use crate::soccer::Posture;
use crate::team::Team;
use crate::util::log::start_log;
use crate::viewer::games::open_game;
use crate::viewer::replay::Replay;

/// A row for each frame, the teams' names, and what is missing. An absent player's numbers are NaN.
/// A team keeps the index of the side on which it started.
pub fn read_game(path: &Path) -> Result<(Columns, [String; 2], Vec<String>)> {
    start_log(false, false);
    let (mut columns, mut teams) = (Columns::default(), Default::default());
    let flaws = open_game(path, &Team::default())?.for_each_snapshot(|time, mut snapshot| {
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
                push_player(&mut columns, snapshot.players.iter().find(|player| player.id == id));
            }
        }
        teams = snapshot.teams;
        Ok(())
    })?;
    Ok((columns, teams, flaws))
}

fn push_player(columns: &mut Columns, player: Option<&PlayerPose>) {
    fn or_nan<const N: usize>(values: Option<[f64; N]>) -> [f64; N] {
        values.unwrap_or([f64::NAN; N])
    }
    columns.push("robot_type", or_nan(player.map(|it| [it.robot_type.index() as f64])));
    columns.push("position", or_nan(player.map(|it| coordinates(it.torso.origin()))));
    columns.push("rotation", or_nan::<4>(player.map(|it| it.torso.rotation().coords.into())));
    columns.push("angles", or_nan(player.map(|it| Joint::NAO.map(|joint| it.angles[joint]))));
}

/// A row for each percept of an agent's recording, of what the agent then believed.
pub fn read_percepts(path: &Path) -> Result<Columns> {
    start_log(false, false);
    let (mut replay, mut columns) =
        (Replay::open(path, Team::default(), None)?, Columns::default());
    while replay.advance()? {
        let Some(world) = replay.agent().map(|agent| agent.world()) else { continue };
        let known = |is_known: bool| move |value: f64| if is_known { value } else { f64::NAN };
        let (if_localised, ball) = (known(world.is_localised()), world.ball());
        columns.push("time", [world.now()]);
        columns.push("position", coordinates(world.torso().origin()).map(if_localised));
        columns.push("heading", [if_localised(world.pose().heading)]);
        columns.push("up", coordinates(world.up()));
        columns.push("spin", coordinates(world.spin()));
        columns.push("angles", Joint::NAO.map(|joint| world.angles()[joint]));
        columns.push("load", BodySide::BOTH.map(|foot| world.load(foot)));
        let centre = coordinates(ball.position().with_z(ball.height()));
        columns.push("ball", centre.map(known(ball.age().is_finite())));
        columns.push("is_upright", [(world.posture() == Posture::Upright).into()]);
    }
    ensure!(!columns.arrays.is_empty(), "{} holds no percept", path.display());
    replay.flaws().iter().for_each(|flaw| tracing::warn!("{flaw}"));
    Ok(columns)
}
