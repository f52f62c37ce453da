//! The equations of one robot, or of the ball, with the constraints that involve no second body.
//!
//! An active row of a hinge adds to the diagonal of the mass matrix, and one of a contact with the
//! ground adds to the inertia of one link. So the matrix stays that of a tree.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};
use rabona_kinematics::t1::{ARMATURE, DAMPING, DRY_FRICTION};

use super::ball::Ball;
use super::colliders::{COLLIDER_COUNT, Colliders, Properties};
use super::contact::{Material, Pyramid, Surface};
use super::dynamics::{load_ball, load_robot};
use super::layout::{PerJoint, ROWS, Slot};
use super::model::{MODEL, STEP};
use super::robot::Robot;
use super::rows::{Rows, Softness};
use super::shapes::ContactPoint;
use super::tree::{JointLoads, Load, Tree};
use super::warm_start::{ActiveRows, ContactKey};
use super::weights::WEIGHTS;
use crate::algebra::{LANES, Quad, Scalar, Spatial, V3, align_stack};

/// Room for the groups of rows of a robot that lies in a corner of the goal.
const RESERVED_GROUPS: usize = 128;

/// The contacts of one collider with the ground and the goals.
struct Patch {
    collider: usize,
    slot: Slot,
    /// The link's own load, without the contacts.
    rigid: Load<f64>,
    /// In [`System::contacts`].
    groups: Range<usize>,
}

struct ContactGroup {
    wrenches: Spatial<Quad>,
    key: ContactKey,
}

pub struct System {
    pub tree: Tree,
    /// The root's origin in the world, to which spatial quantities refer.
    pub origin: V3<f64>,
    pub colliders: Colliders,
    velocities: [Spatial<Quad>; ROWS],
    /// Of the motors, and of viscous friction.
    torques: PerJoint,
    /// The groups of `hinge_rows`, and then those of `contacts`.
    pub rows: Vec<Rows<Quad>>,
    /// For each group of constraints on hinges, the row of their slots. Dry friction comes first.
    hinge_rows: ArrayVec<usize, { 2 * ROWS }>,
    contacts: Vec<ContactGroup>,
    patches: ArrayVec<Patch, COLLIDER_COUNT>,
}

impl Default for System {
    fn default() -> Self {
        Self {
            tree: Tree::default(),
            origin: V3::default(),
            colliders: Colliders::default(),
            velocities: Default::default(),
            torques: Default::default(),
            rows: Vec::with_capacity(RESERVED_GROUPS),
            hinge_rows: ArrayVec::new(),
            contacts: Vec::with_capacity(RESERVED_GROUPS),
            patches: ArrayVec::new(),
        }
    }
}

impl System {
    fn clear(&mut self, origin: V3<f64>) {
        self.origin = origin;
        self.rows.clear();
        self.hinge_rows.clear();
        self.contacts.clear();
        self.patches.clear();
    }

    pub fn assemble_ball(&mut self, level: Level, ball: &Ball) {
        self.clear(ball.state.position.into());
        dispatch!(level, simd => load_ball(simd, &ball.state, &mut self.tree, &mut self.velocities));
    }

    pub fn assemble_robot(&mut self, level: Level, robot: &mut Robot) {
        self.clear(robot.state.torso.position.into());
        dispatch!(level, simd => {
            align_stack();
            robot.begin_step(simd);
            let links = &robot.last_step.links;
            self.colliders.place(simd, self.origin, links);
            self.add_hinge_rows(simd, robot);
            let (torso, speeds) = (&robot.state.torso, &robot.state.speeds);
            load_robot(simd, torso, speeds, links, &mut self.tree, &mut self.velocities);
        });
    }

