//! Small vectors and matrices whose entries are either one number or four SIMD lanes.
//!
//! Everything is inlined by force: only then does it compile with the instruction set that the
//! caller has dispatched to.

use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::{Matrix3, Quaternion, UnitQuaternion, Vector3};

pub const LANES: usize = 4;

/// Four lanes in memory, independent of the instruction set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub struct Quad(pub [f64; LANES]);

impl Quad {
    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S) -> f64x4<S> {
        f64x4::load_array(simd, self.0)
    }

    #[inline(always)]
    pub fn of<S: Simd>(lanes: f64x4<S>) -> Self {
        Self(lanes.to_array())
    }
}

/// Makes the calling function align its stack frame for SIMD registers. LLVM does not do that for
/// spills alone, and half of the unaligned ones then straddle a cache line.
#[inline(always)]
pub fn align_stack() {
    std::hint::black_box(&Quad::default());
}

impl Index<usize> for Quad {
    type Output = f64;
    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Quad {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane]
    }
}

/// One number, or four lanes of them.
pub trait Scalar:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f64, Output = Self>
    + Mul<f64, Output = Self>
{
    /// `value` as this type. `self` only supplies the SIMD token.
    fn constant(self, value: f64) -> Self;
    /// `self * factor + term`
    fn fma(self, factor: Self, term: Self) -> Self;
    fn magnitude(self) -> Self;
    fn square_root(self) -> Self;
    fn larger(self, other: Self) -> Self;
    /// `below` where `self < limit`, and `otherwise` elsewhere.
    fn if_below(self, limit: f64, below: Self, otherwise: Self) -> Self;
}

impl Scalar for f64 {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn fma(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.max(other)
    }
    #[inline(always)]
    fn if_below(self, limit: f64, below: Self, otherwise: Self) -> Self {
        if self < limit { below } else { otherwise }
    }
}

impl<S: Simd> Scalar for f64x4<S> {
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }
    #[inline(always)]
    fn fma(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }
    #[inline(always)]
    fn square_root(self) -> Self {
        self.sqrt()
    }
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.max(other)
    }
    #[inline(always)]
    fn if_below(self, limit: f64, below: Self, otherwise: Self) -> Self {
        self.simd_lt(limit).select(below, otherwise)
    }
}

