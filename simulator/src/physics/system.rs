//! One multibody's equations for one step, and their solution in linear time.
//!
//! Every row of ODE's problem is soft, so each is a spring on velocities, with an impulse of
//! `STEP / cfm` per unit of error. For a given set of pressed contacts and saturated motors the
//! new velocities then solve a linear system with the shape of the multibody's tree.
//!
//! A hinge's five rows share one stiffness `k`, and its motor has another. We treat that as a
//! spring of `k` in all six directions, in series with an element about the axis that *slips* by
//! `q` and so makes up the difference. A subtree with `A u = b + f` at its hinge, whose parent
//! moves that point at `x`, gets the impulse `f = k (c + x − s q − u)`, where `c` is the relative
//! velocity that the hinge aims for and `s` is its axis. Eliminating `u` and `q` takes one 6×6
//! inverse and leaves `f` linear in `x`, which is what the parent needs.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};
use rabona_kinematics::Part;

use super::active_set::{BoundedImpulse, ConstraintMask, Saturation};
use super::algebra::{Inertia, LANES, Quad, Scalar, Spatial, V3};
use super::body::STEP;
use super::contact::{ContactConstraint, StaticContact};
use super::model::{MAX_ROWS, NECK_ROW, neck_mask, place};
use super::multibody::Multibody;
use super::velocities::{Impulses, Velocities};

const HINGE_STIFFNESS: f64 = STEP / 1e-5;
const MOTOR_STIFFNESS: f64 = STEP / 1e-8;
/// Of the slipping element. It is negative, because the motor is the stiffer spring.
const SLIP_COMPLIANCE: f64 = 1.0 / MOTOR_STIFFNESS - 1.0 / HINGE_STIFFNESS;
const HINGE_ERP: f64 = 0.2;
const STOP_ERP: f64 = 0.8;
const MOTOR_IMPULSE: f64 = 10.0 * STEP;
/// The share of its torque with which a motor pulls away from a stop.
const FUDGE_FACTOR: f64 = 1e-5;

const MOTORS: usize = MAX_ROWS * LANES;
/// With the motors, as many as [`ConstraintMask`] has bits. A multibody lying flat has about half as many.
const MAX_STATIC_CONTACTS: usize = 100;

/// Four hinges, each with the part that it turns.
#[derive(Clone, Debug, Default)]
struct Row {
    /// Of the part and its static_contacts.
    inertia: Inertia<Quad>,
    /// From the parent's reference point to the hinge.
    arm: V3<Quad>,
    axis: V3<Quad>,
    /// `c`
    target: Spatial<Quad>,
    low_impulse: Quad,
    high_impulse: Quad,

    /// `k (A + k)⁻¹`: how the subtree follows its parent.
    following: Inertia<Quad>,
    /// The impulse with which the subtree resists a unit of slip.
    resistance: Spatial<Quad>,
    /// Slip per unit of impulse about the axis.
    slip_gain: Quad,
    /// The bound at which the motor is saturated, or zero.
    held_impulse: Quad,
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
    /// The inverse of the whole multibody's inertia at the root.
    root_mobility: Inertia<f64>,
    is_factored: bool,
    /// What each part's momentum would be without hinges, plus what its static_contacts push.
    pub momenta: Impulses,
    pub saturation: Saturation,
    pub static_contacts: ArrayVec<StaticContact, MAX_STATIC_CONTACTS>,
    pub solution: Solution,
    /// The saturated-high bits of the motors that [`Self::violated_constraints`] wants saturated.
    pushing_high: u32,
}

impl System {
    /// Starts a step, without static_contacts.
    pub fn assemble(&mut self, level: Level, multibody: &Multibody) {
        self.row_count = multibody.model.rows.len();
        self.saturation = multibody.saturation;
        self.static_contacts.clear();
        self.is_factored = false;
        dispatch!(level, simd => self.assemble_with(simd, multibody));
    }

