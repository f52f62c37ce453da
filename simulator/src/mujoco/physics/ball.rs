//! The ball's state.

use nalgebra::{UnitQuaternion, Vector3};

use super::free_body::FreeBody;
use super::model::BALL_RADIUS;
use super::warm_start::ActiveRows;
use crate::algebra::Spatial;

/// The ball. By default it lies on the centre spot.
#[derive(Clone, Debug)]
pub struct Ball {
    pub(super) state: FreeBody,
    sensed: FreeBody,
    pub(super) active_rows: ActiveRows,
}

impl Default for Ball {
    fn default() -> Self {
        Self::new(FreeBody::at_rest(Vector3::z() * BALL_RADIUS, UnitQuaternion::identity()))
    }
}

impl Ball {
    fn new(state: FreeBody) -> Self {
        Self { state, sensed: state, active_rows: ActiveRows::default() }
    }

    /// Its state now.
    pub fn state(&self) -> FreeBody {
        self.state
    }

    /// Its state before the last step, which is what the server's cameras and referee see.
    pub fn sensed(&self) -> FreeBody {
        self.sensed
    }

    /// Replaces its state, and what is sensed of it.
    pub fn place(&mut self, state: FreeBody) {
        *self = Self::new(state);
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, acceleration: Spatial<f64>) {
        self.sensed = self.state;
        self.state = self.state.advanced(acceleration).unwrap_or_else(|| self.state.stopped());
    }
}