/// Declares a struct of numbers and of other such structs, with its entry-wise operations.
macro_rules! aggregate {
    ($(#[$doc:meta])* $name:ident { $($number:ident),* ; $($part:ident: $kind:ident),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name<T> {
            $(pub $number: T,)*
            $(pub $part: $kind<T>,)*
        }

        #[allow(dead_code, reason = "not every aggregate needs every operation")]
        impl<T: Copy> $name<T> {
            #[inline(always)]
            pub fn update<U: Copy>(&mut self, other: &$name<U>, f: &impl Fn(&mut T, U)) {
                $(f(&mut self.$number, other.$number);)*
                $(self.$part.update(&other.$part, f);)*
            }
        }

        #[allow(dead_code, reason = "as above")]
        impl $name<f64> {
            #[inline(always)]
            pub fn splat<S: Simd>(&self, simd: S) -> $name<f64x4<S>> {
                $name { $($number: f64x4::splat(simd, self.$number),)* $($part: self.$part.splat(simd),)* }
            }
        }

        #[allow(dead_code, reason = "as above")]
        impl $name<Quad> {
            #[inline(always)]
            pub fn load<S: Simd>(&self, simd: S) -> $name<f64x4<S>> {
                $name { $($number: self.$number.load(simd),)* $($part: self.$part.load(simd),)* }
            }

            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $name<f64> {
                $name { $($number: self.$number[lane],)* $($part: self.$part.lane(lane),)* }
            }

            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: &$name<f64>) {
                self.update(value, &|quad, entry| quad[lane] = entry);
            }

            #[inline(always)]
            pub fn add_to_lane(&mut self, lane: usize, value: &$name<f64>) {
                self.update(value, &|quad, entry| quad[lane] += entry);
            }
        }

        #[allow(dead_code, reason = "as above")]
        impl<S: Simd> $name<f64x4<S>> {
            #[inline(always)]
            pub fn store(&self) -> $name<Quad> {
                $name { $($number: Quad::of(self.$number),)* $($part: self.$part.store(),)* }
            }

            #[inline(always)]
            pub fn sum_of_lanes(&self) -> $name<f64> {
                $name { $($number: self.$number.reduce_sum(),)* $($part: self.$part.sum_of_lanes(),)* }
            }

            /// This, but `other` in the lanes of `mask`.
            #[inline(always)]
            pub fn except(&self, mask: mask64x4<S>, other: &Self) -> Self {
                $name {
                    $($number: mask.select(other.$number, self.$number),)*
                    $($part: self.$part.except(mask, &other.$part),)*
                }
            }
        }

        impl<T: Scalar> std::ops::Add for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($number: self.$number + other.$number,)* $($part: self.$part + other.$part,)* }
            }
        }

        impl<T: Scalar> std::ops::Sub for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($number: self.$number - other.$number,)* $($part: self.$part - other.$part,)* }
            }
        }

        impl<T: Scalar> std::ops::Neg for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($number: -self.$number,)* $($part: -self.$part,)* }
            }
        }

        impl<T: Scalar> std::ops::Mul<T> for $name<T> {
            type Output = Self;
            #[inline(always)]
            fn mul(self, factor: T) -> Self {
                Self { $($number: self.$number * factor,)* $($part: self.$part * factor,)* }
            }
        }

        #[allow(dead_code, reason = "as above")]
        impl<T: Scalar> $name<T> {
            /// `self + other * factor`
            #[inline(always)]
            pub fn plus(self, other: Self, factor: T) -> Self {
                Self {
                    $($number: other.$number.fma(factor, self.$number),)*
                    $($part: self.$part.plus(other.$part, factor),)*
                }
            }
        }
    };
}
pub(crate) use aggregate;

aggregate!(V3 { x, y, z; });
aggregate!(Quat { w; im: V3 });
aggregate!(
    /// By columns.
    Mat3 { ; x: V3, y: V3, z: V3 }
);
aggregate!(
    /// A symmetric matrix.
    Sym3 { xx, yy, zz, xy, xz, yz; }
);
aggregate!(
    /// A velocity or an impulse, about some reference point.
    Spatial { ; linear: V3, angular: V3 }
);
aggregate!(
    /// The symmetric 6×6 matrix `[linear, coupling; couplingᵀ, angular]`.
    Inertia { ; linear: Sym3, coupling: Mat3, angular: Sym3 }
);

impl<T: Scalar> V3<T> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x.fma(other.x, self.y.fma(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.fma(other.z, -(self.z * other.y)),
            y: self.z.fma(other.x, -(self.x * other.z)),
            z: self.x.fma(other.y, -(self.y * other.x)),
        }
    }

    /// `sum + self · other`. Like the other `_onto` functions, it fuses the addition.
    #[inline(always)]
    pub fn dot_onto(self, other: Self, sum: T) -> T {
        self.x.fma(other.x, self.y.fma(other.y, self.z.fma(other.z, sum)))
    }

    /// `sum + self × other`
    #[inline(always)]
    pub fn cross_onto(self, other: Self, sum: Self) -> Self {
        Self {
            x: self.y.fma(other.z, (-self.z).fma(other.y, sum.x)),
            y: self.z.fma(other.x, (-self.x).fma(other.z, sum.y)),
            z: self.x.fma(other.y, (-self.y).fma(other.x, sum.z)),
        }
    }

    #[inline(always)]
    pub fn entrywise(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    #[inline(always)]
    pub fn entrywise_onto(self, other: Self, sum: Self) -> Self {
        Self {
            x: self.x.fma(other.x, sum.x),
            y: self.y.fma(other.y, sum.y),
            z: self.z.fma(other.z, sum.z),
        }
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.magnitude(), y: self.y.magnitude(), z: self.z.magnitude() }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f64) -> Self {
        self * self.x.constant(factor)
    }
}

