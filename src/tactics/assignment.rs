//! Assigns players to places so that the last one arrives soonest and paths do not cross.
//!
//! This is the MMD+MSD² of SCRAM (MacAlpine, Price and Stone, AAAI 2015): of all assignments with
//! the smallest maximum distance, the one with the least sum of squared distances.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

pub const MAX_PLAYERS: usize = 10;

/// For each player, the index of its place. There must be as many of the one as of the other.
pub fn assign(players: &[Vec2<Field>], places: &[Vec2<Field>]) -> ArrayVec<usize, MAX_PLAYERS> {
    let mut ways = [[0.0; MAX_PLAYERS]; MAX_PLAYERS];
    for (row, player) in ways.iter_mut().zip(players) {
        row.iter_mut().zip(places).for_each(|(way, place)| *way = player.distance(*place));
    }
    let (longest, _) =
        cheapest(players.len(), |so_far, player, place| so_far.max(ways[player][place]));
    let (_, assignment) =
        cheapest(players.len(), |so_far, player, place| match ways[player][place] {
            way if way <= longest => so_far + way * way,
            _ => f64::INFINITY,
        });
    assignment
}

/// Dynamic programming over the sets of places that the first players take.
fn cheapest(
    count: usize,
    extend: impl Fn(f64, usize, usize) -> f64,
) -> (f64, ArrayVec<usize, MAX_PLAYERS>) {
    let mut best = [(0.0, 0); 1 << MAX_PLAYERS];
    let everything: usize = (1 << count) - 1;
    for taken in 1..=everything {
        let player = taken.count_ones() as usize - 1;
        let choices = (0..count).filter(|place| taken & 1 << place != 0);
        let costs = choices.map(|place| (extend(best[taken ^ 1 << place].0, player, place), place));
        best[taken] = costs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    let sets = std::iter::successors(Some(everything), |&taken| Some(taken ^ 1 << best[taken].1));
    let mut assignment: ArrayVec<_, MAX_PLAYERS> =
        sets.take(count).map(|taken| best[taken].1).collect();
    assignment.reverse();
    (best[everything].0, assignment)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_row_shifts_along_rather_than_one_player_running_past_it() {
        let row = |start: f64| [0.0, 1.0, 2.0].map(|x| Vec2::new(start + x, 0.0));
        assert_eq!(assign(&row(0.0), &row(1.0))[..], [0, 1, 2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_place_is_taken_and_no_swap_shortens_the_longest_way(
            points in prop::collection::vec(prop::array::uniform4(-10.0..10.0), 0..=MAX_PLAYERS),
        ) {
            let (players, places): (Vec<_>, Vec<_>) = points.iter().map(|&[a, b, c, d]| (Vec2::new(a, b), Vec2::new(c, d))).unzip();
            let assignment = assign(&players, &places);
            let longest = |order: &[usize]| players.iter().zip(order).map(|(player, &place)| player.distance(places[place])).fold(0.0, f64::max);
            prop_assert!((0..places.len()).all(|place| assignment.contains(&place)));
            for (a, b) in (0..players.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let mut swapped = assignment.clone();
                swapped.swap(a, b);
                prop_assert!(longest(&swapped) >= longest(&assignment));
            }
        }
    }
}
