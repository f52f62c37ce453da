//! What an agent tells the server.

use rabona_kinematics::frames::Field;
use rabona_kinematics::t1::hinge_index;
use rabona_kinematics::{Joint, Pose};

use super::speech::Speech;
use super::wire::{MOTORS, push_numbers};
use crate::game::Side;
use crate::names::{TeamName, Unum};
use crate::numbers::nearest_integer;

/// The reply that does nothing. A sync server waits for one message in each cycle, whatever it says.
pub const SYN: &str = "(syn)";

/// Values are clamped to this, which is far beyond any motor's torque or pitch's size.
pub(super) const LARGEST_VALUE: f64 = 1e6;
/// The loudest that a robot can speak.
pub(super) const FULL_VOLUME: f64 = 100.0;

/// The first message, which has the server build a T1 and put it on a team.
pub fn init_message(unum: Unum, team: &TeamName) -> String {
    format!("(init T1 {team} {unum})")
}

/// A motor's setting. In every step of the physics, its joint gets the torque
/// `kp · (angle − its angle) + kd · (speed − its speed) + torque`, up to its limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motor {
    /// The target angle.
    pub angle: f64,
    /// The target speed, in rad/s.
    pub speed: f64,
    /// In N·m/rad.
    pub kp: f64,
    /// In N·m·s/rad.
    pub kd: f64,
    /// In N·m.
    pub torque: f64,
}

/// One cycle's actions.
///
/// Numbers are stored as they go on the wire, so the embedded twin gets exactly what a server would
/// parse from the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    /// By place in [`Joint::T1`].
    pub(super) motors: [Option<[f64; 5]>; Joint::T1.len()],
    pub(super) beam: Option<[f64; 3]>,
    /// With its volume.
    pub(super) speech: Option<(Speech, f64)>,
}

/// Rounds to four decimals. One NaN would switch off the motors of all robots, so it becomes zero.
#[inline]
fn sendable(value: f64) -> f64 {
    let value = if value.is_nan() { 0.0 } else { value.clamp(-LARGEST_VALUE, LARGEST_VALUE) };
    nearest_integer(value * 1e4) / 1e4
}

impl Command {
    /// Sets a motor, if the T1 has that joint. The setting holds until another replaces it.
    ///
    /// The server starts a robot's motors with arbitrary values, so a first reply must set all.
    #[inline]
    pub fn set_motor(&mut self, joint: Joint, Motor { angle, speed, kp, kd, torque }: Motor) {
        if let Some(hinge) = hinge_index(joint) {
            self.motors[hinge] =
                Some([angle.to_degrees(), speed.to_degrees(), kp, kd, torque].map(sendable));
        }
    }

    /// Asks to be put at `pose`, in the frame of the team on `side`. The server grants it before a
    /// kick-off, and mirrors a place in the opponents' half.
    pub fn set_beam(&mut self, pose: Pose<Field>, side: Side) {
        // Of these three, only y is in the server's frame.
        let y = side.view(pose.position).y();
        self.beam = Some([pose.position.x(), y, pose.heading.to_degrees()].map(sendable));
    }

    /// Says something at full volume.
    pub fn set_speech(&mut self, speech: Speech) {
        self.speech = Some((speech, FULL_VOLUME));
    }

    /// A motor's setting, if the command changes it.
    #[inline]
    pub fn motor(&self, joint: Joint) -> Option<Motor> {
        let [angle, speed, kp, kd, torque] = self.motors[hinge_index(joint)?]?;
        Some(Motor { angle: angle.to_radians(), speed: speed.to_radians(), kp, kd, torque })
    }

    /// Where the beam puts a robot of the team on `side`, in that team's frame.
    pub fn beam(&self, side: Side) -> Option<Pose<Field>> {
        let [x, y, degrees] = self.beam?;
        Some(Pose::new(-x.abs(), y * side.attack_sign(), degrees.to_radians()))
    }

    /// What the robot says.
    pub fn speech(&self) -> Option<Speech> {
        self.speech.map(|(speech, _)| speech)
    }

    /// How loudly it speaks, from 0 to 1.
    pub fn volume(&self) -> f64 {
        self.speech.map_or(0.0, |(_, volume)| volume / FULL_VOLUME)
    }

    /// Appends the whole reply. That is never empty, as an empty message stalls the server.
    pub fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        let motors = MOTORS.iter().zip(&self.motors);
        let motors = motors.filter_map(|(&name, motor)| Some((name, &motor.as_ref()?[..])));
        for (name, numbers) in motors.chain(self.beam.iter().map(|beam| ("beam", &beam[..]))) {
            out.push(b'(');
            out.extend(name.as_bytes());
            push_numbers::<4>(out, numbers);
            out.push(b')');
        }
        if let Some((speech, volume)) = self.speech {
            out.extend(b"(SPK say");
            push_numbers::<4>(out, &[volume]);
            out.push(b' ');
            speech.push_base64(out);
            out.push(b')');
        }
        if out.len() == start {
            out.extend(SYN.as_bytes());
        }
    }
}
