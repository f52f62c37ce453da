//! Vectors and transforms that know their frame.

use std::f64::consts::{PI, TAU};
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use nalgebra::{Isometry3, SVector, UnitQuaternion, vector};

use crate::frames::Ground;
use crate::trig::{atan2, sin_cos};

/// The same angle within ±π.
#[inline]
pub fn wrap_angle(angle: f64) -> f64 {
    if angle.abs() < PI { angle } else { angle - TAU * (angle / TAU).round() }
}

/// A position or a direction in `Frame`. Vectors of different frames do not mix:
///
/// ```compile_fail
/// use rabona_kinematics::{Vec2, frames::{Field, Ground}};
/// let _ = Vec2::<Field>::new(1.0, 0.0) + Vec2::<Ground>::new(1.0, 0.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<Frame, const D: usize>(SVector<f64, D>, PhantomData<Frame>);

/// A vector in the ground plane.
pub type Vec2<Frame> = Vector<Frame, 2>;
/// A vector in space.
pub type Vec3<Frame> = Vector<Frame, 3>;

impl<Frame, const D: usize> Vector<Frame, D> {
    /// Declares that `coordinates` are in `Frame`.
    pub const fn from_raw(coordinates: SVector<f64, D>) -> Self {
        Self(coordinates, PhantomData)
    }

    /// The coordinates, without their frame.
    pub fn raw(self) -> SVector<f64, D> {
        self.0
    }

    /// The origin.
    pub fn zero() -> Self {
        Self::from_raw(SVector::zeros())
    }

    /// The forward coordinate.
    pub fn x(self) -> f64 {
        self.0[0]
    }

    /// The leftward coordinate.
    pub fn y(self) -> f64 {
        self.0[1]
    }

    /// The Euclidean length.
    pub fn length(self) -> f64 {
        self.0.norm()
    }

    /// The distance between two positions.
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.0.dot(&other.0)
    }

    /// The same direction with the given length. Zero stays zero.
    pub fn with_length(self, length: f64) -> Self {
        Self::from_raw(self.0.try_normalize(0.0).unwrap_or(self.0) * length)
    }

    /// The same direction, no longer than `limit`.
    pub fn capped(self, limit: f64) -> Self {
        Self::from_raw(self.0.cap_magnitude(limit))
    }

    /// Whether no coordinate is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.0.iter().all(|coordinate| coordinate.is_finite())
    }
}

impl<Frame> Vec2<Frame> {
    /// A vector from its coordinates.
    pub const fn new(x: f64, y: f64) -> Self {
        Self::from_raw(vector![x, y])
    }

    /// The unit vector at `angle` from the x axis.
    pub fn from_angle(angle: f64) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::new(cos, sin)
    }

    /// The angle from the x axis, left positive.
    pub fn angle(self) -> f64 {
        atan2(self.0.y, self.0.x)
    }

    /// This vector turned left by `angle`.
    pub fn rotated(self, angle: f64) -> Self {
        let (sin, cos) = sin_cos(angle);
        Self::new(cos * self.0.x - sin * self.0.y, sin * self.0.x + cos * self.0.y)
    }

    /// This vector turned left by a quarter turn.
    pub fn perpendicular(self) -> Self {
        Self::new(-self.0.y, self.0.x)
    }

    /// The point at height `z` above this one.
    pub fn with_z(self, z: f64) -> Vec3<Frame> {
        Vec3::new(self.0.x, self.0.y, z)
    }
}

impl<Frame> Vec3<Frame> {
    /// A vector from its coordinates.
    pub const fn new(x: f64, y: f64, z: f64) -> Self {
        Self::from_raw(vector![x, y, z])
    }

    /// The upward coordinate.
    pub fn z(self) -> f64 {
        self.0.z
    }

    /// The projection onto the ground plane.
    pub fn xy(self) -> Vec2<Frame> {
        Vec2::from_raw(self.0.xy())
    }
}

impl<Frame, const D: usize> Default for Vector<Frame, D> {
    fn default() -> Self {
        Self::zero()
    }
}

impl<Frame, const D: usize> Add for Vector<Frame, D> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::from_raw(self.0 + other.0)
    }
}

impl<Frame, const D: usize> AddAssign for Vector<Frame, D> {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl<Frame, const D: usize> Sub for Vector<Frame, D> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::from_raw(self.0 - other.0)
    }
}

