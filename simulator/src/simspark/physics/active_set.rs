//! Which constraints are at a bound, and the primal active-set method for finding that out.

use fearless_simd::mask64x4;
use fearless_simd::prelude::*;

use crate::algebra::LANES;

/// One bit for each motor, by row and lane, and then four for each static contact.
pub type ConstraintMask = u128;

/// The motors whose impulse is at a bound, one bit each by row and lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Saturation {
    pub high: u32,
    pub low: u32,
}

impl Saturation {
    /// Frees those of `motors` that are saturated. It saturates the others: at their upper bound
    /// if they are in `above_high`, and else at their lower.
    pub fn toggle(&mut self, motors: u32, above_high: u32) {
        let saturating = motors & !(self.high | self.low);
        self.high = self.high & !motors | saturating & above_high;
        self.low = self.low & !motors | saturating & !above_high;
    }

    /// The lanes of a row that are at their upper bound, and those at their lower.
    #[inline(always)]
    pub fn masks<S: Simd>(self, simd: S, row: usize) -> (mask64x4<S>, mask64x4<S>) {
        let shift = row * LANES;
        (
            mask64x4::from_bitmask(simd, (self.high >> shift & 15).into()),
            mask64x4::from_bitmask(simd, (self.low >> shift & 15).into()),
        )
    }
}

/// An impulse of the present solution.
#[derive(Clone, Copy, Debug)]
pub struct BoundedImpulse {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl BoundedImpulse {
    /// The impulse of a contact, which can only push.
    pub fn push(value: f64) -> Self {
        Self { value, low: 0.0, high: f64::INFINITY }
    }

    fn clamped(self) -> f64 {
        self.value.max(self.low).min(self.high)
    }
}

/// The primal active-set method for a quadratic with box constraints. It is slow, but always ends.
///
/// It keeps feasible impulses, and moves them towards each new solution only until one meets its
/// bound. The objective falls with every move, so no active set can recur.
#[derive(Debug, Default)]
pub struct PrimalActiveSet {
    feasible: Vec<f64>,
}

impl PrimalActiveSet {
    /// Narrows `violated` to the constraints to toggle. Each impulse comes with its index and bit there.
    pub fn choose(
        &mut self,
        impulses: impl Iterator<Item = (usize, usize, BoundedImpulse)> + Clone,
        violated: &mut [ConstraintMask],
    ) {
        if self.feasible.is_empty() {
            self.feasible.extend(impulses.clone().map(|(.., impulse)| impulse.clamped()));
        }
        // The step length at which an impulse meets its bound, if it does.
        let limit = |impulse: BoundedImpulse, from: f64| {
            (impulse.clamped() != impulse.value)
                .then(|| (impulse.clamped() - from) / (impulse.value - from))
        };
        let limits =
            impulses.clone().zip(&self.feasible).filter_map(|((group, bit, impulse), &from)| {
                limit(impulse, from).filter(|_| violated[group] >> bit & 1 == 1)
            });
        let step_length = limits.reduce(f64::min);
        for ((group, bit, impulse), from) in impulses.zip(&mut self.feasible) {
            // Bounds are only released after a full step.
            if step_length.is_some() && limit(impulse, *from) != step_length {
                violated[group] &= !(1 << bit);
            }
            let value = *from + step_length.unwrap_or(1.0) * (impulse.value - *from);
            *from = BoundedImpulse { value, ..impulse }.clamped();
        }
    }
}
