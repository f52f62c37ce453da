//! Whether team A is better than team B, by a sequential test on rounds of paired games.
//!
//! A round is played with one seed, and each team has each side once. Its mean goal difference is
//! one sample, so the advantage of a side cancels, and the samples are independent.

use rabona_protocol::Side;

use super::results::{Game, Pairing, Results};
use crate::util::estimate::Estimate;
use crate::util::verdict::Verdict;

/// The teams' indices in a comparison.
const A: usize = 0;
const B: usize = 1;
const OPPONENT: usize = 2;
/// A comparison is given up after this many rounds in a row have not counted.
const MOST_SPOILT_ROUNDS: u32 = 3;
/// With about five goals a side, this finds a lead of one goal a match in over 90 % of series.
pub const DEFAULT_MAX_GAMES: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Design {
    /// A plays B.
    HeadToHead,
    /// Each of them plays a third team.
    CommonOpponent,
}

impl Design {
    fn round(self) -> &'static [[usize; 2]] {
        match self {
            Self::HeadToHead => &[[A, B], [B, A]],
            Self::CommonOpponent => &[[A, OPPONENT], [OPPONENT, A], [B, OPPONENT], [OPPONENT, B]],
        }
    }

    pub fn games_per_round(self) -> u32 {
        self.round().len() as u32
    }

    pub fn schedule(self, rounds: u32, first_seed: u64) -> Vec<Pairing> {
        let seeds = (0..rounds).map(|round| first_seed.wrapping_add(round.into()));
        seeds
            .flat_map(|seed| self.round().iter().map(move |&teams| Pairing { teams, seed }))
            .collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// Of A's lead over B, in goals a game. It has a sample for each round that counted.
    pub estimate: Estimate,
    pub spoilt_rounds: u32,
    spoilt_in_a_row: u32,
}

impl Comparison {
    fn new() -> Self {
        Self { estimate: Estimate::of_counts([]), spoilt_rounds: 0, spoilt_in_a_row: 0 }
    }

    /// Takes whole rounds in the order of the schedule, up to the one that settles the question. So
    /// the verdict does not depend on which of the parallel games ends first.
    pub fn of(design: Design, results: &Results) -> Self {
        let (mut comparison, size) = (Self::new(), design.round().len());
        for first in (0..).step_by(size) {
            let round: Option<Vec<_>> =
                (first..first + size).map(|number| results.get(&number)).collect();
            match round {
                Some(round) if !comparison.is_over() => comparison.add(
                    round.into_iter().map(lead_of_a).sum::<Option<f64>>().map(|sum| sum / 2.0),
                ),
                _ => break,
            }
        }
        comparison
    }

