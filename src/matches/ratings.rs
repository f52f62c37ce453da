//! Massey ratings: the least-squares fit of "goal difference = own rating − the opponent's".
//!
//! Unlike Elo they use the margin of each game, and stay finite for a team that wins them all.

use nalgebra::{DMatrix, DVector};
use rabona_protocol::Side;
use serde::Serialize;

use super::results::Results;
use crate::util::estimate::{LEAST_SQUARES_OF_COUNTS, rounded_interval, t_margin};
use crate::util::statistics::rounded;

/// Smaller singular values of the schedule's matrix are zero but for rounding.
const SINGULAR_BELOW: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The team's expected lead over the league's average team, in goals a game.
    pub goals: f64,
    /// Missing while there are too few games to tell the spread.
    pub ci95: Option<[f64; 2]>,
}

/// By team. A team without a game has none, and so has every team if the games that count fall
/// into groups that never met.
pub fn ratings(teams: usize, results: &Results) -> Vec<Option<Rating>> {
    let games: Vec<_> = results
        .values()
        .filter_map(|game| Some((game.pairing.teams, game.counted()?.lead(Side::Left))))
        .collect();
    let (mut meetings, mut leads) =
        (DMatrix::<f64>::zeros(teams, teams), DVector::<f64>::zeros(teams));
    for &([left, right], lead) in &games {
        for (team, opponent, lead) in [(left, right, lead), (right, left, -lead)] {
            meetings[(team, team)] += 1.0;
            meetings[(team, opponent)] -= 1.0;
            leads[team] += lead;
        }
    }
    let has_played = |team: usize| meetings[(team, team)] > 0.0;
    let rank = meetings.rank(SINGULAR_BELOW);
    let is_connected = rank + 1 == (0..teams).filter(|&team| has_played(team)).count();
    // The pseudo-inverse gives the solution whose ratings sum to zero.
    let inverse =
        meetings.clone().pseudo_inverse(SINGULAR_BELOW).expect("the tolerance is positive");
    let fit = &inverse * leads;
    let squares: f64 =
        games.iter().map(|&([left, right], lead)| (lead - fit[left] + fit[right]).powi(2)).sum();
    let squares = squares.max(LEAST_SQUARES_OF_COUNTS);
    let rating = |team: usize| {
        let margin = t_margin(squares, games.len() as f64 - rank as f64, inverse[(team, team)]);
        Rating {
            goals: rounded(fit[team], 2),
            ci95: margin.map(|margin| rounded_interval([fit[team] - margin, fit[team] + margin])),
        }
    };
    (0..teams).map(|team| (is_connected && has_played(team)).then(|| rating(team))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matches::results::Pairing;
    use crate::matches::results::tests::results_of;

    fn ratings_of(teams: usize, games: &[([usize; 2], [u32; 2])]) -> Vec<Option<Rating>> {
        let (schedule, scores): (Vec<_>, Vec<_>) =
            games.iter().map(|&(teams, score)| (Pairing { teams, seed: 0 }, Some(score))).unzip();
        ratings(teams, &results_of(&schedule, &scores))
    }

    #[test]
    fn teams_that_never_met_are_rated_through_their_opponents() {
        let ratings = ratings_of(3, &[([0, 1], [4, 0]), ([1, 2], [1, 0])]);
        assert_eq!(ratings, [3.0, -1.0, -2.0].map(|goals| Some(Rating { goals, ci95: None })));
    }

    #[test]
    fn between_two_teams_the_interval_is_half_of_students() {
        let games = [1, 2, 3, 4, 5].map(|goals| ([0, 1], [goals, 0]));
        assert_eq!(ratings_of(2, &games)[0], Some(Rating { goals: 1.5, ci95: Some([0.51, 2.49]) }));
    }

    #[test]
    fn groups_that_never_met_are_not_rated() {
        assert_eq!(ratings_of(4, &[([0, 1], [4, 0]), ([2, 3], [1, 0])]), [None; 4]);
        assert_eq!(ratings_of(2, &[]), [None; 2]);
    }
}
