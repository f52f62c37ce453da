//! The arms under a learned skill: out of the referee's handball, or a keeper's towards the ball.

use rabona_kinematics::frames::Torso;
use rabona_kinematics::{BodySide, Joint, Joints, Vec3};

/// Within these angles of a shoulder's pitch, the hand is not outstretched. In radians.
const TUCKED_PITCH: [f64; 2] = [-0.25, 0.7];
/// The left shoulder's place beside and above the torso's origin, in metres.
const SHOULDER_ASIDE: f64 = 0.153;
const SHOULDER_ABOVE: f64 = 0.219;
/// The left shoulder's roll is zero with the arm straight out to the side. These keep it off the
/// hip and the head, in radians.
const REACHING_ROLL: [f64; 2] = [-1.3, 1.4];

pub fn tuck(targets: &mut Joints<f64>) {
    for shoulder in BodySide::BOTH.map(|side| Joint::LeftShoulderPitch.on(side)) {
        targets[shoulder] = targets[shoulder].clamp(TUCKED_PITCH[0], TUCKED_PITCH[1]);
    }
}

/// Stretches both arms towards a point, as far as each can in the plane of the chest.
pub fn reach(point: Vec3<Torso>, targets: &mut Joints<f64>) {
    for side in BodySide::BOTH {
        let outwards = (side.sign() * point.y() - SHOULDER_ASIDE).max(0.0);
        let roll = (point.z() - SHOULDER_ABOVE).atan2(outwards);
        targets[Joint::LeftShoulderRoll.on(side)] =
            side.sign() * roll.clamp(REACHING_ROLL[0], REACHING_ROLL[1]);
        targets[Joint::LeftElbow.on(side)] = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::{Part, RobotType};

    use super::super::embodiment::stance;
    use super::*;

    /// The middle of a hand, in the torso's frame.
    fn hand(side: BodySide, angles: &Joints<f64>) -> Vec3<Torso> {
        let elbow =
            RobotType::T1.model().skeleton(angles).pose(Part::After(Joint::LeftElbow.on(side)));
        elbow.point(Vec3::new(0.0, 0.13 * side.sign(), 0.0))
    }

    #[test]
    fn a_tucked_hand_is_within_what_the_referee_allows() {
        for (side, pitch) in BodySide::BOTH.into_iter().flat_map(|side| [(side, -3.0), (side, 1.2)])
        {
            let mut angles = Joints::default();
            stance().for_each(|(joint, angle)| angles[joint] = angle);
            angles[Joint::LeftShoulderPitch.on(side)] = pitch;
            tuck(&mut angles);
            let from_chest = hand(side, &angles) - Vec3::new(0.06, 0.0, 0.12);
            assert!(from_chest.x().abs() < 0.165 && from_chest.y().abs() < 0.25, "{from_chest:?}");
        }
    }

    #[test]
    fn the_nearer_hand_meets_a_ball_at_arms_length() {
        for side in BodySide::BOTH {
            let (ball, mut angles) = (Vec3::new(0.06, 0.4 * side.sign(), 0.45), Joints::default());
            reach(ball, &mut angles);
            assert!(hand(side, &angles).distance(ball) < 0.02);
        }
    }
}