    /// Takes A's mean lead in a round, or nothing if one of its games did not count.
    fn add(&mut self, lead: Option<f64>) {
        match lead {
            Some(lead) => {
                self.estimate.add(lead);
                self.spoilt_in_a_row = 0;
            }
            None => {
                self.spoilt_rounds += 1;
                self.spoilt_in_a_row += 1;
            }
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::from_interval(self.estimate.sequential_interval())
    }

    pub fn is_given_up(&self) -> bool {
        self.spoilt_in_a_row >= MOST_SPOILT_ROUNDS
    }

    pub fn is_over(&self) -> bool {
        self.verdict() != Verdict::Unclear || self.is_given_up()
    }
}

/// What a game adds in favour of A: its own lead, or B's deficit against the common opponent.
fn lead_of_a(game: &Game) -> Option<f64> {
    let favoured = match game.pairing.teams {
        [A, _] | [OPPONENT, B] => Side::Left,
        _ => Side::Right,
    };
    Some(game.counted()?.lead(favoured))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::matches::results::tests::results_of;
    use crate::util::statistics::mean;

    const SERIES: usize = 2000;
    /// The left team's leads in matches on the twin: between line-ups of one team, and of five
    /// bold teams against a cautious one.
    const EVEN_MATCHES: [i8; 48] = [
        -1, -3, 0, 0, 0, 3, 3, 1, -2, 3, -1, 1, -2, 4, -11, 6, -2, 6, -4, 2, 2, -1, 0, -4, -5, 10,
        1, 2, -2, -6, -1, 7, -6, 2, -5, -2, -4, -2, -5, 3, -3, -4, -3, 0, -2, 4, 5, 1,
    ];
    const ONE_SIDED_MATCHES: [i8; 50] = [
        12, 12, 11, 11, 8, 7, 8, 17, 10, 4, 2, 11, 11, 12, 6, 7, 14, 5, 14, 5, 5, 6, 12, 10, 7, 7,
        9, 3, 7, 2, 2, 5, 10, 14, 7, 4, 12, 9, 8, 9, 10, 9, 8, 9, 10, 14, 12, 8, 6, 7,
    ];

    /// A Poisson count, as the number of exponential waits that fit into a match.
    fn goals(rate: f64, rng: &mut Pcg64Mcg) -> f64 {
        let mut left = rate;
        let waits = std::iter::repeat_with(|| -rng.random::<f64>().ln());
        let count = waits.take_while(|wait| {
            left -= wait;
            left > 0.0
        });
        count.count() as f64
    }

    /// The shares of simulated series that end `better` and `worse`, where `lead` draws a game's.
    fn shares(max_games: u32, lead: impl Fn(&mut Pcg64Mcg) -> f64) -> [f64; 2] {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        let series = std::iter::repeat_with(|| {
            let mut comparison = Comparison::new();
            while 2 * comparison.estimate.count() < max_games && !comparison.is_over() {
                comparison.add(Some((lead(&mut rng) + lead(&mut rng)) / 2.0));
            }
            comparison.verdict()
        });
        let verdicts: Vec<_> = series.take(SERIES).collect();
        let shares = [Verdict::Better, Verdict::Worse].map(|wanted| {
            verdicts.iter().filter(|&&verdict| verdict == wanted).count() as f64 / SERIES as f64
        });
        println!("at most {max_games} games: better and worse in {shares:?}");
        shares
    }

    /// The same for these goals a match.
    fn verdicts([ours, theirs]: [f64; 2], max_games: u32) -> [f64; 2] {
        shares(max_games, |rng| goals(ours, rng) - goals(theirs, rng))
    }

    /// The share of series that get a verdict, if games are drawn from these, less their mean.
    fn false_verdicts(leads: &[i8]) -> f64 {
        let leads = Vec::from_iter(leads.iter().map(|&lead| f64::from(lead)));
        let centre = mean(&leads);
        shares(DEFAULT_MAX_GAMES, |rng| leads[rng.random_range(0..leads.len())] - centre)
            .iter()
            .sum()
    }

    #[test]
    fn the_error_rate_holds_on_resampled_real_games_but_not_with_rare_collapses() {
        assert!(
            false_verdicts(&EVEN_MATCHES) <= 0.05 && false_verdicts(&ONE_SIDED_MATCHES) <= 0.05
        );
        let with_collapse = [&EVEN_MATCHES[..], &[-60]].concat();
        assert!(false_verdicts(&with_collapse) > 0.05);
    }

    #[test]
    fn equal_teams_get_a_verdict_in_at_most_five_percent_of_series() {
        // Whole matches, a far later limit, and short games that mostly end 0:0.
        for (rate, max_games) in [(5.0, DEFAULT_MAX_GAMES), (5.0, 2000), (0.2, DEFAULT_MAX_GAMES)] {
            let [better, worse] = verdicts([rate; 2], max_games);
            assert!(better + worse <= 0.05, "{better} and {worse} at {rate} goals");
        }
    }

    #[test]
    fn a_lead_of_one_goal_a_match_is_found_in_ninety_percent_of_series() {
        let [better, worse] = verdicts([5.5, 4.5], DEFAULT_MAX_GAMES);
        assert!(better >= 0.9 && worse <= 0.005, "{better} and {worse}");
    }

    #[test]
    fn the_advantage_of_a_side_cancels() {
        let results = results_of(&Design::HeadToHead.schedule(1, 0), &[Some([4, 0]), Some([2, 0])]);
        assert_eq!(Comparison::of(Design::HeadToHead, &results).estimate.mean(), Some(1.0));
    }

    #[test]
    fn against_a_common_opponent_the_leads_are_subtracted() {
        let scores = [[5, 0], [0, 3], [2, 1], [0, 1]].map(Some);
        let results = results_of(&Design::CommonOpponent.schedule(1, 0), &scores);
        assert_eq!(Comparison::of(Design::CommonOpponent, &results).estimate.mean(), Some(3.0));
    }

    #[test]
    fn a_round_counts_only_whole_and_in_its_turn() {
        let scores = [
            Some([9, 0]),
            None,
            Some([1, 0]),
            Some([0, 1]),
            None,
            None,
            Some([9, 0]),
            Some([0, 9]),
        ];
        let mut results = results_of(&Design::HeadToHead.schedule(4, 0), &scores);
        results.remove(&4);
        let comparison = Comparison::of(Design::HeadToHead, &results);
        assert_eq!((comparison.estimate.mean(), comparison.spoilt_rounds), (Some(1.0), 1));
    }
}
