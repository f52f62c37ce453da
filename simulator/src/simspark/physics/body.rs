//! One rigid body, or four, between steps.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::Isometry3;
use rabona_protocol::GRAVITY;

use super::model::{MassProperties, as_f32};
use crate::algebra::{Inertia, Mat3, Quad, Quat, Scalar, Spatial, V3, aggregate};

/// The time step, in seconds. The server hands ODE its cycle as an `f32`.
pub const STEP: f64 = rabona_protocol::CYCLE as f32 as f64;

/// ODE's auto-disable: a body is idle after this many steps below `IDLE_SPEED`, in m/s and rad/s.
pub const IDLE_STEPS: f64 = 10.0;
const IDLE_SPEED: f64 = 0.01;

aggregate!(
    /// In world axes, about the centre of mass. `axes` is `rotation` as a matrix.
    Body { idle_steps; position: V3, rotation: Quat, axes: Mat3, velocity: Spatial }
);

impl Body<f64> {
    pub fn at_rest(pose: &Isometry3<f64>) -> Self {
        let rotation = Quat::from(pose.rotation);
        Self {
            position: pose.translation.vector.into(),
            rotation,
            axes: rotation.axes(),
            ..Self::default()
        }
    }

    pub fn pose(&self) -> Isometry3<f64> {
        Isometry3::from_parts(nalgebra::Vector3::from(self.position).into(), self.rotation.into())
    }
}

impl<T: Scalar> Body<T> {
    /// What `idle_steps` becomes in this step.
    #[inline(always)]
    pub fn next_idle_steps(&self) -> T {
        let Spatial { linear, angular } = self.velocity;
        let (zero, limit) = (self.idle_steps.constant(0.0), IDLE_SPEED * IDLE_SPEED);
        linear.dot(linear).if_below(
            limit,
            angular.dot(angular).if_below(limit, self.idle_steps + 1.0, zero),
            zero,
        )
    }

    /// The velocity with which the step starts. ODE zeroes an idle body's, even if its island is awake.
    #[inline(always)]
    pub fn starting_velocity(&self) -> Spatial<T> {
        let idle = self.idle_steps;
        self.velocity * idle.if_below(IDLE_STEPS, idle.constant(1.0), idle.constant(0.0))
    }

    /// The inertia, and the momentum after a step of gravity and drag. Both are about the point
    /// from which the centre lies at `arm`.
    #[inline(always)]
    pub fn free_motion(
        &self,
        mass_properties: &MassProperties<T>,
        arm: V3<T>,
    ) -> (Inertia<T>, Spatial<T>) {
        let (axes, moments, velocity) =
            (&self.axes, mass_properties.moments, self.starting_velocity());
        let weighted = Mat3 { x: axes.x * moments.x, y: axes.y * moments.y, z: axes.z * moments.z };
        let mut inertia = Inertia::point(mass_properties.mass, arm);
        inertia.angular = inertia.angular + weighted.times(&axes.transposed()).symmetric();

        let spin = precessed(moments, axes.transposed().apply(velocity.angular));
        let mut linear = (velocity.linear * mass_properties.mass)
            .plus(self.velocity.linear, mass_properties.linear_drag * -STEP);
        linear.z = linear.z + mass_properties.mass * (-as_f32(GRAVITY) * STEP);
        let angular =
            weighted.apply(spin).plus(self.velocity.angular, mass_properties.angular_drag * -STEP);
        (inertia, Spatial { linear, angular }.impulse_from(arm))
    }

    /// Integrates one step at `velocity`.
    #[inline(always)]
    pub fn advanced(&self, velocity: Spatial<T>) -> Self {
        let rotation = self.rotation.integrated(velocity.angular.scaled(STEP));
        let position = self.position.plus(velocity.linear, self.idle_steps.constant(STEP));
        Self { position, rotation, axes: rotation.axes(), velocity, idle_steps: self.idle_steps }
    }
}

/// ODE's implicit gyroscopic step, in body axes: the `x` of `(D − h [L]×) x = L`, where `D` holds
/// the moments and `L = D spin`.
#[inline(always)]
fn precessed<T: Scalar>(moments: V3<T>, spin: V3<T>) -> V3<T> {
    let momentum = moments.entrywise(spin);
    let skew = momentum.scaled(-STEP);
    let weighted_skew = moments.entrywise(skew);
    let determinant = moments.x * moments.y * moments.z;
    let numerator =
        (spin * determinant).plus(skew, skew.dot(momentum)) - weighted_skew.cross(momentum);
    // The last term only keeps massless parts from dividing by zero.
    numerator * (determinant.constant(1.0) / (determinant + skew.dot(weighted_skew) + 1e-100))
}

/// A hinge's angle as ODE measures it: the whole relative rotation, signed by the axis.
#[inline(always)]
pub fn hinge_angle<S: Simd>(relative: Quat<f64x4<S>>, axis: V3<f64x4<S>>) -> f64x4<S> {
    // Halving the quaternion's angle twice leaves a tangent small enough for a short series.
    let half_cosine = (relative.w.abs() * 0.5 + 0.5).sqrt();
    let tangent = relative.im.dot(relative.im).sqrt() / (half_cosine * (half_cosine + 1.0) * 2.0);
    let square = tangent * tangent;
    // atan(t) / t as a polynomial in t², in two halves that do not wait for each other.
    let (mut even, mut odd) = (square.constant(0.0), square.constant(0.0));
    for (even_divisor, odd_divisor) in
        [(21.0, 23.0), (17.0, 19.0), (13.0, 15.0), (9.0, 11.0), (5.0, 7.0), (1.0, 3.0)]
    {
        even = even.mul_add(square * square, 1.0 / even_divisor);
        odd = odd.mul_add(square * square, 1.0 / odd_divisor);
    }
    let series = odd.mul_add(-square, even);
    (series * tangent * 8.0).copysign(relative.im.dot(axis) * relative.w)
}
