//! What an agent tells the server.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Joints, Pose, RobotType};

use crate::names::{Speech, TeamName, Unum};
use crate::wire::{effector_name, push_fixed};

/// Ends every reply. A sync server waits for it, and any other ignores it.
pub const SYN: &str = "(syn)";

/// Far past any motor's speed and any pitch's size.
const LARGEST_VALUE: f64 = 1000.0;

/// The first message, which has the server build a robot.
pub fn scene_message(robot_type: RobotType) -> String {
    format!("(scene rsg/agent/nao/nao_hetero.rsg {robot_type})")
}

/// The message that puts a robot on a team. Without a number, it gets the lowest free one.
pub fn init_message(unum: Option<Unum>, team: &TeamName) -> String {
    format!("(init (unum {}) (teamname {team}))", unum.map_or(0, Unum::get))
}

/// One cycle's actions.
///
/// It holds its numbers as they will read on the wire, so a server gets the same from the value
/// as from its text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    pub(crate) speeds: Joints<Option<f64>>,
    pub(crate) beam: Option<[f64; 3]>,
    pub(crate) speech: Option<Speech>,
    pub(crate) pass: bool,
}

/// A value with four decimals. The server reads NaN as full speed backwards, so NaN becomes zero.
fn sendable(value: f64) -> f64 {
    if value.is_nan() {
        0.0
    } else {
        (value.clamp(-LARGEST_VALUE, LARGEST_VALUE) * 1e4).round_ties_even() / 1e4
    }
}

impl Command {
    /// Sets a motor's speed in rad/s. It holds until another replaces it.
    pub fn set_speed(&mut self, joint: Joint, speed: f64) {
        self.speeds[joint] = Some(sendable(speed));
    }

    /// Asks to be put at `pose`, which the server grants before a kick-off.
    pub fn set_beam(&mut self, pose: Pose<Field>) {
        self.beam =
            Some([pose.position.x(), pose.position.y(), pose.heading.to_degrees()].map(sendable));
    }

    /// Says something.
    pub fn set_speech(&mut self, speech: Speech) {
        self.speech = Some(speech);
    }

    /// Asks for pass mode.
    pub fn set_pass(&mut self) {
        self.pass = true;
    }

    /// The speed for a motor, if the command changes it.
    pub fn speed(&self, joint: Joint) -> Option<f64> {
        self.speeds[joint]
    }

    /// Where the robot asks to be put, in its team's frame.
    pub fn beam(&self) -> Option<Pose<Field>> {
        self.beam.map(|[x, y, degrees]| Pose::new(x, y, degrees.to_radians()))
    }

    /// What the robot says.
    pub fn speech(&self) -> Option<Speech> {
        self.speech
    }

    /// Whether the robot asks for pass mode.
    pub fn pass(&self) -> bool {
        self.pass
    }

    /// Appends the command's text, without [`SYN`].
    pub fn write(&self, out: &mut Vec<u8>) {
        for (joint, speed) in self.speeds.iter() {
            if let Some(speed) = speed {
                write_call(out, effector_name(joint), &[*speed]);
            }
        }
        if let Some(beam) = &self.beam {
            write_call(out, "beam", beam);
        }
        if let Some(speech) = self.speech {
            out.extend(b"(say ");
            out.extend(speech.as_str().as_bytes());
            out.push(b')');
        }
        if self.pass {
            write_call(out, "pass", &[]);
        }
    }
}

fn write_call(out: &mut Vec<u8>, effector: &str, arguments: &[f64]) {
    out.push(b'(');
    out.extend(effector.as_bytes());
    for &argument in arguments {
        out.push(b' ');
        push_fixed::<4>(out, argument);
    }
    out.push(b')');
}
