//! Solves `M a = f` for one robot in linear time, by the articulated-body algorithm.
//!
//! All spatial quantities are in world axes and about the root's origin, so nothing is transformed
//! between links. Accelerations are those that the generalised accelerations cause: the terms of
//! velocity are part of the forces.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};

use super::layout::{NECK_ROW, PerJoint, ROWS, Slot, arm_lanes};
use crate::algebra::{Inertia, Quad, Scalar, Spatial, aggregate, align_stack};

aggregate!(
    /// A body, or a subtree, that obeys `inertia · acceleration = force`.
    Load { ; inertia: Inertia, force: Spatial }
);
aggregate!(
    /// An eliminated hinge. Its acceleration is `free − gain · (the parent's acceleration)`, and a
    /// unit of torque adds `mobility` to `free`.
    Pivot { mobility, free; gain: Spatial }
);

/// What the hinges add to the equations: `inertia` to the diagonal, and `torque` to the forces.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointLoads {
    pub inertia: PerJoint,
    pub torque: PerJoint,
}

/// A robot's equations of motion, or the ball's, which is a root without limbs.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub has_limbs: bool,
    /// Each hinge's motion at unit speed.
    pub axes: [Spatial<Quad>; ROWS],
    pub loads: [Load<Quad>; ROWS],
    pivots: [Pivot<Quad>; ROWS],
    root_mobility: Inertia<f64>,
    pub root_acceleration: Spatial<f64>,
    pub joint_accelerations: PerJoint,
    link_accelerations: [Spatial<Quad>; ROWS],
}

impl<T: Scalar> Load<T> {
    /// Turns this subtree into what its parent feels of it through a hinge.
    #[inline(always)]
    fn eliminate(&mut self, axis: Spatial<T>, inertia: T, torque: T) -> Pivot<T> {
        let momentum = self.inertia.apply(axis);
        let mobility = inertia.constant(1.0) / (axis.dot(momentum) + inertia);
        let free = (axis.dot(self.force) + torque) * mobility;
        self.inertia = self.inertia.plus_outer(momentum, -mobility);
        self.force = self.force.plus(momentum, -free);
        Pivot { mobility, free, gain: momentum * mobility }
    }
}

impl Tree {
    /// The sweep from the leaves to the root, which finds the root's acceleration.
    pub fn eliminate(&mut self, level: Level, joints: &JointLoads) {
        dispatch!(level, simd => {
            align_stack();
            let mut root = self.loads[Slot::ROOT.row].lane(Slot::ROOT.lane);
            if self.has_limbs {
                root = root + self.eliminate_limbs(simd, joints);
            }
            self.root_mobility = root.inertia.inverse();
            self.root_acceleration = self.root_mobility.apply(root.force);
        });
    }

    #[inline(always)]
    fn eliminate_limbs<S: Simd>(&mut self, simd: S, joints: &JointLoads) -> Load<f64> {
        let nothing = Load::default().splat(simd);
        let (mut subtrees, mut head) = (nothing, Load::default());
        for row in (0..ROWS).rev() {
            subtrees = subtrees + self.loads[row].load(simd);
            let (inertia, torque) = (joints.inertia[row].load(simd), joints.torque[row].load(simd));
            self.pivots[row] =
                subtrees.eliminate(self.axes[row].load(simd), inertia, torque).store();
            if row == NECK_ROW {
                head = subtrees.store();
                subtrees = subtrees.except(arm_lanes(simd), &nothing);
            }
        }
        // The sweep has passed the waist before it knew the legs, so its pivot is done again.
        let (limbs, Slot { row, lane }) = (subtrees.store(), Slot::WAIST);
        let mut waist = self.loads[row].lane(lane) + limbs.lane(0) + limbs.lane(1);
        let (inertia, torque) = (joints.inertia[row][lane], joints.torque[row][lane]);
        let pivot = waist.eliminate(self.axes[row].lane(lane), inertia, torque);
        self.pivots[row].set_lane(lane, &pivot);
        waist + (head.lane(Slot::NECK.lane) + limbs.lane(2) + limbs.lane(3))
    }

