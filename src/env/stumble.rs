//! A motion that makes a robot fall.

use nalgebra::{UnitQuaternion, vector};
use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joint, Joints, Model, Transform, Vec2, Vec3};

use crate::motion::{Keyframe, Motion, Selection, Target};

/// Pulls the feet away from under the robot, so that it falls in a direction on any server.
pub fn stumble(model: &Model, towards: Vec2<Ground>, seconds: f64) -> Motion {
    let mut angles = Joints::default();
    let tipping = UnitQuaternion::from_scaled_axis(towards.perpendicular().raw().push(0.0) * -0.35);
    for side in BodySide::BOTH {
        let sole = model.hip(side).raw() + vector![0.0, 0.0, 0.06 - model.leg_length()]
            - towards.raw().push(0.0) * 0.08;
        rabona_kinematics::nao::solve_leg(
            model,
            side,
            &Transform::new(Vec3::from_raw(sole), tipping),
        )
        .apply(&mut angles);
    }
    let legs = Joint::ALL[Joint::LeftHipYawPitch as usize..].iter();
    let targets = legs.map(|&joint| Target {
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
