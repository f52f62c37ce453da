//! Assigns players to places so that the last one arrives soonest and paths do not cross.
//!
//! This is the MMD+MSD² of SCRAM (MacAlpine, Price and Stone, AAAI 2015): of all assignments with
//! the smallest maximum distance, the one with the least sum of squared distances.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

pub const MAX_PLAYERS: usize = 9;
/// More than any sum of squared distances on a pitch, in m².
const FORBIDDEN: f64 = 1e6;

/// By player, and then by place.
type Costs = [[f64; MAX_PLAYERS]];
/// By place, the player who has it.
type Owners = [Option<usize>; MAX_PLAYERS];

/// For each player, the index of its place. There must be as many of the one as of the other.
pub fn assign(players: &[Vec2<Field>], places: &[Vec2<Field>]) -> ArrayVec<usize, MAX_PLAYERS> {
    let mut costs = [[0.0; MAX_PLAYERS]; MAX_PLAYERS];
    for (row, &player) in costs.iter_mut().zip(players) {
        for (cost, &place) in row.iter_mut().zip(places) {
            *cost = (place - player).dot(place - player).min(FORBIDDEN);
        }
    }
    let costs = &mut costs[..players.len()];
    let longest = least_maximum(costs);
    for cost in costs.as_flattened_mut().iter_mut().filter(|cost| **cost > longest) {
        *cost = FORBIDDEN;
    }
    let owners = least_sum(costs);
    let place_of = |player| owners.iter().position(|&owner| owner == Some(player));
    (0..players.len()).filter_map(place_of).collect()
}

/// The largest cost in the assignment in which that is least.
fn least_maximum(costs: &Costs) -> f64 {
    let (mut owners, mut longest) = (Owners::default(), 0.0);
    for player in 0..costs.len() {
        let labels = add_player(costs.len(), &mut owners, player, |label, player, place| {
            label.max(costs[player][place])
        });
        longest = labels.1.max(longest);
    }
    longest
}

/// The Hungarian method: each place has a price, and each player the least that it pays.
fn least_sum(costs: &Costs) -> Owners {
    let (mut owners, mut prices) = (Owners::default(), [0.0; MAX_PLAYERS]);
    let mut paid = [0.0; MAX_PLAYERS];
    for player in 0..costs.len() {
        let (labels, end) = add_player(costs.len(), &mut owners, player, |label, player, place| {
            label + costs[player][place] + prices[place] - paid[player]
        });
        for (place, price) in prices[..costs.len()].iter_mut().enumerate() {
            *price += (end - labels[place]).max(0.0);
            if let Some(owner) = owners[place] {
                paid[owner] = costs[owner][place] + *price;
            }
        }
    }
    owners
}

/// Gives a player a place, by the shortest chain of players who each take the place of the next.
/// `extend` gives a chain's length after one more such move. Returns the length up to each of the
/// `count` places, as far as Dijkstra's search has found it, and that of the whole chain.
fn add_player(
    count: usize,
    owners: &mut Owners,
    newcomer: usize,
    extend: impl Fn(f64, usize, usize) -> f64,
) -> ([f64; MAX_PLAYERS], f64) {
    let (mut labels, mut earlier) = ([f64::INFINITY; MAX_PLAYERS], [None; MAX_PLAYERS]);
    let mut open: ArrayVec<_, MAX_PLAYERS> = (0..count).collect();
    let (mut player, mut place, mut label) = (Some(newcomer), None, 0.0);
    while let Some(mover) = player {
        let mut nearest = 0;
        for (index, &next) in open.iter().enumerate() {
            let length = extend(label, mover, next);
            if length < labels[next] {
                (labels[next], earlier[next]) = (length, place);
            }
            nearest = if labels[next] < labels[open[nearest]] { index } else { nearest };
        }
        let reached = open.swap_remove(nearest);
        (player, place, label) = (owners[reached], Some(reached), labels[reached]);
    }
    while let Some(taken) = place {
        place = earlier[taken];
        owners[taken] = place.map_or(Some(newcomer), |left| owners[left]);
    }
    (labels, label)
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
        fn every_place_is_taken_and_no_swap_shortens_the_longest_way_or_else_the_squares(
            points in prop::collection::vec(prop::array::uniform4(-10.0..10.0), 0..=MAX_PLAYERS),
        ) {
            let (players, places): (Vec<_>, Vec<_>) = points.iter().map(|&[a, b, c, d]| (Vec2::new(a, b), Vec2::new(c, d))).unzip();
            let assignment = assign(&players, &places);
            let longest = |order: &[usize]| players.iter().zip(order).map(|(player, &place)| player.distance(places[place])).fold(0.0, f64::max);
            let squares = |order: &[usize]| players.iter().zip(order).map(|(player, &place)| player.distance(places[place]).powi(2)).sum::<f64>();
            prop_assert!((0..places.len()).all(|place| assignment.contains(&place)));
            for (a, b) in (0..players.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let mut swapped = assignment.clone();
                swapped.swap(a, b);
                prop_assert!(longest(&swapped) >= longest(&assignment));
                prop_assert!(longest(&swapped) > longest(&assignment) || squares(&swapped) > squares(&assignment) - 1e-6);
            }
        }
    }
}
