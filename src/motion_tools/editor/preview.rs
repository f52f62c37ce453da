//! A draft played once on the twin, with all that the page shows of it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Joints, Limb, RobotType, Vec3};
use rabona_simulator::self_collisions;
use serde::Serialize;

use crate::analysis::torso_tracker::{CYCLES_PER_FRAME, FRAME_SECONDS};
use crate::env::simulation::{Scene, Setup, new_scene};
use crate::motion::{Motion, Playback};
use crate::motion_tools::check::{Finding, check};
use crate::motion_tools::play::{Rollout, Sample, play, start_of};
use crate::util::statistics::rounded;
use crate::viewer::description::part_name;
use crate::viewer::frame::compact;

const MAX_SECONDS: f64 = 120.0;
/// The ball is followed until it is slower than this, in m/s, or for this many seconds.
const REST_SPEED: f64 = 0.05;
const MAX_FLIGHT_SECONDS: f64 = 12.0;

/// Degrees, in the order of the robot's joints.
type Angles = Vec<f64>;

/// Positions are in metres, from the ground below the torso at the start.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    findings: Vec<Finding>,
    /// What the joints that no keyframe names stay at.
    start_angles: Angles,
    /// For each keyframe, the parts that overlap in its pose.
    pose_collisions: Vec<Vec<&'static str>>,
    frames: Vec<PreviewFrame>,
    /// A kick's ball, until it rests.
    flight: Vec<[f64; 3]>,
    /// A second after the end.
    posture: String,
}

#[derive(Debug, Serialize)]
struct PreviewFrame {
    time: f64,
    position: [f64; 3],
    rotation: [f64; 4],
    angles: Angles,
    intended: Angles,
    collisions: Vec<&'static str>,
    ball: [f64; 3],
}

impl Preview {
    pub fn new(name: &str, motion: Motion, setup: &Setup) -> Result<Self> {
        ensure!(
            motion.seconds() <= MAX_SECONDS,
            "the editor plays motions of up to {MAX_SECONDS} s; `motion play` plays longer ones"
        );
        let (motion, robot_type) = (Arc::new(motion), setup.repertoire.robot_type());
        let start = start_of(name, &motion, false);
        let mut sim = new_scene(setup, 0);
        let Rollout { samples, posture, .. } = play(sim.as_mut(), &motion, false, start)?;
        let origin = samples[0].truth.torso.origin().xy().with_z(0.0);
        let local = |point: Vec3<Field>| compact((point - origin).raw());

        let degrees = |angles: &Joints<f64>| -> Angles {
            let joints = robot_type.robot().joints().iter();
            joints.map(|&joint| rounded(angles[joint].to_degrees(), 1)).collect()
        };

        let mut flight = Vec::new();
        if motion.approach.is_some() {
            flight.extend(samples.iter().map(|sample| sample.truth.ball));
            follow_ball(sim.as_mut(), &mut flight)?;
        }
        let intended = intended_angles(&motion, robot_type, &samples);
        let frames = samples.iter().zip(intended).map(|(sample, intended)| PreviewFrame {
            time: rounded(sample.seconds, 2),
            position: local(sample.truth.torso.origin()),
            rotation: compact(sample.truth.torso.rotation().coords),
            angles: degrees(&sample.angles),
            intended: degrees(&intended),
            collisions: colliding_parts(robot_type, &sample.angles),
            ball: local(sample.truth.ball),
        });
        // Unless a keyframe names them, the head's joints follow the ball.
        let is_head = |joint: Joint| joint.limb() == Limb::Head;
        let start_angles =
            Joints::from_fn(|joint| if is_head(joint) { 0.0 } else { samples[0].angles[joint] });
        Ok(Self {
            findings: check(name, &motion, &setup.repertoire),
            start_angles: degrees(&start_angles),
            pose_collisions: pose_collisions(&motion, robot_type, start_angles),
            frames: frames.collect(),
            flight: flight.into_iter().map(local).collect(),
            posture: posture.to_string(),
        })
    }
}

fn colliding_parts(robot_type: RobotType, angles: &Joints<f64>) -> Vec<&'static str> {
    self_collisions(robot_type, angles).into_iter().flatten().map(part_name).collect()
}

fn pose_collisions(
    motion: &Motion,
    robot_type: RobotType,
    mut angles: Joints<f64>,
) -> Vec<Vec<&'static str>> {
    let poses = motion.keyframes.iter().map(|keyframe| {
        keyframe.apply(&mut angles);
        for (joint, link) in robot_type.model().links() {
            angles[joint] = link.clamp(angles[joint], 0.0);
        }
        colliding_parts(robot_type, &angles)
    });
    poses.collect()
}

/// The joint targets at the time of each sample.
fn intended_angles(
    motion: &Arc<Motion>,
    robot_type: RobotType,
    samples: &[Sample],
) -> Vec<Joints<f64>> {
    let mut playback = Playback::new(robot_type.model(), motion.clone(), false, &samples[0].angles);
    let later = samples[1..].iter().map(|sample| {
        let mut targets = sample.angles;
        (0..CYCLES_PER_FRAME).for_each(|_| playback.advance(&mut targets));
        targets
    });
    [samples[0].angles].into_iter().chain(later).collect()
}

fn follow_ball(sim: &mut dyn Scene, path: &mut Vec<Vec3<Field>>) -> Result<()> {
    sim.follow_only_the_ball();
    for _ in 0..(MAX_FLIGHT_SECONDS / FRAME_SECONDS) as usize {
        path.push(sim.advance()?.ball);
        if sim.ball_velocity().length() < REST_SPEED {
            break;
        }
    }
    Ok(())
}
