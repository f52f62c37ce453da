//! Forward kinematics.

use nalgebra::{Isometry3, Quaternion, UnitQuaternion, Vector3, vector};

use crate::frames::{Body, Head, Sole, Torso};
use crate::geometry::{Transform, Vec3};
use crate::joint::{BodySide, Joint, Joints, Limb};
use crate::model::{Link, Model, Part};
use crate::trig::sin_cos;

/// From the ankle's pitch axis down to the sole.
pub(crate) const ANKLE_HEIGHT: f64 = 0.05;

impl Link {
    /// The part's pose in its parent's frame.
    #[inline]
    fn pose(&self, angle: f64) -> Isometry3<f64> {
        let (sin, cos) = sin_cos(angle / 2.0);
        let rotation = UnitQuaternion::new_unchecked(Quaternion::from_parts(cos, *self.axis * sin));
        Isometry3::from_parts((self.anchor_in_parent() - rotation * self.anchor).into(), rotation)
    }
}

impl Model {
    fn chain(&self, joints: &[Joint], angles: &Joints<f64>) -> Isometry3<f64> {
        let poses = joints.iter().filter_map(|&joint| Some(self.link(joint)?.pose(angles[joint])));
        poses.reduce(|parent, child| parent * child).unwrap_or_default()
    }

    /// Where the camera is.
    pub fn head(&self, angles: &Joints<f64>) -> Transform<Head, Torso> {
        Transform::from_raw(self.chain(Limb::Head.joints(), angles))
    }

    /// Where a sole is.
    pub fn sole(&self, side: BodySide, angles: &Joints<f64>) -> Transform<Sole, Torso> {
        let foot = self.chain(&Limb::Leg(side).joints()[..6], angles);
        Transform::from_raw(foot) * self.sole_in_foot()
    }

    /// Where the sole lies on either foot.
    pub fn sole_in_foot(&self) -> Transform<Sole, Body> {
        let [.., foot] = self.leg(BodySide::Left);
        let origin = -foot.offset - vector![0.0, 0.0, ANKLE_HEIGHT];
        Transform::new(Vec3::from_raw(origin), UnitQuaternion::identity())
    }

    /// Where every part is.
    pub fn skeleton(&self, angles: &Joints<f64>) -> Skeleton<'_> {
        let mut poses = Joints::from_fn(|_| Isometry3::identity());
        for (joint, link) in self.links() {
            let pose = link.pose(angles[joint]);
            poses[joint] = joint.parent().map_or(pose, |parent| poses[parent] * pose);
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
        let moments =
            self.model.parts().map(|(part, solid)| self.pose(part).origin().raw() * solid.mass);
        Vec3::from_raw(moments.sum::<Vector3<f64>>() / self.model.mass())
    }
}