impl<T: Scalar> Quat<T> {
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        let im = self.im.cross_onto(other.im, (other.im * self.w).plus(self.im, other.w));
        Self { w: (-self.im).dot_onto(other.im, self.w * other.w), im }
    }

    #[inline(always)]
    pub fn rotate(self, v: V3<T>) -> V3<T> {
        let twice = self.im.cross(v + v);
        self.im.cross_onto(twice, v.plus(twice, self.w))
    }

    /// The rotation from `parent`'s axes to this one's.
    #[inline(always)]
    pub fn relative_to(self, parent: Self) -> Self {
        let im = self.im.cross(parent.im).plus(self.im, parent.w).plus(parent.im, -self.w);
        Self { w: self.w.fma(parent.w, self.im.dot(parent.im)), im }
    }

    /// One explicit Euler step through a rotation vector in world axes, as ODE takes it.
    #[inline(always)]
    pub fn integrated(self, turn: V3<T>) -> Self {
        let change = Self { w: -turn.dot(self.im), im: turn.cross(self.im).plus(turn, self.w) };
        let sum = self.plus(change, self.w.constant(0.5));
        sum * (sum.w.constant(1.0) / sum.w.fma(sum.w, sum.im.dot(sum.im)).square_root())
    }

    #[inline(always)]
    pub fn axes(self) -> Mat3<T> {
        let Self { w, im: V3 { x, y, z } } = self;
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz, one) = (w * x2, w * y2, w * z2, w.constant(1.0));
        Mat3 {
            x: V3 { x: one - yy - zz, y: xy + wz, z: xz - wy },
            y: V3 { x: xy - wz, y: one - xx - zz, z: yz + wx },
            z: V3 { x: xz + wy, y: yz - wx, z: one - xx - yy },
        }
    }
}

impl<T: Scalar> Mat3<T> {
    #[inline(always)]
    pub fn apply(&self, v: V3<T>) -> V3<T> {
        (self.x * v.x).plus(self.y, v.y).plus(self.z, v.z)
    }

    /// `sum + self v`
    #[inline(always)]
    pub fn apply_onto(&self, v: V3<T>, sum: V3<T>) -> V3<T> {
        sum.plus(self.x, v.x).plus(self.y, v.y).plus(self.z, v.z)
    }

    /// `sum + self other`
    #[inline(always)]
    fn times_onto(&self, other: &Self, sum: &Self) -> Self {
        Self {
            x: self.apply_onto(other.x, sum.x),
            y: self.apply_onto(other.y, sum.y),
            z: self.apply_onto(other.z, sum.z),
        }
    }

    #[inline(always)]
    pub fn transposed(&self) -> Self {
        let Self { x, y, z } = *self;
        Self {
            x: V3 { x: x.x, y: y.x, z: z.x },
            y: V3 { x: x.y, y: y.y, z: z.y },
            z: V3 { x: x.z, y: y.z, z: z.z },
        }
    }

    #[inline(always)]
    pub fn times(&self, other: &Self) -> Self {
        Self { x: self.apply(other.x), y: self.apply(other.y), z: self.apply(other.z) }
    }

    /// `a bᵀ`
    #[inline(always)]
    pub fn outer(a: V3<T>, b: V3<T>) -> Self {
        Self { x: a * b.x, y: a * b.y, z: a * b.z }
    }

    /// `self + a bᵀ`
    #[inline(always)]
    pub fn plus_outer(&self, a: V3<T>, b: V3<T>) -> Self {
        Self { x: self.x.plus(a, b.x), y: self.y.plus(a, b.y), z: self.z.plus(a, b.z) }
    }

    /// `self + [v]× other`
    #[inline(always)]
    fn plus_cross(&self, v: V3<T>, other: &Self) -> Self {
        Self {
            x: v.cross_onto(other.x, self.x),
            y: v.cross_onto(other.y, self.y),
            z: v.cross_onto(other.z, self.z),
        }
    }

    /// A matrix that is known to be symmetric. The compiler drops the work for the other half.
    #[inline(always)]
    pub fn symmetric(&self) -> Sym3<T> {
        Sym3 { xx: self.x.x, yy: self.y.y, zz: self.z.z, xy: self.y.x, xz: self.z.x, yz: self.z.y }
    }
}

