//! One game of a series, as a job for a cluster.

use anyhow::Result;
use rabona_kinematics::Robot;
use serde::{Deserialize, Serialize};

use super::conditions::Conditions;
use super::contestant::{Contestant, Roster, fixture};
use super::outcome::Outcome;
use crate::team::Team;
use crate::util::cluster::{Workers, answer, ensure_same_input};
use crate::viewer::Telemetry;

/// The worker gets the game's conditions from the command line.
#[derive(Serialize, Deserialize)]
struct GameJob {
    /// Left, then right.
    sources: [String; 2],
    identities: [String; 2],
    robot: String,
    seed: u64,
}

pub fn play_on(
    workers: &Workers,
    teams: [&Contestant; 2],
    robot: Robot,
    seed: u64,
    check: &dyn Fn() -> Result<()>,
) -> Result<Outcome> {
    let sources = teams.map(|team| team.source.clone());
    let identities = teams.map(Contestant::identity);
    workers.run(&GameJob { sources, identities, robot: robot.to_string(), seed }, check)
}

/// The worker's side of [`play_on`].
pub fn work(
    program: &Team,
    conditions: impl FnOnce(Robot) -> Result<Conditions>,
    job: &str,
) -> Result<String> {
    answer(job, |GameJob { sources, identities, robot, seed }| {
        let conditions = conditions(robot.parse()?)?;
        let program = program.clone().with_robot(conditions.robot);
        let teams = Roster::without_flags(&program).read(&sources)?;
        for (team, expected) in teams.iter().zip(&identities) {
            ensure_same_input(expected, &team.identity())?;
        }
        fixture([&teams[0], &teams[1]], &conditions, seed)?
            .play(Telemetry::default(), &|_, _| Ok(()))
    })
}