    #[inline(always)]
    fn assemble_with<S: Simd>(&mut self, simd: S, multibody: &Multibody) {
        (self.root_inertia, self.momenta.root) =
            multibody.root.free_motion(&multibody.model.root, V3::default());
        let torso = multibody.root.splat(simd);
        let (mut parent, mut parent_reference) = (torso, torso.position);
        for (index, (constants, limbs)) in
            multibody.model.rows.iter().zip(&multibody.limbs).enumerate()
        {
            if index == NECK_ROW {
                parent = parent.except(neck_mask(simd), &torso);
                parent_reference = parent_reference.except(neck_mask(simd), &torso.position);
            }
            let (body, hinge) = (limbs.bodies.load(simd), constants.hinge.load(simd));
            let to_anchor = body.axes.apply(hinge.anchor);
            let (inertia, momentum) =
                body.free_motion(&constants.mass_properties.load(simd), to_anchor.scaled(-1.0));
            let (anchor, parent_anchor) = (
                body.position + to_anchor,
                parent.position + parent.axes.apply(hinge.parent_anchor),
            );
            let axis = body.axes.apply(hinge.axis);

            let (angle, speed) = (limbs.angles.load(simd), limbs.speeds.load(simd));
            let mut motor = Motor {
                speed,
                low: speed.constant(-MOTOR_IMPULSE),
                high: speed.constant(MOTOR_IMPULSE),
            };
            let overshoot = angle - angle.max(hinge.low_stop).min(hinge.high_stop);
            let at_stop = angle.simd_le(hinge.low_stop) | angle.simd_ge(hinge.high_stop);
            if at_stop.any_true() {
                let rate =
                    axis.dot(body.starting_velocity().angular - parent.starting_velocity().angular);
                let inwards =
                    angle.simd_le(hinge.low_stop).select(speed.constant(1.0), speed.constant(-1.0));
                motor.meet_stop(at_stop, inwards, overshoot, rate);
                let moving = !((at_stop.to_bitmask() as u32) << (index * LANES));
                self.saturation = Saturation {
                    high: self.saturation.high & moving,
                    low: self.saturation.low & moving,
                };
            }

            let misalignment = axis.cross(parent.axes.apply(hinge.axis));
            let target = Spatial {
                linear: (parent_anchor - anchor).scaled(HINGE_ERP / STEP),
                angular: misalignment.scaled(HINGE_ERP / STEP).plus(axis, motor.speed),
            };
            let row = &mut self.rows[index];
            row.inertia = inertia.store();
            row.arm = (parent_anchor - parent_reference).store();
            row.axis = axis.store();
            row.target = target.store();
            (row.low_impulse, row.high_impulse) = (Quad::of(motor.low), Quad::of(motor.high));
            self.momenta.limbs[index] = momentum.store();
            (parent, parent_reference) = (body, anchor);
        }
    }

    /// Adds a contact with the static_geometry.
    #[inline]
    pub fn add_static_contact(&mut self, contact: StaticContact) {
        if self.static_contacts.try_push(contact).is_ok() {
            // Friction is a point mass that does not act along the normal.
            let StaticContact { constraint, arm, .. } = contact;
            let normal = if constraint.is_active { constraint.stiffness } else { 0.0 };
            let inertia = Inertia::point(constraint.friction, arm)
                + Inertia::outer(contact.row(), normal - constraint.friction);
            self.add_to_part(contact.part, &inertia, contact.row() * (normal * constraint.target));
        }
    }

