//! A game that is played for its result.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rabona_kinematics::Robot;
use serde::Deserialize;

use super::batch::open_page;
use super::files::{rules_of, team_of};
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, Roster, fixture, with_robot_of};
use crate::team::Team;
use crate::util::log::start_log;
use crate::viewer::{Controls, Telemetry};

/// One side of a game.
#[derive(Debug)]
pub enum Contender {
    /// As the command line names a team.
    Named(String),
    Team(Box<Team>),
}

impl Contender {
    /// `program` has the robot that a built-in team plays.
    pub(super) fn read(self, program: &Team) -> Result<Contestant> {
        start_log(false, false);
        Ok(match self {
            Self::Named(source) => Roster::without_flags(program).read([&source])?.remove(0),
            Self::Team(team) => {
                team.motions().warn(team.played_types());
                Contestant::of_team(*team)
            }
        })
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct GameOptions {
    robot: Option<String>,
    players: Option<i64>,
    seconds: f64,
    rules: String,
}

impl GameOptions {
    /// Our team, with the robot that these options or one of the sides choose.
    pub(super) fn program<'a>(
        &self,
        sides: impl IntoIterator<Item = &'a Contender>,
    ) -> Result<Team> {
        let follow = |program: Team, side: &Contender| match side {
            Contender::Named(source) => with_robot_of(program, [source]),
            Contender::Team(team) if team.robot() != Robot::default() => {
                program.with_robot(team.robot())
            }
            Contender::Team(_) => program,
        };
        let program = team_of(self.robot.as_deref())?;
        Ok(if self.robot.is_some() { program } else { sides.into_iter().fold(program, follow) })
    }

    pub(super) fn conditions(&self, robot: Robot, seed: u64) -> Result<Conditions> {
        let full = Conditions::on_twin(robot, self.seconds, rules_of(robot, &self.rules)?, seed);
        let (most, players) = (full.players as i64, self.players.unwrap_or(full.players as i64));
        ensure!((1..=most).contains(&players), "players must be 1 to {most}");
        ensure!(self.seconds > 0.0, "seconds must be above zero");
        Ok(Conditions { players: players as usize, ..full })
    }
}

#[derive(Debug, Deserialize)]
struct PlayOptions {
    #[serde(flatten)]
    game: GameOptions,
    seed: u64,
    server: Option<String>,
    record: Option<PathBuf>,
    watch: bool,
}

/// Returns the outcome as JSON. `check` is called for every frame, and its error ends the game.
pub fn play(
    [left, right]: [Contender; 2],
    options: &str,
    check: &dyn Fn() -> Result<()>,
) -> Result<String> {
    let PlayOptions { game, seed, server, record, watch } = serde_json::from_str(options)?;
    let program = game.program([&left, &right])?;
    let conditions = Conditions { server, ..game.conditions(program.robot(), seed)? };
    let fixture = fixture([&left.read(&program)?, &right.read(&program)?], &conditions, seed)?;
    let page = if watch { open_page(Controls::GAME)? } else { Telemetry::default() };
    let telemetry = page.recorded(record.as_deref())?;
    Ok(serde_json::to_string(&fixture.play(telemetry, &|_, _| check())?)?)
}
