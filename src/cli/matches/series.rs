//! What `match`, `compare` and `league` share: their options, and the running of their games.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rabona_protocol::Snapshot;
use serde_json::{Value, json};

use super::cluster::play_on;
use super::table::printable;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::cli::options::{Jobs, TwinOptions, positive};
use crate::cli::progress::{Progress, progress_bar};
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, fixture};
use crate::matches::fixture::OnFrame;
use crate::matches::outcome::Outcome;
use crate::matches::results::{Ending, Game, Pairing, Plan, Results, ResultsFile};
use crate::matches::series::{Organiser, play_series};
use crate::util::cluster::Workers;
use crate::util::interrupt;
use crate::util::process::Ports;
use crate::viewer::telemetry::Telemetry;

pub const MOST_GAMES: u32 = 100_000;
const HALF_SECONDS: f64 = 300.0;
/// The league's limit for a kick of the older shoot-out.
const SINGLE_PENALTY_SECONDS: f64 = 40.0;
/// The progress bar is updated at every so many frames.
const FRAMES_PER_UPDATE: u64 = 25;

#[derive(Debug, clap::Args)]
pub struct SeriesOptions {
    /// Game time; a half is 300 [default: 600, and 40 for the shoot-out of 0.7.3]
    #[arg(long, value_name = "S", value_parser = positive)]
    seconds: Option<f64>,
    /// Players a side [default: 11]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=11))]
    players: Option<u8>,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Wait this many seconds for each player of a team to join [default: 60]
    #[arg(long, value_name = "S", value_parser = positive)]
    join_timeout: Option<f64>,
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
    twin: TwinOptions,
}

impl SeriesOptions {
    /// Their seed is that of the first game.
    pub fn conditions(&self) -> Result<Conditions> {
        ensure!(
            self.server.is_none() || !self.twin.changes_rules(),
            "the twin's settings do not reach another --server"
        );
        let settings = self.twin.settings()?;
        let (seconds, players) = match settings.penalty_shootout {
            true if !settings.is_alternating_shootout() => (SINGLE_PENALTY_SECONDS, 1),
            _ => (2.0 * HALF_SECONDS, 11),
        };
        let timeout = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        let conditions = Conditions {
            players: self.players.unwrap_or(players).into(),
            seconds: self.seconds.unwrap_or(seconds),
            settings,
            server: self.server.clone(),
            join_timeout: self.join_timeout.map_or(Conditions::JOIN_TIMEOUT, timeout),
        };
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
            !settings.changes_ends || conditions.seconds > HALF_SECONDS,
            "--change-ends needs a second half, so --seconds must be above {HALF_SECONDS}"
        );
        Ok(conditions)
    }
}

/// Where a series stands after a result.
#[derive(Debug, Default)]
pub struct Status {
    /// Shown with the result, and beside the progress bar.
    pub note: String,
    pub is_over: bool,
}

/// Games between some teams.
pub struct Series<'a> {
    /// The subcommand.
    pub command: &'static str,
    pub options: &'a SeriesOptions,
    /// Where the games are played, if not in this process.
    pub workers: Option<Workers>,
    pub conditions: &'a Conditions,
    pub contestants: &'a [Contestant],
    pub schedule: &'a [Pairing],
    /// Where the results are stored, if anywhere.
    pub folder: Option<&'a Path>,
    pub telemetry: &'a (dyn Fn(Pairing) -> Result<Telemetry> + Sync),
    /// Fails if a stored game, which is not played again, lacks something that has been asked for.
    pub check_stored: &'a (dyn Fn(&Game) -> Result<()> + Sync),
    pub status: &'a (dyn Fn(&Results) -> Status + Sync),
}

