//! The links' poses, from the torso's orientation and the joint angles.

use std::f64::consts::{FRAC_1_PI, PI};

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};

use super::layout::{NECK_ROW, PerJoint, ROWS, Slot, arm_lanes};
use super::model::MODEL;
use crate::algebra::{Quad, Quat, Scalar, V3, aggregate};

aggregate!(
    /// A link's frame, in world axes and from the torso's origin.
    LinkPose { ; rotation: Quat, position: V3 }
);

pub type LinkPoses = [LinkPose<Quad>; ROWS];

impl<T: Scalar> LinkPose<T> {
    #[inline(always)]
    fn child(&self, offset: V3<T>, turn: Quat<T>) -> Self {
        Self {
            rotation: self.rotation.times(turn),
            position: self.position + self.rotation.rotate(offset),
        }
    }
}

#[inline(always)]
pub fn place_links<S: Simd>(simd: S, torso: Quat<f64>, angles: &PerJoint, poses: &mut LinkPoses) {
    let hinges = &MODEL.hinges;
    let mut turns = [Quat::default(); ROWS];
    for ((turn, hinge), angles) in turns.iter_mut().zip(hinges).zip(angles) {
        let hinge = hinge.load(simd);
        *turn = rotation_about(hinge.axis, angles.load(simd) + hinge.bias).store();
    }
    let torso = LinkPose { rotation: torso, position: V3::default() }.splat(simd);
    let Slot { row, lane } = Slot::WAIST;
    let waist =
        torso.child(hinges[row].offset.lane(lane).splat(simd), turns[row].lane(lane).splat(simd));
    let mut pose = waist;
    for row in 0..ROWS {
        if row == 0 || row == NECK_ROW {
            pose = pose.except(arm_lanes(simd), &torso);
        }
        pose = pose.child(hinges[row].offset.load(simd), turns[row].load(simd));
        poses[row] = pose.store();
    }
}

#[inline(always)]
fn rotation_about<S: Simd>(axis: V3<f64x4<S>>, angle: f64x4<S>) -> Quat<f64x4<S>> {
    // Whole turns only change the quaternion's sign.
    let half = angle * 0.5;
    let half = (half * FRAC_1_PI).round_ties_even().mul_add(-PI, half);
    let (sinc, cos) = sinc_cos(half * half);
    Quat { w: cos, im: axis * (sinc * half) }
}

/// The largest square that [`sinc_cos`] takes.
pub const MAX_SQUARE: f64 = PI * PI / 4.0;

/// `sin(x) / x` and `cos(x)` from `x²`, by their Taylor series.
#[inline(always)]
pub fn sinc_cos<T: Scalar>(square: T) -> (T, T) {
    (
        series(&const { taylor_coefficients(1) }, square),
        series(&const { taylor_coefficients(0) }, square),
    )
}

const TERMS: usize = 10;

/// `(−1)ⁿ / (2n + shift)!`
const fn taylor_coefficients(shift: usize) -> [f64; TERMS] {
    let (mut coefficients, mut n) = ([1.0; TERMS], 1);
    while n < TERMS {
        coefficients[n] = -coefficients[n - 1] / ((2 * n + shift) * (2 * n + shift - 1)) as f64;
        n += 1;
    }
    coefficients
}

/// Horner's rule on pairs of terms, which halves the chain of dependent operations.
#[inline(always)]
fn series<T: Scalar>(coefficients: &[f64; TERMS], x: T) -> T {
    let mut sum = x.fma(x.constant(coefficients[TERMS - 1]), x.constant(coefficients[TERMS - 2]));
    for pair in (0..TERMS / 2 - 1).rev() {
        let pair =
            x.fma(x.constant(coefficients[2 * pair + 1]), x.constant(coefficients[2 * pair]));
        sum = sum.fma(x * x, pair);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_hold_over_their_whole_range() {
        for step in 1..=100 {
            let x = MAX_SQUARE.sqrt() * f64::from(step) / 100.0;
            let (sinc, cos) = sinc_cos(x * x);
            assert!((sinc * x - x.sin()).abs() < 1e-14 && (cos - x.cos()).abs() < 1e-14, "{x}");
        }
    }
}