    /// The sweep from the root to the leaves, which finds all other accelerations.
    #[inline(always)]
    pub fn substitute<S: Simd>(&mut self, simd: S) {
        let root = self.root_acceleration.splat(simd);
        if !self.has_limbs {
            self.link_accelerations[Slot::ROOT.row] = root.store();
            return;
        }
        let Slot { row, lane } = Slot::WAIST;
        let waist = self.pivots[row].lane(lane).splat(simd);
        let mut links =
            root.plus(self.axes[row].lane(lane).splat(simd), waist.free - waist.gain.dot(root));
        for row in 0..ROWS {
            if row == 0 || row == NECK_ROW {
                links = links.except(arm_lanes(simd), &root);
            }
            let pivot = self.pivots[row].load(simd);
            let joints = pivot.free - pivot.gain.dot(links);
            links = links.plus(self.axes[row].load(simd), joints);
            self.joint_accelerations[row] = Quad::of(joints);
            self.link_accelerations[row] = links.store();
        }
    }

    #[inline(always)]
    pub fn acceleration(&self, slot: Slot) -> Spatial<f64> {
        self.link_accelerations[slot.row].lane(slot.lane)
    }

    /// Eliminates four wrenches on one link, as [`Self::eliminate`] has eliminated the forces.
    #[inline(always)]
    pub fn respond<S: Simd>(
        &self,
        simd: S,
        mut slot: Slot,
        wrenches: &Spatial<Quad>,
        response: &mut Response,
    ) {
        let mut wrenches = wrenches.load(simd);
        response.hinges.clear();
        while let Some(parent) = slot.parent() {
            let pivot = self.pivots[slot.row].lane(slot.lane).splat(simd);
            let torque = wrenches.dot(self.axes[slot.row].lane(slot.lane).splat(simd));
            wrenches = wrenches.plus(pivot.gain, -torque);
            let (torque, acceleration) = (Quad::of(torque), Quad::of(torque * pivot.mobility));
            response.hinges.push(HingeResponse { slot, torque, acceleration });
            slot = parent;
        }
        response.root_wrench = wrenches.store();
        response.root_acceleration = self.root_mobility.splat(simd).apply(wrenches).store();
    }

    /// The link's acceleration along each of the wrenches, if the tree were substituted now.
    #[inline(always)]
    pub fn acceleration_along<S: Simd>(&self, simd: S, response: &Response) -> f64x4<S> {
        let mut sum = response.root_wrench.load(simd).dot(self.root_acceleration.splat(simd));
        for HingeResponse { slot, torque, .. } in &response.hinges {
            sum = torque.load(simd).mul_add(self.pivots[slot.row].free[slot.lane], sum);
        }
        sum
    }

    /// Adds multiples of the wrenches to the eliminated equations.
    #[inline(always)]
    pub fn apply<S: Simd>(&mut self, simd: S, response: &Response, forces: f64x4<S>) {
        for HingeResponse { slot, acceleration, .. } in &response.hinges {
            self.pivots[slot.row].free[slot.lane] +=
                (acceleration.load(simd) * forces).reduce_sum();
        }
        let change = response.root_acceleration.load(simd) * forces;
        self.root_acceleration = self.root_acceleration + change.sum_of_lanes();
    }
}

/// What four wrenches on one link, one in each lane, do to an eliminated tree.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// From the link towards the root.
    hinges: ArrayVec<HingeResponse, { ROWS + 1 }>,
    root_wrench: Spatial<Quad>,
    root_acceleration: Spatial<Quad>,
}

#[derive(Clone, Copy, Debug)]
struct HingeResponse {
    slot: Slot,
    torque: Quad,
    acceleration: Quad,
}

impl Response {
    /// The acceleration along each of these wrenches that one of `other`'s causes in the same tree.
    #[inline(always)]
    pub fn mobility<S: Simd>(&self, simd: S, other: &Self, lane: usize) -> f64x4<S> {
        let mut sum =
            self.root_wrench.load(simd).dot(other.root_acceleration.lane(lane).splat(simd));
        for (own, others) in self.hinges.iter().rev().zip(other.hinges.iter().rev()) {
            if own.slot != others.slot {
                break;
            }
            sum = own.torque.load(simd).mul_add(others.acceleration[lane], sum);
        }
        sum
    }
}
