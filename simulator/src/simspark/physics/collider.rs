//! Shapes placed in the world, and the points where they touch.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

use crate::algebra::{LANES, Quad, V3};

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    pub shape: Shape,
    /// [`Shape::reach`]
    pub bounding_radius: f64,
    pub centre: Vector3<f64>,
    pub axes: Matrix3<f64>,
}

/// A point of contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactPoint {
    pub point: Vector3<f64>,
    /// Towards the first of the two shapes.
    pub normal: Vector3<f64>,
    pub depth: f64,
}

/// The server takes at most four points from a pair of shapes.
pub type Manifold = ArrayVec<ContactPoint, 4>;

/// A [`Manifold`] with one point in each lane. A lane with a negative depth holds no point.
#[derive(Clone, Copy, Debug)]
pub struct ContactPatch {
    /// Towards the first of the two shapes.
    pub normal: V3<f64>,
    pub points: V3<Quad>,
    pub depths: Quad,
}

impl ContactPatch {
    /// The points of a manifold, which share their normal, if it has any.
    pub fn of(manifold: &Manifold) -> Option<Self> {
        let normal = manifold.first()?.normal.into();
        let mut patch = Self { normal, points: V3::default(), depths: Quad([-1.0; LANES]) };
        for (lane, contact) in manifold.iter().enumerate() {
            patch.points.set_lane(lane, &contact.point.into());
            patch.depths[lane] = contact.depth;
        }
        Some(patch)
    }

    pub fn is_empty(&self) -> bool {
        !self.depths.0.iter().any(|&depth| depth >= 0.0)
    }
}

impl Collider {
    /// A box along the world's axes.
    pub fn aligned_box(centre: Vector3<f64>, size: Vector3<f64>) -> Self {
        let shape = Shape::Cuboid(size / 2.0);
        Self { shape, bounding_radius: shape.reach(), centre, axes: Matrix3::identity() }
    }

    /// The half extents of its axis-aligned bounding box.
    pub fn extent(&self) -> Vector3<f64> {
        match self.shape {
            Shape::Cuboid(half) => self.axes.abs() * half,
            Shape::Sphere(radius) => Vector3::repeat(radius),
            Shape::Capsule { radius, half_length } => {
                (self.axes.column(2).abs() * half_length).add_scalar(radius)
            }
        }
    }
}
