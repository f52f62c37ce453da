//! MuJoCo's soft constraints, four rows at a time.
//!
//! A row measures one acceleration. Its force is `stiffness · (target − acceleration)`, clamped to
//! its bounds. The solver replaces that by a linear model, in which each row is either *active*,
//! and ignores its bounds, or holds the force of one bound.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};

use crate::algebra::{Quad, Scalar, aggregate};

/// A model is taken as true where it misses the force by less than this, in N or N·m.
const TOLERANCE: f64 = 1e-9;

/// MuJoCo's `solref` and `solimp`, with the default curve between the two impedances.
#[derive(Clone, Copy, Debug)]
pub struct Softness {
    /// Of the reference motion, in 1/s².
    spring: f64,
    /// Of the reference motion, in 1/s.
    pub damper: f64,
    surface_impedance: f64,
    deep_impedance: f64,
    /// The reciprocal of the depth at which the deep impedance is reached.
    steepness: f64,
}

impl Softness {
    /// The spring and damper of `solref = (0.02, 1)`: critically damped, with a time constant of 20 ms.
    pub const DEFAULT_REFERENCE: [f64; 2] = [2500.0, 100.0];
    /// The impedance at the surface and deep inside, and the depth between the two.
    pub const DEFAULT_IMPEDANCE: [f64; 3] = [0.9, 0.95, 0.001];
    pub const DEFAULT: Self = Self::new(Self::DEFAULT_REFERENCE, Self::DEFAULT_IMPEDANCE);

    pub const fn new([spring, damper]: [f64; 2], [surface, deep, width]: [f64; 3]) -> Self {
        let deep = deep.min(0.9999);
        Self {
            spring: spring / (deep * deep),
            damper: damper / deep,
            surface_impedance: surface,
            deep_impedance: deep,
            steepness: 1.0 / width,
        }
    }

    /// The stiffness of a row that is violated by `depth` and has the inverse weight `weight`, and
    /// its target when it is at rest.
    #[inline(always)]
    pub fn at_depth<T: Scalar>(&self, depth: T, weight: T) -> (T, T) {
        let one = depth.constant(1.0);
        let x = depth * self.steepness;
        let rest = (one - x).larger(depth.constant(0.0));
        let blend = x.if_below(0.5, x * x * 2.0, one - rest * rest * 2.0);
        let impedance =
            blend * (self.deep_impedance - self.surface_impedance) + self.surface_impedance;
        (impedance / ((one - impedance) * weight), impedance * depth * self.spring)
    }
}

aggregate!(
    /// Four rows. One without stiffness has no effect.
    ///
    /// The model's force is `held + slope · shortfall`, where `shortfall` is the target less the
    /// acceleration of the model's solution. The line search starts from `from_shortfall`, which
    /// the forces `from_force` bring about.
    Rows { target, stiffness, lower, upper, slope, held, shortfall, from_shortfall, from_force; }
);

impl<S: Simd> Rows<f64x4<S>> {
    /// Rows with a model in which all of them hold no force.
    #[inline(always)]
    pub fn new(target: f64x4<S>, stiffness: f64x4<S>, [lower, upper]: [f64x4<S>; 2]) -> Self {
        Self { target, stiffness, lower, upper, ..Rows::default().splat(target.simd) }
    }

    #[inline(always)]
    pub fn with_active(self, active: mask64x4<S>) -> Self {
        Self { slope: active.select(self.stiffness, self.slope), ..self }
    }

    #[inline(always)]
    fn clamped(&self, force: f64x4<S>) -> f64x4<S> {
        force.max(self.lower).min(self.upper)
    }

    #[inline(always)]
    pub fn model_force(&self) -> f64x4<S> {
        self.slope.fma(self.shortfall, self.held)
    }

    /// The model's force where the acceleration is zero.
    #[inline(always)]
    pub fn force_at_rest(&self) -> f64x4<S> {
        self.slope.fma(self.target, self.held)
    }

    /// The rows whose true force at the model's solution is not the model's.
    #[inline(always)]
    fn mistaken(&self) -> mask64x4<S> {
        (self.clamped(self.stiffness * self.shortfall) - self.model_force())
            .abs()
            .simd_gt(TOLERANCE)
    }

    /// Chooses the model that is true where the unclamped force is `force`.
    #[inline(always)]
    pub fn modelled_at(self, force: f64x4<S>) -> Self {
        let (active, zero) =
            (force.simd_gt(self.lower) & force.simd_lt(self.upper), force.constant(0.0));
        Self {
            slope: active.select(self.stiffness, zero),
            held: active.select(zero, self.clamped(force)),
            ..self
        }
    }

    /// Guesses the next model, from a `shortfall` that came about with this `force` of the row's own.
    ///
    /// When dry friction changes, its hinge gives way. So the force moves only a part of the way
    /// to the one that the shortfall asks for: the part that the hinge's weight predicts.
    #[inline(always)]
    pub fn pivoted(self, shortfall: f64x4<S>, force: f64x4<S>) -> Self {
        const PART: f64 = 1.0 - Softness::DEFAULT_IMPEDANCE[0];
        self.modelled_at((self.stiffness * shortfall - force).mul_add(PART, force))
    }

    /// Moves the start of the line search by a `fraction` of the way to the model's solution, and
    /// chooses the model that is true there.
    #[inline(always)]
    pub fn moved(self, fraction: f64) -> Self {
        let (from_shortfall, from_force) = self.along_line(fraction);
        Self { from_shortfall, from_force, ..self.modelled_at(self.stiffness * from_shortfall) }
    }

    #[inline(always)]
    fn along_line(&self, fraction: f64) -> (f64x4<S>, f64x4<S>) {
        (
            (self.shortfall - self.from_shortfall).mul_add(fraction, self.from_shortfall),
            (self.model_force() - self.from_force).mul_add(fraction, self.from_force),
        )
    }

    /// These rows' terms in the first and second derivative of the cost along the line.
    ///
    /// The cost's gradient is `M a − f − Jᵀ (true forces)`. Both ends of the line solve a model, so
    /// `M a − f` is `Jᵀ (model forces)` all along it, and the mass matrix is not needed.
    #[inline(always)]
    pub fn derivatives(&self, fraction: f64) -> [f64x4<S>; 2] {
        let (shortfall, model_force) = self.along_line(fraction);
        let (force, direction) = (self.stiffness * shortfall, self.from_shortfall - self.shortfall);
        let curvature =
            self.modelled_at(force).slope.fma(direction, self.model_force() - self.from_force);
        [direction * (model_force - self.clamped(force)), direction * curvature]
    }
}

impl Rows<Quad> {
    /// A bit for each active row.
    #[inline(always)]
    pub fn active(&self) -> u8 {
        self.slope.0.iter().rev().fold(0, |bits, &slope| bits << 1 | u8::from(slope > 0.0))
    }

    /// Takes the accelerations of the model's solution, and returns the rows that it mistakes.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, accelerations: f64x4<S>) -> mask64x4<S> {
        self.shortfall = Quad::of(self.target.load(accelerations.simd) - accelerations);
        self.load(accelerations.simd).mistaken()
    }
}
