//! A robot or the ball, between steps.

use std::num::NonZero;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use nalgebra::{Isometry3, Matrix3, Vector3};
use rabona_kinematics::nao::self_collision::{FOUL_DEPTH, for_each_overlap};
use rabona_kinematics::{Joint, Joints, Part, RobotType};
use rabona_protocol::simspark::FootPad;

use super::body::{Body, IDLE_STEPS, hinge_angle};
use super::collider::Collider;
use super::model::{Geom, MAX_ROWS, MultibodyModel, NECK_ROW, as_f32, neck_mask, place};
use super::velocities::Velocities;
use crate::algebra::{LANES, Quad, Spatial, V3, align_stack};

/// A robot has blown up once a part is this fast, in m/s or rad/s. An intact one is far slower.
const BLOW_UP_SPEED: f64 = 2000.0;

/// One row of the layout in [`super::model`]: four parts, and the hinges that turn them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limbs {
    pub bodies: Body<Quad>,
    pub angles: Quad,
    /// The motors' target speeds, in rad/s.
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

/// A tree of rigid bodies in maximal coordinates, as ODE keeps them.
#[derive(Clone, Debug)]
pub struct Multibody {
    pub(super) model: &'static MultibodyModel,
    pub(super) root: Body<f64>,
    pub(super) limbs: [Limbs; MAX_ROWS],
    pub(super) is_asleep: bool,
    pub(super) pads: [PadLoad; FootPad::ALL.len()],
}

impl Multibody {
    fn new(model: &'static MultibodyModel, pose: &Isometry3<f64>) -> Self {
        Self {
            model,
            root: Body::at_rest(pose),
            limbs: Default::default(),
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
            // The massless parts in unused slots start at the end of their limb.
            let shares_lane_with_head = joint.limb() == Joint::RightElbow.limb();
            let end = if shares_lane_with_head { NECK_ROW } else { MAX_ROWS };
            for limbs in &mut multibody.limbs[first_row..end] {
                limbs.bodies.set_lane(lane, &body);
            }
            multibody.limbs[first_row].angles[lane] = angles[joint];
        }
        multibody
    }

