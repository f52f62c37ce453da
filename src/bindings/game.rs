//! One game, for its result.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::batch::open_page;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, Roster, fixture};
use crate::team::Team;
use crate::util::log::start_log;
use crate::viewer::{Controls, Telemetry};

#[derive(Debug)]
pub enum Contender {
    /// As the command line names a team.
    Named(String),
    Team(Box<Team>),
}

impl Contender {
    pub(super) fn read(self) -> Result<Contestant> {
        start_log(false, false);
        Ok(match self {
            Self::Named(source) => {
                Roster::without_flags(&Team::default()).read([&source])?.remove(0)
            }
            Self::Team(team) => {
                team.motions().warn(team.played_types());
                Contestant::of_team(*team)
            }
        })
    }
}

#[derive(Debug, Deserialize)]
pub struct GameOptions {
    players: i64,
    seconds: f64,
    rules: String,
}

impl GameOptions {
    pub fn conditions(&self, seed: u64) -> Result<Conditions> {
        ensure!((1..=11).contains(&self.players), "players must be 1 to 11");
        ensure!(self.seconds > 0.0, "seconds must be above zero");
        let conditions =
            Conditions::on_twin(Default::default(), self.seconds, self.rules.parse()?, seed);
        Ok(Conditions { players: self.players as usize, ..conditions })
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
    let conditions = Conditions { server, ..game.conditions(seed)? };
    let fixture = fixture([&left.read()?, &right.read()?], &conditions, seed)?;
    let mut page = None;
    if watch {
        open_page(&mut page, Controls::GAME)?;
    }
    let telemetry = record
        .iter()
        .try_fold(page.unwrap_or_default(), |it: Telemetry, folder| it.recorded(folder))?;
    Ok(serde_json::to_string(&fixture.play(telemetry, &|_, _| check())?)?)
}
