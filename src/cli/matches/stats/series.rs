//! The statistics of a folder of games, by team.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rabona_protocol::Side;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::game::Game;
use crate::analysis::event::Event;
use crate::analysis::totals::{MEASURES, Measure, Totals, figure};
use crate::cli::matches::table::print_table;
use crate::matches::map::write_map;
use crate::matches::results::{Plan, Results, read_results};
use crate::team::Team;
use crate::util::files::printable;
use crate::util::statistics::{mean, rounded};
use crate::viewer::logs::game_logs_in;
use crate::viewer::recording::{self, Recording};

#[derive(Debug)]
pub struct Series {
    teams: Vec<String>,
    entries: Vec<Entry>,
    /// Stored results have none.
    pub has_events: bool,
}

#[derive(Debug)]
struct Entry {
    name: String,
    /// With the indices of its teams: left, then right.
    game: Option<([usize; 2], Game)>,
    /// Why it does not go into the means, if so.
    left_out: Option<String>,
}

impl Series {
    /// `None` if `path` is a single game, or a folder with only one.
    pub fn read(path: &Path, team: &Team) -> Result<Option<Self>> {
        if !path.is_dir() || Recording::is_in(path) {
            return Ok(None);
        }
        let mut games = recording::find(path);
        if games.is_empty() {
            games = game_logs_in(path)?;
        }
        let series = match (games.len(), read_results(path)?) {
            (0, Some((plan, results))) => Self::of_results(&plan, &results),
            (0 | 1, _) => return Ok(None),
            (_, stored) => Self::of_games(path, &games, &stored.unwrap_or_default().1, team),
        };
        if series.counted().count() == 0 {
            let causes = series.left_out().take(3).map(|line| format!("\n{line}"));
            bail!("{} holds no game that counts{}", path.display(), String::from_iter(causes));
        }
        Ok(Some(series))
    }

    /// Teams are told apart by their names.
    fn of_games(folder: &Path, paths: &[PathBuf], results: &Results, team: &Team) -> Self {
        let name = |path: &PathBuf| path.strip_prefix(folder).unwrap_or(path).display().to_string();
        let names: Vec<_> = paths.iter().map(name).collect();
        let games: Vec<_> = paths.par_iter().map(|path| Game::read(path, team)).collect();
        let mut series = Self { teams: Vec::new(), entries: Vec::new(), has_events: true };
        for (name, game) in names.iter().zip(games) {
            let left_out = match &game {
                Ok(game) if game.flaws.is_empty() => why_discounted(name, &names, results),
                Ok(game) => Some(game.flaws.join("; ")),
                Err(error) => Some(format!("{error:#}")),
            };
            let game =
                game.ok().map(|game| (game.names.each_ref().map(|it| series.index_of(it)), game));
            series.entries.push(Entry { name: name.clone(), game, left_out });
        }
        series
    }

    fn index_of(&mut self, team: &str) -> usize {
        self.teams.iter().position(|known| known == team).unwrap_or_else(|| {
            self.teams.push(team.to_owned());
            self.teams.len() - 1
        })
    }

    /// Teams of one name are called as the plan calls them, since their names follow their sides.
    fn of_results(plan: &Plan, results: &Results) -> Self {
        let planned = plan.get("teams").and_then(Value::as_array).into_iter().flatten();
        let teams: Vec<_> = planned
            .enumerate()
            .map(|(index, planned)| {
                let mut names = results.values().filter_map(|game| {
                    let side = game.pairing.teams.iter().position(|&team| team == index)?;
                    Some(game.counted()?.names[side].as_str())
                });
                let name = names.next().filter(|&first| names.all(|name| name == first));
                name.or(planned.as_str()).unwrap_or_default().to_owned()
            })
            .collect();
        let entries = results.values().map(|game| Entry {
            name: format!("seed-{}", game.pairing.seed),
            game: game.outcome().map(|outcome| (game.pairing.teams, Game::of_outcome(outcome))),
            left_out: game.why_left_out(),
        });
        Self { teams, entries: entries.collect(), has_events: false }
    }

    /// Each game that counts, after its name and the indices of its teams.
    pub fn counted(&self) -> impl Iterator<Item = (&str, [usize; 2], &Game)> {
        self.entries.iter().filter(|entry| entry.left_out.is_none()).filter_map(|entry| {
            let (teams, game) = entry.game.as_ref()?;
            Some((entry.name.as_str(), *teams, game))
        })
    }

