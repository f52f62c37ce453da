//! Air resistance. MuJoCo takes each body for the box that has its mass and inertia.

use std::f64::consts::PI;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::Vector3;

use crate::algebra::{Quad, Scalar, Spatial, V3, aggregate};

/// In kg/m³.
const DENSITY: f64 = 1.2;
/// In Pa·s.
const VISCOSITY: f64 = 2e-5;

aggregate!(
    /// The factors of speed, and of its square along each principal axis.
    Drag { viscous_force, viscous_torque; quadratic: Spatial }
);

impl Drag<f64> {
    pub fn of_box(sides: Vector3<f64>) -> Self {
        let across = |axis: usize| [sides[(axis + 1) % 3], sides[(axis + 2) % 3]];
        let force = |axis| 0.5 * DENSITY * across(axis).iter().product::<f64>();
        let torque = |axis: usize| {
            DENSITY * sides[axis] * across(axis).iter().map(|side| side.powi(4)).sum::<f64>() / 64.0
        };
        Self {
            viscous_force: 3.0 * PI * VISCOSITY * sides.mean(),
            viscous_torque: PI * VISCOSITY * sides.mean().powi(3),
            quadratic: Spatial {
                linear: Vector3::from_fn(|axis, _| force(axis)).into(),
                angular: Vector3::from_fn(|axis, _| torque(axis)).into(),
            },
        }
    }
}

impl<T: Scalar> Drag<T> {
    /// The force and torque that it takes to overcome the air. Like `velocity`, they are at the
    /// centre of mass and in principal axes.
    #[inline(always)]
    pub fn resistance(&self, velocity: Spatial<T>) -> Spatial<T> {
        Spatial {
            linear: resist(velocity.linear, self.viscous_force, self.quadratic.linear),
            angular: resist(velocity.angular, self.viscous_torque, self.quadratic.angular),
        }
    }
}

#[inline(always)]
fn resist<T: Scalar>(velocity: V3<T>, viscous: T, quadratic: V3<T>) -> V3<T> {
    let floor = V3 { x: viscous, y: viscous, z: viscous };
    quadratic.entrywise_onto(velocity.abs(), floor).entrywise(velocity)
}
