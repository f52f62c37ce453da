//! Where two shapes touch. The points are chosen as ODE chooses them, because each point adds
//! its own stiffness and friction.

use nalgebra::Vector3;
use rabona_kinematics::Shape;

use super::collider::{Collider, ContactPoint, Manifold};
use super::cuboids;

/// Where it touches the plane z = 0.
#[inline]
pub fn collide_with_ground(collider: &Collider) -> Manifold {
    let at = |point: Vector3<f64>| {
        (point.z <= 0.0).then_some(ContactPoint { point, normal: Vector3::z(), depth: -point.z })
    };
    match collider.shape {
        Shape::Cuboid(half) => {
            let edges = [0, 1, 2].map(|axis| collider.axes.column(axis) * half[axis]);
            let steepest = edges.map(|edge| edge.z.abs());
            let down = Vector3::from(steepest).imax();
            let face = collider.centre - edges[down] * edges[down].z.signum();
            let (a, b) = (edges[(down + 1) % 3], edges[(down + 2) % 3]);
            [face + a + b, face + a - b, face - a - b, face - a + b]
                .into_iter()
                .filter_map(at)
                .collect()
        }
        Shape::Sphere(radius) => at(collider.centre - Vector3::z() * radius).into_iter().collect(),
        Shape::Capsule { radius, half_length } => [half_length, -half_length]
            .into_iter()
            .filter_map(|along| {
                at(collider.centre + collider.axes.column(2) * along - Vector3::z() * radius)
            })
            .collect(),
    }
}

/// Where it touches another shape.
pub fn collide(collider: &Collider, other: &Collider) -> Manifold {
    if (collider.centre - other.centre).norm_squared()
        > (collider.bounding_radius + other.bounding_radius).powi(2)
    {
        return Manifold::new();
    }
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
