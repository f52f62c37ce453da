//! A robot's twelve colliders in three groups of four lanes, and the broad phase on their bounding
//! boxes.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};
use nalgebra::Vector3;
use rabona_kinematics::t1::{COLLIDERS, EXCLUDED_PAIRS};
use rabona_kinematics::{BodySide, Shape};

use super::contact::Surface;
use super::kinematics::LinkPoses;
use super::layout::Slot;
use super::model::{BALL_MASS, BALL_RADIUS, rotation};
use super::shapes::Collider;
use super::weights::WEIGHTS;
use crate::algebra::{LANES, Mat3, Quad, Quat, Scalar, V3, aggregate};

pub const COLLIDER_COUNT: usize = COLLIDERS.len();
/// No point of a robot is further than this from the torso's origin, in metres.
pub const REACH: f64 = 0.92;

const GROUPS: usize = COLLIDER_COUNT / LANES;
/// The row of the link that carries each collider. A collider has the lane of its link.
const LINK_ROWS: [[usize; LANES]; GROUPS] = [[1, 1, 2, 2], [3, 3, 3, 3], [5, 5, 5, 4]];

/// A part of a robot that collides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Part {
    Torso,
    Head,
    Forearm(BodySide),
    Hand(BodySide),
    Thigh(BodySide),
    Calf(BodySide),
    Foot(BodySide),
}

impl Part {
    /// All parts, in the order of [`rabona_kinematics::t1::COLLIDERS`].
    pub const ALL: [Self; COLLIDER_COUNT] = {
        use BodySide::{Left, Right};
        use Part::*;
        [
            Torso,
            Head,
            Forearm(Left),
            Hand(Left),
            Forearm(Right),
            Hand(Right),
            Thigh(Left),
            Calf(Left),
            Foot(Left),
            Thigh(Right),
            Calf(Right),
            Foot(Right),
        ]
    };

    #[inline]
    pub(super) fn collider(self) -> usize {
        TABLE.parts.iter().position(|&part| part == self).expect("every part has a collider")
    }

    pub(super) fn of_collider(index: usize) -> Self {
        TABLE.parts[index]
    }
}

/// What is constant about a moving collider.
#[derive(Clone, Copy, Debug)]
pub struct Properties {
    /// Its place in the groups' lanes, and its bit in a [`ColliderSet`].
    pub index: usize,
    pub slot: Slot,
    pub shape: Shape,
    pub surface: Surface,
    /// Its body's inverse weight.
    pub weight: f64,
}

impl Properties {
    pub const BALL: Self = Self {
        index: 0,
        slot: Slot::ROOT,
        shape: Shape::Sphere(BALL_RADIUS),
        surface: Surface::Ball,
        weight: 1.0 / BALL_MASS,
    };

    #[inline]
    pub fn of(index: usize) -> &'static Self {
        &TABLE.properties[index]
    }
}

aggregate!(
    /// A shape as a box that is swollen by a radius. `centre` is in the shape's own axes.
    Mount { radius; half: V3, rotation: Quat, centre: V3 }
);
aggregate!(
    /// A box along the axes.
    Bounds { ; low: V3, high: V3 }
);

struct Table {
    mounts: [Mount<Quad>; GROUPS],
    properties: [Properties; COLLIDER_COUNT],
    parts: [Part; COLLIDER_COUNT],
    /// For each collider, the later ones of the same robot that it can hit.
    partners: [u16; COLLIDER_COUNT],
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let sources: [usize; COLLIDER_COUNT] = std::array::from_fn(|index| {
        let slot = Slot { row: LINK_ROWS.as_flattened()[index], lane: index % LANES };
        let source = COLLIDERS.iter().position(|collider| Slot::of_link(collider.link) == slot);
        source.expect("these links have colliders")
    });
    let mut mounts = [Mount::default(); GROUPS];
    for (index, collider) in sources.iter().map(|&source| &COLLIDERS[source]).enumerate() {
        let ((half, radius), rotation) = (swollen_box(collider.shape), rotation(collider.rotation));
        let centre = (rotation.inverse() * collider.centre).into();
        let mount = Mount { radius, half: half.into(), rotation: rotation.into(), centre };
        mounts[index / LANES].set_lane(index % LANES, &mount);
    }
    let properties = std::array::from_fn(|index| {
        let (collider, part) = (&COLLIDERS[sources[index]], Part::ALL[sources[index]]);
        let slot = Slot::of_link(collider.link);
        let surface = if matches!(part, Part::Foot(_)) { Surface::Foot } else { Surface::Limb };
        Properties {
            index,
            slot,
            shape: collider.shape,
            surface,
            weight: WEIGHTS.links[slot.row][slot.lane],
        }
    });
    let partners = std::array::from_fn(|index| {
        let pair =
            |other: usize| [sources[index].min(sources[other]), sources[index].max(sources[other])];
        let later =
            (index + 1..COLLIDER_COUNT).filter(|&other| !EXCLUDED_PAIRS.contains(&pair(other)));
        later.map(|other| 1 << other).sum()
    });
    Table { mounts, properties, parts: sources.map(|source| Part::ALL[source]), partners }
});

fn swollen_box(shape: Shape) -> (Vector3<f64>, f64) {
    match shape {
        Shape::Cuboid(half) => (half, 0.0),
        Shape::Sphere(radius) => (Vector3::zeros(), radius),
        Shape::Capsule { radius, half_length } => (Vector3::z() * half_length, radius),
    }
}

