//! Teams, games and percepts from their files.

use std::path::Path;

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::Snapshot;
use rabona_simulator::{Rules, Settings};

use crate::analysis::analyser::Analyser;
use crate::soccer::World;
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::util::log::start_log;
use crate::viewer::games::open_game;
use crate::viewer::replay::Replay;

/// Our team, with the robot of this name if there is one.
pub fn team_of(robot: Option<&str>) -> Result<Team> {
    let robot = robot.map(str::parse).transpose()?;
    Ok(robot.into_iter().fold(Team::default(), Team::with_robot))
}

/// The twin's rules of this name, if the robot has them.
pub(super) fn rules_of(robot: Robot, name: &str) -> Result<Rules> {
    let mut settings = Settings::default();
    settings.rules = name.parse()?;
    settings.check(robot)?;
    Ok(settings.rules)
}

/// A team with a team file, and a folder of motions on top of that.
pub fn with_files(team: Team, team_file: Option<&Path>, motions: Option<&Path>) -> Result<Team> {
    Ok(TeamFile::open(team, team_file, motions)?.playable_team()?)
}

/// Visits each frame of a recording or a log, with its time. Returns its events as JSON, and what
/// is damaged or missing.
pub fn read_game(
    path: &Path,
    mut visit: impl FnMut(f64, Snapshot) -> Result<()>,
) -> Result<(String, Vec<String>)> {
    start_log(false, false);
    let mut analyser = Analyser::default();
    let flaws = open_game(path, &Team::default())?.for_each_snapshot(|time, snapshot| {
        analyser.observe(time, &snapshot);
        visit(time, snapshot)
    })?;
    analyser.finish();
    Ok((serde_json::to_string(analyser.events())?, flaws))
}

/// Visits what an agent believed after each percept of its recording. Returns what is missing.
pub fn read_percepts(
    path: &Path,
    mut visit: impl FnMut(&World) -> Result<()>,
) -> Result<Vec<String>> {
    start_log(false, false);
    let mut replay = Replay::open(path, Team::default(), None)?;
    while replay.advance()? {
        replay.agent().into_iter().try_for_each(|agent| visit(agent.world()))?;
    }
    Ok(replay.flaws())
}
