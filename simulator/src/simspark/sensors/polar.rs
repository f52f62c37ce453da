//! Noisy polar coordinates of eight points at a time.
//!
//! Like the server, it works in `f32`. It uses no fused multiply-add, so every instruction set
//! gives the same bits.

use std::f32::consts::{LN_2, PI};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, u32x8, u64x4};
use rabona_protocol::Polar;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

pub const BATCH: usize = 8;

/// atan(t) / t as a polynomial in t², within 3e-8 for |t| ≤ tan 30°.
const ARCTANGENT: [f32; 6] =
    [1.0, -0.333_328_2, 0.199_815_84, -0.140_398_87, 0.095_717_83, -0.042_382_17];
/// sin(x) / x and cos(x) as polynomials in x², within 7e-6 for |x| ≤ π/2.
const SINE: [f32; 4] = [0.999_999_2, -0.166_656_79, 0.008_313_216, -0.000_185_231_38];
const COSINE: [f32; 4] = [0.999_993_26, -0.499_912_02, 0.041_487_295, -0.001_271_082_9];

/// Eight points in SIMD registers.
#[derive(Clone, Copy)]
pub struct Points<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

/// What the camera reports for eight points, rounded as on the wire.
#[derive(Clone, Copy)]
pub struct Readings {
    distances: [f64; BATCH],
    azimuths: [f64; BATCH],
    elevations: [f64; BATCH],
}

impl Readings {
    /// The points are in the head's frame. Only those within 60° of its x axis, in azimuth and in
    /// elevation, get valid readings.
    #[inline(always)]
    pub fn of<S: Simd>(Points { x, y, z }: Points<S>, noise: Option<&mut Pcg64Mcg>) -> Self {
        let level_squared = x * x + y * y;
        let (level, mut distance) = (level_squared.sqrt(), (level_squared + z * z).sqrt());
        let mut azimuth = angle_from_half_tangent(y / (x + level));
        let mut elevation = angle_from_half_tangent(z / (level + distance));
        if let Some(rng) = noise {
            let ([first, second], [third, _]) = (normals(x.simd, rng), normals(x.simd, rng));
            distance += distance * first * Polar::DISTANCE_NOISE as f32;
            azimuth += second * Polar::AZIMUTH_NOISE as f32;
            elevation += third * Polar::ELEVATION_NOISE as f32;
        }
        let degree = 1_f64.to_radians();
        Self {
            distances: rounded(distance, 1.0),
            azimuths: rounded(azimuth, degree),
            elevations: rounded(elevation, degree),
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Polar {
        Polar {
            distance: self.distances[lane],
            azimuth: self.azimuths[lane],
            elevation: self.elevations[lane],
        }
    }
}

/// Rounds to hundredths of `unit`, to exactly the value that an agent would parse.
#[inline(always)]
fn rounded<S: Simd>(values: f32x8<S>, unit: f64) -> [f64; BATCH] {
    let (low, high): (f64x4<S>, f64x4<S>) =
        (values * (100.0 / unit) as f32).round_ties_even().widen();
    (low / 100.0 * unit).combine(high / 100.0 * unit).to_array()
}

#[inline(always)]
fn angle_from_half_tangent<S: Simd>(tangent: f32x8<S>) -> f32x8<S> {
    (tangent + tangent) * polynomial(&ARCTANGENT, tangent * tangent)
}

/// Sixteen independent standard normal samples, by the Box-Muller transform. Of each lane's 32
/// random bits, 20 give the radius, 11 an angle within ±π/2, and one the cosine's sign.
#[inline(always)]
fn normals<S: Simd>(simd: S, rng: &mut Pcg64Mcg) -> [f32x8<S>; 2] {
    let words = [rng.next_u64(), rng.next_u64(), rng.next_u64(), rng.next_u64()];
    let bits: u32x8<S> = u64x4::load_array(simd, words).bitcast();
    let radius = (ln(uniform(bits >> 12, 20)) * -2.0).sqrt();
    let angle = (uniform(bits >> 1, 11) - 0.5) * PI;
    let cosine = polynomial(&COSINE, angle * angle).copysign(f32x8::from_bits(bits << 31));
    [radius * cosine, radius * angle * polynomial(&SINE, angle * angle)]
}

/// Maps the lowest `count` bits to the midpoints of as many equal parts of 0..1.
#[inline(always)]
fn uniform<S: Simd>(bits: u32x8<S>, count: u32) -> f32x8<S> {
    let index: f32x8<S> = (bits & ((1 << count) - 1)).cast_signed().to_float();
    (index + 0.5) * (1.0 / (1 << count) as f32)
}

/// The natural logarithm of positive numbers. It is never too large, and at most 2e-5 too small.
#[inline(always)]
fn ln<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let bits = x.to_bits();
    let exponent: f32x8<S> = ((bits >> 23).cast_signed() - 127).to_float();
    let mantissa = f32x8::from_bits(bits & 0x007f_ffff | 1_f32.to_bits());
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent * LN_2 + ratio * polynomial(&[2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0], ratio * ratio)
}

/// The coefficients start with the lowest power's.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(coefficients: &[f32; N], x: f32x8<S>) -> f32x8<S> {
    let mut sum = f32x8::splat(x.simd, coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum * x + coefficient;
    }
    sum
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rabona_kinematics::Vec3;
    use rabona_protocol::simspark::wire;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn readings_are_the_exact_coordinates_as_the_wire_rounds_them() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        for _ in 0..5000 {
            let [azimuth, elevation] =
                [(); 2].map(|()| rng.random_range(-60.0..60_f64).to_radians());
            let exact = Polar { distance: rng.random_range(0.1..40.0), azimuth, elevation };
            let point: Vec3<_> = exact.point();
            let seen = dispatch!(Level::new(), simd => {
                let [x, y, z] = [point.x(), point.y(), point.z()].map(|c| f32x8::splat(simd, c as f32));
                Readings::of(Points { x, y, z }, None).get(7)
            });
            assert_eq!(seen.distance, wire::rounded(seen.distance));
            assert!((seen.distance - exact.distance).abs() < 0.00502);
            for (seen, exact) in [(seen.azimuth, azimuth), (seen.elevation, elevation)] {
                assert_eq!(seen, wire::rounded_angle(seen));
                assert!((seen - exact).to_degrees().abs() < 0.00503);
            }
        }
    }

    #[test]
    fn the_noise_is_standard_normal_and_uncorrelated() {
        let (mut rng, mut pairs) = (Pcg64Mcg::seed_from_u64(1), Vec::new());
        for _ in 0..50_000 {
            let [a, b] = dispatch!(Level::new(), simd => normals(simd, &mut rng).map(|lanes| lanes.to_array()));
            pairs.extend(a.into_iter().zip(b).map(|(a, b)| [f64::from(a), f64::from(b)]));
        }
        let mean =
            |of: &dyn Fn(&[f64; 2]) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        for side in 0..2 {
            assert!(mean(&|pair| pair[side]).abs() < 0.005);
            assert!((mean(&|pair| pair[side].powi(2)) - 1.0).abs() < 0.01);
            assert!((mean(&|pair| f64::from(pair[side].abs() > 3.0)) - 0.0027).abs() < 0.0003);
        }
        assert!(mean(&|[a, b]| a * b).abs() < 0.005);
    }
}
