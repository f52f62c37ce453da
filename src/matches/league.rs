//! A round robin: its schedule, standings and cross table.

use std::cmp::{Ordering, Reverse};

use rabona_protocol::{Score, Side};
use serde::Serialize;

use super::ratings::{Rating, ratings};
use super::results::{Pairing, Results};

const POINTS_FOR_A_WIN: u32 = 3;

/// Every pair of teams meets once in each leg, and changes sides from one leg to the next. Every
/// game has a seed of its own, so that the games are independent, as the ratings assume.
pub fn schedule(teams: usize, legs: u32, first_seed: u64) -> Vec<Pairing> {
    let pairs =
        || (0..teams).flat_map(|first| (first + 1..teams).map(move |second| [first, second]));
    let games = (0..legs).flat_map(|leg| {
        pairs().map(
            move |[first, second]| if leg % 2 == 0 { [first, second] } else { [second, first] },
        )
    });
    games
        .zip(0..)
        .map(|(teams, game)| Pairing { teams, seed: first_seed.wrapping_add(game) })
        .collect()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// Its index among the league's teams.
    pub team: usize,
    pub played: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub goals_for: u32,
    pub goals_against: u32,
    pub points: u32,
    /// Its games that did not count, whichever team was at fault.
    pub left_out: u32,
    pub rating: Option<Rating>,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// The best first: by points, then by goal difference, then by goals.
    pub standings: Vec<Standing>,
    /// `cross[a][b]` is the total of goals for and against team a in its games with team b.
    pub cross: Vec<Vec<Option<Score>>>,
}

impl Table {
    pub fn of(teams: usize, results: &Results) -> Self {
        let rated = ratings(teams, results).into_iter().enumerate();
        let mut standings: Vec<_> =
            rated.map(|(team, rating)| Standing { team, rating, ..Standing::default() }).collect();
        let mut cross = vec![vec![None; teams]; teams];
        for (game, side) in results.values().flat_map(|game| Side::BOTH.map(|side| (game, side))) {
            let [team, opponent] = [side, side.opponent()].map(|side| game.pairing.teams[side]);
            let Some(outcome) = game.counted() else {
                standings[team].left_out += 1;
                continue;
            };
            let [scored, conceded] = [side, side.opponent()].map(|side| outcome.totals(side).goals);
            standings[team].add(scored, conceded);
            let [goals_for, goals_against]: Score = cross[team][opponent].unwrap_or_default();
            cross[team][opponent] = Some([goals_for + scored, goals_against + conceded]);
        }
        standings.sort_by_key(|standing| {
            let difference = i64::from(standing.goals_for) - i64::from(standing.goals_against);
            Reverse((standing.played > 0, standing.points, difference, standing.goals_for))
        });
        Self { standings, cross }
    }
}

impl Standing {
    fn add(&mut self, scored: u32, conceded: u32) {
        self.played += 1;
        self.goals_for += scored;
        self.goals_against += conceded;
        match scored.cmp(&conceded) {
            Ordering::Greater => self.wins += 1,
            Ordering::Equal => self.draws += 1,
            Ordering::Less => self.losses += 1,
        }
        self.points = POINTS_FOR_A_WIN * self.wins + self.draws;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matches::results::tests::results_of;

    #[test]
    fn everybody_meets_on_both_sides() {
        let games: Vec<_> = schedule(3, 2, 7).iter().map(|game| (game.teams, game.seed)).collect();
        assert_eq!(
            games,
            [([0, 1], 7), ([0, 2], 8), ([1, 2], 9), ([1, 0], 10), ([2, 0], 11), ([2, 1], 12)]
        );
    }

    #[test]
    fn the_table_counts_points_and_goals_and_leaves_failed_games_out() {
        let scores = [Some([0, 2]), None, None, Some([1, 1]), None, None];
        let Table { standings, cross } = Table::of(3, &results_of(&schedule(3, 2, 0), &scores));
        let rows: Vec<_> = standings
            .iter()
            .map(|row| (row.team, row.played, row.points, row.goals_for, row.left_out))
            .collect();
        assert_eq!(rows, [(1, 2, 4, 3, 2), (0, 2, 1, 1, 2), (2, 0, 0, 0, 4)]);
        assert_eq!(cross[0], [None, Some([1, 3]), None]);
        assert_eq!((standings[0].rating.unwrap().goals, standings[2].rating), (0.5, None));
    }
}
