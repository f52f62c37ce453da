//! A motion that makes a robot fall.

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{Limb, Vec2};

use crate::motion::{Keyframe, Motion, Selection, Target};
use crate::skills::Repertoire;

/// Pulls the feet away from under the robot, so that it falls in a direction on any server.
pub fn stumble(repertoire: &Repertoire, towards: Vec2<Ground>, seconds: f64) -> Motion {
    let angles = repertoire.embodiment.stumble(repertoire.robot_type(), towards);
    let joints = repertoire.robot_type().model().links().map(|(joint, _)| joint);
    let targets = joints.filter(|joint| matches!(joint.limb(), Limb::Leg(_))).map(|joint| Target {
        selection: Selection::One(joint),
        angle: angles[joint],
        place: Default::default(),
    });
    let lean = Keyframe { seconds, targets: targets.collect(), ..Keyframe::default() };
    Motion {
        keyframes: vec![lean, Keyframe { seconds: 1.0, ..Keyframe::default() }],
        ..Motion::default()
    }
}