impl<T: Scalar> Sym3<T> {
    #[inline(always)]
    pub fn full(&self) -> Mat3<T> {
        let Self { xx, yy, zz, xy, xz, yz } = *self;
        Mat3 {
            x: V3 { x: xx, y: xy, z: xz },
            y: V3 { x: xy, y: yy, z: yz },
            z: V3 { x: xz, y: yz, z: zz },
        }
    }

    #[inline(always)]
    pub fn plus_diagonal(self, term: T) -> Self {
        Self { xx: self.xx + term, yy: self.yy + term, zz: self.zz + term, ..self }
    }

    /// The adjugate, and the factor that makes it the inverse.
    #[inline(always)]
    fn adjugate(&self) -> (Self, T) {
        let Mat3 { x, y, z } = self.full();
        let adjugate = Mat3 { x: y.cross(z), y: z.cross(x), z: x.cross(y) };
        (adjugate.symmetric(), self.xx.constant(1.0) / x.dot(adjugate.x))
    }
}

impl<T: Scalar> Spatial<T> {
    /// An impulse at `arm` from the reference point.
    #[inline(always)]
    pub fn impulse_at(arm: V3<T>, impulse: V3<T>) -> Self {
        Self { linear: impulse, angular: arm.cross(impulse) }
    }

    /// This velocity about a new reference point at `arm` from the old one.
    #[inline(always)]
    pub fn velocity_at(self, arm: V3<T>) -> Self {
        Self { linear: self.angular.cross_onto(arm, self.linear), angular: self.angular }
    }