    #[inline(always)]
    fn add_hinge_rows<S: Simd>(&mut self, simd: S, robot: &Robot) {
        let (state, last_step, weights) = (&robot.state, &robot.last_step, &WEIGHTS.hinges);
        let (softness, zero) = (Softness::DEFAULT, f64x4::splat(simd, 0.0));
        for (row, weight) in weights.iter().enumerate() {
            let speed = state.speeds[row].load(simd);
            self.torques[row] =
                Quad::of(speed.mul_add(-DAMPING, last_step.motor_torques[row].load(simd)));
            let (stiffness, _) = softness.at_depth(zero, weight.load(simd));
            let bounds = [zero.constant(-DRY_FRICTION), zero.constant(DRY_FRICTION)];
            let friction = Rows::new(speed * -softness.damper, stiffness, bounds);
            let shortfall = friction.target - last_step.joint_accelerations[row].load(simd);
            self.rows.push(
                friction.pivoted(shortfall, last_step.friction_torques[row].load(simd)).store(),
            );
            self.hinge_rows.push(row);
        }
        for (row, hinge) in MODEL.hinges.iter().enumerate() {
            let (angle, hinge) = (state.angles[row].load(simd), hinge.load(simd));
            let excess = angle - angle.max(hinge.low_stop).min(hinge.high_stop);
            let (is_low, is_high) = (excess.simd_lt(0.0), excess.simd_gt(0.0));
            if (is_low | is_high).any_true() {
                let (stiffness, push) = softness.at_depth(excess.abs(), weights[row].load(simd));
                let target =
                    state.speeds[row].load(simd).mul_add(-softness.damper, push.copysign(-excess));
                let unbounded = zero.constant(f64::INFINITY);
                let bounds = [is_high.select(-unbounded, zero), is_low.select(unbounded, zero)];
                self.rows.push(
                    Rows::new(target, stiffness, bounds).with_active(is_low | is_high).store(),
                );
                self.hinge_rows.push(row);
            }
        }
    }

    /// Adds contacts of a collider with the static shape number `other`. All of one collider's must
    /// come before the next one's.
    pub fn add_static_contacts(
        &mut self,
        level: Level,
        collider: &Properties,
        other: usize,
        points: &[ContactPoint],
        active_rows: &ActiveRows,
    ) {
        let (slot, first) = (collider.slot, self.contacts.len());
        let material = Material::between(collider.surface, Surface::Static);
        dispatch!(level, simd => {
            let velocity = self.velocity(slot).splat(simd);
            for point in points {
                let pyramid = Pyramid::new(point, material, collider.weight);
                for group in 0..material.groups {
                    let key = ContactKey::new(collider.index, other, point.feature).of_group(group);
                    let wrenches = pyramid.wrenches(simd, group, self.origin);
                    let active = mask64x4::from_bitmask(simd, active_rows.guess(key).into());
                    self.rows.push(pyramid.rows(group, wrenches.dot(velocity)).with_active(active).store());
                    self.contacts.push(ContactGroup { wrenches: wrenches.store(), key });
                }
            }
        });
        match self.patches.last_mut() {
            Some(patch) if patch.slot == slot => patch.groups.end = self.contacts.len(),
            _ if points.is_empty() => {}
            _ => self.patches.push(Patch {
                collider: collider.index,
                slot,
                rigid: self.tree.loads[slot.row].lane(slot.lane),
                groups: first..self.contacts.len(),
            }),
        }
    }

    #[inline(always)]
    pub fn velocity(&self, slot: Slot) -> Spatial<f64> {
        self.velocities[slot.row].lane(slot.lane)
    }

    /// Adds the rows' present model to the tree, and eliminates it.
    pub fn eliminate(&mut self, level: Level) {
        let mut joints =
            JointLoads { inertia: [Quad([ARMATURE; LANES]); ROWS], torque: self.torques };
        let (hinge_rows, contact_rows) = self.rows.split_at(self.hinge_rows.len());
        dispatch!(level, simd => {
            align_stack();
            for (rows, &row) in hinge_rows.iter().zip(&self.hinge_rows) {
                let rows = rows.load(simd);
                joints.inertia[row] = Quad::of(joints.inertia[row].load(simd) + rows.slope);
                joints.torque[row] = Quad::of(joints.torque[row].load(simd) + rows.force_at_rest());
            }
            for patch in &self.patches {
                let mut load = Load::default().splat(simd);
                for group in patch.groups.clone() {
                    let (rows, wrenches) = (contact_rows[group].load(simd), self.contacts[group].wrenches.load(simd));
                    load.inertia = load.inertia.plus_outer(wrenches, rows.slope);
                    load.force = load.force.plus(wrenches, rows.force_at_rest());
                }
                self.tree.loads[patch.slot.row].set_lane(patch.slot.lane, &(patch.rigid + load.sum_of_lanes()));
            }
        });
        self.tree.eliminate(level, &joints);
    }