impl<Frame, const D: usize> Neg for Vector<Frame, D> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::from_raw(-self.0)
    }
}

impl<Frame, const D: usize> Mul<f64> for Vector<Frame, D> {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::from_raw(self.0 * factor)
    }
}

impl<Frame, const D: usize> Div<f64> for Vector<Frame, D> {
    type Output = Self;
    fn div(self, divisor: f64) -> Self {
        Self::from_raw(self.0 / divisor)
    }
}

/// Where someone stands in `Frame`, and which way they face. It defines a [`Ground`] frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<Frame> {
    /// The position on the ground.
    pub position: Vec2<Frame>,
    /// The angle from the x axis, left positive.
    pub heading: f64,
}

impl<Frame: Copy> Pose<Frame> {
    /// A pose from its coordinates.
    pub const fn new(x: f64, y: f64, heading: f64) -> Self {
        Self { position: Vec2::new(x, y), heading }
    }

    /// The pose at `position` that faces `target`.
    pub fn facing(position: Vec2<Frame>, target: Vec2<Frame>) -> Self {
        Self { position, heading: (target - position).angle() }
    }

    /// A point as seen from this pose.
    pub fn to_local(self, point: Vec2<Frame>) -> Vec2<Ground> {
        Vec2::from_raw((point - self.position).rotated(-self.heading).raw())
    }

    /// The inverse of [`Self::to_local`].
    pub fn from_local(self, point: Vec2<Ground>) -> Vec2<Frame> {
        self.position + Vec2::from_raw(point.rotated(self.heading).raw())
    }

    /// Another pose as seen from this one.
    pub fn relative(self, other: Self) -> Pose<Ground> {
        Pose {
            position: self.to_local(other.position),
            heading: wrap_angle(other.heading - self.heading),
        }
    }
}

/// The pose of frame `From` in frame `To`, which maps coordinates of the one to the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform<From, To>(Isometry3<f64>, PhantomData<(From, To)>);

impl<From, To> Transform<From, To> {
    /// `From`'s origin and orientation in `To`.
    pub fn new(origin: Vec3<To>, rotation: UnitQuaternion<f64>) -> Self {
        Self::from_raw(Isometry3::from_parts(origin.raw().into(), rotation))
    }

    /// Declares that `isometry` maps `From` to `To`.
    pub fn from_raw(isometry: Isometry3<f64>) -> Self {
        Self(isometry, PhantomData)
    }

    /// The isometry, without its frames.
    pub fn raw(&self) -> Isometry3<f64> {
        self.0
    }

    /// Where `From`'s origin lies.
    pub fn origin(&self) -> Vec3<To> {
        Vec3::from_raw(self.0.translation.vector)
    }

    /// The rotation that maps directions.
    pub fn rotation(&self) -> UnitQuaternion<f64> {
        self.0.rotation
    }

    /// Maps a position.
    pub fn point(&self, point: Vec3<From>) -> Vec3<To> {
        self.origin() + self.direction(point)
    }

    /// Maps a direction or a velocity.
    pub fn direction(&self, direction: Vec3<From>) -> Vec3<To> {
        Vec3::from_raw(self.0.rotation * direction.raw())
    }

    /// The inverse transform.
    pub fn inverse(&self) -> Transform<To, From> {
        Transform::from_raw(self.0.inverse())
    }

    /// The cosine of the angle between the two z axes: 1 when upright, 0 when lying.
    pub fn uprightness(&self) -> f64 {
        let q = self.0.rotation;
        1.0 - 2.0 * (q.i * q.i + q.j * q.j)
    }

    /// The twist about `To`'s z axis in the swing-twist decomposition of the rotation. For a robot
    /// on its front or back, it is the direction that it will face when it has stood up.
    pub fn heading(&self) -> f64 {
        let q = self.0.rotation;
        wrap_angle(2.0 * atan2(q.k, q.w))
    }

    /// The position and heading on the ground.
    pub fn on_ground(&self) -> Pose<To> {
        Pose { position: self.origin().xy(), heading: self.heading() }
    }
}

impl<From, Via, To> Mul<Transform<From, Via>> for Transform<Via, To> {
    type Output = Transform<From, To>;
    fn mul(self, first: Transform<From, Via>) -> Self::Output {
        Transform::from_raw(self.0 * first.0)
    }
}