    #[inline]
    fn add_to_part(&mut self, part: Part, inertia: &Inertia<f64>, momentum: Spatial<f64>) {
        match part {
            Part::Torso => self.root_inertia = self.root_inertia + *inertia,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.rows[row].inertia.add_to_lane(lane, inertia);
            }
        }
        self.momenta.add(part, momentum);
    }

    /// Solves for the present mask, as if nothing else touched the multibody.
    pub fn solve(&mut self, level: Level) {
        if !std::mem::replace(&mut self.is_factored, true) {
            dispatch!(level, simd => self.factor(simd));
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

    /// Folds each subtree's inertia into its parent's, from the leaves to the root.
    #[inline(always)]
    fn factor<S: Simd>(&mut self, simd: S) {
        let none = Inertia::<f64>::default().splat(simd);
        let (mut children, mut neck) = (none, none);
        let stiffness = f64x4::splat(simd, HINGE_STIFFNESS);
        for (index, row) in self.rows[..self.row_count].iter_mut().enumerate().rev() {
            let (high, low) = self.saturation.masks(simd, index);
            let (axis, zero) = (row.axis.load(simd), stiffness.constant(0.0));
            let following =
                (row.inertia.load(simd) + children).plus_diagonal(stiffness).inverse() * stiffness;
            let through_spring = (following * -stiffness).plus_diagonal(stiffness);
            let resistance = through_spring.apply_angular(axis);
            let slip_stiffness = (high | low).select(zero, zero.constant(1.0 / SLIP_COMPLIANCE));
            let slip_gain = zero.constant(1.0) / (axis.dot(resistance.angular) + slip_stiffness);
            children = (through_spring - Inertia::outer(resistance, slip_gain))
                .seen_from(row.arm.load(simd));
            if index == NECK_ROW {
                (neck, children) = (
                    none.except(neck_mask(simd), &children),
                    children.except(neck_mask(simd), &none),
                );
            }
            row.following = following.store();
            row.resistance = resistance.store();
            row.slip_gain = Quad::of(slip_gain);
            row.held_impulse =
                Quad::of(high.select(
                    row.high_impulse.load(simd),
                    low.select(row.low_impulse.load(simd), zero),
                ));
        }
        self.root_mobility = (self.root_inertia + (children + neck).sum_of_lanes()).inverse();
    }

    /// The mask that contradict the solution.
    pub fn violated_constraints(&mut self, level: Level) -> ConstraintMask {
        let motors = dispatch!(level, simd => self.violated_motors(simd));
        self.static_contacts.iter().enumerate().fold(motors.into(), |violated, (index, contact)| {
            let separation = contact.row().dot(self.solution.velocities.of(contact.part));
            violated
                | ConstraintMask::from(contact.constraint.is_violated(separation))
                    << (MOTORS + index)
        })
    }

    #[inline(always)]
    fn violated_motors<S: Simd>(&mut self, simd: S) -> u32 {
        let mut violated = 0;
        self.pushing_high = 0;
        for (index, row) in self.rows[..self.row_count].iter().enumerate() {
            let (high, low) = self.saturation.masks(simd, index);
            let slip = self.solution.slips[index].load(simd);
            let impulse = slip * (1.0 / SLIP_COMPLIANCE);
            let too_high = impulse.simd_gt(row.high_impulse.load(simd));
            let overloaded =
                !(high | low) & (too_high | impulse.simd_lt(row.low_impulse.load(simd)));
            let lag = slip - row.held_impulse.load(simd) * SLIP_COMPLIANCE;
            let caught_up = (high & lag.simd_lt(0.0)) | (low & lag.simd_gt(0.0));
            violated |= ((overloaded | caught_up).to_bitmask() as u32) << (index * LANES);
            self.pushing_high |= (too_high.to_bitmask() as u32) << (index * LANES);
        }
        violated
    }

    /// The impulse behind each switch, with its bit.
    pub fn impulses(&self) -> impl Iterator<Item = (usize, BoundedImpulse)> + Clone {
        let motors = (0..self.row_count * LANES).map(|bit| {
            let (row, lane) = (&self.rows[bit / LANES], bit % LANES);
            let value = match (self.saturation.high | self.saturation.low) >> bit & 1 {
                1 => row.held_impulse[lane],
                _ => self.solution.slips[bit / LANES][lane] * (1.0 / SLIP_COMPLIANCE),
            };
            (
                bit,
                BoundedImpulse { value, low: row.low_impulse[lane], high: row.high_impulse[lane] },
            )
        });
        motors.chain(self.static_contacts.iter().enumerate().map(|(index, contact)| {
            let separation = contact.row().dot(self.solution.velocities.of(contact.part));
            (MOTORS + index, contact.constraint.impulse(separation))
        }))
    }

    /// Flips some of [`Self::violated_constraints`].
    pub fn flip(&mut self, mask: ConstraintMask) {
        self.is_factored &= mask == 0;
        let motors = mask as u32 & ((1 << MOTORS) - 1);
        let Saturation { high, low } = self.saturation;
        let saturating = motors & !(high | low);
        self.saturation = Saturation {
            high: high & !motors | saturating & self.pushing_high,
            low: low & !motors | saturating & !self.pushing_high,
        };
        let mut static_contacts = mask >> MOTORS;
        while static_contacts != 0 {
            let contact = &mut self.static_contacts[static_contacts.trailing_zeros() as usize];
            static_contacts &= static_contacts - 1;
            contact.constraint.is_active ^= true;
            let ContactConstraint { is_active, stiffness, target, .. } = contact.constraint;
            let (part, row, change) =
                (contact.part, contact.row(), if is_active { stiffness } else { -stiffness });
            self.add_to_part(part, &Inertia::outer(row, change), row * (change * target));
        }
    }
}

/// The row about a hinge's axis: the speed that it aims for, within bounds on its impulse.
struct Motor<S: Simd> {
    speed: f64x4<S>,
    low: f64x4<S>,
    high: f64x4<S>,
}

impl<S: Simd> Motor<S> {
    /// At a stop, ODE gives the row to the stop, and turns the motor into a constant torque:
    /// all of it into the stop, even at speed zero, or next to none away from it.
    #[inline(always)]
    fn meet_stop(
        &mut self,
        at_stop: mask64x4<S>,
        inwards: f64x4<S>,
        overshoot: f64x4<S>,
        rate: f64x4<S>,
    ) {
        let pulls_away = (self.speed * inwards).simd_gt(0.0);
        let impulse = pulls_away.select(inwards * FUDGE_FACTOR, -inwards) * MOTOR_IMPULSE;
        // The stop bounces without loss.
        let recoil = (overshoot.abs() * (STOP_ERP / STEP)).max(-rate * inwards) * inwards;
        let unbounded = inwards * f64::MAX;
        self.speed = at_stop.select(recoil + impulse * (1.0 / MOTOR_STIFFNESS), self.speed);
        self.low = at_stop.select(impulse.min(unbounded), self.low);
        self.high = at_stop.select(impulse.max(unbounded), self.high);
    }
}

/// Carries impulses from the leaves to the root, and velocities back. Without `DRIVEN`, hinges
/// target for nothing and saturated motors push nothing, so that only `impulses` act.
#[inline(always)]
fn substitute<S: Simd, const DRIVEN: bool>(
    simd: S,
    rows: &[Row],
    root_mobility: &Inertia<f64>,
    impulses: &Impulses,
    Solution { velocities, slips }: &mut Solution,
) {
    let none = Spatial::<f64>::default().splat(simd);
    let (mut children, mut neck) = (none, none);
    let stiffness = f64x4::splat(simd, HINGE_STIFFNESS);
    for (index, row) in rows.iter().enumerate().rev() {
        let target = if DRIVEN { row.target.load(simd) } else { none };
        let held = if DRIVEN { row.held_impulse.load(simd) } else { none.linear.x };
        let momentum = impulses.limbs[index].load(simd) + children;
        // As if the parent stood still and nothing slipped.
        let velocity = row
            .following
            .load(simd)
            .apply(target.plus(momentum, stiffness.constant(1.0 / HINGE_STIFFNESS)));
        let on_parent = (velocity - target) * stiffness;
        let slip = -(row.axis.load(simd).dot(on_parent.angular) + held) * row.slip_gain.load(simd);
        children = on_parent.plus(row.resistance.load(simd), slip).impulse_from(row.arm.load(simd));
        if index == NECK_ROW {
            (neck, children) =
                (none.except(neck_mask(simd), &children), children.except(neck_mask(simd), &none));
        }
        (velocities.limbs[index], slips[index]) = (velocity.store(), Quad::of(slip));
    }
    velocities.root = root_mobility.apply(impulses.root + (children + neck).sum_of_lanes());

    let torso = velocities.root.splat(simd);
    let mut parent = torso;
    for (index, row) in rows.iter().enumerate() {
        if index == NECK_ROW {
            parent = parent.except(neck_mask(simd), &torso);
        }
        let mut carried = parent.velocity_at(row.arm.load(simd));
        let slip = row
            .resistance
            .load(simd)
            .dot(carried)
            .mul_add(row.slip_gain.load(simd), slips[index].load(simd));
        carried.angular = carried.angular.plus(row.axis.load(simd), -slip);
        parent = velocities.limbs[index].load(simd) + row.following.load(simd).apply(carried);
        (velocities.limbs[index], slips[index]) = (parent.store(), Quad::of(slip));
    }
}
