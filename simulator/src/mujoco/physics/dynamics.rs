//! Fills a [`Tree`] with each body's inertia, and with the forces of gravity, air and its own motion.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};

use super::free_body::FreeBody;
use super::kinematics::LinkPoses;
use super::layout::{NECK_ROW, PerJoint, ROWS, Slot, arm_lanes};
use super::model::{GRAVITY, MODEL, RigidBody};
use super::tree::{Load, Tree};
use crate::algebra::{Inertia, Mat3, Quad, Quat, Scalar, Spatial, V3, aggregate};

aggregate!(
    /// A body's spatial velocity, and its acceleration against free fall when all generalised
    /// accelerations are zero.
    Motion { ; velocity: Spatial, bias: Spatial }
);

impl Motion<f64> {
    #[inline(always)]
    fn of_root(root: &FreeBody) -> Self {
        let velocity = root.spatial_velocity();
        let linear =
            velocity.linear.cross_onto(velocity.angular, V3 { x: 0.0, y: 0.0, z: GRAVITY });
        Self { velocity, bias: Spatial { linear, angular: V3::default() } }
    }
}

impl<T: Scalar> Motion<T> {
    /// The motion of a child whose hinge adds the velocity `joint`.
    #[inline(always)]
    fn child(&self, joint: Spatial<T>) -> Self {
        let (Spatial { linear, angular }, bias) = (self.velocity, self.bias);
        let bias = Spatial {
            linear: angular.cross_onto(joint.linear, linear.cross_onto(joint.angular, bias.linear)),
            angular: angular.cross_onto(joint.angular, bias.angular),
        };
        Self { velocity: self.velocity + joint, bias }
    }
}

/// The motion of a hinge at `position` that turns about `axis` at unit speed.
#[inline(always)]
fn hinge_motion<T: Scalar>(position: V3<T>, axis: V3<T>) -> Spatial<T> {
    Spatial { linear: position.cross(axis), angular: axis }
}

impl<T: Scalar> RigidBody<T> {
    /// `axes` are its principal axes, and `position` is the origin of its frame.
    #[inline(always)]
    fn load_at(&self, position: V3<T>, axes: &Mat3<T>, motion: &Motion<T>) -> Load<T> {
        let (centre, to_local) = (axes.apply_onto(self.centre, position), axes.transposed());
        let (velocity, bias) =
            (motion.velocity.velocity_at(centre), motion.bias.velocity_at(centre));
        let spin = to_local.apply(velocity.angular);
        let air = self
            .drag
            .resistance(Spatial { linear: to_local.apply(velocity.linear), angular: spin });

        // Newton's and Euler's equations give what it takes to keep the body on this motion.
        let acceleration = velocity.angular.cross_onto(velocity.linear, bias.linear);
        let force = axes.apply_onto(air.linear, acceleration * self.mass);
        let torque = self.moments.entrywise_onto(to_local.apply(bias.angular), air.angular);
        let torque = axes.apply(spin.cross_onto(self.moments.entrywise(spin), torque));

        let first_moment = centre * self.mass;
        let second_moment = Mat3::outer(first_moment, centre)
            .plus_outer(axes.x * self.spread.x, axes.x)
            .plus_outer(axes.y * self.spread.y, axes.y)
            .plus_outer(axes.z * self.spread.z, axes.z);
        Load {
            inertia: Inertia::from_moments(self.mass, first_moment, second_moment.symmetric()),
            force: -Spatial { linear: force, angular: torque }.impulse_from(centre),
        }
    }
}

/// Also finds the links' `velocities`.
#[inline(always)]
pub fn load_robot<S: Simd>(
    simd: S,
    torso: &FreeBody,
    speeds: &PerJoint,
    poses: &LinkPoses,
    tree: &mut Tree,
    velocities: &mut [Spatial<Quad>; ROWS],
) {
    let model = &*MODEL;
    let torso = Motion::of_root(torso).splat(simd);
    let Slot { row, lane } = Slot::WAIST;
    let waist = poses[row].lane(lane).splat(simd);
    let axis = waist.rotation.rotate(model.hinges[row].axis.lane(lane).splat(simd));
    let speed = axis.x.constant(speeds[row][lane]);
    let mut motion = torso.child(hinge_motion(waist.position, axis) * speed);
    for row in 0..ROWS {
        if row == 0 || row == NECK_ROW {
            motion = motion.except(arm_lanes(simd), &torso);
        }
        let (pose, body) = (poses[row].load(simd), model.links[row].load(simd));
        let axes = pose.rotation.times(body.principal_axes).axes();
        let axis =
            hinge_motion(pose.position, axes.apply(model.hinges[row].principal_axis.load(simd)));
        motion = motion.child(axis * speeds[row].load(simd));
        tree.axes[row] = axis.store();
        velocities[row] = motion.velocity.store();
        tree.loads[row] = body.load_at(pose.position, &axes, &motion).store();
    }
    tree.has_limbs = true;
}

/// Also finds its velocity, in the root's slot of `velocities`.
#[inline(always)]
pub fn load_ball<S: Simd>(
    simd: S,
    ball: &FreeBody,
    tree: &mut Tree,
    velocities: &mut [Spatial<Quad>; ROWS],
) {
    let (motion, axes) =
        (Motion::of_root(ball).splat(simd), Quat::from(ball.orientation).splat(simd).axes());
    let load = MODEL.ball.splat(simd).load_at(V3::default().splat(simd), &axes, &motion);
    tree.loads[Slot::ROOT.row] = load.store();
    velocities[Slot::ROOT.row] = motion.velocity.store();
    tree.has_limbs = false;
}
