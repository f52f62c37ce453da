//! The constraint about a hinge's axis: a velocity motor with a torque limit, or a joint stop.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};

use super::body::STEP;
use super::model::Hinge;
use crate::algebra::{Quad, Scalar, aggregate};

/// Impulse per unit of speed error.
pub const MOTOR_STIFFNESS: f64 = STEP / 1e-8;
const STOP_ERP: f64 = 0.8;
/// 10 N m for one step.
const MOTOR_IMPULSE: f64 = 10.0 * STEP;
/// ODE's `dParamFudgeFactor`: the share of its torque with which a motor pulls away from a stop.
const FUDGE_FACTOR: f64 = 1e-5;

aggregate!(
    /// A target speed, and the bounds on the impulse with which the hinge may reach it.
    Motor { speed, low, high; }
);

impl<S: Simd> Motor<f64x4<S>> {
    /// `rate` is the hinge's speed at the start of the step.
    ///
    /// At a stop, ODE gives the constraint to the stop and applies the motor as a constant torque:
    /// its full torque into the stop, even at speed zero, or almost none away from it.
    #[inline(always)]
    pub fn new(hinge: &Hinge<f64x4<S>>, angle: f64x4<S>, speed: f64x4<S>, rate: f64x4<S>) -> Self {
        let limit = speed.constant(MOTOR_IMPULSE);
        let free = Self { speed, low: -limit, high: limit };
        let at_low_stop = angle.simd_le(hinge.low_stop);
        let at_stop = at_low_stop | angle.simd_ge(hinge.high_stop);
        if !at_stop.any_true() {
            return free;
        }
        let inwards = at_low_stop.select(speed.constant(1.0), speed.constant(-1.0));
        let overshoot = angle - angle.max(hinge.low_stop).min(hinge.high_stop);
        let pulls_away = (speed * inwards).simd_gt(0.0);
        let impulse = pulls_away.select(inwards * FUDGE_FACTOR, -inwards) * MOTOR_IMPULSE;
        // The stop's restitution is 1.
        let recoil = (overshoot.abs() * (STOP_ERP / STEP)).max(-rate * inwards) * inwards;
        let unbounded = inwards * f64::MAX;
        let stop = Self {
            speed: recoil + impulse * (1.0 / MOTOR_STIFFNESS),
            low: impulse.min(unbounded),
            high: impulse.max(unbounded),
        };
        free.except(at_stop, &stop)
    }
}
