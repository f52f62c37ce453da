//! What the converters build.

use rabona_kinematics::Joint;

use crate::document::{FileError, Place};
use crate::motion::{Keyframe, Motion, Selection, Target};

#[derive(Debug, Default)]
pub struct Converted {
    pub motion: Motion,
    /// What the source has and the motion lacks.
    pub left_out: FileError,
}

/// Sets a joint's angle, in place of any that the keyframe had for it.
pub fn set_angle(keyframe: &mut Keyframe, joint: Joint, degrees: f64) {
    let selection = Selection::One(joint);
    keyframe.targets.retain(|target| target.selection != selection);
    keyframe.targets.push(Target {
        selection,
        angle: degrees.to_radians(),
        place: Place::default(),
    });
    keyframe.targets.sort_by_key(|target| target.selection.joint());
}

pub fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
