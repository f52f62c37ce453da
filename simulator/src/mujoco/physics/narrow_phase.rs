//! Where two shapes touch. The points are chosen as MuJoCo chooses them, because each point adds
//! its own stiffness and friction.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

use super::{box_box, capsule_box};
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

/// The points `centre + t · half`, for `t` from −1 to 1.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub centre: Vector3<f64>,
    pub half: Vector3<f64>,
}

impl Segment {
    /// A capsule's core, or the centre of another shape.
    fn of(collider: &Collider) -> Self {
        let length =
            if let Shape::Capsule { half_length, .. } = collider.shape { half_length } else { 0.0 };
        Self { centre: collider.centre, half: collider.axes.column(2) * length }
    }

    #[inline]
    pub fn at(&self, t: f64) -> Vector3<f64> {
        self.centre + self.half * t
    }

    #[inline]
    fn nearest_to(&self, point: Vector3<f64>) -> f64 {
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
    fn collide_with_sphere(self, other: Self) -> Option<ContactPoint> {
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
