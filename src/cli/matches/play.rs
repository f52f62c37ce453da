//! `rabona match`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rabona_protocol::Side;
use serde_json::{Value, json};

use super::options::{MOST_GAMES, SeriesOptions};
use super::series::{Series, describe, left_out, print_left_out};
use super::table::{interval_text, print_game};
use crate::cli::options::{GaitChoice, TeamFiles, Watch};
use crate::matches::contestant::{Contestant, OURS, Roster, STOCK, warn_of_motions, with_robot_of};
use crate::matches::outcome::Outcome;
use crate::matches::results::{Ending, Game, Pairing, Results};
use crate::team::Team;
use crate::util::estimate::{Estimate, rounded_interval};
use crate::util::files::quoted;
use crate::util::interrupt;
use crate::util::statistics::rounded;
use crate::viewer::live::Controls;
use crate::viewer::recording::Recording;
use crate::viewer::telemetry::Telemetry;

/// Play one team against another
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona match --watch
  rabona match --robot t1 --watch
  rabona match --left mine.toml --right stock
  rabona match --right random --seconds 120 --games 20 --json
  rabona match --right '../other/start.sh 127.0.0.1 {agent_port}'
  rabona match --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// A team file, `stock`, `rabona-ik`, `random`, or a command that starts a team, with {agent_port} filled in [default: ours]
    #[arg(long, value_name = "TEAM")]
    left: Option<String>,
    /// Likewise. If a flag changes our team and that plays on one side, the other side's default is `stock`
    #[arg(long, value_name = "TEAM")]
    right: Option<String>,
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
        let own_file = self.files.team_file.team_file.as_ref().map(|it| it.display().to_string());
        let team = with_robot_of(team, [&self.left, &self.right, &own_file].into_iter().flatten());
        let (conditions, teams) = (self.options.conditions(team.robot())?, self.teams(&team)?);
        ensure!(
            !conditions.is_shoot_out() || self.files.formation.is_none(),
            "--formation does not go with the shoot-out of 0.7.8, whose players have fixed places"
        );
        let seeds = (0..self.games).map(|game| conditions.settings.seed.wrapping_add(game.into()));
        let schedule: Vec<_> = seeds.map(|seed| Pairing { teams: [0, 1], seed }).collect();
        let is_embedded =
            conditions.server.is_none() && teams.iter().all(|team| team.command().is_none());
        self.options.jobs.start()?;
        let recordings = self.record.as_deref().filter(|_| self.games > 1);
        let results = Series {
            folder: self.options.out.as_deref().or(recordings),
            telemetry: &|pairing| self.telemetry(pairing.seed, is_embedded),
            check_stored: &|game| self.check_stored(game),
            ..Series::new("match", &self.options, &conditions, &teams, &schedule)
        }
        .play()?;

        match results.values().next().map(|game| &game.ending) {
            None => {}
            Some(_) if self.games > 1 => self.print_series(&teams, &results)?,
            Some(Ending::Outcome(outcome)) => self.print_single_game(&teams, outcome)?,
            Some(Ending::Error(error)) => bail!("{error}"),
        }
        interrupt::check()?;
        self.watch.linger();
        let is_played_out = |game: &&Game| game.outcome().is_some_and(|outcome| !outcome.abandoned);
        match self.games as usize - results.values().filter(is_played_out).count() {
            0 => Ok(()),
            _ if self.games == 1 => bail!("the game was not played to its end"),
            broken => bail!("{broken} of {} games were not played to their end", self.games),
        }
    }

    /// Reads both teams, and says what they play.
    fn teams(&self, program: &Team) -> Result<[Contestant; 2]> {
        let ours = &self.files.read(program.clone())?.with_gait(self.gait.gait).playable_team()?;
        let flags = self.files.given().chain(self.gait.gait.map(|_| "--gait"));
        let (roster, flags) = (Roster { program, ours }, Vec::from_iter(flags).join(" and "));
        let named =
            |source: &Option<String>| source.as_deref().map(|it| roster.contestant(it)).transpose();
        // A change is measured against the shipped team, and not against itself.
        let opponent_of = |team: Option<&Contestant>| {
            let is_changed = !flags.is_empty() && team.is_some_and(|team| team.is_ours);
            roster.built_in(if is_changed { STOCK } else { OURS }).expect("both are built in")
        };
        let (left, right) = (named(&self.left)?, named(&self.right)?);
        let left = left.unwrap_or_else(|| opponent_of(right.as_ref()));
        let right = right.unwrap_or_else(|| opponent_of(Some(&left)));
        ensure!(
            flags.is_empty() || left.is_ours || right.is_ours,
            "{flags} would change neither side, as neither is `{OURS}`"
        );
        let teams = [left, right];
        warn_of_motions(&teams);
        description(&teams).iter().for_each(|line| tracing::info!("{line}"));
        Ok(teams)
    }

    fn telemetry(&self, seed: u64, is_embedded: bool) -> Result<Telemetry> {
        let folder = self.record.as_ref().map(|folder| self.recording_folder(folder, seed));
        let telemetry = Telemetry::default().recorded(folder.as_deref())?;
        self.watch
            .add_to(telemetry, if is_embedded { Controls::GAME } else { Controls::SHARED_GAME })
    }

    /// A stored game is not played again, so it can neither be watched nor get a recording.
    fn check_stored(&self, game: &Game) -> Result<()> {
        let seed = game.pairing.seed;
        ensure!(
            !self.watch.watch,
            "--watch has nothing to show, as the game's result is stored; leave out --out and --resume"
        );
        let Some(folder) = &self.record else { return Ok(()) };
        let is_whole = |path: PathBuf| Recording::open(&path).is_ok_and(|it| !it.is_cut_short());
        let mut recordings =
            self.recording_folders(folder, seed).take_while(|path| Recording::is_in(path));
        ensure!(
            recordings.any(is_whole),
            "--record cannot record the game with seed {seed}: its result is stored, and {} has no \
             whole recording of it. Leave out --record, or play the games anew in another folder",
            quoted(folder)
        );
        Ok(())
    }

    /// A game that is played again on `--resume` leaves its earlier recording alone.
    fn recording_folder(&self, folder: &Path, seed: u64) -> PathBuf {
        let is_free = |path: &PathBuf| !self.options.resume || !Recording::is_in(path);
        self.recording_folders(folder, seed).find(is_free).unwrap_or_else(|| folder.to_owned())
    }

    /// Where each try of a game is recorded.
    fn recording_folders(&self, folder: &Path, seed: u64) -> impl Iterator<Item = PathBuf> {
        let is_single = self.games == 1;
        (1..=if is_single { 1 } else { u32::MAX }).map(move |attempt| match attempt {
            _ if is_single => folder.to_owned(),
            1 => folder.join(format!("seed-{seed}")),
            _ => folder.join(format!("seed-{seed}-try-{attempt}")),
        })
    }

    fn print_single_game(&self, teams: &[Contestant; 2], outcome: &Outcome) -> Result<()> {
        if self.options.json {
            say!("{}", game_json(teams, outcome));
            return Ok(());
        }
        print_game(&outcome.names, &[outcome.left.clone(), outcome.right.clone()])?;
        say!("\n{}", description(teams).join("\n"));
        for note in outcome.missed_reply_notes() {
            say!("The game went on after a short wait when {note}.");
        }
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
        let estimate = Estimate::of_counts(leads());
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

fn description(teams: &[Contestant]) -> Vec<String> {
    describe(teams, &["Left: ", "Right:"], "Both sides play the same team.")
}

fn game_json(teams: &[Contestant; 2], outcome: &Outcome) -> Value {
    let mut report = json!(outcome);
    report["teams"] = teams_json(teams);
    report
}

fn teams_json([left, right]: &[Contestant; 2]) -> Value {
    json!({ "left": left.to_json(), "right": right.to_json(), "same": left.plays_like(right) })
}
