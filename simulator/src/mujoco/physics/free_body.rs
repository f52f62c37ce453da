//! The state of the ball, or of a robot's torso.

use nalgebra::{Isometry3, UnitQuaternion, Vector3};

use super::kinematics::{MAX_SQUARE, sinc_cos};
use super::model::STEP;
use crate::algebra::{Quat, Spatial, V3};

/// A body that is faster than this, in m/s or rad/s, has blown up.
pub const BLOW_UP_SPEED: f64 = 1e4;

/// A body's pose and velocity, with MuJoCo's choice of frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FreeBody {
    /// Of its origin.
    pub position: Vector3<f64>,
    /// From its axes to the world's.
    pub orientation: UnitQuaternion<f64>,
    /// Of its origin, in world axes.
    pub velocity: Vector3<f64>,
    /// In its own axes, as a gyroscope measures it.
    pub angular_velocity: Vector3<f64>,
}

impl FreeBody {
    /// A body that does not move.
    pub fn at_rest(position: Vector3<f64>, orientation: UnitQuaternion<f64>) -> Self {
        Self {
            position,
            orientation,
            velocity: Vector3::zeros(),
            angular_velocity: Vector3::zeros(),
        }
    }

    /// Its frame in the world's.
    pub fn pose(&self) -> Isometry3<f64> {
        Isometry3::from_parts(self.position.into(), self.orientation)
    }

    /// About its origin, in world axes.
    #[inline(always)]
    pub(super) fn spatial_velocity(&self) -> Spatial<f64> {
        Spatial {
            linear: self.velocity.into(),
            angular: (self.orientation * self.angular_velocity).into(),
        }
    }

    /// The state a step later, unless it blows up. `acceleration` is in world axes.
    #[inline(always)]
    pub(super) fn advanced(&self, acceleration: Spatial<f64>) -> Option<Self> {
        let velocity = self.velocity + Vector3::from(acceleration.linear) * STEP;
        let angular_velocity = self.angular_velocity
            + self.orientation.inverse_transform_vector(&acceleration.angular.into()) * STEP;
        let is_sane = velocity.norm_squared() + angular_velocity.norm_squared()
            < BLOW_UP_SPEED * BLOW_UP_SPEED;
        if !is_sane {
            return None;
        }
        let half_turn = V3::from(angular_velocity) * (STEP / 2.0);
        let turn = match half_turn.dot(half_turn) {
            square @ ..=MAX_SQUARE => {
                let (sinc, cos) = sinc_cos(square);
                Quat { w: cos, im: half_turn * sinc }.into()
            }
            _ => UnitQuaternion::from_scaled_axis(angular_velocity * STEP),
        };
        let mut orientation = self.orientation * turn;
        orientation.renormalize_fast();
        Some(Self {
            position: self.position + velocity * STEP,
            orientation,
            velocity,
            angular_velocity,
        })
    }

    pub(super) fn stopped(&self) -> Self {
        Self::at_rest(self.position, self.orientation)
    }
}
