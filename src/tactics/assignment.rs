//! Assigns players to places so that the last one arrives soonest and paths do not cross.
//!
//! This is the MMD+MSD² of SCRAM (MacAlpine, Price and Stone, AAAI 2015): of all assignments with
//! the smallest maximum distance, the one with the least sum of squared distances.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

pub const MAX_PLAYERS: usize = 9;

/// For each set of places, as a bit mask, the least cost of filling them with the first players.
type CostTable = [f64; 1 << MAX_PLAYERS];

/// For each player, the index of its place. There must be as many of the one as of the other.
pub fn assign(players: &[Vec2<Field>], places: &[Vec2<Field>]) -> ArrayVec<usize, MAX_PLAYERS> {
    let mut costs = [[0.0; MAX_PLAYERS]; MAX_PLAYERS];
    for (row, &player) in costs.iter_mut().zip(players) {
        for (cost, &place) in row.iter_mut().zip(places) {
            *cost = (place - player).dot(place - player);
        }
    }
    let (costs, all) = (&mut costs[..players.len()], (1 << players.len()) - 1);
    let longest = least_costs(costs, |a, b| if a > b { a } else { b })[all];
    for cost in costs.as_flattened_mut().iter_mut().filter(|cost| **cost > longest) {
        *cost = f64::INFINITY;
    }
    let sums = least_costs(costs, |a, b| a + b);

    let (mut assignment, mut taken) = (ArrayVec::new(), all);
    for row in costs.iter().rev() {
        let total = |&place: &usize| sums[taken ^ 1 << place] + row[place];
        let place = members(taken).min_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or_default();
        assignment.insert(0, place);
        taken ^= 1 << place;
    }
    assignment
}

/// Dynamic programming over the sets of places.
fn least_costs(costs: &[[f64; MAX_PLAYERS]], combine: impl Fn(f64, f64) -> f64) -> CostTable {
    let mut table = [0.0; 1 << MAX_PLAYERS];
    for taken in 1_usize..1 << costs.len() {
        let (row, mut least) = (&costs[taken.count_ones() as usize - 1], f64::INFINITY);
        for place in members(taken) {
            let cost = combine(table[taken ^ 1 << place], row[place]);
            least = if cost < least { cost } else { least };
        }
        table[taken] = least;
    }
    table
}

/// The indices of a mask's set bits, lowest first.
fn members(mut set: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.trailing_zeros() as usize;
        (set != 0).then(|| {
            set &= set - 1;
            lowest
        })
    })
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