    /// Finds the accelerations and the rows' shortfalls. Returns whether the model is true there.
    pub fn substitute(&mut self, level: Level) -> bool {
        let (hinge_rows, contact_rows) = self.rows.split_at_mut(self.hinge_rows.len());
        dispatch!(level, simd => {
            self.tree.substitute(simd);
            let mut mistaken = mask64x4::splat(simd, false);
            for (rows, &row) in hinge_rows.iter_mut().zip(&self.hinge_rows) {
                mistaken |= rows.measure(self.tree.joint_accelerations[row].load(simd));
            }
            for patch in &self.patches {
                let acceleration = self.tree.acceleration(patch.slot).splat(simd);
                for group in patch.groups.clone() {
                    mistaken |= contact_rows[group].measure(self.contacts[group].wrenches.load(simd).dot(acceleration));
                }
            }
            !mistaken.any_true()
        })
    }

    #[inline(always)]
    fn contact_rows(&self) -> &[Rows<Quad>] {
        &self.rows[self.hinge_rows.len()..]
    }

    #[inline(always)]
    fn remember_active_rows(&self, active_rows: &mut ActiveRows) {
        active_rows.clear();
        for (rows, group) in self.contact_rows().iter().zip(&self.contacts) {
            active_rows.remember(group.key, rows.active());
        }
    }

    pub fn advance_ball(&self, ball: &mut Ball) {
        self.remember_active_rows(&mut ball.active_rows);
        ball.advance(self.tree.root_acceleration);
    }

    pub fn advance_robot(&mut self, level: Level, robot: &mut Robot) {
        let (root, mut joints) = (self.tree.root_acceleration, self.tree.joint_accelerations);
        self.eliminate_damping(level);
        let last_step = &mut robot.last_step;
        (last_step.torso_acceleration, last_step.joint_accelerations) = (root.linear, joints);
        last_step.ground_forces = Default::default();
        dispatch!(level, simd => {
            self.tree.substitute(simd);
            self.remember_active_rows(&mut robot.last_step.active_rows);
            for patch in &self.patches {
                let mut force = V3::default().splat(simd);
                for group in patch.groups.clone() {
                    let directions = self.contacts[group].wrenches.linear.load(simd);
                    force = force.plus(directions, self.contact_rows()[group].load(simd).model_force());
                }
                robot.last_step.ground_forces[patch.collider] = force.sum_of_lanes();
            }
            for (row, joints) in joints.iter_mut().enumerate() {
                robot.last_step.friction_torques[row] = Quad::of(self.rows[row].load(simd).model_force());
                *joints = Quad::of(joints.load(simd) + self.tree.joint_accelerations[row].load(simd));
            }
            robot.advance(simd, root + self.tree.root_acceleration, &joints);
        });
    }

    /// MuJoCo integrates viscous friction implicitly, once the constraints' forces are known. That
    /// changes the solution `a` by `−(M + h D)⁻¹ h D a`, for which this sets the tree up.
    fn eliminate_damping(&mut self, level: Level) {
        for Patch { slot, rigid, .. } in &self.patches {
            self.tree.loads[slot.row].inertia.set_lane(slot.lane, &rigid.inertia);
        }
        self.tree.loads.iter_mut().for_each(|load| load.force = Spatial::default());
        let joints = JointLoads {
            inertia: [Quad([ARMATURE + STEP * DAMPING; LANES]); ROWS],
            torque: self
                .tree
                .joint_accelerations
                .map(|row| Quad(row.0.map(|a| -STEP * DAMPING * a))),
        };
        self.tree.eliminate(level, &joints);
    }
}
