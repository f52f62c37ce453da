//! The constraints that contacts add, with ODE's surface parameters.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::Vector3;
use rabona_kinematics::Part;

use super::active_set::BoundedImpulse;
use super::body::STEP;
use super::collider::ContactPatch;
use super::multibody::{Multibody, PadLoad};
use crate::algebra::{Inertia, Mat3, Quad, Scalar, Spatial, V3};

/// Penetration up to this depth, in metres, is not corrected.
const SURFACE_LAYER: f64 = 0.001;
const RESTITUTION: f64 = 0.8;
/// In m/s. It keeps rounding from toggling a contact that carries no load.
const TOLERANCE: f64 = 1e-11;

/// ODE's parameters for a pair of surfaces.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    erp: f64,
    cfm: f64,
    /// Sliding speed per tangential force, in m/s per newton. Friction has no Coulomb limit.
    slip: f64,
    /// Impacts slower than this, in m/s, do not bounce.
    bounce_speed: f64,
}

impl Surface {
    pub const ROBOT_GROUND: Self =
        Self { erp: 0.4, cfm: 1e-4, slip: 0.005, bounce_speed: f64::INFINITY };
    pub const ROBOT_ROBOT: Self = Self { erp: 0.6, ..Self::ROBOT_GROUND };
    pub const ROBOT_OBSTACLE: Self = Self { bounce_speed: 2.0, ..Self::ROBOT_ROBOT };
    pub const ROBOT_BALL: Self = Self { erp: 0.55, cfm: 0.02505, slip: 0.3025, bounce_speed: 0.8 };
    pub const BALL_GROUND: Self = Self { erp: 0.35, cfm: 0.05, ..Self::ROBOT_BALL };
    pub const BALL_OBSTACLE: Self = Self { erp: 0.5, cfm: 0.05, slip: 0.6, bounce_speed: 1.4 };

    /// Impulse per unit of velocity error along the normal, while the contact is active.
    #[inline(always)]
    pub fn stiffness(&self) -> f64 {
        STEP / self.cfm
    }

    /// Impulse per unit of sliding velocity, whether the contact is active or not.
    #[inline(always)]
    pub fn friction(&self) -> f64 {
        STEP / self.slip
    }

    /// The separation speed that a contact aims for, given its speed at the start of the step.
    #[inline(always)]
    pub fn target_speed<T: Scalar>(&self, depth: T, separation: T) -> T {
        let zero = depth.constant(0.0);
        let correction = (depth + -SURFACE_LAYER).larger(zero) * (self.erp / STEP);
        correction.larger(separation.if_below(-self.bounce_speed, separation * -RESTITUTION, zero))
    }
}

/// Up to four points of contact between one part and the static geometry, one in each lane.
///
/// A point is *active* while it pushes along the normal.
#[derive(Clone, Copy, Debug)]
pub struct StaticContact {
    pub part: Part,
    /// A bit for each active point.
    pub active: u8,
    /// A bit for each lane that holds a point.
    present: u8,
    stiffness: f64,
    friction: f64,
    /// The part's reference point.
    origin: V3<f64>,
    /// Towards the part.
    normal: V3<f64>,
    /// From `origin` to each point.
    arms: V3<Quad>,
    target_speeds: Quad,
}

