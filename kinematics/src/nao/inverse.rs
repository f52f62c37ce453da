//! Closed-form inverse kinematics of a leg.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use nalgebra::{Vector2, Vector3, vector};

use crate::frames::{Sole, Torso};
use crate::geometry::Transform;
use crate::joint::{BodySide, Joint, Joints};
use crate::model::{Link, Model};
use crate::trig::{atan2, sin_cos};

/// From the ankle's pitch axis down to the sole.
pub(super) const ANKLE_HEIGHT: f64 = 0.05;
/// Rounding may carry a reachable target this far past a limit, in radians or as a cosine.
const ROUNDING: f64 = 1e-9;

const LEFT_LEG: [Joint; 6] =
    *Joint::NAO.split_at(Joint::LeftHipYawPitch as usize).1.first_chunk().unwrap();

/// Joint angles for one leg.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LegSolution {
    side: BodySide,
    angles: [f64; 6],
    exact: bool,
}

impl LegSolution {
    /// Whether the sole reaches its target. If not, the leg points at the target, as far as its
    /// length and its stops allow.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// Writes the leg's six angles.
    pub fn apply(&self, angles: &mut Joints<f64>) {
        for (joint, angle) in LEFT_LEG.into_iter().zip(self.angles) {
            angles[joint.on(self.side)] = angle;
        }
    }
}

/// Hip to knee and knee to ankle in the plane of a straight leg, as (forward, up).
pub(super) fn bones([_, _, thigh, shank, ankle, _]: [&Link; 6]) -> (Vector2<f64>, Vector2<f64>) {
    ((shank.anchor_in_parent() - thigh.anchor).xz(), (ankle.offset - shank.anchor).xz())
}

/// The angles that put a Nao's sole at `target`, with the knee bent forwards.
/// They are always finite and within the limits.
pub fn solve_leg(model: &Model, side: BodySide, target: &Transform<Sole, Torso>) -> LegSolution {
    let joints = &model.to_feet[side as usize];
    let links: [_; 6] =
        std::array::from_fn(|depth| model.link(joints[depth]).expect("the body has it"));
    let [hip_yaw_pitch, .., foot] = links;
    let (thigh, shank) = bones(links);

    // Seen from the sole, the ankle's roll must bring the hip into the plane of the leg.
    // The roll axis lies a little below the pitch axis.
    let roll_axis_drop = -foot.anchor_in_parent().z;
    let hip = target.inverse().point(model.hip(side)).raw()
        - vector![0.0, 0.0, ANKLE_HEIGHT - roll_axis_drop];
    let ankle_roll = atan2(hip.y, hip.z);
    let ankle_to_hip = vector![hip.x, hip.yz().norm() - roll_axis_drop];

    // In that plane, thigh and shank make a triangle with the line from ankle to hip.
    let cos_bend = (ankle_to_hip.norm_squared() - thigh.norm_squared() - shank.norm_squared())
        / (2.0 * thigh.norm() * shank.norm());
    let thigh_slant = atan2(thigh.x, -thigh.y);
    let (sin, cos) = with_sine(cos_bend);
    let knee = thigh_slant - atan2(sin, cos);
    let leg_in_shank = vector![-thigh.norm() * sin, shank.norm() + thigh.norm() * cos];
    let ankle_pitch = atan2(leg_in_shank.perp(&-ankle_to_hip), leg_in_shank.dot(&ankle_to_hip));

    // The thigh's x and y axes in the torso's frame follow by undoing ankle and knee.
    let ((sin_roll, cos_roll), (sin_pitch, cos_pitch)) =
        (sin_cos(ankle_roll), sin_cos(knee + ankle_pitch));
    let thigh_x =
        target.rotation() * vector![cos_pitch, -sin_pitch * sin_roll, -sin_pitch * cos_roll];
    let thigh_y = target.rotation() * vector![0.0, cos_roll, -sin_roll];

    // Hip pitch does not move the thigh's y axis, and the yaw-pitch joint does not change that
    // axis's angle to its own tilted axis. So that angle, less 45°, is the hip's roll.
    let tilted = hip_yaw_pitch.axis;
    let (sin, cos) = with_sine(tilted.dot(&thigh_y));
    let hip_roll = side.sign() * (atan2(sin, cos) - FRAC_PI_4);
    let rolled_y = vector![0.0, cos + sin, side.sign() * (sin - cos)] * FRAC_1_SQRT_2;
    let yaw_pitch = angle_about(&tilted, &rolled_y, &thigh_y);
    let (sin, cos) = sin_cos(yaw_pitch);
    let unpitched_x = Vector3::x() * cos + tilted.cross(&Vector3::x()) * sin;
    let hip_pitch = angle_about(&-thigh_y, &unpitched_x, &thigh_x);

    let ideal = [yaw_pitch, hip_roll, hip_pitch, knee, ankle_pitch, ankle_roll];
    let angles: [f64; 6] = std::array::from_fn(|depth| match ideal[depth] {
        angle if angle.is_nan() => 0.0,
        angle => links[depth].clamp(angle, 0.0),
    });
    let within_limits =
        ideal.iter().zip(angles).all(|(ideal, angle)| (ideal - angle).abs() < ROUNDING);
    LegSolution { side, angles, exact: within_limits && cos_bend.abs() < 1.0 + ROUNDING }
}

/// The turn about the unit vector `axis` that takes `from` to `to`.
fn angle_about(axis: &Vector3<f64>, from: &Vector3<f64>, to: &Vector3<f64>) -> f64 {
    atan2(axis.dot(&from.cross(to)), from.dot(to) - axis.dot(from) * axis.dot(to))
}

/// The sine and cosine of the angle in 0..=π whose cosine is nearest to `cos`.
fn with_sine(cos: f64) -> (f64, f64) {
    let cos = cos.clamp(-1.0, 1.0);
    (((1.0 - cos) * (1.0 + cos)).sqrt(), cos)
}
