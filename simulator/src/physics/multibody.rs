//! A robot or the ball, between steps.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::{Joint, Joints, Part, RobotType};
use rabona_protocol::FootPad;

use super::active_set::Saturation;
use super::algebra::{LANES, Quad, Spatial, V3};
use super::body::{Body, IDLE_STEPS, hinge_angle};
use super::collider::Collider;
use super::model::{Geom, MAX_ROWS, MultibodyModel, NECK_ROW, as_f32, neck_mask, place};
use super::velocities::Velocities;

/// A robot has blown up once a part is this fast, in m/s or rad/s. Nothing intact comes near.
const BLOW_UP_SPEED: f64 = 2000.0;

/// Four parts, and the hinges that turn them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limbs {
    pub bodies: Body<Quad>,
    pub angles: Quad,
    /// What the motors try to turn at.
    pub speeds: Quad,
}

/// What pressed on a foot pad during the last step, in world axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct PadLoad {
    pub is_touching: bool,
    pub force: Vector3<f64>,
    /// The sum of the contacts' positions, each times the magnitude of its force.
    pub weighted_points: Vector3<f64>,
    /// The sum of those magnitudes.
    pub weight: f64,
}

/// A tree of rigid bodies.
#[derive(Clone, Debug)]
pub struct Multibody {
    pub(super) model: &'static MultibodyModel,
    pub(super) root: Body<f64>,
    pub(super) limbs: [Limbs; MAX_ROWS],
    /// The solver's first guess for the next step.
    pub(super) saturation: Saturation,
    pub(super) is_asleep: bool,
    pub(super) pads: [PadLoad; FootPad::ALL.len()],
}

impl Multibody {
    fn new(model: &'static MultibodyModel, pose: &Isometry3<f64>) -> Self {
        Self {
            model,
            root: Body::at_rest(pose),
            limbs: Default::default(),
            saturation: Saturation::default(),
            is_asleep: false,
            pads: Default::default(),
        }
    }

    pub fn ball(position: Vector3<f64>) -> Self {
        Self::new(MultibodyModel::ball(), &position.into())
    }

    pub fn robot(robot_type: RobotType, torso: &Isometry3<f64>, angles: &Joints<f64>) -> Self {
        let mut multibody = Self::new(MultibodyModel::robot(robot_type), torso);
        let skeleton = robot_type.model().skeleton(angles);
        for (joint, _) in robot_type.model().links() {
            let (first_row, lane) = place(joint);
            let body = Body::at_rest(&(torso * skeleton.pose(Part::After(joint)).raw()));
            // Empty places start where the end of their limb is.
            let shares_lane_with_head = joint.limb() == Joint::RightElbow.limb();
            let end = if shares_lane_with_head { NECK_ROW } else { MAX_ROWS };
            for limbs in &mut multibody.limbs[first_row..end] {
                limbs.bodies.set_lane(lane, &body);
            }
            multibody.limbs[first_row].angles[lane] = angles[joint];
        }
        multibody
    }

