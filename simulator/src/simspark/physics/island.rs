//! Solves multibodies that touch each other together, and finds the active set.
//!
//! Contacts between multibodies close kinematic loops, so they cannot be eliminated within a tree.
//! They are few, so each tree keeps its factorisation and they get a small dense system.

use fearless_simd::Level;
use nalgebra::{DMatrix, DVector, Vector3};
use rabona_kinematics::Part;

use super::active_set::{BoundedImpulse, ConstraintMask, PrimalActiveSet};
use super::contact::DynamicContact;
use super::system::{Solution, System};
use super::velocities::Impulses;
use crate::algebra::{Spatial, V3};

/// The most contacts between multibodies in one island, which bounds the cost of a pile-up.
pub const MAX_DYNAMIC_CONTACTS: usize = 48;

/// Block pivoting, which toggles many violated constraints at once, is quick but can cycle. After
/// this many passes without a new fewest violations, a [`PrimalActiveSet`] takes over.
const PATIENCE: u32 = 3;
/// Ends the search even if rounding errors keep it from converging.
const MAX_PASSES: usize = 300;

/// Solves an island, and leaves each system's solution in it. `violated` is scratch space.
pub fn solve(
    level: Level,
    systems: &mut [System],
    contacts: &mut [DynamicContact],
    violated: &mut Vec<ConstraintMask>,
) {
    let (mut fewest_violated, mut patience, mut fallback) =
        (u32::MAX, PATIENCE, PrimalActiveSet::default());
    for pass in 1..=MAX_PASSES {
        systems.iter_mut().for_each(|system| system.solve(level));
        if !contacts.is_empty() {
            solve_contacts(level, systems, contacts);
        }
        violated.clear();
        violated.extend(systems.iter_mut().map(|system| system.violated_constraints(level)));
        violated.push(violated_dynamic_contacts(systems, contacts));

        let count = violated.iter().map(|mask| mask.count_ones()).sum();
        if count == 0 || pass == MAX_PASSES {
            return;
        }
        if patience == 0 {
            fallback.choose(impulses(systems, contacts), violated);
        } else {
            patience = if count < fewest_violated { PATIENCE } else { patience - 1 };
            fewest_violated = fewest_violated.min(count);
            for (system, mask) in systems.iter().zip(violated.iter_mut()) {
                *mask &= !system.deferrable_constraints();
            }
        }
        for (system, &mask) in systems.iter_mut().zip(violated.iter()) {
            system.toggle(level, mask);
        }
        for (index, contact) in contacts.iter_mut().enumerate() {
            contact.is_active ^= violated[systems.len()] >> index & 1 == 1;
        }
    }
}

/// Every bounded impulse, with its index in the list of masks and its bit there.
fn impulses<'a>(
    systems: &'a [System],
    contacts: &'a [DynamicContact],
) -> impl Iterator<Item = (usize, usize, BoundedImpulse)> + Clone + 'a {
    let within = systems.iter().enumerate().flat_map(|(group, system)| {
        system.impulses().map(move |(bit, impulse)| (group, bit, impulse))
    });
    within.chain(contacts.iter().enumerate().map(|(bit, contact)| {
        let separation = Row::new(contact, contact.normal, 0.0, 0.0).speed(systems);
        (systems.len(), bit, contact.impulse(separation))
    }))
}

fn violated_dynamic_contacts(systems: &[System], contacts: &[DynamicContact]) -> ConstraintMask {
    contacts.iter().enumerate().fold(0, |violated, (index, contact)| {
        let separation = Row::new(contact, contact.normal, 0.0, 0.0).speed(systems);
        violated | ConstraintMask::from(contact.is_violated(separation)) << index
    })
}

/// One constraint row of a contact: its normal, or one of two friction directions.
struct Row<'a> {
    contact: &'a DynamicContact,
    /// A unit impulse, on each of the two sides.
    impulses: [Spatial<f64>; 2],
    stiffness: f64,
    target: f64,
}

impl<'a> Row<'a> {
    fn new(contact: &'a DynamicContact, direction: V3<f64>, stiffness: f64, target: f64) -> Self {
        let [first, second] =
            contact.anchors.map(|anchor| Spatial::impulse_at(anchor.arm, direction));
        Self { contact, impulses: [first, -second], stiffness, target }
    }

    fn of(contact: &'a DynamicContact) -> impl Iterator<Item = Self> {
        let (normal, surface) = (contact.normal, contact.surface);
        let helper = if normal.z.abs() < 0.7 { Vector3::z() } else { Vector3::x() };
        let across = V3::from(Vector3::from(normal).cross(&helper).normalize());
        let friction = [across, normal.cross(across)]
            .map(|tangent| Self::new(contact, tangent, surface.friction(), 0.0));
        friction.into_iter().chain(
            contact
                .is_active
                .then(|| Self::new(contact, normal, surface.stiffness(), contact.target_speed)),
        )
    }

    /// Each side's member, part and unit impulse.
    fn sides(&self) -> impl Iterator<Item = (usize, Part, Spatial<f64>)> {
        [0, 1].into_iter().map(|side| {
            (self.contact.members[side], self.contact.anchors[side].part, self.impulses[side])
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

/// Adds the contacts' impulses to solutions that were found without them.
#[inline(never)]
fn solve_contacts(level: Level, systems: &mut [System], contacts: &[DynamicContact]) {
    let rows: Vec<_> = contacts.iter().flat_map(Row::of).collect();
    // The Delassus matrix: each row's change in speed per unit of impulse in each other row.
    let mut delassus = DMatrix::from_diagonal(&DVector::from_iterator(
        rows.len(),
        rows.iter().map(|row| 1.0 / row.stiffness),
    ));
    let (mut load, mut response) = (Impulses::default(), Solution::default());
    for (column, cause) in rows.iter().enumerate() {
        for (member, part, impulse) in cause.sides() {
            load.add(part, impulse);
            systems[member].respond(level, &load, &mut response);
            load.add(part, -impulse);
            // The decomposition reads only the lower triangle.
            for (index, effect) in rows.iter().enumerate().skip(column) {
                for (_, part, impulse) in effect.sides().filter(|side| side.0 == member) {
                    delassus[(index, column)] += impulse.dot(response.velocities.of(part));
                }
            }
        }
    }
    let mut magnitudes =
        DVector::from_iterator(rows.len(), rows.iter().map(|row| row.target - row.speed(systems)));
    // Only a multibody that is blowing up can make this fail. Its contacts are then ignored.
    let Some(decomposition) = delassus.cholesky() else { return };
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
