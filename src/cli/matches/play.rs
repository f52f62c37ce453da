//! `rabona match`

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use rabona_protocol::{CYCLE, Side, Snapshot};
use rayon::prelude::*;
use serde_json::json;

use crate::cli::options::{GaitChoice, Jobs, TeamFiles, TwinOptions, Watch, positive};
use crate::cli::progress::progress_bar;
use crate::env::process::Ports;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::matches::{Entrant, Fixture, Outcome, TeamRecord, random_team};
use crate::motion::Motions;
use crate::team::Team;
use crate::util::statistics::{confidence_interval, derive_seed, mean, rounded};
use crate::viewer::{Controls, Telemetry};

/// Progress is shown at every so many frames.
const FRAMES_PER_UPDATE: u64 = 25;

/// Play eleven against eleven
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona match --watch
  rabona match --right random --seconds 120 --games 20 --json
  rabona match --right '../other/start.sh 127.0.0.1 {agent_port}'
  rabona match --server 'rcssserver3d --agent-port {agent_port} --server-port {monitor_port}'")]
pub struct Arguments {
    /// Game time; a half is 300
    #[arg(long, value_name = "S", default_value_t = 600.0, value_parser = positive)]
    seconds: f64,
    /// `rabona`, `rabona-ik`, `random`, or a command that starts a team, with {agent_port} filled in [default: ours]
    #[arg(long, value_name = "TEAM")]
    left: Option<String>,
    /// Likewise
    #[arg(long, value_name = "TEAM")]
    right: Option<String>,
    /// Players a side
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = clap::value_parser!(u8).range(1..=11))]
    players: u8,
    /// Play on the server that this command starts, with {agent_port} and {monitor_port} filled in
    #[arg(long, value_name = "COMMAND")]
    server: Option<String>,
    /// Play this many games, with one seed after another
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    games: Option<u32>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    files: TeamFiles,
    #[command(flatten)]
    gait: GaitChoice,
    #[command(flatten)]
    watch: Watch,
    /// Record into this folder, for `rabona replay --watch`; several games get a folder each in it
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    twin: TwinOptions,
}

impl Arguments {
    pub fn run(self, team: Team) -> Result<()> {
        ensure!(
            self.server.is_none() || !self.twin.changes_rules(),
            "the twin's settings do not reach another --server"
        );
        ensure!(
            !self.watch.watch || self.games.is_none_or(|games| games == 1),
            "--watch shows one game; --record keeps several"
        );
        self.jobs.start()?;
        let (team, games) = (self.gait.apply(self.files.apply(team)?), self.games.unwrap_or(1));
        let first = self.fixture(&team, 0)?;
        let (progress, frames, started) =
            (progress_bar("playing"), AtomicU64::new(0), Instant::now());
        let report = |snapshot: &Snapshot, seconds: f64| {
            let frames = frames.fetch_add(1, Ordering::Relaxed);
            if frames.is_multiple_of(FRAMES_PER_UPDATE) && games == 1 {
                progress.show(
                    seconds / self.seconds,
                    format!("{}:{}", snapshot.score[Side::Left], snapshot.score[Side::Right]),
                );
            } else if frames.is_multiple_of(FRAMES_PER_UPDATE) {
                progress.show(
                    frames as f64 * FRAME_SECONDS / self.seconds / f64::from(games),
                    String::new(),
                );
            }
        };
        let play = |game| {
            let fixture = self.fixture(&team, game)?;
            fixture.play(self.show(&fixture)?, &report)
        };
        // Commands that cannot be told a port would all meet on the league's.
        let outcomes: Vec<Outcome> = match first
            .commands()
            .into_iter()
            .chain(self.server.as_deref())
            .all(Ports::are_open_in)
        {
            true => (0..games).into_par_iter().with_max_len(1).map(play).collect::<Result<_>>()?,
            false => (0..games).map(play).collect::<Result<_>>()?,
        };
        progress.finish();
        let simulated = outcomes.iter().map(|outcome| outcome.cycles as f64 * CYCLE).sum::<f64>();
        tracing::info!(
            "played at {:.1} times real time",
            simulated / started.elapsed().as_secs_f64()
        );

        let names = first.entrants.map(|entrant| match entrant {
            Entrant::BuiltIn(team) => team.name().to_string(),
            Entrant::Command(_) => String::new(),
        });
        match (&outcomes[..], self.json) {
            ([outcome], true) if games == 1 => say!("{}", json!(outcome)),
            ([outcome], false) => print_game(outcome, &names)?,
            _ => print_series(&outcomes, self.json)?,
        }
        Ok(())
    }

