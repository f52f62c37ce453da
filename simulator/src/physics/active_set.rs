//! A sure way to the active set: the primal active-set method for a quadratic within bounds.
//!
//! It keeps impulses that obey their bounds, and moves them towards each new solution only until
//! one meets its bound. The quadratic falls with every move, so no set can come up again.

use fearless_simd::mask64x4;
use fearless_simd::prelude::*;

use super::algebra::LANES;

/// One bit for each motor, by row and lane, and then one for each static contact.
pub type ConstraintMask = u128;

/// The motors that are at a bound, as [`ConstraintMask`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Saturation {
    pub high: u32,
    pub low: u32,
}

impl Saturation {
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
    fn clamped(self) -> f64 {
        self.value.max(self.low).min(self.high)
    }
}

#[derive(Debug, Default)]
pub struct PrimalActiveSet {
    feasible: Vec<f64>,
}

impl PrimalActiveSet {
    /// Narrows `violated` to the mask to flip. Each impulse comes with its place and bit there.
    pub fn choose(
        &mut self,
        impulses: impl Iterator<Item = (usize, usize, BoundedImpulse)> + Clone,
        violated: &mut [ConstraintMask],
    ) {
        if self.feasible.is_empty() {
            self.feasible.extend(impulses.clone().map(|(.., impulse)| impulse.clamped()));
        }
        // The share of its way that each violated impulse can go. Those at a bound have no limit.
        let limit = |impulse: BoundedImpulse, from: f64| {
            (impulse.clamped() != impulse.value)
                .then(|| (impulse.clamped() - from) / (impulse.value - from))
        };
        let limits =
            impulses.clone().zip(&self.feasible).filter_map(|((group, bit, impulse), &from)| {
                limit(impulse, from).filter(|_| violated[group] >> bit & 1 == 1)
            });
        let share = limits.reduce(f64::min);
        for ((group, bit, impulse), from) in impulses.zip(&mut self.feasible) {
            // Only a whole move lets bounds be released.
            if share.is_some() && limit(impulse, *from) != share {
                violated[group] &= !(1 << bit);
            }
            let value = *from + share.unwrap_or(1.0) * (impulse.value - *from);
            *from = BoundedImpulse { value, ..impulse }.clamped();
        }
    }
}
