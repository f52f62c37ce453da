//! One multibody's equations for one step, and their solution in linear time.
//!
//! Every constraint row in ODE is soft, so each acts as a spring on velocities, with an impulse of
//! `STEP / cfm` per unit of error. For a given set of active contacts and saturated motors, the new
//! velocities solve a linear system with the structure of the kinematic tree. It is solved like
//! the articulated-body algorithm, with one sweep to the root and one back.
//!
//! A hinge's five rows share one stiffness `k`, and its motor has another. We treat that as a
//! spring of `k` in all six directions, in series with an element about the axis that *slips* by
//! `q` and so makes up the difference. A subtree with `A u = b + f` at its hinge, whose parent
//! moves that point at `x`, gets the impulse `f = k (c + x − s q − u)`, where `c` is the hinge's
//! target relative velocity and `s` is its axis. Eliminating `u` and `q` takes one 6×6 inverse and
//! leaves `f` linear in `x`, which is what the parent needs.
//!
//! Within the sweeps, inertias and impulses are divided by `k`, which makes that spring the identity.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};
use rabona_kinematics::Part;

use super::active_set::{BoundedImpulse, ConstraintMask, Saturation};
use super::body::STEP;
use super::collider::ContactPatch;
use super::contact::{StaticContact, Surface};
use super::model::{MAX_ROWS, NECK_LANE, NECK_ROW, neck_mask, place};
use super::motor::{MOTOR_STIFFNESS, Motor};
use super::multibody::Multibody;
use super::velocities::{Impulses, Velocities};
use crate::algebra::{Inertia, LANES, Mat3, Quad, Scalar, Spatial, V3, aggregate, align_stack};

/// `1 / k`
const HINGE_COMPLIANCE: f64 = 1e-5 / STEP;
/// Of the slipping element. It is negative, because the motor is stiffer than the hinge.
const SLIP_COMPLIANCE: f64 = 1.0 / MOTOR_STIFFNESS - HINGE_COMPLIANCE;
const HINGE_ERP: f64 = 0.2;

const MOTORS: usize = MAX_ROWS * LANES;
/// As many as [`ConstraintMask`] has bits for. A robot has at most 15 on the ground.
const MAX_STATIC_CONTACTS: usize = (ConstraintMask::BITS as usize - MOTORS) / LANES;

/// Four hinges, each with the part that it turns.
#[derive(Clone, Debug, Default)]
struct Row {
    /// Of the part and its static contacts.
    inertia: Inertia<Quad>,
    /// From the parent's reference point to the hinge.
    arm: V3<Quad>,
    axis: V3<Quad>,
    /// `c`
    target: Spatial<Quad>,
    motor: Motor<Quad>,

    // The factorisation, for the present active set.
    /// `k (A + k)⁻¹`: the subtree's velocity per unit of its parent's.
    transfer: Inertia<Quad>,
    /// The impulse with which the subtree resists a unit of slip, about the parent's reference point.
    resistance: Spatial<Quad>,
    /// Slip per unit of impulse about the axis.
    slip_gain: Quad,
    /// The bound at which the motor is saturated, or zero. It is not divided by `k`.
    saturated_impulse: Quad,
    /// The subtree's articulated inertia, about the parent's reference point.
    articulated: Inertia<Quad>,
}

/// The result of a solve.
#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub velocities: Velocities,
    slips: [Quad; MAX_ROWS],
}

/// One multibody's equations.
#[derive(Debug, Default)]
pub struct System {
    row_count: usize,
    rows: [Row; MAX_ROWS],
    root_inertia: Inertia<f64>,
    /// The inverse of the articulated inertia at the root.
    root_mobility: Inertia<f64>,
    /// How many rows, from the torso outwards, must be factored again. `None` if the root need not be.
    stale_rows: Option<usize>,
    /// Each part's momentum after an unconstrained step, plus the bias of its active contacts.
    momenta: Impulses,
    saturation: Saturation,
    pub static_contacts: ArrayVec<StaticContact, MAX_STATIC_CONTACTS>,
    /// Until the first solve, a prediction: the root keeps its velocity, and every hinge meets its target.
    pub solution: Solution,
    /// Of the last [`Self::violated_constraints`]: the motors above their upper bound.
    above_high: u32,
    /// Of the same: the overloaded motors that are not the most overloaded in their lane.
    less_overloaded: u32,
}

impl System {
    /// Starts a step with no contacts, and with no motor saturated. Saturation rarely lasts, so
    /// that is a better guess than the last step's active set.
    pub fn assemble(&mut self, level: Level, multibody: &Multibody) {
        self.row_count = multibody.model.rows.len();
        self.saturation = Saturation::default();
        self.static_contacts.clear();
        self.stale_rows = Some(self.row_count);
        dispatch!(level, simd => self.assemble_with(simd, multibody));
    }