    /// A line for each other game.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        self.entries.iter().filter_map(|Entry { name, left_out, .. }| {
            Some(printable(&format!("Left out: {name}: {}", left_out.as_ref()?.lines().next()?)))
        })
    }

    /// Of the teams that have a game that counts.
    fn records(&self) -> Vec<Record<'_>> {
        let records = self.teams.iter().enumerate().map(|(index, name)| {
            let games = self.counted().flat_map(|(_, teams, game)| {
                let sides = Side::BOTH.into_iter().filter(move |&side| teams[side] == index);
                sides.map(|side| (&game.totals[side], game.totals[side.opponent()].goals))
            });
            Record { index, name, games: games.collect() }
        });
        records.filter(|record| !record.games.is_empty()).collect()
    }

    pub fn print(&self) -> Result<()> {
        for (name, teams, Game { names, totals, .. }) in self.counted() {
            let [left, right] =
                Side::BOTH.map(|it| self.teams.get(teams[it]).unwrap_or(&names[it]));
            let [ours, theirs] = totals.each_ref().map(|team| team.goals);
            say!("{}", printable(&format!("{name}: {left} {ours}:{theirs} {right}")));
        }
        for line in self.left_out() {
            say!("{line}");
        }
        let records = self.records();
        let row = |label: &str, cell: &dyn Fn(&Record<'_>) -> String| {
            [label.to_owned()].into_iter().chain(records.iter().map(cell)).collect()
        };
        let mut rows = vec![row("", &|record| printable(record.name))];
        for (index, label) in ["wins", "draws", "losses"].into_iter().enumerate() {
            rows.push(row(label, &|record| record.results()[index].to_string()));
        }
        rows.extend([Vec::new(), vec!["Means per game".to_owned()]]);
        rows.extend(MEASURES.map(|it| row(it.label, &|record| figure(record.mean(it), 2))));
        say!("");
        print_table(&rows)
    }

    pub fn to_json(&self) -> Value {
        let games = self.entries.iter().map(|Entry { name, game, left_out }| {
            let mut json = game.as_ref().map_or(json!({ "whole": false }), |(_, it)| it.to_json());
            (json["game"], json["left_out"]) = (json!(name), json!(left_out));
            if !self.has_events {
                json["events"] = Value::Null;
            }
            json
        });
        let games: Vec<_> = games.collect();
        let teams = self.records().into_iter().map(|record| {
            let [wins, draws, losses] = record.results();
            let means = MEASURES.map(|it| (it.key.to_owned(), json!(record.mean(it))));
            json!({
                "name": record.name,
                "wins": wins,
                "draws": draws,
                "losses": losses,
                "means": Map::from_iter(means),
            })
        });
        let is_whole = games.iter().all(|game| game["whole"] == true);
        json!({ "whole": is_whole, "teams": Vec::from_iter(teams), "games": games })
    }

    /// The shots and passes of all games that count.
    pub fn write_map(&self, path: &Path) -> Result<()> {
        let records = self.records();
        let [first, second] = &records[..] else {
            bail!("--map shows two teams, and this series has {}; name one game", records.len());
        };
        let (robot, pitch) =
            self.counted().next().map(|(.., game)| (game.robot, game.pitch)).unwrap_or_default();
        let mut events = Vec::new();
        for (name, teams, game) in self.counted() {
            ensure!(game.pitch == pitch, "--map shows one pitch, and {name} was played on another");
            events.extend(game.events.iter().cloned().map(|event| {
                match teams[Side::Left] == first.index {
                    true => event,
                    false => Event { side: event.side.opponent(), ..event.turned() },
                }
            }));
        }
        let caption =
            |it: &Record<'_>| format!("{:.40} in {} games", printable(it.name), it.games.len());
        write_map(path, robot, &pitch, &[first, second].map(caption), &events)
    }
}

/// Why the series that made a whole recording does not count its game, if so.
fn why_discounted(name: &str, all_names: &[String], results: &Results) -> Option<String> {
    let (seed, attempt) = name.split_once("-try-").unwrap_or((name, "1"));
    let next_try = format!("{seed}-try-{}", attempt.parse::<u32>().ok()?.checked_add(1)?);
    if all_names.contains(&next_try) {
        return Some(format!("it was played again as {next_try}"));
    }
    results.values().find(|game| format!("seed-{}", game.pairing.seed) == seed)?.why_left_out()
}

/// One team's games that count.
struct Record<'a> {
    index: usize,
    name: &'a str,
    /// Its totals in each, and the goals against it.
    games: Vec<(&'a Totals, u32)>,
}

impl Record<'_> {
    /// Wins, draws and losses.
    fn results(&self) -> [usize; 3] {
        use std::cmp::Ordering::{Equal, Greater, Less};
        [Greater, Equal, Less].map(|result| {
            self.games.iter().filter(|(team, against)| team.goals.cmp(against) == result).count()
        })
    }

    /// Over the games that have the measure.
    fn mean(&self, measure: Measure) -> Option<f64> {
        let values: Vec<_> = self.games.iter().filter_map(|(team, _)| (measure.of)(team)).collect();
        (!values.is_empty()).then(|| rounded(mean(&values), 2))
    }
}
