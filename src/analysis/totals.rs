//! One team's statistics, and their table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::util::statistics::{median, rounded};

/// A summary of some measurements.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub n: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub median: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

impl Sample {
    pub fn of(values: &[f64]) -> Self {
        let [median, max] = [median(values), values.iter().copied().reduce(f64::max)]
            .map(|value| Some(rounded(value?, 2)));
        Self { n: values.len(), median, max }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub goals: u32,
    /// On the pitch in the last frame.
    pub players: usize,
    pub top_speed_m_s: f64,
    /// Of the player who is nearest to a loose ball.
    #[serde(default)]
    pub chase_m_s: Sample,
    pub kicks_m: Sample,
    /// Without the keeper's dives.
    pub falls: u32,
    pub falls_without_contact: u32,
    /// From a fall until the player stands again.
    pub recovery_s: Sample,
    /// By kind.
    pub fouls: BTreeMap<String, u32>,
    /// Kick-offs included.
    pub set_plays: u32,
    pub set_plays_not_taken: u32,
    /// The team's share of open play, from 0 to 1.
    pub possession: f64,
    pub shots: u32,
    pub shots_on_target: u32,
    /// Tried, whether completed or not.
    pub passes: u32,
    pub passes_completed: u32,
    pub saves: u32,
    pub dives: u32,
    /// Seconds of open play until the team has won the ball back.
    pub regain_s: Sample,
}

/// A line of the table. A label that starts with two spaces details the line above it.
#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub label: &'static str,
    /// Left, then right.
    pub cells: [String; 2],
}

/// One number of a team's game.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// Its name in JSON.
    pub key: &'static str,
    pub label: &'static str,
    decimals: usize,
    pub of: fn(&Totals) -> Option<f64>,
}

const fn count(key: &'static str, label: &'static str, of: fn(&Totals) -> Option<f64>) -> Measure {
    Measure { key, label, decimals: 0, of }
}

const fn amount(key: &'static str, label: &'static str, of: fn(&Totals) -> Option<f64>) -> Measure {
    Measure { key, label, decimals: 2, of }
}

/// In the order of the table.
pub const MEASURES: [Measure; 22] = [
    count("goals", "goals", |team| Some(team.goals.into())),
    count("possession_percent", "possession, %", |team| Some(100.0 * team.possession)),
    count("shots", "shots", |team| Some(team.shots.into())),
    count("shots_on_target", "  on target", |team| Some(team.shots_on_target.into())),
    count("passes", "passes", |team| Some(team.passes.into())),
    count("passes_completed", "  completed", |team| Some(team.passes_completed.into())),
    count("saves", "saves", |team| Some(team.saves.into())),
    count("dives", "dives", |team| Some(team.dives.into())),
    count("regains", "balls won back", |team| Some(team.regain_s.n as f64)),
    amount("regain_s", "  median, s", |team| team.regain_s.median),
    count("players", "players", |team| Some(team.players as f64)),
    amount("top_speed_m_s", "top speed, m/s", |team| Some(team.top_speed_m_s)),
    amount("chase_m_s", "chase, m/s", |team| team.chase_m_s.median),
    count("kicks", "kicks", |team| Some(team.kicks_m.n as f64)),
    amount("kick_m", "  median, m", |team| team.kicks_m.median),
    amount("longest_kick_m", "  longest, m", |team| team.kicks_m.max),
    count("falls", "falls", |team| Some(team.falls.into())),
    count("falls_without_contact", "  no contact", |team| Some(team.falls_without_contact.into())),
    amount("recovery_s", "  recovery, s", |team| team.recovery_s.median),
    count("fouls", "fouls", |team| Some(team.fouls.values().sum::<u32>().into())),
    count("set_plays", "set plays", |team| Some(team.set_plays.into())),
    count("set_plays_not_taken", "  not taken", |team| Some(team.set_plays_not_taken.into())),
];

pub fn rows(totals: &[Totals; 2]) -> Vec<Row> {
    let row = |Measure { label, decimals, of, .. }| Row {
        label,
        cells: totals.each_ref().map(|team| figure(of(team), decimals)),
    };
    MEASURES.map(row).into()
}

pub fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.decimals$}"))
}
