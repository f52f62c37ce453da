//! Finds what a valid motion file asks of a robot that the robot cannot or may not do.

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::{BodySide, Joint, Joints, Limb, Part};
use rabona_protocol::CYCLE;
use rabona_simulator::self_collisions;
use serde::Serialize;

use super::play::start_of;
use crate::document::Place;
use crate::env::posture_start::Start;
use crate::env::simulation::Setup;
use crate::env::tasks::kick::measure_flight;
use crate::motion::{Interpolation, Motion, Playback};
use crate::nao::STOP_MARGIN;
use crate::skills::{BRACE, DIVE, Repertoire};
use crate::util::statistics::rounded;

/// Files keep four decimals of a degree, so a limit may be missed by that, in radians.
const ROUNDING: f64 = 1e-4;
/// How far a joint may be from the stance as a motion begins in a game, in radians.
const START_UNCERTAINTY: f64 = std::f64::consts::FRAC_PI_2;
/// Only this many seconds of a motion are searched for self-collisions.
const MAX_SIMULATED_SECONDS: f64 = 600.0;
/// A kick's distance is the median of this many walk-ups.
const KICK_EPISODES: u32 = 9;
/// It may differ from the claim by this share of the claim, or by this many metres if that is more.
const CLAIM_TOLERANCE: f64 = 0.25;
const CLAIM_TOLERANCE_METRES: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// An angle past a joint's stop. The server clamps it, so the motion still plays.
    Clamped,
    /// A move at the motor's top speed that may be on purpose: with `overrun`, or a joint's first.
    Saturated,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    /// The index of its keyframe.
    pub keyframe: usize,
    #[serde(skip)]
    pub place: Place,
    pub text: String,
}

/// Checks a motion's angles, speeds and self-collisions on the repertoire's robot type.
pub fn check(name: &str, motion: &Motion, repertoire: &Repertoire) -> Vec<Finding> {
    // The others begin in mid-step, in mid-fall or on the ground.
    let begins_in_stance = start_of(name, motion, false) == Start::Standing
        && motion.approach.is_none()
        && ![BRACE, DIVE].contains(&name);
    let mut findings = check_joints(motion, repertoire, begins_in_stance);
    findings.extend(check_collisions(motion, repertoire));
    findings
}

fn stance(repertoire: &Repertoire) -> Joints<f64> {
    let mut angles = Joints::default();
    repertoire.stand(&mut angles);
    angles
}

/// What a joint's first move counts as, if from the stance it is `excess` radians too far.
fn first_move_severity(usual: Severity, excess: f64, begins_in_stance: bool) -> Option<Severity> {
    match (excess > START_UNCERTAINTY, begins_in_stance) {
        (true, true) => Some(usual),
        (false, false) => None,
        _ => Some(Severity::Saturated),
    }
}

fn check_joints(motion: &Motion, repertoire: &Repertoire, begins_in_stance: bool) -> Vec<Finding> {
    let (model, mut findings) = (repertoire.robot_type().model(), Vec::new());
    let too_fast = match motion.interpolation {
        Interpolation::Linear => Some(Severity::Error),
        Interpolation::Overrun => Some(Severity::Saturated),
        Interpolation::Pursuit => None,
    };
    let (mut angles, mut has_moved) = (stance(repertoire), Joints::from_fn(|_| false));
    for (index, keyframe) in motion.keyframes.iter().enumerate() {
        let (before, had_moved) = (angles, has_moved);
        keyframe.apply(&mut angles);
        for target in &keyframe.targets {
            target.selection.joints().for_each(|(joint, _)| has_moved[joint] = true);
            let (name, degrees) = (target.selection.name(), target.angle.to_degrees());
            let Some(link) = model.link(target.selection.joint()) else { continue };
            let mut note = |severity, text| {
                findings.push(Finding {
                    severity,
                    keyframe: index,
                    place: target.place.clone(),
                    text,
                })
            };
            let (low, high) = (*link.limits.start(), *link.limits.end());
            if !(low - ROUNDING..=high + ROUNDING).contains(&target.angle) {
                let limits = format!("{:.0} to {:.0} degrees", low.to_degrees(), high.to_degrees());
                note(
                    Severity::Clamped,
                    format!("`{name}` = {degrees:.1} is past its limits of {limits}"),
                );
            }
            let given = keyframe.seconds;
            let faults = target.selection.joints().filter_map(|(joint, _)| {
                let link = model.link(joint)?;
                let travel =
                    (link.clamp(angles[joint], 0.0) - link.clamp(before[joint], 0.0)).abs();
                let excess = travel - link.max_speed * given;
                let usual = too_fast.filter(|_| excess > ROUNDING)?;
                let first = || first_move_severity(usual, excess, begins_in_stance);
                Some((if had_moved[joint] { usual } else { first()? }, travel))
            });
            let rank =
                |&(severity, travel): &(Severity, f64)| (severity == Severity::Error, travel);
            let worst = faults.reduce(|a, b| if rank(&b) > rank(&a) { b } else { a });
            if let Some((severity, travel)) = worst {
                let (degrees, needed) = (travel.to_degrees(), travel / link.max_speed);
                let what = format!("`{name}` moves {degrees:.1} degrees in {given} s");
                note(severity, format!("{what}, faster than its motor: that takes {needed:.3} s"));
            }
        }
    }
    findings
}

