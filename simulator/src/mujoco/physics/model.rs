//! The T1's and the ball's constants, in the form in which a step reads them.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use rabona_kinematics::t1::{HINGES, MASSES, MassProperties};

use super::air::Drag;
use super::layout::{ROWS, Slot};
use crate::algebra::{Quad, Quat, Scalar, V3, aggregate};

/// The length of a step, in seconds.
pub const STEP: f64 = 0.005;
/// In metres.
pub const BALL_RADIUS: f64 = 0.11;
/// In kilograms.
pub const BALL_MASS: f64 = 0.41;
/// In m/s².
pub const GRAVITY: f64 = 9.81;

aggregate!(
    /// A hinge. `offset` is in the parent's frame, and `principal_axis` is `axis` in the child's
    /// principal axes.
    Hinge { bias, low_stop, high_stop, max_torque; offset: V3, axis: V3, principal_axis: V3 }
);
aggregate!(
    /// A rigid body, in its principal axes. `spread` is `Σ m r²` along each of them.
    RigidBody { mass; principal_axes: Quat, centre: V3, moments: V3, spread: V3, drag: Drag }
);

pub struct Model {
    pub hinges: [Hinge<Quad>; ROWS],
    pub links: [RigidBody<Quad>; ROWS],
    pub ball: RigidBody<f64>,
}

pub static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let ball = MassProperties {
        mass: BALL_MASS,
        centre: Vector3::zeros(),
        moments: Vector3::repeat(0.4 * BALL_MASS * BALL_RADIUS * BALL_RADIUS),
        principal_axes: [1.0, 0.0, 0.0, 0.0],
    };
    let mut model =
        Model { hinges: Default::default(), links: Default::default(), ball: rigid_body(&ball) };
    for (link, properties) in MASSES.iter().enumerate() {
        let Slot { row, lane } = Slot::of_link(link);
        model.links[row].set_lane(lane, &rigid_body(properties));
    }
    for (joint, hinge) in HINGES.iter().enumerate() {
        let Slot { row, lane } = Slot::of_joint(joint);
        let to_principal = rotation(MASSES[joint + 1].principal_axes).inverse();
        let hinge = Hinge {
            bias: hinge.bias,
            low_stop: hinge.range[0],
            high_stop: hinge.range[1],
            max_torque: hinge.max_torque,
            offset: hinge.offset.into(),
            axis: hinge.axis.into(),
            principal_axis: (to_principal * hinge.axis).into(),
        };
        model.hinges[row].set_lane(lane, &hinge);
    }
    model
});

pub fn rotation([w, x, y, z]: [f64; 4]) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z))
}

fn rigid_body(properties: &MassProperties) -> RigidBody<f64> {
    let &MassProperties { mass, centre, moments, principal_axes } = properties;
    let principal_axes = rotation(principal_axes);
    let spread = (-moments).add_scalar(moments.sum() / 2.0);
    RigidBody {
        mass,
        principal_axes: principal_axes.into(),
        centre: (principal_axes.inverse() * centre).into(),
        moments: moments.into(),
        spread: spread.into(),
        drag: Drag::of_box(spread.map(|spread| (12.0 * spread / mass).sqrt())),
    }
}
