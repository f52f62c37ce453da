//! Forward kinematics.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3};

use crate::frames::{Body, Head, Sole, Torso};
use crate::geometry::{Transform, Vec3};
use crate::joint::{BodySide, Joint, Joints};
use crate::model::{Link, Model, Part};
use crate::trig::sin_cos_of_small;

impl Link {
    /// The part's pose in its parent's frame.
    #[inline(always)]
    fn pose(&self, angle: f64) -> Isometry3<f64> {
        let (sin, cos) = sin_cos_of_small(angle / 2.0);
        let rotation = UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, *self.axis * sin));
        Isometry3::from_parts(
            (self.anchor_in_parent() - rotated(&rotation, &self.anchor)).into(),
            rotation,
        )
    }
}

/// Many points of a part lie at its origin, which spares the rotation.
#[inline(always)]
fn rotated(rotation: &UnitQuaternion<f64>, point: &Vector3<f64>) -> Vector3<f64> {
    if *point == Vector3::zeros() { *point } else { rotation * point }
}

/// Maps a point of a part.
#[inline]
fn offset_from(pose: &Isometry3<f64>, point: &Vector3<f64>) -> Vector3<f64> {
    pose.translation.vector + rotated(&pose.rotation, point)
}

/// `parent * child`, which is quicker for a child at its parent's origin.
#[inline(always)]
fn composed(parent: &Isometry3<f64>, child: &Isometry3<f64>) -> Isometry3<f64> {
    let origin = offset_from(parent, &child.translation.vector);
    Isometry3::from_parts(origin.into(), parent.rotation * child.rotation)
}

impl Model {
    fn chain(&self, joints: &[Joint], angles: &Joints<f64>) -> Isometry3<f64> {
        let poses = joints.iter().filter_map(|&joint| Some(self.link(joint)?.pose(angles[joint])));
        poses.reduce(|parent, child| composed(&parent, &child)).unwrap_or_default()
    }

    /// Where the camera is.
    pub fn head(&self, angles: &Joints<f64>) -> Transform<Head, Torso> {
        let head = self.chain(&self.to_head, angles);
        Transform::new(Vec3::from_raw(offset_from(&head, &self.sites.camera)), head.rotation)
    }

    /// Where a sole is.
    pub fn sole(&self, side: BodySide, angles: &Joints<f64>) -> Transform<Sole, Torso> {
        let foot = self.chain(&self.to_feet[side as usize], angles);
        Transform::from_raw(foot) * self.sole_in_foot()
    }

    /// Where the sole lies on either foot.
    pub fn sole_in_foot(&self) -> Transform<Sole, Body> {
        Transform::new(Vec3::from_raw(self.sites.sole), UnitQuaternion::identity())
    }

    /// Where every part is.
    #[inline(always)]
    pub fn skeleton(&self, angles: &Joints<f64>) -> Skeleton<'_> {
        let mut poses = Joints::from_fn(|_| Isometry3::identity());
        for (joint, link) in self.links() {
            let pose = link.pose(angles[joint]);
            poses[joint] = match link.parent {
                Part::Torso => pose,
                Part::After(parent) => composed(&poses[parent], &pose),
            };
        }
        Skeleton { model: self, poses }
    }
}

/// The pose of every part for one set of joint angles.
#[derive(Clone, Debug)]
pub struct Skeleton<'a> {
    model: &'a Model,
    poses: Joints<Isometry3<f64>>,
}

impl Skeleton<'_> {
    /// Where a part is.
    pub fn pose(&self, part: Part) -> Transform<Body, Torso> {
        Transform::from_raw(match part {
            Part::Torso => Isometry3::identity(),
            Part::After(joint) => self.poses[joint],
        })
    }

    /// The whole robot's centre of mass.
    pub fn centre_of_mass(&self) -> Vec3<Torso> {
        let moments = self.model.parts().map(|(part, solid)| {
            offset_from(&self.pose(part).raw(), &solid.centre_of_mass) * solid.mass
        });
        Vec3::from_raw(moments.sum::<Vector3<f64>>() / self.model.mass())
    }
}
