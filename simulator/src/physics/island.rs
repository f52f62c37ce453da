//! Solves multibodies that touch each other together, and settles which rows are active.
//!
//! Contacts between multibodies close loops, so they cannot join a tree's elimination. They are few:
//! each tree keeps its factors, and they get a small dense system of their own.

use fearless_simd::Level;
use nalgebra::{DMatrix, DVector, Vector3};

use super::active_set::{BoundedImpulse, ConstraintMask, PrimalActiveSet};
use super::algebra::{Spatial, V3};
use super::contact::DynamicContact;
use super::system::{Solution, System};
use super::velocities::Impulses;

/// The most contacts between multibodies in one island, which bounds the cost of a pile-up.
pub const MAX_DYNAMIC_CONTACTS: usize = 48;

/// Flipping all violated mask at once is quick, but can cycle. After so many tries without a new
/// best, a [`PrimalActiveSet`] takes over.
const PATIENCE: u32 = 2;
/// Ends the search whatever rounding does.
const MAX_PASSES: usize = 300;

/// Leaves each system's solution in it.
pub fn solve(
    level: Level,
    systems: &mut [System],
    dynamic_contacts: &mut [DynamicContact],
    violated: &mut Vec<ConstraintMask>,
) {
    let (mut fewest_violated, mut patience, mut fallback) =
        (u32::MAX, PATIENCE, PrimalActiveSet::default());
    for pass in 1..=MAX_PASSES {
        systems.iter_mut().for_each(|system| system.solve(level));
        if !dynamic_contacts.is_empty() {
            couple(level, systems, dynamic_contacts);
        }
        violated.clear();
        violated.extend(systems.iter_mut().map(|system| system.violated_constraints(level)));
        violated.push(violated_dynamic_contacts(systems, dynamic_contacts));

        let count = violated.iter().map(|mask| mask.count_ones()).sum();
        if count == 0 || pass == MAX_PASSES {
            return;
        } else if patience == 0 {
            fallback.choose(impulses(systems, dynamic_contacts), violated);
        } else if count < fewest_violated {
            (fewest_violated, patience) = (count, PATIENCE);
        } else {
            patience -= 1;
        }
        for (system, &mask) in systems.iter_mut().zip(violated.iter()) {
            system.flip(mask);
        }
        for (index, coupling) in dynamic_contacts.iter_mut().enumerate() {
            coupling.constraint.is_active ^= violated[systems.len()] >> index & 1 == 1;
        }
    }
}

/// Every bounded impulse, with its place in the list of mask and its bit there.
fn impulses<'a>(
    systems: &'a [System],
    dynamic_contacts: &'a [DynamicContact],
) -> impl Iterator<Item = (usize, usize, BoundedImpulse)> + Clone + 'a {
    let within = systems.iter().enumerate().flat_map(|(group, system)| {
        system.impulses().map(move |(bit, impulse)| (group, bit, impulse))
    });
    within.chain(dynamic_contacts.iter().enumerate().map(|(bit, coupling)| {
        let separation = Row::new(coupling, coupling.normal, 0.0, 0.0).speed(systems);
        (systems.len(), bit, coupling.constraint.impulse(separation))
    }))
}

fn violated_dynamic_contacts(
    systems: &[System],
    dynamic_contacts: &[DynamicContact],
) -> ConstraintMask {
    dynamic_contacts.iter().enumerate().fold(0, |violated, (index, coupling)| {
        let separation = Row::new(coupling, coupling.normal, 0.0, 0.0).speed(systems);
        violated | ConstraintMask::from(coupling.constraint.is_violated(separation)) << index
    })
}

/// One direction of a coupling.
struct Row<'a> {
    coupling: &'a DynamicContact,
    /// A unit impulse, on each of the two sides.
    impulses: [Spatial<f64>; 2],
    stiffness: f64,
    target: f64,
}

impl<'a> Row<'a> {
    fn new(coupling: &'a DynamicContact, direction: V3<f64>, stiffness: f64, target: f64) -> Self {
        let [first, second] =
            coupling.anchors.map(|anchor| Spatial::impulse_at(anchor.arm, direction));
        Self { coupling, impulses: [first, second * -1.0], stiffness, target }
    }

    fn of(coupling: &'a DynamicContact) -> impl Iterator<Item = Self> {
        let (normal, constraint) = (coupling.normal, coupling.constraint);
        let helper = if normal.z.abs() < 0.7 { Vector3::z() } else { Vector3::x() };
        let across = V3::from(Vector3::from(normal).cross(&helper).normalize());
        let friction = [across, normal.cross(across)]
            .map(|tangent| Self::new(coupling, tangent, constraint.friction, 0.0));
        friction.into_iter().chain(
            constraint
                .is_active
                .then(|| Self::new(coupling, normal, constraint.stiffness, constraint.target)),
        )
    }

    /// Each side's member, part and unit impulse.
    fn sides(&self) -> impl Iterator<Item = (usize, rabona_kinematics::Part, Spatial<f64>)> {
        [0, 1].into_iter().map(|side| {
            (self.coupling.members[side], self.coupling.anchors[side].part, self.impulses[side])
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

/// Adds the dynamic_contacts' impulses to solutions that were found without them.
fn couple(level: Level, systems: &mut [System], dynamic_contacts: &[DynamicContact]) {
    let rows: Vec<_> = dynamic_contacts.iter().flat_map(Row::of).collect();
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
        DVector::from_iterator(rows.len(), rows.iter().map(|row| row.target - row.speed(systems)));
    // Only a multibody that is blowing up can make this fail. It then touches nobody.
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
