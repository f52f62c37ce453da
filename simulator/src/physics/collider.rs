//! Shapes placed in the world, and the points where they touch.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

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

impl Collider {
    /// A box along the world's axes.
    pub fn block(centre: Vector3<f64>, size: Vector3<f64>) -> Self {
        let shape = Shape::Cuboid(size / 2.0);
        Self { shape, bounding_radius: shape.reach(), centre, axes: Matrix3::identity() }
    }

    /// How far it reaches from its centre along each of the world's axes.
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
