//! Where two shapes touch. The points are chosen as ODE chooses them, because each point adds
//! its own stiffness and friction.

use nalgebra::Vector3;
use rabona_kinematics::Shape;

use super::collider::{Collider, ContactPatch, ContactPoint, Manifold};
use super::cuboids;
use crate::algebra::{Quad, V3};

/// Where a shape touches the plane z = 0.
#[inline]
pub fn collide_with_ground(collider: &Collider) -> ContactPatch {
    let below_centre = |radius: f64| collider.centre - Vector3::z() * radius;
    // The candidate points are `middle ± a ± b`, of which the first `count` differ.
    let (middle, a, b, count) = match collider.shape {
        Shape::Cuboid(half) => {
            let edges = [0, 1, 2].map(|axis| collider.axes.column(axis) * half[axis]);
            let down = Vector3::new(edges[0].z, edges[1].z, edges[2].z).iamax();
            let face = collider.centre - edges[down] * edges[down].z.signum();
            (face, edges[(down + 1) % 3], edges[(down + 2) % 3], 4)
        }
        Shape::Capsule { radius, half_length } => {
            (below_centre(radius), Vector3::zeros(), collider.axes.column(2) * half_length, 2)
        }
        Shape::Sphere(radius) => (below_centre(radius), Vector3::zeros(), Vector3::zeros(), 1),
    };
    let coordinates = |axis: usize| {
        let (middle, a, b) = (middle[axis], a[axis], b[axis]);
        Quad([middle + a + b, middle + a - b, middle - a - b, middle - a + b])
    };
    let points = V3 { x: coordinates(0), y: coordinates(1), z: coordinates(2) };
    let depths =
        Quad(std::array::from_fn(|lane| if lane < count { -points.z[lane] } else { -1.0 }));
    ContactPatch { normal: Vector3::z().into(), points, depths }
}

/// Where two shapes touch. Normals point towards the first.
#[inline]
pub fn collide(collider: &Collider, other: &Collider) -> Manifold {
    if (collider.centre - other.centre).norm_squared()
        > (collider.bounding_radius + other.bounding_radius).powi(2)
    {
        return Manifold::new();
    }
    collide_nearby(collider, other)
}

fn collide_nearby(collider: &Collider, other: &Collider) -> Manifold {
    let touch = match (collider.shape, other.shape) {
        (Shape::Cuboid(first), Shape::Cuboid(second)) => {
            return cuboids::collide([collider, other], [first, second]);
        }
        (_, Shape::Cuboid(half)) => {
            nearest_sphere(collider, other).collide_with_cuboid(other, half)
        }
        (Shape::Cuboid(half), _) => nearest_sphere(other, collider)
            .collide_with_cuboid(collider, half)
            .map(|touch| ContactPoint { normal: -touch.normal, ..touch }),
        _ => nearest_sphere(collider, other).collide_with_sphere(nearest_sphere(other, collider)),
    };
    touch.into_iter().collect()
}

/// A sphere itself, or that of a capsule's spheres which is nearest to the other shape.
fn nearest_sphere(collider: &Collider, other: &Collider) -> Sphere {
    let Shape::Capsule { radius, half_length } = collider.shape else {
        return Sphere { centre: collider.centre, radius: collider.bounding_radius };
    };
    let axis = collider.axes.column(2);
    let project = |point: Vector3<f64>| {
        collider.centre
            + axis * axis.dot(&(point - collider.centre)).clamp(-half_length, half_length)
    };
    let centre = match other.shape {
        // Projecting back and forth between two convex sets closes in on their nearest points.
        Shape::Cuboid(half) => (0..4).fold(collider.centre, |point, _| {
            project(
                other.centre
                    + other.axes
                        * other.axes.tr_mul(&(point - other.centre)).inf(&half).sup(&-half),
            )
        }),
        _ => project(other.centre),
    };
    Sphere { centre, radius }
}

#[derive(Clone, Copy)]
struct Sphere {
    centre: Vector3<f64>,
    radius: f64,
}

impl Sphere {
    fn collide_with_sphere(self, other: Self) -> Option<ContactPoint> {
        let between = self.centre - other.centre;
        let depth = self.radius + other.radius - between.norm();
        let normal = between.try_normalize(0.0).unwrap_or_else(Vector3::x);
        (depth >= 0.0).then(|| ContactPoint {
            point: self.centre - normal * (self.radius - depth / 2.0),
            normal,
            depth,
        })
    }

    fn collide_with_cuboid(self, cuboid: &Collider, half: Vector3<f64>) -> Option<ContactPoint> {
        let local = cuboid.axes.tr_mul(&(self.centre - cuboid.centre));
        let nearest = local.inf(&half).sup(&-half);
        match (local - nearest).try_normalize(0.0) {
            Some(outwards) => {
                let depth = self.radius - (local - nearest).norm();
                (depth >= 0.0).then(|| ContactPoint {
                    point: cuboid.centre + cuboid.axes * nearest,
                    normal: cuboid.axes * outwards,
                    depth,
                })
            }
            // The centre is inside, and leaves by the nearest face.
            None => {
                let (axis, to_face) = (half - local.abs()).argmin();
                let normal = cuboid.axes.column(axis) * local[axis].signum();
                Some(ContactPoint { point: self.centre, normal, depth: to_face + self.radius })
            }
        }
    }
}
