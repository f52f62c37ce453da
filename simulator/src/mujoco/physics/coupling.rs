//! Contacts between two moving bodies, which may be links of one robot.
//!
//! They close loops, so they do not fit into a tree. They are few, so each tree keeps its
//! elimination, and the forces of their active rows come from a small dense system.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};

use super::colliders::Properties;
use super::contact::{Material, Pyramid};
use super::layout::Slot;
use super::rows::Rows;
use super::shapes::ContactPoint;
use super::system::System;
use super::tree::Response;
use super::warm_start::{ActiveRows, ContactKey};
use crate::algebra::{LANES, Quad, Spatial};

/// The most groups of rows in one island, which bounds the cost of a pile-up.
pub const MAX_GROUPS: usize = 64;

/// A point at which two moving colliders touch.
#[derive(Clone, Copy)]
pub struct DynamicContact {
    /// The indices of their systems. The first is a robot's.
    pub systems: [usize; 2],
    pub colliders: [&'static Properties; 2],
    pub point: ContactPoint,
}

impl DynamicContact {
    pub fn material(&self) -> &'static Material {
        Material::between(self.colliders[0].surface, self.colliders[1].surface)
    }

    fn key(&self) -> ContactKey {
        // The high bit sets it apart from static shapes.
        let other = 1 << 15 | self.systems[1] << 4 | self.colliders[1].index;
        ContactKey::new(self.colliders[0].index, other, self.point.feature)
    }
}

/// What a group of rows does to one of its two bodies.
struct Side {
    system: usize,
    slot: Slot,
    wrenches: Spatial<Quad>,
    response: Response,
}

struct Group {
    sides: [Side; 2],
    key: ContactKey,
}

/// The dynamic contacts of one island.
pub struct Couplings {
    groups: Vec<Group>,
    pub rows: Vec<Rows<Quad>>,
    /// The group and the lane of each active row.
    active: Vec<(usize, usize)>,
    /// The lower triangle of the active rows' system, row after row.
    matrix: Vec<f64>,
    forces: Vec<f64>,
}

impl Default for Couplings {
    fn default() -> Self {
        const MAX_ROWS: usize = MAX_GROUPS * LANES;
        Self {
            groups: Vec::with_capacity(MAX_GROUPS),
            rows: Vec::with_capacity(MAX_GROUPS),
            active: Vec::with_capacity(MAX_ROWS),
            matrix: Vec::with_capacity(MAX_ROWS * (MAX_ROWS + 1) / 2),
            forces: Vec::with_capacity(MAX_ROWS),
        }
    }
}

