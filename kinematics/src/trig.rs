//! Sine, cosine and arctangent for hot loops.
//!
//! They are within 1e-15 of the standard library's, are inlined, and do not branch on ordinary
//! arguments, so that independent calls overlap in the CPU's pipeline.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

// Chebyshev-economised Taylor series in x², lowest power first.
/// (sin x − x) / x³ for |x| ≤ π/4.
const SINE: [f64; 6] = [
    -0.166_666_666_666_666_66,
    0.008_333_333_333_330_946,
    -0.000_198_412_698_367_554_19,
    2.755_731_610_083_680_3e-6,
    -2.505_113_147_466_398_8e-8,
    1.591_810_187_791_061_3e-10,
];
/// (cos x − 1 + x²/2) / x⁴ for |x| ≤ π/4.
const COSINE: [f64; 6] = [
    0.041_666_666_666_666_664,
    -0.001_388_888_888_888_739_5,
    2.480_158_729_876_363e-5,
    -2.755_731_727_061_801e-7,
    2.087_614_602_959_001_5e-9,
    -1.138_261_481_125_389_5e-11,
];
/// (atan x − x) / x³ for |x| ≤ tan(π/8).
const ARCTANGENT: [f64; 10] = [
    -0.333_333_333_333_332_5,
    0.199_999_999_999_011_47,
    -0.142_857_142_665_174_2,
    0.111_111_096_614_587_75,
    -0.090_908_532_973_239_34,
    0.076_910_675_127_572_96,
    -0.066_497_348_898_150_57,
    0.057_370_253_414_246_21,
    -0.044_854_732_576_604_724,
    0.022_778_026_709_640_683,
];

/// The sine and cosine of an angle in radians.
#[inline]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    /// Adding this rounds to an integer, and leaves it in the lowest bits.
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    /// π/2 in two parts. The first has 33 bits, so its multiples are exact.
    const QUARTER_TURN: (f64, f64) = (1.570_796_326_734_125_6, 6.077_100_506_506_192e-11);
    if angle.abs() > 1e5 {
        return angle.sin_cos();
    }
    let shifted = angle * FRAC_2_PI + ROUNDER;
    let (quadrant, quarter_turns) = (shifted.to_bits(), shifted - ROUNDER);
    let x = angle - quarter_turns * QUARTER_TURN.0 - quarter_turns * QUARTER_TURN.1;
    let (sin, cos) = within_an_eighth_turn(x);
    let (sin, cos) = (sin.to_bits(), cos.to_bits());
    // Odd quadrants swap the two, and the quadrant's second bit gives the sign.
    let swap = (sin ^ cos) & (quadrant & 1).wrapping_neg();
    let signed = |bits: u64, quadrant: u64| f64::from_bits(bits ^ (quadrant & 2) << 62);
    (signed(sin ^ swap, quadrant), signed(cos ^ swap, quadrant.wrapping_add(1)))
}

/// The same bits as [`sin_cos`], and sooner for angles that are mostly within ±π/4.
#[inline(always)]
pub(crate) fn sin_cos_of_small(angle: f64) -> (f64, f64) {
    if angle.abs() < 0.785 { within_an_eighth_turn(angle) } else { sin_cos(angle) }
}

#[inline(always)]
fn within_an_eighth_turn(x: f64) -> (f64, f64) {
    let square = x * x;
    let sin = x + x * square * polynomial(&SINE, square);
    (sin, 1.0 - (0.5 * square - square * square * polynomial(&COSINE, square)))
}

/// The angle of the point (`x`, `y`), within ±π, as [`f64::atan2`] gives it.
#[inline]
pub fn atan2(y: f64, x: f64) -> f64 {
    let (rise, run) = (y.abs(), x.abs());
    if !(1e-300..1e300).contains(&(rise + run)) {
        return y.atan2(x);
    }
    // Measure from the nearest of 0, π/4 and π/2. Table look-ups keep this free of branches.
    let tan_eighth = SQRT_2 - 1.0;
    let sector = usize::from(rise > tan_eighth * run) + usize::from(run < tan_eighth * rise);
    let tangent = [rise, rise - run, -run][sector] / [run, rise + run, rise][sector];
    let square = tangent * tangent;
    let angle = [0.0, FRAC_PI_4, FRAC_PI_2][sector]
        + (tangent + tangent * square * polynomial(&ARCTANGENT, square));
    ([0.0, PI][usize::from(x < 0.0)] - angle).copysign(y)
}

/// Horner's rule on pairs of terms, which halves the chain of dependent operations.
#[inline]
fn polynomial<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    const { assert!(N.is_multiple_of(2)) };
    let pair = |index: usize| coefficients[2 * index] + coefficients[2 * index + 1] * x;
    (0..N / 2 - 1).rev().fold(pair(N / 2 - 1), |sum, index| sum * (x * x) + pair(index))
}
