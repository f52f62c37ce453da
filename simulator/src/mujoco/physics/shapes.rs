//! Shapes in the world, the points where they touch, and the spheres and segments that find those.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

use crate::polygon::MAX_CORNERS;

/// MuJoCo's bound for what counts as zero.
pub const TINY: f64 = 1e-15;

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    pub shape: Shape,
    pub centre: Vector3<f64>,
    pub axes: Matrix3<f64>,
}

/// A point of contact, halfway between the two surfaces.
#[derive(Clone, Copy, Debug)]
pub struct ContactPoint {
    pub point: Vector3<f64>,
    /// Towards the first of the two shapes.
    pub normal: Vector3<f64>,
    /// The first direction of friction. It matters, because the friction pyramid is not round.
    pub tangent: Vector3<f64>,
    pub depth: f64,
    /// Tells it from the other points of the two shapes.
    pub feature: u8,
}

/// The points of two shapes.
pub type Manifold = ArrayVec<ContactPoint, MAX_CORNERS>;

impl ContactPoint {
    #[inline]
    pub fn new(point: Vector3<f64>, normal: Vector3<f64>, depth: f64) -> Self {
        let guide = if normal.y.abs() < 0.5 { Vector3::y() } else { Vector3::z() };
        let tangent = (guide - normal * normal.dot(&guide)).normalize();
        Self { point, normal, tangent, depth, feature: 0 }
    }
}

/// The points `centre + t · half`, for `t` from −1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub centre: Vector3<f64>,
    pub half: Vector3<f64>,
}

impl Segment {
    /// A capsule's core, or the centre of another shape.
    pub fn of(collider: &Collider) -> Self {
        let length =
            if let Shape::Capsule { half_length, .. } = collider.shape { half_length } else { 0.0 };
        Self { centre: collider.centre, half: collider.axes.column(2) * length }
    }

    #[inline]
    pub fn at(&self, t: f64) -> Vector3<f64> {
        self.centre + self.half * t
    }

    #[inline]
    pub fn nearest_to(&self, point: Vector3<f64>) -> f64 {
        (self.half.dot(&(point - self.centre)) / self.half.norm_squared().max(TINY))
            .clamp(-1.0, 1.0)
    }

    /// Where along each of the two they come nearest, unless they are parallel.
    #[inline]
    pub fn nearest_points(&self, other: &Self) -> Option<[f64; 2]> {
        let across = self.half.cross(&other.half);
        let determinant = across.norm_squared();
        if determinant < TINY {
            return None;
        }
        let on_line = (other.centre - self.centre).cross(&other.half).dot(&across) / determinant;
        let on_other = other.nearest_to(self.at(on_line.clamp(-1.0, 1.0)));
        Some([self.nearest_to(other.at(on_other)), on_other])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sphere {
    pub centre: Vector3<f64>,
    pub radius: f64,
}

impl Sphere {
    #[inline]
    fn touch(self, normal: Vector3<f64>, depth: f64) -> ContactPoint {
        ContactPoint::new(self.centre - normal * (self.radius - depth / 2.0), normal, depth)
    }

    #[inline]
    pub fn collide_with_sphere(self, other: Self) -> Option<ContactPoint> {
        let (between, reach) = (self.centre - other.centre, self.radius + other.radius);
        (between.norm_squared() < reach * reach).then(|| {
            self.touch(
                between.try_normalize(TINY).unwrap_or_else(Vector3::x),
                reach - between.norm(),
            )
        })
    }

    #[inline]
    pub fn collide_with_box(self, cuboid: &Collider, half: Vector3<f64>) -> Option<ContactPoint> {
        let local = cuboid.axes.tr_mul(&(self.centre - cuboid.centre));
        let outside = local - local.inf(&half).sup(&-half);
        (outside.norm_squared() < self.radius * self.radius).then(|| {
            match outside.try_normalize(TINY) {
                Some(outwards) => self.touch(cuboid.axes * outwards, self.radius - outside.norm()),
                // The centre is inside, and leaves by the nearest face.
                None => {
                    let (axis, to_face) = (half - local.abs()).argmin();
                    self.touch(
                        cuboid.axes.column(axis) * local[axis].signum(),
                        self.radius + to_face,
                    )
                }
            }
        })
    }
}