impl Couplings {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.rows.clear();
    }

    /// `active_rows` are those of the contact's first system.
    pub fn add(
        &mut self,
        level: Level,
        systems: &[System],
        contact: &DynamicContact,
        active_rows: &ActiveRows,
    ) {
        let (material, [first, second]) = (contact.material(), contact.colliders);
        let pyramid = Pyramid::new(&contact.point, material, first.weight + second.weight);
        let [a, b] = contact.systems.map(|system| &systems[system]);
        let side = |index: usize, wrenches| Side {
            system: contact.systems[index],
            slot: contact.colliders[index].slot,
            wrenches,
            response: Response::default(),
        };
        dispatch!(level, simd => {
            for group in 0..material.groups {
                let (on_a, on_b) = (pyramid.wrenches(simd, group, a.origin), -pyramid.wrenches(simd, group, b.origin));
                let speeds = on_a.dot(a.velocity(first.slot).splat(simd)) + on_b.dot(b.velocity(second.slot).splat(simd));
                let key = contact.key().of_group(group);
                let active = mask64x4::from_bitmask(simd, active_rows.guess(key).into());
                self.rows.push(pyramid.rows(group, speeds).with_active(active).store());
                self.groups.push(Group { sides: [side(0, on_a.store()), side(1, on_b.store())], key });
            }
        });
    }

    /// Each group's first system, its key, and which of its rows are active.
    pub fn active_rows(&self) -> impl Iterator<Item = (usize, ContactKey, u8)> {
        self.groups
            .iter()
            .zip(&self.rows)
            .map(|(group, rows)| (group.sides[0].system, group.key, rows.active()))
    }

    /// Finds the forces of the active rows, and applies them to the eliminated trees.
    pub fn apply(&mut self, level: Level, systems: &mut [System]) {
        dispatch!(level, simd => {
            self.assemble(simd, systems);
            solve_in_place(simd, &mut self.matrix, &mut self.forces);
            let mut forces = self.forces.iter();
            for rows in self.active.chunk_by(|a, b| a.0 == b.0) {
                let mut lanes = Quad::default();
                rows.iter().zip(&mut forces).for_each(|(&(_, lane), &force)| lanes[lane] = force);
                for side in &self.groups[rows[0].0].sides {
                    systems[side.system].tree.apply(simd, &side.response, lanes.load(simd));
                }
            }
        });
    }

    /// Sets up `(J M⁻¹ Jᵀ + 1 / stiffness) forces = target − J a`, where `a` is the trees' solution
    /// without these forces.
    #[inline(always)]
    fn assemble<S: Simd>(&mut self, simd: S, systems: &[System]) {
        self.active.clear();
        self.forces.clear();
        for (index, (group, rows)) in self.groups.iter_mut().zip(&self.rows).enumerate() {
            if rows.active() == 0 {
                continue;
            }
            let mut shortfall = rows.target.load(simd);
            for side in &mut group.sides {
                let tree = &systems[side.system].tree;
                tree.respond(simd, side.slot, &side.wrenches, &mut side.response);
                shortfall -= tree.acceleration_along(simd, &side.response);
            }
            for lane in (0..LANES).filter(|&lane| rows.slope[lane] > 0.0) {
                self.active.push((index, lane));
                self.forces.push(shortfall[lane]);
            }
        }
        self.matrix.clear();
        for (row, &(group, lane)) in self.active.iter().enumerate() {
            for columns in self.active[..=row].chunk_by(|a, b| a.0 == b.0) {
                let mobilities =
                    self.groups[columns[0].0].mobility(simd, &self.groups[group], lane).to_array();
                self.matrix.extend(columns.iter().map(|&(_, lane)| mobilities[lane]));
            }
            *self.matrix.last_mut().expect("a row ends on the diagonal") +=
                1.0 / self.rows[group].slope[lane];
        }
    }

    /// Finds the rows' shortfalls in the substituted trees. Returns whether the model is true there.
    pub fn measure(&mut self, level: Level, systems: &[System]) -> bool {
        dispatch!(level, simd => {
            let mut mistaken = mask64x4::splat(simd, false);
            for (group, rows) in self.groups.iter().zip(&mut self.rows) {
                let mut accelerations = f64x4::splat(simd, 0.0);
                for side in &group.sides {
                    let link = systems[side.system].tree.acceleration(side.slot);
                    accelerations += side.wrenches.load(simd).dot(link.splat(simd));
                }
                mistaken |= rows.measure(accelerations);
            }
            !mistaken.any_true()
        })
    }
}

impl Group {
    /// The acceleration of each of these rows by a unit force in one row of `other`.
    #[inline(always)]
    fn mobility<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> f64x4<S> {
        let mut sum = f64x4::splat(simd, 0.0);
        for own in &self.sides {
            for others in &other.sides {
                if own.system == others.system {
                    sum += own.response.mobility(simd, &others.response, lane);
                }
            }
        }
        sum
    }
}

/// Solves a positive definite system by Cholesky's method. `matrix` is its packed lower triangle,
/// and becomes the factor, with the reciprocals on the diagonal.
#[inline(always)]
fn solve_in_place<S: Simd>(simd: S, matrix: &mut [f64], vector: &mut [f64]) {
    let start = |row: usize| row * (row + 1) / 2;
    for i in 0..vector.len() {
        let (above, row) = matrix.split_at_mut(start(i));
        for j in 0..i {
            let other = &above[start(j)..=start(j) + j];
            row[j] = (row[j] - dot(simd, &row[..j], &other[..j])) * other[j];
        }
        row[i] = 1.0 / (row[i] - dot(simd, &row[..i], &row[..i])).sqrt();
        vector[i] = (vector[i] - dot(simd, &row[..i], &vector[..i])) * row[i];
    }
    for i in (0..vector.len()).rev() {
        let row = &matrix[start(i)..=start(i) + i];
        let solved = vector[i] * row[i];
        vector[i] = solved;
        for (entry, factor) in vector[..i].iter_mut().zip(row) {
            *entry -= factor * solved;
        }
    }
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sum = f64x4::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum = Quad(*a).load(simd).mul_add(Quad(*b).load(simd), sum);
    }
    a_rest.iter().zip(b_rest).fold(sum.reduce_sum(), |sum, (a, b)| sum + a * b)
}
