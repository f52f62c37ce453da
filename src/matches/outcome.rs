//! How a game ended.

use rabona_protocol::Side;
use serde::{Deserialize, Serialize};

use crate::analysis::totals::Totals;

/// Left and right are the sides on which the teams began, even if they changed ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub seed: u64,
    /// From the first line-up on.
    pub cycles: u64,
    /// The share of open play.
    pub ball_in_right_half: f64,
    pub left: Totals,
    pub right: Totals,
    /// As the server knew the teams: left, then right.
    pub names: [String; 2],
    /// A game with a fault says nothing about the teams' strength.
    pub faults: Vec<Fault>,
    /// Whether the game was broken off because a whole team had left.
    pub abandoned: bool,
    /// How often the game went on without a player's reply: left, then right. It still counts.
    #[serde(default)]
    pub missed_replies: [u64; 2],
}

/// A team has not had the right number of players throughout a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: String,
    /// The last lines that an external team printed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl Outcome {
    pub fn totals(&self, side: Side) -> &Totals {
        [&self.left, &self.right][side]
    }

    /// A sentence for each team that has missed replies.
    pub fn missed_reply_notes(&self) -> impl Iterator<Item = String> {
        Side::BOTH.into_iter().filter_map(|side| match self.missed_replies[side] {
            0 => None,
            1 => Some(format!("the {side} team missed 1 reply")),
            count => Some(format!("the {side} team missed {count} replies")),
        })
    }

    /// The goal difference in favour of a side.
    pub fn lead(&self, side: Side) -> f64 {
        f64::from(self.totals(side).goals) - f64::from(self.totals(side.opponent()).goals)
    }
}
