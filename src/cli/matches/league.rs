//! `rabona league`

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::options::{MOST_GAMES, SeriesOptions};
use super::series::{Series, left_out, print_left_out};
use super::table::{interval_text, print_table};
use crate::cli::options::{AvailableCluster, Ray};
use crate::matches::contestant::{Contestant, Roster, with_robot_of};
use crate::matches::league::{Standing, Table, schedule};
use crate::matches::results::{Game, Results};
use crate::team::Team;
use crate::util::interrupt;

const MOST_TEAMS: usize = 64;

/// Play a round robin, with standings, a cross table and ratings
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona league stock mine.toml rabona-ik --seconds 300
  rabona league stock mine.toml '../other/start.sh 127.0.0.1 {agent_port}' --games 10 --out cup --resume")]
pub struct Arguments {
    /// Team files, `stock`, `rabona-ik`, `random`, or commands that start a team, with {agent_port} filled in
    #[arg(value_name = "TEAM", required = true)]
    teams: Vec<String>,
    /// Games between each two teams, with the sides in turn
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=MOST_GAMES.into()))]
    games: u32,
    #[command(flatten)]
    ray: Ray,
    #[command(flatten)]
    pub options: SeriesOptions,
}

impl Arguments {
    pub fn run(self, team: Team, cluster: &AvailableCluster) -> Result<()> {
        let count = self.teams.len();
        ensure!((2..=MOST_TEAMS).contains(&count), "a league has 2 to {MOST_TEAMS} teams");
        let games = count * (count - 1) / 2 * self.games as usize;
        ensure!(
            games <= MOST_GAMES as usize,
            "that is {games} games, past the limit of {MOST_GAMES}"
        );
        let team = with_robot_of(team, &self.teams);
        let (conditions, teams) = (
            self.options.conditions(team.robot())?,
            Roster::without_flags(&team).read(&self.teams)?,
        );
        let description = description(&teams);
        description.iter().for_each(|line| tracing::info!("{line}"));
        let schedule = schedule(count, self.games, conditions.settings.seed);
        let series = Series::new("league", &self.options, &conditions, &teams, &schedule);
        let results =
            Series { workers: self.ray.start(cluster, &self.options.jobs)?, ..series }.play()?;

        let table = Table::of(count, &results);
        if self.options.json {
            say!("{}", report(&teams, &table, &results, results.len() < games));
        } else {
            say!("\n{}\n", description.join("\n"));
            print_standings(&teams, &table)?;
            print_cross_table(&teams, &table)?;
            print_left_out(&teams, &results)?;
            if results.len() < games {
                say!("Interrupted after {} of {games} games.", results.len());
            }
        }
        interrupt::check()?;
        ensure!(
            results.values().any(|game| game.counted().is_some()),
            "no game of the league counts"
        );
        Ok(())
    }
}

/// Teams are numbered as they were given, which tells even those with one label apart.
fn numbered(teams: &[Contestant], team: usize) -> String {
    format!("#{} {}", team + 1, teams[team].label())
}

fn description(teams: &[Contestant]) -> Vec<String> {
    let lines = teams.iter().enumerate().map(|(index, team)| {
        let equal = teams[..index].iter().position(|other| other.plays_like(team));
        let note = equal.map(|equal| format!("; the same team as #{}", equal + 1));
        format!("#{} {}{}", index + 1, team.description(), note.unwrap_or_default())
    });
    lines.collect()
}

fn print_standings(teams: &[Contestant], table: &Table) -> Result<()> {
    let header = [
        "Team",
        "Played",
        "Won",
        "Drawn",
        "Lost",
        "Goals",
        "Points",
        "Rating",
        "95 % interval",
        "Left out",
    ];
    let row = |standing: &Standing| {
        let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
        vec![
            numbered(teams, standing.team),
            standing.played.to_string(),
            standing.wins.to_string(),
            standing.draws.to_string(),
            standing.losses.to_string(),
            format!("{}:{}", standing.goals_for, standing.goals_against),
            standing.points.to_string(),
            or_dash(standing.rating.map(|rating| format!("{:+.2}", rating.goals))),
            or_dash(standing.rating.and_then(|rating| rating.ci95).map(interval_text)),
            standing.left_out.to_string(),
        ]
    };
    let rows =
        [header.map(String::from).to_vec()].into_iter().chain(table.standings.iter().map(row));
    print_table(&rows.collect::<Vec<_>>())?;
    say!("\nA rating is the expected lead over the average team, in goals a game.\n");
    Ok(())
}

fn print_cross_table(teams: &[Contestant], table: &Table) -> Result<()> {
    let order = || table.standings.iter().map(|standing| standing.team);
    let header =
        ["Goals".to_owned()].into_iter().chain(order().map(|team| format!("#{}", team + 1)));
    let row = |team: usize| {
        let cells = order().map(|opponent| {
            table.cross[team][opponent]
                .map_or("-".to_owned(), |[scored, conceded]| format!("{scored}:{conceded}"))
        });
        [numbered(teams, team)].into_iter().chain(cells).collect()
    };
    print_table(&[header.collect()].into_iter().chain(order().map(row)).collect::<Vec<_>>())
}

fn report(teams: &[Contestant], table: &Table, results: &Results, is_interrupted: bool) -> Value {
    json!({
        "teams": teams.iter().map(Contestant::to_json).collect::<Vec<_>>(),
        "standings": table.standings,
        "cross_table": table.cross,
        "interrupted": is_interrupted,
        "left_out": left_out(results),
        "results": results.values().collect::<Vec<&Game>>(),
    })
}