impl Series<'_> {
    /// Plays the games, and prints and stores each result as it comes. After a signal it returns
    /// the results so far, which the caller reports before it calls [`interrupt::check`].
    pub fn play(&self) -> Result<Results> {
        ensure!(
            self.folder.is_some() || !self.options.resume,
            "--resume needs the --out folder that holds the results"
        );
        self.refuse_idle_flags()?;
        let opened =
            self.folder.map(|folder| ResultsFile::open(folder, self.plan(), self.options.resume));
        let (file, results) = opened.transpose()?.unzip();
        let mut results = results.unwrap_or_default();
        results.retain(|&number, game| self.schedule.get(number) == Some(&game.pairing));
        results.values().try_for_each(self.check_stored)?;
        if self.options.resume {
            tracing::info!("resuming with {} stored games", results.len());
        }
        let status = (self.status)(&results);
        if status.is_over {
            return Ok(results);
        }
        interrupt::catch();
        let board = Board { ended: results.len(), running: BTreeMap::new(), note: status.note };
        let run = Run {
            series: self,
            progress: progress_bar("playing"),
            board: board.into(),
            frames: 0.into(),
        };
        let started = Instant::now();
        let results = play_series(self.schedule, results, file, self.can_run_in_parallel(), &run);
        run.progress.finish();
        let simulated = run.frames.into_inner() as f64 * FRAME_SECONDS;
        if simulated > 0.0 {
            tracing::info!(
                "played at {:.1} times real time",
                simulated / started.elapsed().as_secs_f64()
            );
        }
        results
    }

    /// Refuses the flags that can do nothing with these teams.
    fn refuse_idle_flags(&self) -> Result<()> {
        let (options, has_server) = (self.options, self.conditions.server.is_some());
        let has_command = self.contestants.iter().any(|team| team.command().is_some());
        ensure!(
            options.join_timeout.is_none() || has_server || has_command,
            "--join-timeout needs a --server or a team's command, as nothing else is waited for"
        );
        ensure!(
            !self.conditions.settings.exact_positions || has_command,
            "--exact-positions needs a team's command, as the teams in this process do not read them"
        );
        ensure!(
            options.twin.seed.is_none()
                || !has_server
                || self.contestants.iter().any(Contestant::is_random),
            "--seed does not reach another --server"
        );
        ensure!(
            !options.jobs.asks_for_several() || self.can_run_in_parallel(),
            "--jobs needs {{agent_port}} in every command, and {{monitor_port}} in --server; \
             without them, games run one at a time"
        );
        Ok(())
    }

    /// Commands that cannot be told a port would all meet on the league's.
    fn can_run_in_parallel(&self) -> bool {
        let server = self.conditions.server.as_deref();
        let mut commands = self.contestants.iter().filter_map(Contestant::command).chain(server);
        commands.all(Ports::can_be_set_in)
            && server.is_none_or(|server| server.contains("{monitor_port}"))
    }

    fn plan(&self) -> Plan {
        let Conditions { players, seconds, settings, server, .. } = self.conditions;
        let teams: Vec<_> = self.contestants.iter().map(Contestant::identity).collect();
        let entries = [
            ("command", json!(self.command)),
            ("teams", json!(teams)),
            ("--server", json!(server)),
            ("--seed", json!(settings.seed)),
            ("--rules", json!(settings.rules.to_string())),
            ("--no-referee", json!(!settings.referee)),
            ("--no-noise", json!(!settings.noise)),
            ("--exact-positions", json!(settings.exact_positions)),
            ("--penalty-shootout", json!(settings.penalty_shootout)),
            ("--rounds", json!([settings.shootout_rounds.min, settings.shootout_rounds.max])),
            ("--ball-holding", json!(settings.ball_holding.is_some())),
            ("--change-ends", json!(settings.changes_ends)),
        ];
        let sizes = [("--seconds", json!(seconds)), ("--players", json!(players))];
        let sizes = sizes.into_iter().filter(|_| !self.conditions.is_shoot_out());
        entries.into_iter().chain(sizes).map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// As in "seed 3: Mine (mine.toml) 2:1 Rabona (stock)".
    fn result_line(&self, game: &Game) -> String {
        let [left, right] = game.pairing.teams.map(|team| self.contestants[team].label());
        let result = match &game.ending {
            Ending::Outcome(outcome) => {
                format!("{left} {}:{} {right}", outcome.left.goals, outcome.right.goals)
            }
            Ending::Error(_) => format!("{left} against {right} failed"),
        };
        let mark = if game.counted().is_some() { "" } else { " (left out)" };
        let notes = game.outcome().into_iter().flat_map(Outcome::missed_reply_notes);
        let notes: String = notes.flat_map(|note| [", ".to_owned(), note]).collect();
        printable(&format!("seed {}: {result}{mark}{notes}", game.pairing.seed))
    }
}