    #[inline(always)]
    fn assemble_with<S: Simd>(&mut self, simd: S, multibody: &Multibody) {
        align_stack();
        (self.root_inertia, self.momenta.root) =
            multibody.root.free_motion(&multibody.model.root, V3::default());
        let torso = ParentFrame {
            position: multibody.root.position.splat(simd),
            axes: multibody.root.axes.splat(simd),
            spin: multibody.root.starting_velocity().angular.splat(simd),
            reference: multibody.root.position.splat(simd),
            predicted: multibody.root.velocity.splat(simd),
        };
        let mut parent = torso;
        self.solution.velocities.root = multibody.root.velocity;
        for (index, (constants, limbs)) in
            multibody.model.rows.iter().zip(&multibody.limbs).enumerate()
        {
            if index == NECK_ROW {
                parent = parent.except(neck_mask(simd), &torso);
            }
            let row = &mut self.rows[index];
            let (body, hinge) = (limbs.bodies.load(simd), constants.hinge.load(simd));
            let to_anchor = body.axes.apply(hinge.anchor);
            let (anchor, axis) = (body.position + to_anchor, body.axes.apply(hinge.axis));
            let parent_anchor = parent.axes.apply_onto(hinge.parent_anchor, parent.position);
            let spin = body.starting_velocity().angular;
            let (angle, speed) = (limbs.angles.load(simd), limbs.speeds.load(simd));
            let motor = Motor::new(&hinge, angle, speed, axis.dot(spin - parent.spin));
            let misalignment = axis.cross(parent.axes.apply(hinge.axis));
            let target = Spatial {
                linear: (parent_anchor - anchor).scaled(HINGE_ERP / STEP),
                angular: misalignment.scaled(HINGE_ERP / STEP).plus(axis, motor.speed),
            };
            let arm = parent_anchor - parent.reference;
            let predicted = parent.predicted.velocity_at(arm) + target;
            (row.arm, self.solution.velocities.limbs[index]) = (arm.store(), predicted.store());
            (row.axis, row.target, row.motor) = (axis.store(), target.store(), motor.store());

            let (inertia, momentum) =
                body.free_motion(&constants.mass_properties.load(simd), -to_anchor);
            (row.inertia, self.momenta.limbs[index]) = (inertia.store(), momentum.store());
            parent = ParentFrame {
                position: body.position,
                axes: body.axes,
                spin,
                reference: anchor,
                predicted,
            };
        }
    }

    /// Adds a part's contact with the static geometry, before the first solve.
    pub fn add_static_contact(
        &mut self,
        level: Level,
        multibody: &Multibody,
        part: Part,
        patch: &ContactPatch,
        surface: &Surface,
    ) {
        if !self.static_contacts.is_full() {
            dispatch!(level, simd => {
                let mut contact = StaticContact::new(simd, multibody, part, patch, surface);
                let (inertia, momentum) = contact.start(simd, self.solution.velocities.of(part));
                self.add_to_part(part, &inertia, momentum);
                self.static_contacts.push(contact);
            });
        }
    }