/// Moves the joints through the motion from the standing pose, as fast as their motors can.
fn check_collisions(motion: &Motion, repertoire: &Repertoire) -> Vec<Finding> {
    let (model, mut findings) = (repertoire.robot_type().model(), Vec::new());
    let mut angles = stance(repertoire);
    let mut playback = Playback::new(model, Arc::new(motion.clone()), false, &angles);
    let (mut targets, mut colliding) = (angles, Vec::new());
    for _ in 0..(MAX_SIMULATED_SECONDS / CYCLE) as u32 {
        if playback.is_finished() {
            break;
        }
        playback.advance(&mut targets);
        for (joint, link) in model.links() {
            let reach = link.max_speed * CYCLE;
            angles[joint] +=
                (link.clamp(targets[joint], STOP_MARGIN) - angles[joint]).clamp(-reach, reach);
        }
        let pairs = self_collisions(repertoire.robot_type(), &angles);
        for &[a, b] in pairs.iter().filter(|pair| !colliding.contains(*pair)) {
            findings.push(Finding {
                severity: Severity::Error,
                keyframe: playback.keyframe(),
                place: motion.keyframes[playback.keyframe()].place.clone(),
                text: format!(
                    "self-collision in this keyframe: {} and {} overlap",
                    name(a),
                    name(b)
                ),
            });
        }
        colliding = pairs;
    }
    findings
}

fn name(part: Part) -> String {
    let Part::After(joint) = part else { return "the torso".to_owned() };
    let side = match joint.limb() {
        Limb::Head => return "the head".to_owned(),
        Limb::Waist => return "the waist".to_owned(),
        Limb::Arm(side) | Limb::Leg(side) => ["left", "right"][side as usize],
    };
    let name = match joint.on(BodySide::Left) {
        Joint::LeftShoulderYaw => "upper arm",
        Joint::LeftElbow => "lower arm",
        Joint::LeftHipPitch => "thigh",
        Joint::LeftKnee => "shank",
        Joint::LeftAnkleRoll => "foot",
        left => &left.name()["left_".len()..],
    };
    format!("the {side} {name}")
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    Holds,
    Overstated,
    Understated,
}

/// The `distance` that a kick's file claims, which tactics trust, against what the twin measures.
#[derive(Clone, Debug, Serialize)]
pub struct KickCheck {
    pub claim: Claim,
    /// In metres.
    pub measured: f64,
    pub text: String,
}

/// Plays a kick with its walk-up, under the name that it would have. Other motions yield nothing.
pub fn check_kick(name: &str, motion: &Motion, setup: &Setup) -> Result<Option<KickCheck>> {
    let Some(approach) = motion.approach else { return Ok(None) };
    let repertoire = setup.repertoire.with_files(&[(name.to_owned(), motion.to_toml())].into())?;
    let flight = measure_flight(&setup.with(&repertoire.into()), name, KICK_EPISODES)?;
    let (claimed, measured) = (rounded(approach.distance, 1), rounded(flight.distance, 1));
    let tolerance = (CLAIM_TOLERANCE * claimed).max(CLAIM_TOLERANCE_METRES);
    let claim = match measured - claimed {
        excess if excess < -tolerance => Claim::Overstated,
        excess if excess > tolerance => Claim::Understated,
        _ => Claim::Holds,
    };
    let text = format!(
        "the kick claims a `distance` of {claimed} m, and type {} kicks it {measured} m after a walk-up",
        setup.repertoire.robot_type()
    );
    Ok(Some(KickCheck { claim, measured, text }))
}
