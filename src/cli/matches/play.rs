//! `rabona match`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rabona_protocol::Side;
use serde_json::{Value, json};

use super::contestant::{Contestant, OURS, Roster};
use super::series::{MOST_GAMES, Series, SeriesOptions, Status, left_out, print_left_out};
use super::table::{interval_text, print_game};
use crate::cli::options::{GaitChoice, TeamFiles, Watch};
use crate::matches::estimate::{Estimate, rounded_interval};
use crate::matches::outcome::Outcome;
use crate::matches::results::{Ending, Game, Pairing, Results};
use crate::team::Team;
use crate::util::interrupt;
use crate::util::statistics::rounded;
use crate::viewer::live::Controls;
use crate::viewer::recording::Recording;
use crate::viewer::telemetry::Telemetry;

const SAME_TEAM: &str = "Both sides play the same team.";

/// Play eleven against eleven
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona match --watch
  rabona match --left mine.toml --right stock
  rabona match --right random --seconds 120 --games 20 --json
  rabona match --right '../other/start.sh 127.0.0.1 {agent_port}'
  rabona match --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// A team file, `stock`, `rabona-ik`, `random`, or a command that starts a team, with {agent_port} filled in
    #[arg(long, value_name = "TEAM", default_value = OURS)]
    left: String,
    /// Likewise
    #[arg(long, value_name = "TEAM", default_value = OURS)]
    right: String,
    /// Play this many games, with one seed after another
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MOST_GAMES.into()))]
    games: u32,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    gait: GaitChoice,
    #[command(flatten)]
    watch: Watch,
    /// Record into this folder, for `rabona replay --watch`; several games get a folder each in it, and their results
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    options: SeriesOptions,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        ensure!(
            !self.watch.watch || self.games == 1,
            "--watch shows one game; --record keeps several"
        );
        let (conditions, teams) = (self.options.conditions()?, self.teams(&team)?);
        let seeds = (0..self.games).map(|game| conditions.settings.seed.wrapping_add(game.into()));
        let schedule: Vec<_> = seeds.map(|seed| Pairing { teams: [0, 1], seed }).collect();
        let is_embedded =
            conditions.server.is_none() && teams.iter().all(|team| team.command().is_none());
        self.options.jobs.start()?;
        let results = Series {
            command: "match",
            options: &self.options,
            workers: None,
            conditions: &conditions,
            contestants: &teams,
            schedule: &schedule,
            folder: self
                .options
                .out
                .as_deref()
                .or(self.record.as_deref().filter(|_| self.games > 1)),
            telemetry: &|pairing| self.telemetry(pairing.seed, is_embedded),
            status: &|_| Status::default(),
        }
        .play()?;

        match results.values().next().map(|game| &game.ending) {
            None => {}
            Some(_) if self.games > 1 => self.print_series(&teams, &results)?,
            Some(Ending::Outcome(outcome)) => self.print_single_game(&teams, outcome)?,
            Some(Ending::Error(error)) => bail!("{error}"),
        }
        interrupt::check()?;
        let is_played_out = |game: &&Game| game.outcome().is_some_and(|outcome| !outcome.abandoned);
        match self.games as usize - results.values().filter(is_played_out).count() {
            0 => Ok(()),
            _ if self.games == 1 => bail!("the game was not played to its end"),
            broken => bail!("{broken} of {} games were not played to their end", self.games),
        }
    }

    /// Reads both teams, and says what they play.
    fn teams(&self, program: &Team) -> Result<[Contestant; 2]> {
        let ours = &self.files.read(program.clone())?.with_gait(self.gait.gait).team();
        let teams = Roster { program, ours }.read([&self.left, &self.right])?;
        let teams: [_; 2] = teams.try_into().expect("there is a team for each name");
        description(&teams).iter().for_each(|line| tracing::info!("{line}"));
        let flags = self.team_flags().join(" and ");
        match teams.iter().filter(|team| team.is_ours).count() {
            _ if flags.is_empty() => {}
            0 => tracing::warn!("{flags} will change neither side, as neither is `{OURS}`"),
            2 => tracing::warn!(
                "{flags} will change both sides; add --right stock to play against the shipped team"
            ),
            _ => {}
        }
        Ok(teams)
    }

    /// Those that were given of the flags that change our team.
    fn team_flags(&self) -> Vec<&'static str> {
        let flags = [
            ("--team-file", self.files.team_file.team_file.is_some()),
            ("--motions", self.files.motions.motions.is_some()),
            ("--formation", self.files.formation.is_some()),
            ("--gait", self.gait.gait.is_some()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect()
    }

    fn telemetry(&self, seed: u64, is_embedded: bool) -> Result<Telemetry> {
        let telemetry = match &self.record {
            Some(folder) => Telemetry::default().recorded(&self.recording_folder(folder, seed))?,
            None => Telemetry::default(),
        };
        self.watch
            .add_to(telemetry, if is_embedded { Controls::GAME } else { Controls::SHARED_GAME })
    }

    /// A game that is played again on `--resume` leaves its earlier recording alone.
    fn recording_folder(&self, folder: &Path, seed: u64) -> PathBuf {
        if self.games == 1 {
            return folder.to_owned();
        }
        let (mut path, mut attempt) = (folder.join(format!("seed-{seed}")), 1);
        while self.options.resume && Recording::is_in(&path) {
            attempt += 1;
            path = folder.join(format!("seed-{seed}-try-{attempt}"));
        }
        path
    }

    fn print_single_game(&self, teams: &[Contestant; 2], outcome: &Outcome) -> Result<()> {
        if self.options.json {
            say!("{}", game_json(teams, outcome));
            return Ok(());
        }
        print_game(&outcome.names, &[outcome.left.clone(), outcome.right.clone()])?;
        say!("\n{}", description(teams).join("\n"));
        for fault in &outcome.faults {
            say!("This game does not count: {}.", fault.cause);
        }
        Ok(())
    }

    fn print_series(&self, teams: &[Contestant; 2], results: &Results) -> Result<()> {
        let leads = || results.values().filter_map(Game::counted).map(|game| game.lead(Side::Left));
        let count = |holds: fn(&f64) -> bool| leads().filter(holds).count();
        let (left, draws, right) =
            (count(|lead| *lead > 0.0), count(|lead| *lead == 0.0), count(|lead| *lead < 0.0));
        let estimate = Estimate::from_iter(leads());
        let (lead, interval) = (
            estimate.mean().map(|mean| rounded(mean, 2)),
            estimate.fixed_interval().map(rounded_interval),
        );
        if self.options.json {
            let report = json!({
                "wins": { "left": left, "right": right },
                "draws": draws,
                "goal_difference": { "mean": lead, "ci95": interval },
                "games": results.values().filter_map(Game::outcome).map(|game| game_json(teams, game)).collect::<Value>(),
                "left_out": left_out(results),
                "interrupted": results.len() < self.games as usize,
                "teams": teams_json(teams),
            });
            say!("{report}");
            return Ok(());
        }
        say!("\n{}", description(teams).join("\n"));
        print_left_out(teams, results)?;
        if results.len() < self.games as usize {
            say!("Interrupted after {} of {} games.", results.len(), self.games);
        }
        say!("{left} wins on the left, {draws} draws, {right} wins on the right");
        if let Some(lead) = lead {
            let interval = interval
                .map_or("too few games for an interval".to_owned(), |interval| {
                    format!("95 % confidence interval {}", interval_text(interval))
                });
            say!("Goal difference {lead:+} a game for the left; {interval}");
        }
        Ok(())
    }
}

fn description(teams @ [left, right]: &[Contestant; 2]) -> Vec<String> {
    let lines = ["Left: ", "Right:"]
        .into_iter()
        .zip(teams)
        .map(|(side, team)| format!("{side} {}", team.description()));
    lines.chain(left.plays_like(right).then(|| SAME_TEAM.to_owned())).collect()
}

fn game_json(teams: &[Contestant; 2], outcome: &Outcome) -> Value {
    let mut report = json!(outcome);
    report["teams"] = teams_json(teams);
    report
}

fn teams_json([left, right]: &[Contestant; 2]) -> Value {
    json!({ "left": left.to_json(), "right": right.to_json(), "same": left.plays_like(right) })
}