    #[inline(always)]
    fn add_to_part(&mut self, part: Part, inertia: &Inertia<f64>, momentum: Spatial<f64>) {
        self.momenta.add(part, momentum);
        match part {
            Part::Torso => {
                self.root_inertia = self.root_inertia + *inertia;
                self.stale_rows = self.stale_rows.max(Some(0));
            }
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.rows[row].inertia.add_to_lane(lane, inertia);
                self.stale_rows = self.stale_rows.max(Some(row + 1));
            }
        }
    }

    /// Solves for the present active set, as if no other multibody touched this one.
    pub fn solve(&mut self, level: Level) {
        if let Some(stale_rows) = self.stale_rows.take() {
            dispatch!(level, simd => self.factor(simd, stale_rows));
        }
        let (rows, mobility) = (&self.rows[..self.row_count], &self.root_mobility);
        dispatch!(level, simd => substitute::<_, true>(simd, rows, mobility, &self.momenta, &mut self.solution));
    }

    /// How [`Self::solve`]'s result changes with further impulses.
    pub fn respond(&self, level: Level, impulses: &Impulses, change: &mut Solution) {
        let (rows, mobility) = (&self.rows[..self.row_count], &self.root_mobility);
        dispatch!(level, simd => substitute::<_, false>(simd, rows, mobility, impulses, change));
    }

    /// Adds the effect of further impulses to the solution.
    pub fn apply(&mut self, level: Level, impulses: &Impulses) {
        let mut change = Solution::default();
        self.respond(level, impulses, &mut change);
        let solution = &mut self.solution;
        solution.velocities.root = solution.velocities.root + change.velocities.root;
        let add = |sum: &mut Quad, term: Quad| (0..LANES).for_each(|lane| sum[lane] += term[lane]);
        for row in 0..self.row_count {
            solution.velocities.limbs[row].update(&change.velocities.limbs[row], &add);
            add(&mut solution.slips[row], change.slips[row]);
        }
    }

    /// Computes the articulated inertias of the first `stale_rows` rows and of the root.
    #[inline(always)]
    fn factor<S: Simd>(&mut self, simd: S, stale_rows: usize) {
        align_stack();
        let none = Inertia::<f64>::default().splat(simd);
        let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
        let rows = &mut self.rows[..self.row_count];
        for index in (0..stale_rows).rev() {
            let children = match rows.get(index + 1) {
                Some(neck) if index + 1 == NECK_ROW => {
                    neck.articulated.load(simd).except(neck_mask(simd), &none)
                }
                Some(child) => child.articulated.load(simd),
                None => none,
            };
            let row = &mut rows[index];
            let (high, low) = self.saturation.masks(simd, index);
            let motor = row.motor.load(simd);
            row.saturated_impulse = Quad::of(high.select(motor.high, low.select(motor.low, zero)));
            let slip_stiffness =
                (high | low).select(zero, one.constant(HINGE_COMPLIANCE / SLIP_COMPLIANCE));

            let subtree = children.plus(row.inertia.load(simd), one.constant(HINGE_COMPLIANCE));
            let transfer = subtree.plus_diagonal(one).inverse();
            row.transfer = transfer.store();
            let (through_hinge, axis) = ((-transfer).plus_diagonal(one), row.axis.load(simd));
            let resistance = through_hinge.apply_angular(axis);
            let slip_gain = one / (axis.dot(resistance.angular) + slip_stiffness);
            let arm = row.arm.load(simd);
            let resistance = resistance.impulse_from(arm);
            (row.resistance, row.slip_gain) = (resistance.store(), Quad::of(slip_gain));
            row.articulated =
                through_hinge.seen_from(arm).plus_outer(resistance, -slip_gain).store();
        }
        let mut root = self.root_inertia * HINGE_COMPLIANCE;
        if let (Some(limbs), Some(neck)) = (rows.first(), rows.get(NECK_ROW)) {
            root = root
                + neck.articulated.lane(NECK_LANE)
                + limbs.articulated.load(simd).sum_of_lanes();
        }
        self.root_mobility = root.inverse();
    }

    /// The motors and contact points whose state contradicts the solution.
    pub fn violated_constraints(&mut self, level: Level) -> ConstraintMask {
        dispatch!(level, simd => {
            let mut points: ConstraintMask = 0;
            for contact in self.static_contacts.iter().rev() {
                let violated = contact.violated(simd, self.solution.velocities.of(contact.part));
                points = points << LANES | ConstraintMask::from(violated);
            }
            points << MOTORS | ConstraintMask::from(self.violated_motors(simd))
        })
    }

    #[inline(always)]
    fn violated_motors<S: Simd>(&mut self, simd: S) -> u32 {
        let (mut above_high, mut overloaded, mut caught_up, mut most_overloaded) = (0, 0, 0, 0);
        let mut largest_excess = f64x4::splat(simd, 0.0);
        for (index, row) in self.rows[..self.row_count].iter().enumerate() {
            let bits = |mask: mask64x4<S>| (mask.to_bitmask() as u32) << (index * LANES);
            let (high, low) = self.saturation.masks(simd, index);
            let (slip, motor) = (self.solution.slips[index].load(simd), row.motor.load(simd));
            let lag = slip - row.saturated_impulse.load(simd) * SLIP_COMPLIANCE;
            caught_up |= bits(high & lag.simd_lt(0.0) | low & lag.simd_gt(0.0));

            let impulse = slip * (1.0 / SLIP_COMPLIANCE);
            let excess = (impulse - motor.high).max(motor.low - impulse);
            let excess = (high | low).select(excess.constant(0.0), excess);
            above_high |= bits(impulse.simd_gt(motor.high));
            overloaded |= bits(excess.simd_gt(0.0));
            // A new maximum replaces the bit of an earlier row in its lane.
            let lanes = excess.simd_gt(largest_excess).to_bitmask() as u32;
            most_overloaded = most_overloaded & !(lanes * 0x0111_1111) | lanes << (index * LANES);
            largest_excess = largest_excess.max(excess);
        }
        (self.above_high, self.less_overloaded) = (above_high, overloaded & !most_overloaded);
        overloaded | caught_up
    }

    /// The violated constraints that are best left for a later pass. Saturating a limb's most
    /// overloaded motor usually relieves its others.
    pub fn deferrable_constraints(&self) -> ConstraintMask {
        self.less_overloaded.into()
    }

    /// The impulse of each constraint, with its bit in a [`ConstraintMask`].
    pub fn impulses(&self) -> impl Iterator<Item = (usize, BoundedImpulse)> + Clone {
        let motors = (0..self.row_count * LANES).map(|bit| {
            let (row, lane) = (&self.rows[bit / LANES], bit % LANES);
            let value = match (self.saturation.high | self.saturation.low) >> bit & 1 {
                1 => row.saturated_impulse[lane],
                _ => self.solution.slips[bit / LANES][lane] * (1.0 / SLIP_COMPLIANCE),
            };
            (bit, BoundedImpulse { value, low: row.motor.low[lane], high: row.motor.high[lane] })
        });
        motors.chain((0..self.static_contacts.len() * LANES).map(|point| {
            let contact = &self.static_contacts[point / LANES];
            (
                MOTORS + point,
                contact.impulse(point % LANES, self.solution.velocities.of(contact.part)),
            )
        }))
    }

    /// Toggles some of the [`Self::violated_constraints`].
    pub fn toggle(&mut self, level: Level, constraints: ConstraintMask) {
        let motors = constraints as u32 & ((1 << MOTORS) - 1);
        self.saturation.toggle(motors, self.above_high);
        self.stale_rows =
            self.stale_rows.max(motors.checked_ilog2().map(|bit| bit as usize / LANES + 1));
        let mut remaining = constraints >> MOTORS;
        dispatch!(level, simd => {
            while remaining != 0 {
                let index = remaining.trailing_zeros() as usize / LANES;
                let points = remaining >> (index * LANES) & ((1 << LANES) - 1);
                remaining ^= points << (index * LANES);
                let part = self.static_contacts[index].part;
                let (inertia, momentum) = self.static_contacts[index].toggle(simd, points as u8);
                self.add_to_part(part, &inertia, momentum);
            }
        });
    }
}

