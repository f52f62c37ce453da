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

pub fn rows(totals: &[Totals; 2]) -> Vec<Row> {
    let row =
        |label, cell: fn(&Totals) -> String| Row { label, cells: totals.each_ref().map(cell) };
    vec![
        row("goals", |team| team.goals.to_string()),
        row("possession, %", |team| format!("{:.0}", 100.0 * team.possession)),
        row("shots", |team| team.shots.to_string()),
        row("  on target", |team| team.shots_on_target.to_string()),
        row("passes", |team| team.passes.to_string()),
        row("  completed", |team| team.passes_completed.to_string()),
        row("saves", |team| team.saves.to_string()),
        row("dives", |team| team.dives.to_string()),
        row("balls won back", |team| team.regain_s.n.to_string()),
        row("  median, s", |team| figure(team.regain_s.median)),
        row("players", |team| team.players.to_string()),
        row("top speed, m/s", |team| figure(Some(team.top_speed_m_s))),
        row("chase, m/s", |team| figure(team.chase_m_s.median)),
        row("kicks", |team| team.kicks_m.n.to_string()),
        row("  median, m", |team| figure(team.kicks_m.median)),
        row("  longest, m", |team| figure(team.kicks_m.max)),
        row("falls", |team| team.falls.to_string()),
        row("  no contact", |team| team.falls_without_contact.to_string()),
        row("  recovery, s", |team| figure(team.recovery_s.median)),
        row("fouls", |team| team.fouls.values().sum::<u32>().to_string()),
        row("set plays", |team| team.set_plays.to_string()),
        row("  not taken", |team| team.set_plays_not_taken.to_string()),
    ]
}

fn figure(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.2}"))
}
