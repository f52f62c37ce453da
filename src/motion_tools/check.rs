//! What a valid motion file asks of a robot that the robot cannot or may not do.

use std::sync::Arc;

use rabona_kinematics::{Joints, Limb, Model, Part};
use rabona_protocol::CYCLE;
use rabona_simulator::self_collisions;

use crate::document::FileError;
use crate::motion::{Gait, Interpolation, JointController, Motion, Playback, Repertoire};

/// Files keep four decimals of a degree, so a limit may be missed by that, in radians.
const ROUNDING: f64 = 1e-4;
/// A longer motion is only searched for collisions so far, in seconds.
const LONGEST_REHEARSAL: f64 = 600.0;

/// Notes the problems of a motion on this robot.
pub fn check(motion: &Motion, repertoire: &Repertoire, problems: &mut FileError) {
    let model = repertoire.robot_type().model();
    // Nothing is known of the pose before the first keyframe.
    let mut angles = Joints::from_fn(|_| f64::NAN);
    for keyframe in &motion.keyframes {
        let before = angles;
        keyframe.apply(&mut angles);
        for target in &keyframe.targets {
            let (name, degrees) = (target.selection.name(), target.angle.to_degrees());
            let Some(link) = model.link(target.selection.joint()) else { continue };
            let (low, high) = (*link.limits.start(), *link.limits.end());
            if !(low - ROUNDING..=high + ROUNDING).contains(&target.angle) {
                let (low, high) = (low.to_degrees(), high.to_degrees());
                problems.add(&target.place, format!("`{name}` = {degrees:.1} is past its limits of {low:.0} to {high:.0} degrees"));
            }
            let ways = target.selection.joints().filter_map(|(joint, _)| {
                model.link(joint).map(|link| {
                    (link.clamp(angles[joint], 0.0) - link.clamp(before[joint], 0.0)).abs()
                })
            });
            let way = ways.fold(0.0, f64::max);
            if motion.interpolation != Interpolation::Pursuit
                && way > link.max_speed * keyframe.seconds + ROUNDING
            {
                let (needed, given) = (way / link.max_speed, keyframe.seconds);
                let problem = format!(
                    "`{name}` moves {:.1} degrees in {given} s, faster than its motor: that takes {needed:.3} s",
                    way.to_degrees()
                );
                problems.add(&target.place, problem);
            }
        }
    }
    check_collisions(motion, model, repertoire, problems);
}

/// Moves the joints through the motion from the standing pose, as fast as their motors can.
fn check_collisions(
    motion: &Motion,
    model: &'static Model,
    repertoire: &Repertoire,
    problems: &mut FileError,
) {
    let mut angles = Joints::default();
    Gait::stand(model, &repertoire.gait, &mut angles);
    let mut playback = Playback::new(model, Arc::new(motion.clone()), false, &angles);
    let (mut targets, mut colliding) = (angles, Vec::new());
    let mut cycles_left = (LONGEST_REHEARSAL / CYCLE) as u32;
    while !playback.is_finished() && cycles_left > 0 {
        cycles_left -= 1;
        playback.advance(&mut targets);
        for (joint, link) in model.links() {
            angles[joint] += JointController::speed(link, angles[joint], targets[joint]) * CYCLE;
        }
        let pairs = self_collisions(repertoire.robot_type(), &angles);
        for [a, b] in pairs.iter().filter(|pair| !colliding.contains(*pair)) {
            let place = &motion.keyframes[playback.keyframe()].place;
            problems.add(
                place,
                format!("self-collision in this keyframe: {} and {} overlap", name(*a), name(*b)),
            );
        }
        colliding = pairs;
    }
}

fn name(part: Part) -> String {
    let Part::After(joint) = part else { return "the torso".to_owned() };
    let (side, names): (_, &[_]) = match joint.limb() {
        Limb::Head => return "the head".to_owned(),
        Limb::Arm(side) => (side, &["shoulder", "upper arm", "elbow", "lower arm"]),
        Limb::Leg(side) => (side, &["hip", "hip", "thigh", "shank", "ankle", "foot", "toe"]),
    };
    let place = joint.limb().joints().iter().position(|&other| other == joint).unwrap_or_default();
    format!("the {} {}", ["left", "right"][side as usize], names[place])
}
