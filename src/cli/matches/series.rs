//! Plays a schedule of games, so that no failure of one costs the others.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use rabona_protocol::Snapshot;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::SeriesOptions;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::cli::progress::{Progress, progress_bar};
use crate::matches::cluster::play_on;
use crate::matches::conditions::Conditions;
use crate::matches::contestant::{Contestant, fixture};
use crate::matches::outcome::{Fault, Outcome};
use crate::matches::results::{Ending, Game, Pairing, Plan, Results, ResultsFile};
use crate::util::cluster::Workers;
use crate::util::files::printable;
use crate::util::interrupt;
use crate::util::process::Ports;
use crate::viewer::telemetry::Telemetry;

/// Between two updates of the progress bar.
const FRAMES_PER_UPDATE: u64 = 25;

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

impl<'a> Series<'a> {
    /// A series in this process that plays every game, and shows and records none.
    pub fn new(
        command: &'static str,
        options: &'a SeriesOptions,
        conditions: &'a Conditions,
        contestants: &'a [Contestant],
        schedule: &'a [Pairing],
    ) -> Self {
        Self {
            command,
            options,
            workers: None,
            conditions,
            contestants,
            schedule,
            folder: options.out.as_deref(),
            telemetry: &|_| Ok(Telemetry::default()),
            check_stored: &|_| Ok(()),
            status: &|_| Status::default(),
        }
    }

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
        let due = (0..self.schedule.len()).filter(|number| !results.contains_key(number));
        let mut due = Vec::from_iter(due).into_iter();
        let run = Run {
            series: self,
            progress: progress_bar("playing"),
            board: Board { results, file, running: BTreeMap::new(), note: status.note }.into(),
            frames: 0.into(),
            is_over: false.into(),
        };
        let (started, play) = (Instant::now(), |number| run.play(number));
        let outcome = match self.can_run_in_parallel() {
            true => due.par_bridge().try_for_each(play),
            false => due.try_for_each(play),
        };
        run.progress.finish();
        let simulated = run.frames.load(Ordering::Relaxed) as f64 * FRAME_SECONDS;
        if simulated > 0.0 {
            tracing::info!(
                "played at {:.1} times real time",
                simulated / started.elapsed().as_secs_f64()
            );
        }
        outcome.map(|()| std::mem::take(&mut run.board().results))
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
        let Conditions { robot, players, seconds, settings, server, .. } = self.conditions;
        let teams: Vec<_> = self.contestants.iter().map(Contestant::identity).collect();
        let entries = [
            ("command", json!(self.command)),
            ("teams", json!(teams)),
            ("--robot", json!(robot.name())),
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
    is_over: AtomicBool,
}

struct Board {
    results: Results,
    file: Option<ResultsFile>,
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

    /// Fails once no further result is wanted.
    fn check(&self) -> Result<()> {
        ensure!(!self.is_over.load(Ordering::Relaxed), "the series is over");
        Ok(interrupt::check()?)
    }

    /// Plays, stores and reports one game of the schedule.
    fn play(&self, number: usize) -> Result<()> {
        let pairing = self.series.schedule[number];
        // A user's behaviour runs in our threads. Its panic has been printed already.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.outcome(number, pairing)));
        let ending =
            match outcome.unwrap_or_else(|_| Err(anyhow!("a team in this process has panicked"))) {
                Ok(outcome) => Ending::Outcome(outcome.into()),
                Err(_) if self.check().is_err() => return Ok(()),
                Err(error) => Ending::Error(format!("{error:#}")),
            };
        let (game, board) = (Game { number, pairing, ending }, &mut *self.board());
        let stored = board.file.as_mut().map_or(Ok(()), |file| file.append(&game));
        board.running.remove(&number);
        board.results.insert(number, game);
        let Status { note, is_over } = (self.series.status)(&board.results);
        let is_news = std::mem::replace(&mut board.note, note) != board.note;
        let note = if is_news { board.note.as_str() } else { "" };
        let outcome =
            stored.and(self.progress.suspend(|| self.report(&board.results[&number], note)));
        self.is_over.fetch_or(is_over || outcome.is_err(), Ordering::Relaxed);
        outcome
    }

    fn outcome(&self, number: usize, pairing: Pairing) -> Result<Outcome> {
        self.check()?;
        let Series { contestants, conditions, workers, telemetry, .. } = self.series;
        let teams = pairing.teams.map(|team| &contestants[team]);
        if let Some(workers) = workers {
            return play_on(workers, teams, conditions.robot, pairing.seed, &|| self.check());
        }
        fixture(teams, conditions, pairing.seed)?.play(telemetry(pairing)?, &|snapshot, played| {
            if self.frames.fetch_add(1, Ordering::Relaxed).is_multiple_of(FRAMES_PER_UPDATE) {
                self.show_progress(number, snapshot, played);
            }
            self.check()
        })
    }

    fn show_progress(&self, number: usize, snapshot: &Snapshot, played: f64) {
        let mut board = self.board();
        board.running.insert(number, played);
        let games = board.results.len() as f64 + board.running.values().sum::<f64>();
        let [left, right] = snapshot.as_started().score;
        let message =
            if self.is_single_game() { format!("{left}:{right}") } else { board.note.clone() };
        self.progress.show(games / self.series.schedule.len() as f64, message);
    }

    fn report(&self, game: &Game, note: &str) -> Result<()> {
        let seed = game.pairing.seed;
        for Fault { cause, output } in game.outcome().iter().flat_map(|outcome| &outcome.faults) {
            tracing::warn!("the game with seed {seed} does not count: {cause}{output}");
        }
        if self.is_single_game() {
            return Ok(());
        }
        if let Ending::Error(error) = &game.ending {
            tracing::warn!("the game with seed {seed} failed: {error}");
        }
        let (result, separator) =
            (self.series.result_line(game), if note.is_empty() { "" } else { "; " });
        // Under `--json` the standard output is kept for the one object at the end.
        match self.series.options.json {
            true => tracing::info!("{result}{separator}{note}"),
            false => say!("{result}{separator}{note}"),
        }
        Ok(())
    }
}

/// A line for each team under its label, and the note if the first two play the same.
pub fn describe(teams: &[Contestant], labels: &[&str], note: &str) -> Vec<String> {
    let lines =
        labels.iter().zip(teams).map(|(label, team)| format!("{label} {}", team.description()));
    lines.chain(teams[0].plays_like(&teams[1]).then(|| note.to_owned())).collect()
}

/// The seed and the cause of each game that does not count.
pub fn left_out(results: &Results) -> Vec<Value> {
    let entry = |game: &Game| {
        let Pairing { seed, teams } = game.pairing;
        Some(json!({ "seed": seed, "teams": teams, "cause": game.why_left_out()? }))
    };
    results.values().filter_map(entry).collect()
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