    #[inline(always)]
    pub(super) fn body(&self, part: Part) -> Body<f64> {
        match part {
            Part::Torso => self.root,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.limbs[row].bodies.lane(lane)
            }
        }
    }

    pub fn is_ball(&self) -> bool {
        self.model.rows.is_empty()
    }

    /// A part's centre.
    #[inline(always)]
    pub fn centre(&self, part: Part) -> Vector3<f64> {
        self.body(part).position.into()
    }

    /// A part's axes, as columns.
    #[inline(always)]
    pub fn axes(&self, part: Part) -> Matrix3<f64> {
        self.body(part).axes.into()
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

    #[inline(always)]
    pub fn pose(&self, part: Part) -> Isometry3<f64> {
        self.body(part).pose()
    }

    /// The joints that it has.
    pub fn joints(&self) -> impl Iterator<Item = Joint> {
        self.model.joints.iter().map(|&(joint, _)| joint)
    }

    #[inline]
    pub fn angle(&self, joint: Joint) -> f64 {
        let (row, lane) = place(joint);
        self.limbs[row].angles[lane]
    }

    pub fn pad(&self, pad: FootPad) -> &PadLoad {
        &self.pads[pad as usize]
    }

    #[inline(always)]
    pub(super) fn collider(&self, geom: &Geom) -> Collider {
        let body = self.body(geom.part);
        Collider {
            shape: geom.shape,
            bounding_radius: geom.bounding_radius,
            centre: body.position.into(),
            axes: body.axes.into(),
        }
    }

    /// Every geom that touches the ground, and perhaps the root's although it does not.
    pub(super) fn geoms_near_ground(&self, level: Level) -> impl Iterator<Item = &'static Geom> {
        let (model, mut touching) = (self.model, 0_u64);
        dispatch!(level, simd => {
            for (index, (row, limbs)) in model.rows.iter().zip(&self.limbs).enumerate() {
                let (body, shape) = (limbs.bodies.load(simd), row.shape.load(simd));
                let slopes = V3 { x: body.axes.x.z.abs(), y: body.axes.y.z.abs(), z: body.axes.z.z.abs() };
                let drop = slopes.dot_onto(shape.half, shape.radius);
                touching |= body.position.z.simd_le(drop).to_bitmask() << (index * LANES);
            }
        });
        let root = model.geoms.first().filter(|geom| self.root.position.z <= geom.bounding_radius);
        root.into_iter().chain(std::iter::from_fn(move || {
            let bit = NonZero::new(touching)?.trailing_zeros() as usize;
            touching &= touching - 1;
            Some(&model.geoms[usize::from(model.geom_indices[bit / LANES][bit % LANES])])
        }))
    }

    /// Reports every pair of parts that is a self-collision foul. In the dynamics, they pass through each other.
    pub fn self_collisions(&self, robot_type: RobotType, mut report: impl FnMut([Part; 2])) {
        let place = |part| (self.centre(part), self.axes(part));
        for_each_overlap(robot_type, FOUL_DEPTH, place, |pair, _| report(pair));
    }

    /// The lowest and the highest corner of its axis-aligned bounding box.
    pub fn bounds(&self) -> [Vector3<f64>; 2] {
        self.model.geoms.iter().map(|geom| self.collider(geom)).fold(
            [self.position(); 2],
            |[low, high], collider| {
                let extent = collider.extent();
                [low.inf(&(collider.centre - extent)), high.sup(&(collider.centre + extent))]
            },
        )
    }

    /// Sets the speeds of the motors for which `speed` gives one, up to their top speeds. Like the
    /// server, it ignores a joint that is at or past a stop.
    #[inline]
    pub fn set_motor_speeds(&mut self, speed: impl Fn(Joint) -> Option<f64>) {
        for &(joint, max_speed) in &self.model.joints {
            let Some(speed) = speed(joint) else { continue };
            let (row, lane) = place(joint);
            let (limbs, hinge) = (&mut self.limbs[row], &self.model.rows[row].hinge);
            if hinge.low_stop[lane] < limbs.angles[lane]
                && limbs.angles[lane] < hinge.high_stop[lane]
            {
                limbs.speeds[lane] = as_f32(speed.clamp(-max_speed, max_speed));
            }
            if self.is_asleep && speed != 0.0 {
                limbs.bodies.idle_steps[lane] = 0.0;
            }
        }
    }

    /// Moves it rigidly so that its root has this pose, and stops it. That does not wake it.
    pub fn teleport(&mut self, root: &Isometry3<f64>) {
        let mut change = root * self.root.pose().inverse();
        // No step normalises a sleeping robot's rotation, so its error would double with each beam.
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

    /// Counts a step towards sleep, and returns whether every body has been idle for long enough.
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

    /// Integrates one step. If the velocities have diverged, it changes nothing and returns false.
    pub(super) fn advance(&mut self, level: Level, velocities: &Velocities) -> bool {
        self.is_asleep = false;
        dispatch!(level, simd => self.advance_with(simd, velocities))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, velocities: &Velocities) -> bool {
        align_stack();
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
            let to_centre = -bodies.axes.apply(row.hinge.anchor.load(simd));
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
    #[inline(always)]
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

#[cfg(test)]
mod tests {
    use rabona_kinematics::Shape;
    use rabona_kinematics::nao::self_collision::{
        OrientedBox, deepest_overlap, is_tested, overlap_depth, self_collisions,
    };
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn the_broad_phase_loses_no_collision() {
        let (mut rng, mut found) = (Pcg64Mcg::seed_from_u64(1), 0);
        for robot_type in RobotType::NAO.into_iter().cycle().take(6000) {
            let link = |joint| robot_type.model().link(joint);
            let angles = Joints::from_fn(|joint| {
                link(joint).map_or(0.0, |link| rng.random_range(link.limits.clone()))
            });
            let robot = Multibody::robot(robot_type, &Isometry3::identity(), &angles);
            let boxes = Vec::from_iter(robot.model.geoms.iter().filter_map(|geom| {
                let Shape::Cuboid(half) = geom.shape else { return None };
                let Collider { centre, axes, .. } = robot.collider(geom);
                Some((geom.part, OrientedBox { centre, axes, half }))
            }));
            let (mut expected, mut called) = (Vec::new(), Vec::new());
            for (index, (inner, first)) in boxes.iter().enumerate() {
                for (outer, second) in &boxes[index + 1..] {
                    if is_tested(*inner, *outer)
                        && overlap_depth([first, second], FOUL_DEPTH).is_some()
                    {
                        expected.push([*inner, *outer]);
                    }
                }
            }
            robot.self_collisions(robot_type, |pair| called.push(pair));
            assert_eq!(called, expected);
            assert_eq!(self_collisions(robot_type, &angles), expected);
            let depth = deepest_overlap(robot_type, &angles, 0.9 * FOUL_DEPTH);
            assert_eq!(depth >= FOUL_DEPTH, !expected.is_empty(), "the agent measures otherwise");
            found += expected.len();
        }
        assert!(found > 20, "{found}");
    }
}
