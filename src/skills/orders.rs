//! The orders that name motions and joints.

use std::sync::Arc;

use rabona_kinematics::Joints;

use super::repertoire::Repertoire;
use crate::motion::Motion;
use crate::soccer::{Handle, Order, Skills};

impl Skills {
    /// Plays a motion or its mirror image once. A fall does not end it, but another order does.
    pub fn play(&mut self, motion: Arc<Motion>, is_mirrored: bool) {
        self.set_order(Order::Play { motion, is_mirrored });
    }

    /// Drives joints towards these angles in this cycle, as fast as their motors can. The others
    /// hold still. A skill of one's own calls it in every cycle, and a fall does not end that.
    pub fn set_joints(&mut self, angles: Joints<Option<f64>>) {
        self.set_order(Order::Pose(angles));
    }

    /// The robot's motions.
    pub fn repertoire(&self) -> &Repertoire {
        self.capabilities.repertoire.downcast_ref().expect("every executor hands out a repertoire")
    }
}

impl Motion {
    /// The motion in an [`Order::Play`].
    pub(crate) fn behind(handle: &Handle) -> Arc<Self> {
        handle.clone().downcast().expect("only motions are played")
    }
}
