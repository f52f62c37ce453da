//! What an agent tells the server.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, Joints, Pose, RobotType, wrap_angle};

use crate::names::{TeamName, Unum};
use crate::numbers::{nearest_integer, push_fixed};
use crate::sexp::Items;
use crate::simspark::speech::Speech;
use crate::simspark::wire::effector_name;

/// Ends every reply. A sync server waits for it, and any other ignores it.
pub const SYN: &str = "(syn)";

/// Values are clamped to this, which is far beyond any motor's speed or pitch's size.
const LARGEST_VALUE: f64 = 1000.0;

/// The first message, which has the server build a robot.
pub fn scene_message(robot_type: RobotType) -> String {
    format!("(scene rsg/agent/nao/nao_hetero.rsg {robot_type})")
}

/// The message that puts a robot on a team. Without a number, it gets the lowest free one.
pub fn init_message(unum: Option<Unum>, team: &TeamName) -> String {
    format!("(init (unum {}) (teamname {team}))", unum.map_or(0, Unum::get))
}

/// A command for magmaFatProxy, which drives the motors in the agent's place. Servers ignore it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProxyCommand {
    /// Walks.
    Dash {
        /// The forward speed as a fraction of the top speed, from -1 to 1.
        forward: f64,
        /// The leftward speed as a fraction of the top speed, from -1 to 1.
        left: f64,
        /// The turn to the left in each step, in radians, up to ±60°.
        turn: f64,
    },
    /// Kicks a ball that is within 0.44 m. It must be sent in at least three cycles in a row.
    Kick {
        /// From 0 to 10. The ball leaves at up to 1.5 times this, in m/s.
        power: f64,
        /// The direction relative to the torso's heading, in radians, left positive.
        direction: f64,
        /// The angle above the ground, in radians, up to 70°.
        elevation: f64,
    },
}

impl ProxyCommand {
    /// Appends the command's text, clamped to the proxy's ranges.
    fn write(self, out: &mut Vec<u8>) {
        let (name, arguments) = match self {
            Self::Dash { forward, left, turn } => {
                let percent = |fraction: f64| 100.0 * fraction.clamp(-1.0, 1.0);
                let turn = turn.to_degrees().clamp(-60.0, 60.0);
                ("proxy dash", [percent(forward), percent(left), turn])
            }
            Self::Kick { power, direction, elevation } => {
                let direction = wrap_angle(direction).to_degrees();
                let elevation = elevation.to_degrees().clamp(0.0, 70.0);
                ("proxy kick", [power.clamp(0.0, 10.0), direction, elevation])
            }
        };
        write_call(out, name, &arguments.map(sendable));
    }

    /// Reads the arguments of `(proxy …)`.
    pub(crate) fn read(mut arguments: Items<'_>) -> Option<Self> {
        match (arguments.atom()?, arguments.numbers()?) {
            ("dash", [forward, left, turn]) => Some(Self::Dash {
                forward: forward / 100.0,
                left: left / 100.0,
                turn: turn.to_radians(),
            }),
            ("kick", [power, direction, elevation]) => Some(Self::Kick {
                power,
                direction: direction.to_radians(),
                elevation: elevation.to_radians(),
            }),
            _ => None,
        }
    }
}

/// One cycle's actions.
///
/// Speeds and the beam are stored already rounded as on the wire, so the embedded twin gets
/// exactly what a server would parse from the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command {
    pub(crate) speeds: Joints<Option<f64>>,
    pub(crate) beam: Option<[f64; 3]>,
    pub(crate) speech: Option<Speech>,
    pub(crate) pass: bool,
    pub(crate) proxy: Option<ProxyCommand>,
}

/// Rounds to four decimals. The server reads NaN as full speed backwards, so NaN becomes zero.
#[inline]
fn sendable(value: f64) -> f64 {
    if value.is_nan() {
        0.0
    } else {
        nearest_integer(value.clamp(-LARGEST_VALUE, LARGEST_VALUE) * 1e4) / 1e4
    }
}

impl Command {
    /// Sets a motor's speed in rad/s. It holds until another replaces it.
    #[inline]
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

    /// Sends a command to the fat proxy.
    pub fn set_proxy(&mut self, command: ProxyCommand) {
        self.proxy = Some(command);
    }

    /// The speed for a motor, if the command changes it.
    #[inline]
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

    /// The command to the fat proxy, if any.
    pub fn proxy(&self) -> Option<ProxyCommand> {
        self.proxy
    }

    /// Appends the command's text, without [`SYN`].
    pub fn write(&self, out: &mut Vec<u8>) {
        for joint in Joint::NAO {
            if let Some(speed) = &self.speeds[joint] {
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
        if let Some(proxy) = self.proxy {
            proxy.write(out);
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
