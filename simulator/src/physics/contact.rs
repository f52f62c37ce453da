//! How surfaces meet: the rows that a point of contact adds.

use nalgebra::Vector3;
use rabona_kinematics::Part;

use super::active_set::BoundedImpulse;
use super::algebra::{Spatial, V3};
use super::body::STEP;
use super::collider::ContactPoint;
use super::multibody::Multibody;

/// Contacts this shallow do not push apart.
const SURFACE_LAYER: f64 = 0.001;
const BOUNCE: f64 = 0.8;

/// ODE's parameters for a pair of surfaces. Friction has no limit: things only slide by `slip`,
/// in m/s per newton.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    erp: f64,
    cfm: f64,
    slip: f64,
    /// Slower impacts do not bounce.
    bounce_speed: f64,
}

impl Surface {
    pub const ROBOT_GROUND: Self =
        Self { erp: 0.4, cfm: 1e-4, slip: 0.005, bounce_speed: f64::INFINITY };
    pub const ROBOT_ROBOT: Self = Self { erp: 0.6, ..Self::ROBOT_GROUND };
    pub const ROBOT_FRAME: Self = Self { bounce_speed: 2.0, ..Self::ROBOT_ROBOT };
    pub const ROBOT_BALL: Self = Self { erp: 0.55, cfm: 0.02505, slip: 0.3025, bounce_speed: 0.8 };
    pub const BALL_GROUND: Self = Self { erp: 0.35, cfm: 0.05, ..Self::ROBOT_BALL };
    pub const BALL_FRAME: Self = Self { erp: 0.5, cfm: 0.05, slip: 0.6, bounce_speed: 1.4 };

    /// The rows for a contact whose two sides start the step parting at `separation`, in m/s.
    #[inline]
    pub fn constraint(&self, depth: f64, separation: f64) -> ContactConstraint {
        let push_out = self.erp / STEP * (depth - SURFACE_LAYER).max(0.0);
        let target = if -separation > self.bounce_speed {
            push_out.max(-BOUNCE * separation)
        } else {
            push_out
        };
        ContactConstraint {
            stiffness: STEP / self.cfm,
            friction: STEP / self.slip,
            target,
            is_active: true,
        }
    }
}

/// A contact's rows. Stiffness and friction are impulses per unit of velocity error.
#[derive(Clone, Copy, Debug)]
pub struct ContactConstraint {
    /// Along the normal, while pressed.
    pub stiffness: f64,
    /// Across the normal, pressed or not.
    pub friction: f64,
    /// The speed at which the contact wants its sides to part.
    pub target: f64,
    pub is_active: bool,
}

impl ContactConstraint {
    /// Whether the contact pulls, or is lifted although it would push.
    #[inline]
    pub fn is_violated(&self, separation: f64) -> bool {
        // Rounding must not flip a contact that carries nothing back and forth.
        const TOLERANCE: f64 = 1e-11;
        if self.is_active {
            separation > self.target + TOLERANCE
        } else {
            separation < self.target - TOLERANCE
        }
    }

    /// Along the normal.
    pub fn impulse(&self, separation: f64) -> BoundedImpulse {
        let value = if self.is_active { self.stiffness * (self.target - separation) } else { 0.0 };
        BoundedImpulse { value, low: 0.0, high: f64::INFINITY }
    }

    /// The force on the side that `normal` points to, which moves at `velocity` over the other.
    #[inline]
    pub fn force(&self, normal: V3<f64>, velocity: V3<f64>) -> Vector3<f64> {
        let separation = normal.dot(velocity);
        let push = self.impulse(separation).value;
        ((normal * push).plus(velocity.plus(normal, -separation), -self.friction) * (1.0 / STEP))
            .into()
    }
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
    #[inline]
    pub fn new(multibody: &Multibody, part: Part, point: Vector3<f64>) -> Self {
        let (body, point) = (multibody.body(part), V3::from(point));
        let velocity = body.starting_velocity().velocity_at(point - body.position).linear;
        Self { part, arm: point - multibody.reference_point(part), velocity }
    }
}

/// A contact between a multibody and the static_geometry.
#[derive(Clone, Copy, Debug)]
pub struct StaticContact {
    pub part: Part,
    /// From the part's reference point.
    pub arm: V3<f64>,
    pub point: Vector3<f64>,
    /// Towards the multibody.
    pub normal: V3<f64>,
    pub constraint: ContactConstraint,
}

impl StaticContact {
    #[inline]
    pub fn new(multibody: &Multibody, part: Part, touch: &ContactPoint, surface: &Surface) -> Self {
        let (anchor, normal) =
            (ContactAnchor::new(multibody, part, touch.point), V3::from(touch.normal));
        let constraint = surface.constraint(touch.depth, normal.dot(anchor.velocity));
        Self { part, arm: anchor.arm, point: touch.point, normal, constraint }
    }

    /// A unit impulse along the normal.
    #[inline]
    pub fn row(&self) -> Spatial<f64> {
        Spatial::impulse_at(self.arm, self.normal)
    }
}

/// A contact between two multibodies.
#[derive(Clone, Copy, Debug)]
pub struct DynamicContact {
    /// The two multibodies' places in their island.
    pub members: [usize; 2],
    pub anchors: [ContactAnchor; 2],
    /// Towards the first.
    pub normal: V3<f64>,
    pub constraint: ContactConstraint,
}