    /// This impulse about a new reference point, from which the old one lies at `arm`.
    #[inline(always)]
    pub fn impulse_from(self, arm: V3<T>) -> Self {
        Self { linear: self.linear, angular: arm.cross_onto(self.linear, self.angular) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl<T: Scalar> Inertia<T> {
    /// A point mass at `arm` from the reference point.
    #[inline(always)]
    pub fn point(mass: T, arm: V3<T>) -> Self {
        Self::from_moments(mass, arm * mass, Mat3::outer(arm * mass, arm).symmetric())
    }

    /// Point masses `m` at `r` from the reference point, given as `Σ m`, `Σ m r` and `Σ m r rᵀ`.
    #[inline(always)]
    pub fn from_moments(mass: T, V3 { x, y, z }: V3<T>, second: Sym3<T>) -> Self {
        let (zero, Sym3 { xx, yy, zz, .. }) = (mass.constant(0.0), second);
        Self {
            linear: Sym3 { xx: mass, yy: mass, zz: mass, xy: zero, xz: zero, yz: zero },
            coupling: Mat3 {
                x: V3 { x: zero, y: -z, z: y },
                y: V3 { x: z, y: zero, z: -x },
                z: V3 { x: -y, y: x, z: zero },
            },
            angular: Sym3 { xx: yy + zz, yy: xx + zz, zz: xx + yy, ..-second },
        }
    }

    /// `self + weight · row rowᵀ`
    #[inline(always)]
    pub fn plus_outer(&self, row: Spatial<T>, weight: T) -> Self {
        let weighted = row * weight;
        Self {
            linear: self.linear.full().plus_outer(row.linear, weighted.linear).symmetric(),
            coupling: self.coupling.plus_outer(row.linear, weighted.angular),
            angular: self.angular.full().plus_outer(row.angular, weighted.angular).symmetric(),
        }
    }

    #[inline(always)]
    pub fn plus_diagonal(self, term: T) -> Self {
        Self {
            linear: self.linear.plus_diagonal(term),
            angular: self.angular.plus_diagonal(term),
            ..self
        }
    }

    #[inline(always)]
    pub fn apply(&self, v: Spatial<T>) -> Spatial<T> {
        self.apply_angular(v.angular)
            + Spatial {
                linear: self.linear.full().apply(v.linear),
                angular: self.coupling.transposed().apply(v.linear),
            }
    }

    /// `sum + self v`.
    #[inline(always)]
    pub fn apply_onto(&self, v: Spatial<T>, sum: Spatial<T>) -> Spatial<T> {
        let linear = self.linear.full().apply_onto(v.linear, sum.linear);
        let angular = self.coupling.transposed().apply_onto(v.linear, sum.angular);
        Spatial {
            linear: self.coupling.apply_onto(v.angular, linear),
            angular: self.angular.full().apply_onto(v.angular, angular),
        }
    }

    /// [`Self::apply`] for a vector without a linear part.
    #[inline(always)]
    pub fn apply_angular(&self, angular: V3<T>) -> Spatial<T> {
        Spatial {
            linear: self.coupling.apply(angular),
            angular: self.angular.full().apply(angular),
        }
    }

    /// By the Schur complement. The matrix must be positive definite.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        // The first division is slow, so its result is applied as late as possible.
        let (adjugate, scale) = self.linear.adjugate();
        let product = adjugate.full().times(&self.coupling);
        let reduction = self.coupling.transposed().times(&product).symmetric();
        let (angular, angular_scale) = self.angular.plus(reduction, -scale).adjugate();
        let (eliminated, angular) = (product * -scale, angular * angular_scale);
        let coupling = eliminated.times(&angular.full());
        let linear =
            coupling.times_onto(&eliminated.transposed(), &(adjugate * scale).full()).symmetric();
        Self { linear, coupling, angular }
    }

    /// This inertia about a new reference point, from which the old one lies at `arm`.
    #[inline(always)]
    pub fn seen_from(&self, arm: V3<T>) -> Self {
        let coupling = self.coupling.transposed().plus_cross(arm, &self.linear.full()).transposed();
        let angular = self.angular.full().plus_cross(arm, &self.coupling).transposed();
        Self {
            linear: self.linear,
            coupling,
            angular: angular.plus_cross(arm, &coupling).symmetric(),
        }
    }
}

impl From<Vector3<f64>> for V3<f64> {
    fn from(v: Vector3<f64>) -> Self {
        Self { x: v.x, y: v.y, z: v.z }
    }
}

impl From<V3<f64>> for Vector3<f64> {
    fn from(v: V3<f64>) -> Self {
        Self::new(v.x, v.y, v.z)
    }
}

impl From<Mat3<f64>> for Matrix3<f64> {
    fn from(m: Mat3<f64>) -> Self {
        Self::from_columns(&[m.x.into(), m.y.into(), m.z.into()])
    }
}

impl From<UnitQuaternion<f64>> for Quat<f64> {
    fn from(q: UnitQuaternion<f64>) -> Self {
        Self { w: q.w, im: q.imag().into() }
    }
}

impl From<Quat<f64>> for UnitQuaternion<f64> {
    fn from(q: Quat<f64>) -> Self {
        Self::new_unchecked(Quaternion::from_parts(q.w, q.im.into()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn vector() -> impl Strategy<Value = V3<f64>> {
        prop::array::uniform3(-1.0..1.0).prop_map(|[x, y, z]| V3 { x, y, z })
    }

    fn spatial() -> impl Strategy<Value = Spatial<f64>> {
        (vector(), vector()).prop_map(|(linear, angular)| Spatial { linear, angular })
    }

    fn inertia() -> impl Strategy<Value = Inertia<f64>> {
        (vector(), spatial())
            .prop_map(|(arm, row)| Inertia::point(2.0, arm).plus_outer(row, 3.0).plus_diagonal(0.1))
    }

    fn is_close(a: Spatial<f64>, b: Spatial<f64>) -> bool {
        (a - b).dot(a - b) < 1e-20
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_inverse_undoes_the_matrix(inertia in inertia(), v in spatial()) {
            prop_assert!(is_close(inertia.inverse().apply(inertia.apply(v)), v));
        }

        #[test]
        fn a_shifted_inertia_gives_the_same_momentum(inertia in inertia(), arm in vector(), v in spatial()) {
            let momentum = inertia.apply(v.velocity_at(arm)).impulse_from(arm);
            prop_assert!(is_close(inertia.seen_from(arm).apply(v), momentum));
        }
    }
}