impl<T: Scalar> Bounds<T> {
    #[inline(always)]
    fn around(centre: V3<T>, axes: &Mat3<T>, half: V3<T>, radius: T) -> Self {
        let axes = Mat3 { x: axes.x.abs(), y: axes.y.abs(), z: axes.z.abs() };
        let extent = axes.apply_onto(half, V3 { x: radius, y: radius, z: radius });
        Self { low: centre - extent, high: centre + extent }
    }
}

impl Bounds<f64> {
    #[inline]
    pub fn of(collider: &Collider) -> Self {
        let (half, radius) = swollen_box(collider.shape);
        let extent = (collider.axes.abs() * half).add_scalar(radius);
        Self { low: (collider.centre - extent).into(), high: (collider.centre + extent).into() }
    }
}

impl<S: Simd> Bounds<f64x4<S>> {
    #[inline(always)]
    fn overlap(&self, other: &Self) -> u16 {
        let (below, above) = (other.low - self.high, self.low - other.high);
        let gap = below.x.max(above.x).max(below.y.max(above.y)).max(below.z.max(above.z));
        gap.simd_le(0.0).to_bitmask() as u16
    }
}

/// Some of a robot's colliders. Iterating gives their indices.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColliderSet(u16);

impl ColliderSet {
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}

impl Iterator for ColliderSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(index)
    }
}

/// A robot's colliders, placed in the world.
#[derive(Clone, Debug, Default)]
pub struct Colliders {
    centres: [V3<Quad>; GROUPS],
    axes: [Mat3<Quad>; GROUPS],
    bounds: [Bounds<Quad>; GROUPS],
    /// Those that reach the ground.
    pub grounded: ColliderSet,
    /// For each collider, the later ones that it may be touching.
    pub neighbours: [ColliderSet; COLLIDER_COUNT],
}

impl Colliders {
    #[inline(always)]
    pub fn place<S: Simd>(&mut self, simd: S, origin: V3<f64>, links: &LinkPoses) {
        let table = &*TABLE;
        let to_torso =
            links[Slot::ROOT.row].rotation.lane(Slot::ROOT.lane).splat(simd).axes().transposed();
        // In the torso's axes the limbs' boxes seldom overlap, whichever way the robot faces.
        let (mut local_bounds, mut grounded) = ([Bounds::<Quad>::default(); GROUPS], 0);
        for (group, rows) in LINK_ROWS.iter().enumerate() {
            let in_last_row =
                rows.iter().rev().fold(0, |bits, &row| bits << 1 | u64::from(row == rows[3]));
            let link = links[rows[0]]
                .load(simd)
                .except(mask64x4::from_bitmask(simd, in_last_row), &links[rows[3]].load(simd));
            let mount = table.mounts[group].load(simd);
            let axes = link.rotation.times(mount.rotation).axes();
            let offset = axes.apply_onto(mount.centre, link.position);
            let centre = origin.splat(simd) + offset;
            let bounds = Bounds::around(centre, &axes, mount.half, mount.radius);
            grounded |= (bounds.low.z.simd_le(0.0).to_bitmask() as u16) << (group * LANES);
            (self.centres[group], self.axes[group], self.bounds[group]) =
                (centre.store(), axes.store(), bounds.store());
            local_bounds[group] = Bounds::around(
                to_torso.apply(offset),
                &to_torso.times(&axes),
                mount.half,
                mount.radius,
            )
            .store();
        }
        self.grounded = ColliderSet(grounded);
        for (index, neighbours) in self.neighbours.iter_mut().enumerate() {
            let own = local_bounds[index / LANES].lane(index % LANES);
            *neighbours = ColliderSet(
                overlapping(simd, &local_bounds, index / LANES, &own) & table.partners[index],
            );
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Collider {
        let (group, lane) = (index / LANES, index % LANES);
        Collider {
            shape: Properties::of(index).shape,
            centre: self.centres[group].lane(lane).into(),
            axes: self.axes[group].lane(lane).into(),
        }
    }

    #[inline(always)]
    pub fn bounds(&self, index: usize) -> Bounds<f64> {
        self.bounds[index / LANES].lane(index % LANES)
    }

    /// Those whose bounding boxes overlap `bounds`.
    pub fn overlapping(&self, level: Level, bounds: &Bounds<f64>) -> ColliderSet {
        ColliderSet(dispatch!(level, simd => overlapping(simd, &self.bounds, 0, bounds)))
    }
}

#[inline(always)]
fn overlapping<S: Simd>(
    simd: S,
    groups: &[Bounds<Quad>; GROUPS],
    first_group: usize,
    other: &Bounds<f64>,
) -> u16 {
    let (other, mut bits) = (other.splat(simd), 0);
    for (group, bounds) in groups.iter().enumerate().skip(first_group) {
        bits |= bounds.load(simd).overlap(&other) << (group * LANES);
    }
    bits
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::t1::HINGES;

    use super::*;

    #[test]
    fn no_limb_reaches_further_than_the_reach() {
        for collider in COLLIDERS {
            let (mut length, mut link) =
                (collider.centre.norm() + collider.shape.reach(), collider.link);
            while let Some(joint) = link.checked_sub(1) {
                (length, link) = (length + HINGES[joint].offset.norm(), HINGES[joint].parent);
            }
            assert!(length <= REACH, "link {} reaches {length} m", collider.link);
        }
    }
}