aggregate!(
    /// What a hinge needs of its parent part. `predicted` is its velocity about `reference`.
    ParentFrame { ; position: V3, axes: Mat3, spin: V3, reference: V3, predicted: Spatial }
);

/// Sweeps impulses from the leaves to the root, and velocities back. Without `DRIVEN`, the hinges'
/// targets and the saturated motors' impulses are left out, so that only `impulses` act.
#[inline(always)]
fn substitute<S: Simd, const DRIVEN: bool>(
    simd: S,
    rows: &[Row],
    root_mobility: &Inertia<f64>,
    impulses: &Impulses,
    Solution { velocities, slips }: &mut Solution,
) {
    align_stack();
    let none = Spatial::<f64>::default().splat(simd);
    let (mut children, mut root) = (none, impulses.root * HINGE_COMPLIANCE);
    let compliance = f64x4::splat(simd, HINGE_COMPLIANCE);
    for (index, row) in rows.iter().enumerate().rev() {
        let target = if DRIVEN { row.target.load(simd) } else { none };
        let saturated = if DRIVEN { row.saturated_impulse.load(simd) } else { none.linear.x };
        // The velocity that it would have if the parent stood still and nothing slipped.
        let momentum = target.plus(impulses.limbs[index].load(simd), compliance) + children;
        let velocity = row.transfer.load(simd).apply(momentum);
        let on_parent = velocity - target;
        let torque = row.axis.load(simd).dot_onto(on_parent.angular, saturated * compliance);
        let slip = torque * -row.slip_gain.load(simd);
        (velocities.limbs[index], slips[index]) = (velocity.store(), Quad::of(slip));
        children = on_parent.impulse_from(row.arm.load(simd)).plus(row.resistance.load(simd), slip);
        if index == NECK_ROW {
            root = root + children.store().lane(NECK_LANE);
            children = children.except(neck_mask(simd), &none);
        }
    }
    velocities.root = root_mobility.apply(root + children.sum_of_lanes());

    let torso = velocities.root.splat(simd);
    let mut parent = torso;
    for (index, row) in rows.iter().enumerate() {
        if index == NECK_ROW {
            parent = parent.except(neck_mask(simd), &torso);
        }
        let mut carried = parent.velocity_at(row.arm.load(simd));
        let torque = row.resistance.load(simd).dot(parent);
        let slip = torque.mul_add(row.slip_gain.load(simd), slips[index].load(simd));
        carried.angular = carried.angular.plus(row.axis.load(simd), -slip);
        parent = row.transfer.load(simd).apply_onto(carried, velocities.limbs[index].load(simd));
        (velocities.limbs[index], slips[index]) = (parent.store(), Quad::of(slip));
    }
}