/// A series while it is being played.
struct Run<'a> {
    series: &'a Series<'a>,
    progress: Progress,
    board: Mutex<Board>,
    frames: AtomicU64,
}

/// What the progress bar shows.
struct Board {
    ended: usize,
    /// The share that has been played of each running game, by its number.
    running: BTreeMap<usize, f64>,
    note: String,
}

impl Run<'_> {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_single_game(&self) -> bool {
        self.series.schedule.len() == 1
    }

    /// Under `--json` the standard output is kept for the one object at the end.
    fn print(&self, game: &Game, note: &str) -> Result<()> {
        let line = format!(
            "{}{}{note}",
            self.series.result_line(game),
            if note.is_empty() { "" } else { "; " }
        );
        match self.series.options.json {
            true => tracing::info!("{line}"),
            false => say!("{line}"),
        }
        Ok(())
    }
}

impl Organiser for Run<'_> {
    fn play(
        &self,
        pairing: Pairing,
        on_frame: OnFrame<'_>,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<Outcome> {
        let Series { contestants, conditions, workers, telemetry, .. } = self.series;
        let teams = pairing.teams.map(|team| &contestants[team]);
        match workers {
            Some(workers) => play_on(workers, teams, pairing.seed, check),
            None => fixture(teams, conditions, pairing.seed)?.play(telemetry(pairing)?, on_frame),
        }
    }

    fn on_frame(&self, number: usize, snapshot: &Snapshot, played: f64) {
        if self.frames.fetch_add(1, Ordering::Relaxed).is_multiple_of(FRAMES_PER_UPDATE) {
            let mut board = self.board();
            board.running.insert(number, played);
            let games = board.ended as f64 + board.running.values().sum::<f64>();
            let [left, right] = snapshot.as_started().score;
            let message =
                if self.is_single_game() { format!("{left}:{right}") } else { board.note.clone() };
            self.progress.show(games / self.series.schedule.len() as f64, message);
        }
    }

    fn on_result(&self, game: &Game, results: &Results) -> Result<ControlFlow<()>> {
        let Status { note, is_over } = (self.series.status)(results);
        let mut board = self.board();
        board.running.remove(&game.number);
        board.ended = results.len();
        let is_news = std::mem::replace(&mut board.note, note) != board.note;
        self.progress.suspend(|| {
            let seed = game.pairing.seed;
            match &game.ending {
                Ending::Outcome(outcome) => outcome.faults.iter().for_each(|fault| {
                    tracing::warn!(
                        "the game with seed {seed} does not count: {}{}",
                        fault.cause,
                        fault.output
                    );
                }),
                Ending::Error(_) if self.is_single_game() => {}
                Ending::Error(error) => tracing::warn!("the game with seed {seed} failed: {error}"),
            }
            if self.is_single_game() {
                Ok(())
            } else {
                self.print(game, if is_news { &board.note } else { "" })
            }
        })?;
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

/// The seed and the cause of each game that does not count.
pub fn left_out(results: &Results) -> Vec<Value> {
    let games = results.values().filter_map(|game| Some(json!({ "seed": game.pairing.seed, "teams": game.pairing.teams, "cause": game.why_left_out()? })));
    games.collect()
}

/// Prints them, each with the first line of its cause.
pub fn print_left_out(teams: &[Contestant], results: &Results) -> Result<()> {
    for game in results.values() {
        if let Some(cause) = game.why_left_out() {
            let [left, right] = game.pairing.teams.map(|team| teams[team].label());
            let (seed, cause) = (game.pairing.seed, cause.lines().next().unwrap_or_default());
            say!("Left out: seed {seed}, {left} against {right}: {cause}");
        }
    }
    Ok(())
}
