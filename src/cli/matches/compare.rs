//! `rabona compare`

use anyhow::{Result, ensure};
use serde_json::json;

use super::options::{MOST_GAMES, SeriesOptions};
use super::series::{Series, Status, describe, left_out, print_left_out};
use super::table::interval_text;
use crate::cli::options::{AvailableCluster, Ray};
use crate::matches::comparison::{Comparison, DEFAULT_MAX_GAMES, Design};
use crate::matches::contestant::{Contestant, Roster, with_robot_of};
use crate::matches::results::Results;
use crate::team::Team;
use crate::util::estimate::rounded_interval;
use crate::util::interrupt;
use crate::util::statistics::rounded;
use crate::util::verdict::Verdict;

/// The default limit for teams that are known to play the same, which no number of games can part.
const MAX_GAMES_OF_EQUALS: u32 = 12;

/// Play until it is clear whether team A is better or worse than team B
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona compare mine.toml stock
  rabona compare mine.toml stock --seconds 300 --out trial --resume
  rabona compare mine.toml stock --against '../other/start.sh 127.0.0.1 {agent_port}'")]
pub struct Arguments {
    /// The team to judge: a team file, `stock`, `rabona-ik`, `random`, or a command that starts a team, with {agent_port} filled in
    a: String,
    /// The team to judge it by, likewise
    b: String,
    /// Have both play this third team, and not each other
    #[arg(long, value_name = "C")]
    against: Option<String>,
    /// Give up with `unclear` after this many games [default: 300]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=MOST_GAMES.into()))]
    max_games: Option<u32>,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    pub options: SeriesOptions,
}

impl Arguments {
    pub fn run(self, team: Team, cluster: &AvailableCluster) -> Result<()> {
        let sources = [&self.a, &self.b].into_iter().chain(&self.against);
        let team = with_robot_of(team, sources.clone());
        let conditions = self.options.conditions(team.robot())?;
        let teams = Roster::without_flags(&team).read(sources)?;
        let design =
            if self.against.is_some() { Design::CommonOpponent } else { Design::HeadToHead };
        let are_equal = teams[0].plays_like(&teams[1]);
        let max_games = self.max_games.unwrap_or(if are_equal {
            MAX_GAMES_OF_EQUALS
        } else {
            DEFAULT_MAX_GAMES
        });
        let rounds = max_games / design.games_per_round();
        ensure!(
            rounds > 0,
            "--max-games must be at least {}, the games of one round",
            design.games_per_round()
        );
        description(&teams).iter().for_each(|line| tracing::info!("{line}"));

        let summary = |results: &Results| Summary {
            comparison: Comparison::of(design, results),
            design,
            most_goals: conditions.most_goals(),
        };
        let schedule = design.schedule(rounds, conditions.settings.seed);
        let results = Series {
            workers: self.ray.start(cluster, &self.options.jobs)?,
            status: &|results| summary(results).status(),
            ..Series::new("compare", &self.options, &conditions, &teams, &schedule)
        }
        .play()?;

        let summary = summary(&results);
        match self.options.json {
            true => summary.print_json(&teams, &results)?,
            false => summary.print(&teams, &results)?,
        }
        interrupt::check()?;
        ensure!(
            !summary.comparison.is_given_up() && summary.games() > 0,
            "the comparison was given up, because its games keep failing"
        );
        Ok(())
    }
}

fn description(teams: &[Contestant]) -> Vec<String> {
    describe(teams, &["A:", "B:", "Against:"], "A and B play the same team.")
}

/// A comparison's figures, as they are shown.
struct Summary {
    comparison: Comparison,
    design: Design,
    /// In one game.
    most_goals: f64,
}

impl Summary {
    /// Those that the verdict rests on.
    fn games(&self) -> u32 {
        self.comparison.estimate.count() * self.design.games_per_round()
    }

    fn lead(&self) -> Option<f64> {
        self.comparison.estimate.mean().map(|mean| rounded(mean, 2))
    }

    /// While the test's interval is unbounded, this is the range of leads that are possible at all.
    fn interval(&self) -> [f64; 2] {
        let limit = self.most_goals * f64::from(self.design.games_per_round() / 2);
        rounded_interval(
            self.comparison.estimate.sequential_interval().map(|end| end.clamp(-limit, limit)),
        )
    }

    fn games_to_settle(&self) -> Option<u32> {
        Some(self.comparison.estimate.samples_to_settle()? * self.design.games_per_round())
    }

    fn interval_text(&self) -> String {
        match self.comparison.estimate.sequential_interval()[0].is_finite() {
            true => format!("95 % interval {}", interval_text(self.interval())),
            false => "too few games for an interval".to_owned(),
        }
    }

    fn status(&self) -> Status {
        let forecast = self
            .games_to_settle()
            .filter(|&games| games > 0)
            .map(|games| format!(", about {games} more games"));
        let note = self.lead().map(|lead| {
            format!(
                "A {lead:+.2} after {}, {}{}",
                self.games(),
                self.interval_text(),
                forecast.unwrap_or_default()
            )
        });
        Status { note: note.unwrap_or_default(), is_over: self.comparison.is_over() }
    }

    fn print_json(&self, teams: &[Contestant], results: &Results) -> Result<()> {
        let report = json!({
            "verdict": self.comparison.verdict(),
            "games": self.games(),
            "goal_difference": { "mean": self.lead(), "ci95": self.interval() },
            "games_to_settle": self.games_to_settle(),
            "interrupted": interrupt::check().is_err(),
            "teams": {
                "a": teams[0].to_json(),
                "b": teams[1].to_json(),
                "against": teams.get(2).map(Contestant::to_json),
                "same": teams[0].plays_like(&teams[1]),
            },
            "left_out": left_out(results),
            "results": results.values().collect::<Vec<_>>(),
        });
        say!("{report}");
        Ok(())
    }

    fn print(&self, teams: &[Contestant], results: &Results) -> Result<()> {
        say!("\n{}", description(teams).join("\n"));
        print_left_out(teams, results)?;
        if self.comparison.spoilt_rounds > 0 {
            say!("The other games of those seeds are left out with them.");
        }
        if let Some(lead) = self.lead() {
            say!(
                "Goal difference {lead:+.2} a game for A, over {} games; {}",
                self.games(),
                self.interval_text()
            );
        }
        let (a, b, verdict) = (teams[0].label(), teams[1].label(), self.comparison.verdict());
        match (verdict, self.games_to_settle()) {
            (Verdict::Better | Verdict::Worse, _) => {
                say!("Verdict: {verdict}. {a} is {verdict} than {b}.")
            }
            (Verdict::Unclear, Some(games)) => {
                say!("Verdict: {verdict}. At this lead, about {games} more games would settle it.")
            }
            (Verdict::Unclear, None) => {
                say!("Verdict: {verdict}. No lead shows that more games would settle.")
            }
        }
        Ok(())
    }
}
