//! Where two shapes touch. The points are chosen as MuJoCo chooses them, because each point adds
//! its own stiffness and friction.

use nalgebra::Vector3;
use rabona_kinematics::Shape;

use super::shapes::{Collider, ContactPoint, Manifold, Segment, Sphere, TINY};
use super::{box_box, capsule_box};

/// Where a shape touches the plane z = 0.
#[inline]
pub fn collide_with_ground(collider: &Collider, points: &mut Manifold) {
    let mut touch = |lowest: Vector3<f64>, tangent: Vector3<f64>, feature: u8| {
        if lowest.z < 0.0 {
            let point = Vector3::new(lowest.x, lowest.y, lowest.z / 2.0);
            points.push(ContactPoint {
                point,
                normal: Vector3::z(),
                tangent,
                depth: -lowest.z,
                feature,
            });
        }
    };
    let below_centre = |radius: f64| collider.centre - Vector3::z() * radius;
    match collider.shape {
        Shape::Sphere(radius) => touch(below_centre(radius), Vector3::y(), 0),
        Shape::Capsule { radius, half_length } => {
            let axis = collider.axes.column(2);
            let tangent =
                Vector3::new(axis.x, axis.y, 0.0).try_normalize(TINY).unwrap_or_else(Vector3::x);
            touch(below_centre(radius) + axis * half_length, tangent, 0);
            touch(below_centre(radius) - axis * half_length, tangent, 1);
        }
        // Of each two opposite corners, only the lower one counts.
        Shape::Cuboid(half) => {
            let [x, y, z] = [0, 1, 2].map(|axis| collider.axes.column(axis) * half[axis]);
            for (feature, corner) in (0..).zip([z + x + y, z + x - y, z - x + y, z - x - y]) {
                touch(collider.centre - corner * corner.z.signum(), Vector3::y(), feature);
            }
        }
    }
}

/// Where two shapes touch.
pub fn collide(first: &Collider, second: &Collider, points: &mut Manifold) {
    match (first.shape, second.shape) {
        (Shape::Cuboid(a), Shape::Cuboid(b)) => box_box::collide([first, second], [a, b], points),
        (Shape::Sphere(radius), Shape::Cuboid(half)) => {
            points.extend(Sphere { centre: first.centre, radius }.collide_with_box(second, half));
        }
        (Shape::Capsule { radius, .. }, Shape::Cuboid(half)) => {
            capsule_box::collide(Segment::of(first), radius, second, half, points);
        }
        (Shape::Sphere(radius), Shape::Sphere(other) | Shape::Capsule { radius: other, .. }) => {
            let core = Segment::of(second);
            let nearest = Sphere { centre: core.at(core.nearest_to(first.centre)), radius: other };
            points.extend(Sphere { centre: first.centre, radius }.collide_with_sphere(nearest));
        }
        (Shape::Capsule { radius: a, .. }, Shape::Capsule { radius: b, .. }) => {
            collide_capsules([Segment::of(first), Segment::of(second)], [a, b], points);
        }
        (Shape::Cuboid(_) | Shape::Capsule { .. }, _) => {
            let known = points.len();
            collide(second, first, points);
            points[known..].iter_mut().for_each(|point| point.normal = -point.normal);
        }
    }
}

/// Where a shape touches a cylinder, which is given as the capsule around it.
///
/// MuJoCo finds one point by iteration for a capsule or a box. This takes the deepest point with the
/// capsule instead, whose round ends lie within the goal's other bars.
pub fn collide_with_cylinder(collider: &Collider, cylinder: &Collider, points: &mut Manifold) {
    if let (Shape::Sphere(radius), Shape::Capsule { radius: bar_radius, half_length }) =
        (collider.shape, cylinder.shape)
    {
        let (axis, offset) = (cylinder.axes.column(2), collider.centre - cylinder.centre);
        let (height, sphere) = (axis.dot(&offset), Sphere { centre: collider.centre, radius });
        let mut nearest = Sphere {
            centre: cylinder.centre + axis * height.clamp(-half_length, half_length),
            radius: bar_radius,
        };
        if height.abs() > half_length {
            nearest = Sphere {
                centre: nearest.centre + (offset - axis * height).cap_magnitude(bar_radius),
                radius: 0.0,
            };
        }
        points.extend(sphere.collide_with_sphere(nearest));
    } else {
        let mut candidates = Manifold::new();
        collide(collider, cylinder, &mut candidates);
        points.extend(candidates.into_iter().max_by(|a, b| a.depth.total_cmp(&b.depth)));
    }
}

fn collide_capsules(cores: [Segment; 2], radii: [f64; 2], points: &mut Manifold) {
    let touch = |along: [f64; 2]| {
        let [a, b] = [0, 1].map(|n| Sphere { centre: cores[n].at(along[n]), radius: radii[n] });
        a.collide_with_sphere(b)
    };
    if let Some(along) = cores[0].nearest_points(&cores[1]) {
        return points.extend(touch(along));
    }
    // Parallel capsules touch at up to two of their ends.
    let first_ends = [1.0, -1.0].map(|end| [end, cores[1].nearest_to(cores[0].at(end))]);
    let second_ends = [1.0, -1.0].map(|end| [cores[0].nearest_to(cores[1].at(end)), end]);
    let touching = first_ends.into_iter().chain(second_ends).filter_map(touch);
    points.extend((0..2).zip(touching).map(|(feature, point)| ContactPoint { feature, ..point }));
}
