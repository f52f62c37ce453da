//! The options that `match`, `compare` and `league` share.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use rabona_kinematics::Robot;
use rabona_protocol::{League, TrainerCommand};

use crate::cli::options::{Jobs, TwinOptions, positive};
use crate::matches::cluster;
use crate::matches::conditions::Conditions;
use crate::team::Team;

pub const MOST_GAMES: u32 = 100_000;
/// The league's limit for a kick of the older shoot-out.
const SINGLE_PENALTY_SECONDS: f64 = 40.0;

#[derive(Debug, clap::Args)]
pub struct SeriesOptions {
    /// Game time; a half is 300 [default: 600, and 40 for the shoot-out of 0.7.3]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
    /// Players a side [default: a full team]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=11))]
    players: Option<u8>,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Wait this many seconds for each player of a team to join [default: 60]
    #[arg(long, value_name = "S", value_parser = positive)]
    pub join_timeout: Option<f64>,
    #[command(flatten)]
    pub jobs: Jobs,
    /// Store each result in results.jsonl in this folder, as soon as its game ends
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Keep the stored results that count, and play the other games
    #[arg(long)]
    pub resume: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub twin: TwinOptions,
}

impl SeriesOptions {
    /// Plays one game on a cluster's worker.
    pub fn work(&self, team: &Team, job: &str) -> Result<String> {
        cluster::work(team, |robot| self.conditions(robot), job)
    }

    /// Their seed is that of the first game.
    pub fn conditions(&self, robot: Robot) -> Result<Conditions> {
        ensure!(
            self.server.is_none() || !self.twin.changes_rules(),
            "the twin's settings do not reach another --server"
        );
        let settings = self.twin.settings(robot)?;
        let League { team_size, half_seconds, server, .. } = League::of(robot);
        // Such a server plays one half, and then has to be started again.
        let has_one_half =
            self.server.is_some() && TrainerCommand::SetClock(0.0).message(robot).is_none();
        let (seconds, players) = match settings.penalty_shootout {
            true if !settings.is_alternating_shootout() => (SINGLE_PENALTY_SECONDS, 1),
            _ if has_one_half => (half_seconds, team_size),
            _ => (2.0 * half_seconds, team_size),
        };
        let timeout = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let conditions = Conditions {
            robot,
            players: self.players.unwrap_or(players).into(),
            seconds: self.seconds.unwrap_or(seconds),
            settings,
            server: self.server.clone(),
            join_timeout: self.join_timeout.map_or(Conditions::JOIN_TIMEOUT, timeout),
        };
        ensure!(
            conditions.players <= team_size.into(),
            "--players must be at most {team_size} for --robot {robot}"
        );
        ensure!(
            !has_one_half || conditions.seconds <= half_seconds,
            "{server} plays one half in a run, so --seconds must be at most {half_seconds}"
        );
        ensure!(
            !conditions.is_shoot_out() || self.seconds.is_none(),
            "--seconds does not go with the shoot-out of 0.7.8; --rounds sets its length"
        );
        ensure!(
            !conditions.is_shoot_out() || self.players.is_none(),
            "--players does not go with the shoot-out of 0.7.8, in which each team has two"
        );
        ensure!(
            !conditions.is_single_penalty() || conditions.players == 1,
            "--players must be 1 in the shoot-out of 0.7.3: a kicker against a keeper"
        );
        ensure!(
            !settings.changes_ends || conditions.seconds > half_seconds,
            "--change-ends needs a second half, so --seconds must be above {half_seconds}"
        );
        Ok(conditions)
    }
}