impl StaticContact {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        multibody: &Multibody,
        part: Part,
        patch: &ContactPatch,
        surface: &Surface,
    ) -> Self {
        let (body, origin) = (multibody.body(part), multibody.reference_point(part));
        let (points, depths) = (patch.points.load(simd), patch.depths.load(simd));
        let velocity = body.starting_velocity().splat(simd);
        let velocities = velocity.velocity_at(points - body.position.splat(simd)).linear;
        let separation = patch.normal.splat(simd).dot(velocities);
        Self {
            part,
            active: 0,
            present: depths.simd_ge(0.0).to_bitmask() as u8,
            stiffness: surface.stiffness(),
            friction: surface.friction(),
            origin,
            normal: patch.normal,
            arms: (points - origin.splat(simd)).store(),
            target_speeds: Quad::of(surface.target_speed(depths, separation)),
        }
    }

    /// Activates the points that would push at the part's `predicted` velocity, as a first guess.
    /// Returns what the contact adds to the part's inertia and momentum.
    #[inline(always)]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        predicted: Spatial<f64>,
    ) -> (Inertia<f64>, Spatial<f64>) {
        self.active = self.violated(simd, predicted);
        let stiffnesses = in_lanes(simd, self.active, self.stiffness);
        // Friction acts as point masses, less their effect along the normal.
        let (arms, masses) = (self.arms.load(simd), in_lanes(simd, self.present, self.friction));
        let second_moment = Mat3::outer(arms * masses, arms).symmetric().sum_of_lanes();
        let point_masses = Inertia::from_moments(
            masses.reduce_sum(),
            (arms * masses).sum_of_lanes(),
            second_moment,
        );
        (
            point_masses + self.normal_inertia(simd, stiffnesses - masses),
            self.bias(simd, stiffnesses),
        )
    }

    /// Toggles some points, and returns the change in the part's inertia and momentum.
    #[inline(always)]
    pub fn toggle<S: Simd>(&mut self, simd: S, points: u8) -> (Inertia<f64>, Spatial<f64>) {
        self.active ^= points;
        let change = in_lanes(simd, points & self.active, self.stiffness)
            - in_lanes(simd, points & !self.active, self.stiffness);
        (self.normal_inertia(simd, change), self.bias(simd, change))
    }

    /// The points that are active but pull, or inactive but would push, at the part's `velocity`.
    #[inline(always)]
    pub fn violated<S: Simd>(&self, simd: S, velocity: Spatial<f64>) -> u8 {
        let excess = self.jacobians(simd).dot(velocity.splat(simd)) - self.target_speeds.load(simd);
        let pulling = excess.simd_gt(TOLERANCE).to_bitmask() as u8;
        let penetrating = excess.simd_lt(-TOLERANCE).to_bitmask() as u8;
        self.active & pulling | self.present & !self.active & penetrating
    }

    /// One point's impulse along the normal.
    pub fn impulse(&self, lane: usize, velocity: Spatial<f64>) -> BoundedImpulse {
        let separation = self.normal.dot(velocity.velocity_at(self.arms.lane(lane)).linear);
        let stiffness = if self.active >> lane & 1 == 1 { self.stiffness } else { 0.0 };
        BoundedImpulse::push(stiffness * (self.target_speeds[lane] - separation))
    }

    /// Adds the forces on the part, which moves at `velocity`, to a force sensor.
    #[inline(always)]
    pub fn add_load<S: Simd>(&self, simd: S, velocity: Spatial<f64>, load: &mut PadLoad) {
        let (arms, normal) = (self.arms.load(simd), self.normal.splat(simd));
        let velocities = velocity.splat(simd).velocity_at(arms).linear;
        let separation = normal.dot(velocities);
        let push = (self.target_speeds.load(simd) - separation)
            * in_lanes(simd, self.active, self.stiffness * (1.0 / STEP));
        let drag = in_lanes(simd, self.present, self.friction * (1.0 / STEP));
        let forces = (normal * push).plus(velocities.plus(normal, -separation), -drag);
        let magnitudes = forces.dot(forces).sqrt();
        let points = arms + self.origin.splat(simd);
        load.is_touching = true;
        load.force += Vector3::from(forces.sum_of_lanes());
        load.weight += magnitudes.reduce_sum();
        load.weighted_points += Vector3::from((points * magnitudes).sum_of_lanes());
    }

    /// A unit impulse along the normal at each point.
    #[inline(always)]
    fn jacobians<S: Simd>(&self, simd: S) -> Spatial<f64x4<S>> {
        Spatial::impulse_at(self.arms.load(simd), self.normal.splat(simd))
    }

    /// The sum of `weight · target speed · J` over the points.
    #[inline(always)]
    fn bias<S: Simd>(&self, simd: S, weights: f64x4<S>) -> Spatial<f64> {
        let impulses = weights * self.target_speeds.load(simd);
        Spatial {
            linear: self.normal * impulses.reduce_sum(),
            angular: (self.jacobians(simd).angular * impulses).sum_of_lanes(),
        }
    }

    /// The sum of `weight · J Jᵀ` over the points. They share a normal, which saves most of it.
    #[inline(always)]
    fn normal_inertia<S: Simd>(&self, simd: S, weights: f64x4<S>) -> Inertia<f64> {
        let moments = self.jacobians(simd).angular;
        let weighted = moments * weights;
        Inertia {
            linear: Mat3::outer(self.normal * weights.reduce_sum(), self.normal).symmetric(),
            coupling: Mat3::outer(self.normal, weighted.sum_of_lanes()),
            angular: Mat3::outer(weighted, moments).symmetric().sum_of_lanes(),
        }
    }
}

/// `value` in the lanes whose bit is set, and zero in the others.
#[inline(always)]
fn in_lanes<S: Simd>(simd: S, bits: u8, value: f64) -> f64x4<S> {
    mask64x4::from_bitmask(simd, bits.into())
        .select(f64x4::splat(simd, value), f64x4::splat(simd, 0.0))
}

/// A point on a part of a multibody.
#[derive(Clone, Copy, Debug)]
pub struct ContactAnchor {
    pub part: Part,
    /// From the part's reference point.
    pub arm: V3<f64>,
    /// At the start of the step.
    pub velocity: V3<f64>,
}

impl ContactAnchor {
    pub fn new(multibody: &Multibody, part: Part, point: Vector3<f64>) -> Self {
        let (body, point) = (multibody.body(part), V3::from(point));
        let velocity = body.starting_velocity().velocity_at(point - body.position).linear;
        Self { part, arm: point - multibody.reference_point(part), velocity }
    }
}

/// A point of contact between two multibodies.
#[derive(Clone, Copy, Debug)]
pub struct DynamicContact {
    /// The two multibodies' indices in their island.
    pub members: [usize; 2],
    pub anchors: [ContactAnchor; 2],
    /// Towards the first.
    pub normal: V3<f64>,
    pub surface: &'static Surface,
    pub target_speed: f64,
    /// Whether it pushes along the normal.
    pub is_active: bool,
}

impl DynamicContact {
    /// Whether it is active but pulls, or inactive but would push, at this separation speed.
    pub fn is_violated(&self, separation: f64) -> bool {
        match self.is_active {
            true => separation > self.target_speed + TOLERANCE,
            false => separation < self.target_speed - TOLERANCE,
        }
    }

    /// The impulse along the normal.
    pub fn impulse(&self, separation: f64) -> BoundedImpulse {
        let stiffness = if self.is_active { self.surface.stiffness() } else { 0.0 };
        BoundedImpulse::push(stiffness * (self.target_speed - separation))
    }
}