    fn show(&self, fixture: &Fixture) -> Result<Telemetry> {
        let show = match (&self.record, self.games) {
            (None, _) => Telemetry::default(),
            (Some(folder), None | Some(1)) => Telemetry::default().recorded(folder)?,
            (Some(folder), _) => Telemetry::default()
                .recorded(&folder.join(format!("seed-{}", fixture.settings.seed)))?,
        };
        let is_embedded = self.server.is_none() && fixture.commands().is_empty();
        self.watch.add_to(show, if is_embedded { Controls::GAME } else { Controls::SHARED_GAME })
    }

    fn fixture(&self, ours: &Team, game: u32) -> Result<Fixture> {
        let mut settings = self.twin.settings();
        settings.seed = settings.seed.wrapping_add(game.into());
        let mut entrants =
            [(Side::Left, &self.left), (Side::Right, &self.right)].map(|(side, wish)| {
                let built_in = match wish.as_deref().map(str::to_lowercase).as_deref() {
                    None | Some("ours") => ours.clone(),
                    Some(name) if name == ours.name().as_str().to_lowercase() => ours.clone(),
                    Some("rabona") => Team::default(),
                    Some("rabona-ik") => {
                        Team::default().with_motions(Motions::default().with_ik_gait())
                    }
                    Some("random") => random_team(derive_seed(settings.seed, side as u64)),
                    Some(_) => return Entrant::Command(wish.clone().unwrap_or_default()),
                };
                Entrant::BuiltIn(built_in.into())
            });
        // A server tells teams by their names, and a command may well start our own team.
        for side in [Side::Right, Side::Left] {
            let other = match &entrants[side.opponent()] {
                Entrant::BuiltIn(team) => Some(team.name()),
                Entrant::Command(_) => None,
            };
            if let Entrant::BuiltIn(team) = &mut entrants[side]
                && other.is_none_or(|other| other == team.name())
            {
                **team =
                    team.clone().with_name(format!("{:.58}-{side}", team.name().as_str()).parse()?);
            }
        }
        Ok(Fixture {
            entrants,
            players: self.players.into(),
            seconds: self.seconds,
            settings,
            server: self.server.clone(),
        })
    }
}

fn print_game(outcome: &Outcome, names: &[String; 2]) -> Result<()> {
    type Row = (&'static str, fn(&TeamRecord) -> String);
    fn figure(value: Option<f64>) -> String {
        value.map_or("-".to_owned(), |value| format!("{value:.2}"))
    }
    let rows: [Row; 12] = [
        ("goals", |team| team.goals.to_string()),
        ("players", |team| team.players.to_string()),
        ("top speed, m/s", |team| figure(Some(team.top_speed_m_s))),
        ("kicks", |team| team.kicks_m.n.to_string()),
        ("  median, m", |team| figure(team.kicks_m.median)),
        ("  longest, m", |team| figure(team.kicks_m.max)),
        ("falls", |team| team.falls.to_string()),
        ("  no contact", |team| team.falls_without_contact.to_string()),
        ("  recovery, s", |team| figure(team.recovery_s.median)),
        ("fouls", |team| team.fouls.values().sum::<u32>().to_string()),
        ("set plays", |team| team.set_plays.to_string()),
        ("  not taken", |team| team.set_plays_not_taken.to_string()),
    ];
    let [left, right] = Side::BOTH
        .map(|side| if names[side].is_empty() { side.to_string() } else { names[side].clone() });
    say!(
        "{left} {}:{} {right}\n\n{:<16}{left:>16}{right:>16}",
        outcome.left.goals,
        outcome.right.goals,
        ""
    );
    for (label, cell) in rows {
        say!("{label:<16}{:>16}{:>16}", cell(&outcome.left), cell(&outcome.right));
    }
    Ok(())
}

fn print_series(outcomes: &[Outcome], as_json: bool) -> Result<()> {
    let leads: Vec<_> = outcomes
        .iter()
        .map(|game| f64::from(game.left.goals) - f64::from(game.right.goals))
        .collect();
    let count = |holds: fn(&&f64) -> bool| leads.iter().filter(holds).count();
    let (left, draws, right) =
        (count(|lead| **lead > 0.0), count(|lead| **lead == 0.0), count(|lead| **lead < 0.0));
    let (lead, [low, high]) =
        (rounded(mean(&leads), 2), confidence_interval(&leads).map(|end| rounded(end, 2)));
    if as_json {
        let difference = json!({ "mean": lead, "ci95": [low, high] });
        say!(
            "{}",
            json!({ "wins": { "left": left, "right": right }, "draws": draws, "goal_difference": difference, "games": outcomes })
        );
    } else {
        let scores: Vec<_> = outcomes
            .iter()
            .map(|game| format!("{}:{}", game.left.goals, game.right.goals))
            .collect();
        say!(
            "{}\n\n{left} wins on the left, {draws} draws, {right} wins on the right",
            scores.join(" ")
        );
        say!(
            "Goal difference {lead:+} a game for the left; 95 % confidence interval {low:+} to {high:+}"
        );
    }
    Ok(())
}
