//! Solves figures that touch each other together, and settles which rows are active.
//!
//! Contacts between figures close loops, so they cannot join a tree's elimination. They are few:
//! each tree keeps its factors, and they get a small dense system of their own.

use fearless_simd::Level;
use nalgebra::{DMatrix, DVector, Vector3};

use super::algebra::{Spatial, V3};
use super::contact::Coupling;
use super::descent::{Bounded, Descent};
use super::system::{Impulses, Solution, Switches, System};

/// The most contacts between figures in one island, which bounds the cost of a pile-up.
pub const MAX_COUPLINGS: usize = 48;

/// Flipping all wrong switches at once is quick, but can cycle. After so many tries without a new
/// best, a [`Descent`] takes over.
const PATIENCE: u32 = 2;
/// Ends the search whatever rounding does.
const MAX_PASSES: usize = 300;

/// Leaves each system's solution in it.
pub fn solve(
    level: Level,
    systems: &mut [System],
    couplings: &mut [Coupling],
    wrong: &mut Vec<Switches>,
) {
    let (mut fewest_wrong, mut patience, mut descent) = (u32::MAX, PATIENCE, Descent::default());
    for pass in 1..=MAX_PASSES {
        systems.iter_mut().for_each(|system| system.solve(level));
        if !couplings.is_empty() {
            couple(level, systems, couplings);
        }
        wrong.clear();
        wrong.extend(systems.iter_mut().map(|system| system.wrong_switches(level)));
        wrong.push(wrong_couplings(systems, couplings));

        let count = wrong.iter().map(|switches| switches.count_ones()).sum();
        if count == 0 || pass == MAX_PASSES {
            return;
        } else if patience == 0 {
            descent.choose(impulses(systems, couplings), wrong);
        } else if count < fewest_wrong {
            (fewest_wrong, patience) = (count, PATIENCE);
        } else {
            patience -= 1;
        }
        for (system, &switches) in systems.iter_mut().zip(wrong.iter()) {
            system.flip(switches);
        }
        for (index, coupling) in couplings.iter_mut().enumerate() {
            coupling.pressure.is_pressed ^= wrong[systems.len()] >> index & 1 == 1;
        }
    }
}

/// Every bounded impulse, with its place in the list of switches and its bit there.
fn impulses<'a>(
    systems: &'a [System],
    couplings: &'a [Coupling],
) -> impl Iterator<Item = (usize, usize, Bounded)> + Clone + 'a {
    let within = systems.iter().enumerate().flat_map(|(group, system)| {
        system.impulses().map(move |(bit, impulse)| (group, bit, impulse))
    });
    within.chain(couplings.iter().enumerate().map(|(bit, coupling)| {
        let separation = Row::new(coupling, coupling.normal, 0.0, 0.0).speed(systems);
        (systems.len(), bit, coupling.pressure.impulse(separation))
    }))
}

fn wrong_couplings(systems: &[System], couplings: &[Coupling]) -> Switches {
    couplings.iter().enumerate().fold(0, |wrong, (index, coupling)| {
        let separation = Row::new(coupling, coupling.normal, 0.0, 0.0).speed(systems);
        wrong | Switches::from(coupling.pressure.is_wrong(separation)) << index
    })
}

/// One direction of a coupling.
struct Row<'a> {
    coupling: &'a Coupling,
    /// A unit impulse, on each of the two sides.
    impulses: [Spatial<f64>; 2],
    stiffness: f64,
    aim: f64,
}

impl<'a> Row<'a> {
    fn new(coupling: &'a Coupling, direction: V3<f64>, stiffness: f64, aim: f64) -> Self {
        let [first, second] = coupling.sites.map(|site| Spatial::impulse_at(site.arm, direction));
        Self { coupling, impulses: [first, second * -1.0], stiffness, aim }
    }

    fn of(coupling: &'a Coupling) -> impl Iterator<Item = Self> {
        let (normal, pressure) = (coupling.normal, coupling.pressure);
        let helper = if normal.z.abs() < 0.7 { Vector3::z() } else { Vector3::x() };
        let across = V3::from(Vector3::from(normal).cross(&helper).normalize());
        let friction = [across, normal.cross(across)]
            .map(|tangent| Self::new(coupling, tangent, pressure.grip, 0.0));
        friction.into_iter().chain(
            pressure
                .is_pressed
                .then(|| Self::new(coupling, normal, pressure.stiffness, pressure.aim)),
        )
    }

    /// Each side's member, part and unit impulse.
    fn sides(&self) -> impl Iterator<Item = (usize, rabona_kinematics::Part, Spatial<f64>)> {
        [0, 1].into_iter().map(|side| {
            (self.coupling.members[side], self.coupling.sites[side].part, self.impulses[side])
        })
    }

    fn speed(&self, systems: &[System]) -> f64 {
        self.sides()
            .map(|(member, part, impulse)| {
                impulse.dot(systems[member].solution.velocities.of(part))
            })
            .sum()
    }
}

/// Adds the couplings' impulses to solutions that were found without them.
fn couple(level: Level, systems: &mut [System], couplings: &[Coupling]) {
    let rows: Vec<_> = couplings.iter().flat_map(Row::of).collect();
    let mut compliance = DMatrix::from_diagonal(&DVector::from_iterator(
        rows.len(),
        rows.iter().map(|row| 1.0 / row.stiffness),
    ));
    let (mut load, mut response) = (Impulses::default(), Solution::default());
    for (column, cause) in rows.iter().enumerate() {
        for (member, part, impulse) in cause.sides() {
            load.add(part, impulse);
            systems[member].respond(level, &load, &mut response);
            load.add(part, impulse * -1.0);
            // The decomposition reads only the lower triangle.
            for (index, effect) in rows.iter().enumerate().skip(column) {
                for (_, part, impulse) in effect.sides().filter(|side| side.0 == member) {
                    compliance[(index, column)] += impulse.dot(response.velocities.of(part));
                }
            }
        }
    }
    let mut magnitudes =
        DVector::from_iterator(rows.len(), rows.iter().map(|row| row.aim - row.speed(systems)));
    // Only a figure that is blowing up can make this fail. It then touches nobody.
    let Some(decomposition) = compliance.cholesky() else { return };
    decomposition.solve_mut(&mut magnitudes);
    for (index, system) in systems.iter_mut().enumerate() {
        let mut load = Impulses::default();
        for (row, &magnitude) in rows.iter().zip(&magnitudes) {
            for (_, part, impulse) in row.sides().filter(|side| side.0 == index) {
                load.add(part, impulse * magnitude);
            }
        }
        system.apply(level, &load);
    }
}
