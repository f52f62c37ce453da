//! Where two shapes touch. The points are chosen as ODE chooses them, because each point adds
//! its own stiffness and grip.

use arrayvec::ArrayVec;
use nalgebra::{Matrix3, Vector3};
use rabona_kinematics::Shape;

/// A shape in the world.
#[derive(Clone, Copy, Debug)]
pub struct Collider {
    pub shape: Shape,
    /// [`Shape::reach`]
    pub reach: f64,
    pub centre: Vector3<f64>,
    pub axes: Matrix3<f64>,
}

/// A point of contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub point: Vector3<f64>,
    /// Towards the first of the two shapes.
    pub normal: Vector3<f64>,
    pub depth: f64,
}

/// The server takes at most four points from a pair of shapes.
pub type Touches = ArrayVec<Touch, 4>;

impl Collider {
    /// A box along the world's axes.
    pub fn block(centre: Vector3<f64>, size: Vector3<f64>) -> Self {
        let shape = Shape::Cuboid(size / 2.0);
        Self { shape, reach: shape.reach(), centre, axes: Matrix3::identity() }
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

    /// Where it touches the plane z = 0.
    #[inline]
    pub fn touch_ground(&self) -> Touches {
        let at = |point: Vector3<f64>| {
            (point.z <= 0.0).then_some(Touch { point, normal: Vector3::z(), depth: -point.z })
        };
        match self.shape {
            Shape::Cuboid(half) => {
                let edges = [0, 1, 2].map(|axis| self.axes.column(axis) * half[axis]);
                let steepest = edges.map(|edge| edge.z.abs());
                let down = Vector3::from(steepest).imax();
                let face = self.centre - edges[down] * edges[down].z.signum();
                let (a, b) = (edges[(down + 1) % 3], edges[(down + 2) % 3]);
                [face + a + b, face + a - b, face - a - b, face - a + b]
                    .into_iter()
                    .filter_map(at)
                    .collect()
            }
            Shape::Sphere(radius) => at(self.centre - Vector3::z() * radius).into_iter().collect(),
            Shape::Capsule { radius, half_length } => [half_length, -half_length]
                .into_iter()
                .filter_map(|along| {
                    at(self.centre + self.axes.column(2) * along - Vector3::z() * radius)
                })
                .collect(),
        }
    }

    /// Where it touches another shape.
    pub fn touch(&self, other: &Self) -> Touches {
        if (self.centre - other.centre).norm_squared() > (self.reach + other.reach).powi(2) {
            return Touches::new();
        }
        let touch = match (self.shape, other.shape) {
            (Shape::Cuboid(first), Shape::Cuboid(second)) => {
                return super::cuboids::touch([self, other], [first, second]);
            }
            (_, Shape::Cuboid(half)) => self.ball_nearest(other).touch_cuboid(other, half),
            (Shape::Cuboid(half), _) => other
                .ball_nearest(self)
                .touch_cuboid(self, half)
                .map(|touch| Touch { normal: -touch.normal, ..touch }),
            _ => self.ball_nearest(other).touch_ball(other.ball_nearest(self)),
        };
        touch.into_iter().collect()
    }

    /// A sphere itself, or that of a capsule's spheres which is nearest to the other shape.
    fn ball_nearest(&self, other: &Self) -> Ball {
        let Shape::Capsule { radius, half_length } = self.shape else {
            return Ball { centre: self.centre, radius: self.reach };
        };
        let axis = self.axes.column(2);
        let project = |point: Vector3<f64>| {
            self.centre + axis * axis.dot(&(point - self.centre)).clamp(-half_length, half_length)
        };
        let centre = match other.shape {
            // Projecting back and forth between two convex sets closes in on their nearest points.
            Shape::Cuboid(half) => (0..4).fold(self.centre, |point, _| {
                project(
                    other.centre
                        + other.axes
                            * other.axes.tr_mul(&(point - other.centre)).inf(&half).sup(&-half),
                )
            }),
            _ => project(other.centre),
        };
        Ball { centre, radius }
    }
}

#[derive(Clone, Copy)]
struct Ball {
    centre: Vector3<f64>,
    radius: f64,
}

impl Ball {
    fn touch_ball(self, other: Self) -> Option<Touch> {
        let between = self.centre - other.centre;
        let depth = self.radius + other.radius - between.norm();
        let normal = between.try_normalize(0.0).unwrap_or_else(Vector3::x);
        (depth >= 0.0).then(|| Touch {
            point: self.centre - normal * (self.radius - depth / 2.0),
            normal,
            depth,
        })
    }

    fn touch_cuboid(self, cuboid: &Collider, half: Vector3<f64>) -> Option<Touch> {
        let local = cuboid.axes.tr_mul(&(self.centre - cuboid.centre));
        let nearest = local.inf(&half).sup(&-half);
        match (local - nearest).try_normalize(0.0) {
            Some(outwards) => {
                let depth = self.radius - (local - nearest).norm();
                (depth >= 0.0).then(|| Touch {
                    point: cuboid.centre + cuboid.axes * nearest,
                    normal: cuboid.axes * outwards,
                    depth,
                })
            }
            // The centre is inside, and leaves by the nearest face.
            None => {
                let (axis, to_face) = (half - local.abs()).argmin();
                let normal = cuboid.axes.column(axis) * local[axis].signum();
                Some(Touch { point: self.centre, normal, depth: to_face + self.radius })
            }
        }
    }
}