    #[inline]
    pub(super) fn body(&self, part: Part) -> Body<f64> {
        match part {
            Part::Torso => self.root,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.limbs[row].bodies.lane(lane)
            }
        }
    }

    /// The root's centre.
    pub fn position(&self) -> Vector3<f64> {
        self.root.position.into()
    }

    /// The root's velocity.
    pub fn velocity(&self) -> Vector3<f64> {
        self.root.velocity.linear.into()
    }

    /// The root's angular velocity, in world axes.
    pub fn angular_velocity(&self) -> Vector3<f64> {
        self.root.velocity.angular.into()
    }

    #[inline]
    pub fn pose(&self, part: Part) -> Isometry3<f64> {
        self.body(part).pose()
    }

    pub fn angle(&self, joint: Joint) -> f64 {
        let (row, lane) = place(joint);
        self.limbs[row].angles[lane]
    }

    pub fn pad(&self, pad: FootPad) -> &PadLoad {
        &self.pads[pad as usize]
    }

    #[inline]
    pub(super) fn collider(&self, geom: &Geom) -> Collider {
        let body = self.body(geom.part);
        Collider {
            shape: geom.shape,
            bounding_radius: geom.bounding_radius,
            centre: body.position.into(),
            axes: body.axes.into(),
        }
    }

    /// The lowest and the highest corner of the box round all geoms, in world axes.
    pub fn bounds(&self) -> [Vector3<f64>; 2] {
        self.model.geoms.iter().map(|geom| self.collider(geom)).fold(
            [self.position(); 2],
            |[low, high], collider| {
                let extent = collider.extent();
                [low.inf(&(collider.centre - extent)), high.sup(&(collider.centre + extent))]
            },
        )
    }

    /// Sets a motor's speed. Like the server, it ignores a joint that is at or past a stop.
    pub fn set_motor_speed(&mut self, joint: Joint, speed: f64) {
        let (row, lane) = place(joint);
        let (limbs, hinge) = (&mut self.limbs[row], &self.model.rows[row].hinge);
        if hinge.low_stop[lane] < limbs.angles[lane] && limbs.angles[lane] < hinge.high_stop[lane] {
            limbs.speeds[lane] = as_f32(speed);
        }
        if self.is_asleep && speed != 0.0 {
            limbs.bodies.idle_steps[lane] = 0.0;
        }
    }

    /// Carries the multibody rigidly until its root has this pose, and stops it. It does not wake.
    pub fn teleport(&mut self, root: &Isometry3<f64>) {
        let mut change = root * self.root.pose().inverse();
        // No step corrects a sleeper's rotation, whose rounding error would double with each beam.
        change.rotation.renormalize();
        self.for_each_body(|body| {
            *body = Body { idle_steps: body.idle_steps, ..Body::at_rest(&(change * body.pose())) };
        });
    }

    /// Sets the root's velocities, and wakes the multibody.
    pub fn set_velocity(&mut self, velocity: Vector3<f64>, spin: Vector3<f64>) {
        self.root.velocity = Spatial { linear: velocity.into(), angular: spin.into() };
        self.root.idle_steps = 0.0;
    }

    /// Changes the velocity of every part alike.
    pub fn add_velocity(&mut self, change: Vector3<f64>) {
        self.for_each_body(|body| body.velocity.linear = body.velocity.linear + change.into());
    }

    fn for_each_body(&mut self, mut change: impl FnMut(&mut Body<f64>)) {
        change(&mut self.root);
        for limbs in &mut self.limbs[..self.model.rows.len()] {
            for lane in 0..LANES {
                let mut body = limbs.bodies.lane(lane);
                change(&mut body);
                limbs.bodies.set_lane(lane, &body);
            }
        }
    }

    /// Counts a step towards sleep, and says whether every body has been idle for long enough.
    pub(super) fn count_idle_step(&mut self, level: Level) -> bool {
        self.root.idle_steps = self.root.next_idle_steps();
        let limbs = &mut self.limbs[..self.model.rows.len()];
        dispatch!(level, simd => {
            let mut all_idle = self.root.idle_steps >= IDLE_STEPS;
            for limbs in limbs {
                let idle_steps = limbs.bodies.load(simd).next_idle_steps();
                limbs.bodies.idle_steps = Quad::of(idle_steps);
                all_idle &= idle_steps.simd_ge(IDLE_STEPS).all_true();
            }
            all_idle
        })
    }

    pub(super) fn sleep(&mut self) {
        if !self.is_asleep {
            self.for_each_body(|body| body.velocity = Spatial::default());
        }
        self.is_asleep = true;
    }

    /// Moves through one step. If the velocities are those of a blow-up it stays as it is, and
    /// returns false.
    pub(super) fn advance(&mut self, level: Level, velocities: &Velocities) -> bool {
        self.is_asleep = false;
        dispatch!(level, simd => self.advance_with(simd, velocities))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, velocities: &Velocities) -> bool {
        let rows = &self.model.rows;
        let mut is_sane = velocities.root.dot(velocities.root) < BLOW_UP_SPEED * BLOW_UP_SPEED;
        for velocity in &velocities.limbs[..rows.len()] {
            let velocity = velocity.load(simd);
            is_sane &= velocity.dot(velocity).simd_lt(BLOW_UP_SPEED * BLOW_UP_SPEED).all_true();
        }
        if !is_sane {
            return false;
        }
        self.root = self.root.advanced(velocities.root);
        let torso = self.root.rotation.splat(simd);
        let mut parent = torso;
        for (index, (row, limbs)) in rows.iter().zip(&mut self.limbs).enumerate() {
            if index == NECK_ROW {
                parent = parent.except(neck_mask(simd), &torso);
            }
            let bodies = limbs.bodies.load(simd);
            let to_centre = bodies.axes.apply(row.hinge.anchor.load(simd)).scaled(-1.0);
            let bodies = bodies.advanced(velocities.limbs[index].load(simd).velocity_at(to_centre));
            limbs.angles = Quad::of(hinge_angle(
                bodies.rotation.relative_to(parent),
                row.hinge.axis.load(simd),
            ));
            limbs.bodies = bodies.store();
            parent = bodies.rotation;
        }
        true
    }

    /// The point to which the solver refers a part's velocity: its hinge, or the root's centre.
    #[inline]
    pub(super) fn reference_point(&self, part: Part) -> V3<f64> {
        let body = self.body(part);
        match part {
            Part::Torso => body.position,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                body.position + body.axes.apply(self.model.rows[row].hinge.anchor.lane(lane))
            }
        }
    }
}
