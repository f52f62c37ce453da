//! Turns a point of contact into the rows of MuJoCo's friction pyramid.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::rows::{Rows, Softness};
use super::shapes::ContactPoint;
use crate::algebra::{Quad, Scalar, Spatial, V3};

/// The ball's resistance to spinning and rolling, in metres.
const TORSIONAL_FRICTION: f64 = 0.01;
const BALL_REFERENCE: [f64; 2] = [5000.0, 20.0];
const FOOT_IMPEDANCE: [f64; 3] = [0.015, 1.0, 0.015];

/// What a collider is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// The ground and the goals.
    Static,
    Limb,
    Foot,
    Ball,
}

/// How two surfaces behave where they touch.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    softness: Softness,
    friction: f64,
    /// How many groups of four rows a point has: one against sliding, and for the ball two more,
    /// against rolling and spinning.
    pub groups: usize,
}

impl Material {
    /// A moving surface has priority over a static one. Between equals, MuJoCo takes the mean
    /// impedance, the higher friction, and the ball's reference motion.
    #[inline(always)]
    pub fn between(a: Surface, b: Surface) -> &'static Self {
        use Surface::{Ball, Foot, Limb, Static};
        const HARD: [f64; 3] = Softness::DEFAULT_IMPEDANCE;
        const MIXED: [f64; 3] = mean(HARD, FOOT_IMPEDANCE);
        match (a, b) {
            (Ball, Static) | (Static, Ball) => &const { Self::with_ball(0.4, HARD) },
            (Ball, Foot) | (Foot, Ball) => &const { Self::with_ball(1.0, MIXED) },
            (Ball, _) | (_, Ball) => &const { Self::with_ball(1.0, HARD) },
            (Foot, Limb) | (Limb, Foot) => &const { Self::without_ball(MIXED) },
            (Foot, _) | (_, Foot) => &const { Self::without_ball(FOOT_IMPEDANCE) },
            _ => &const { Self::without_ball(HARD) },
        }
    }

    const fn with_ball(friction: f64, impedance: [f64; 3]) -> Self {
        Self { softness: Softness::new(BALL_REFERENCE, impedance), friction, groups: 3 }
    }

    const fn without_ball(impedance: [f64; 3]) -> Self {
        Self {
            softness: Softness::new(Softness::DEFAULT_REFERENCE, impedance),
            friction: 1.0,
            groups: 1,
        }
    }
}

const fn mean(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[0].midpoint(b[0]), a[1].midpoint(b[1]), a[2].midpoint(b[2])]
}

/// The pyramid at one point. Each row pushes along the normal, and to one side of one direction of
/// friction.
pub struct Pyramid<'a> {
    contact: &'a ContactPoint,
    material: &'a Material,
    stiffness: f64,
    target_at_rest: f64,
}

impl<'a> Pyramid<'a> {
    /// `weight` is the sum of the two bodies' inverse weights.
    #[inline(always)]
    pub fn new(contact: &'a ContactPoint, material: &'a Material, weight: f64) -> Self {
        let square = material.friction * material.friction;
        let weight = 2.0 * square * (1.0 + square) * weight;
        let (stiffness, target_at_rest) = material.softness.at_depth(contact.depth, weight);
        Self { contact, material, stiffness, target_at_rest }
    }

    /// What a unit force in each row of a group does to the first body, about `origin`.
    #[inline(always)]
    pub fn wrenches<S: Simd>(&self, simd: S, group: usize, origin: V3<f64>) -> Spatial<f64x4<S>> {
        let normal = V3::from(self.contact.normal).splat(simd);
        let tangent = V3::from(self.contact.tangent).splat(simd);
        let first = Quad([1.0, -1.0, 0.0, 0.0]).load(simd);
        let second = Quad([0.0, 0.0, 1.0, -1.0]).load(simd);
        let sideways = (tangent * first).plus(normal.cross(tangent), second);
        let (linear, angular) = match group {
            0 => (
                normal.plus(sideways, first.constant(self.material.friction)),
                V3::default().splat(simd),
            ),
            1 => (normal, sideways.scaled(TORSIONAL_FRICTION)),
            _ => (normal, normal * (first * TORSIONAL_FRICTION)),
        };
        Spatial { linear, angular }
            .impulse_from((V3::from(self.contact.point) - origin).splat(simd))
    }

    /// A group's rows, along which the bodies part at `speeds`.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, group: usize, speeds: f64x4<S>) -> Rows<f64x4<S>> {
        // Spinning takes only two rows.
        let used = Quad(if group == 2 { [1.0, 1.0, 0.0, 0.0] } else { [1.0; 4] }).load(speeds.simd);
        let target = speeds.mul_add(-self.material.softness.damper, self.target_at_rest);
        Rows::new(
            target,
            used * self.stiffness,
            [speeds.constant(0.0), speeds.constant(f64::INFINITY)],
        )
    }
}
