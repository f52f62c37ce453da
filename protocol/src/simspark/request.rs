//! An agent's message as a server reads it.

use rabona_kinematics::{RobotType, UnknownRobotType};

use crate::names::{NameError, TeamName, Unum};
use crate::sexp::{Items, SyntaxError};
use crate::simspark::command::{Command, ProxyCommand};
use crate::simspark::speech::Speech;
use crate::simspark::wire::joint_named;

/// Everything in one or more messages from an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The robot to build.
    pub scene: Option<RobotType>,
    /// The number, if any is asked for, and the team to join.
    pub init: Option<(Option<Unum>, TeamName)>,
    /// The robot's actions.
    pub command: Command,
    /// Whether the agent has finished its cycle.
    pub syn: bool,
}

/// A message that a server cannot act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// It is not a sequence of balanced lists.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// Its `init` has an illegal number or name.
    #[error(transparent)]
    Name(#[from] NameError),
    /// Its `scene` has an unknown type.
    #[error(transparent)]
    RobotType(#[from] UnknownRobotType),
    /// Its `scene` is not a Nao.
    #[error("scene {0:?} is not a Nao")]
    Scene(String),
    /// Its `init` has the form of the MuJoCo server.
    #[error("it is an agent for the MuJoCo server, and this server is for the Nao")]
    OtherServer,
}

impl Request {
    /// Adds a message. Of two actions of one kind the later wins; unknown ones are ignored.
    ///
    /// A garbled message is an error, but its complete lists before the first unmatched
    /// parenthesis are still added, as on rcssserver3d.
    pub fn read(&mut self, message: &[u8]) -> Result<(), RequestError> {
        let (items, syntax) = Items::lenient(message)?;
        for (effector, mut arguments) in items.fields() {
            match effector {
                "syn" => self.syn = true,
                "pass" => self.command.pass = true,
                "beam" => self.command.beam = arguments.numbers(),
                "say" => self.command.speech = arguments.atom().and_then(Speech::overheard),
                "proxy" => self.command.proxy = ProxyCommand::read(arguments),
                "scene" => self.scene = Some(read_scene(arguments)?),
                "init" if arguments.fields().next().is_none() && arguments.count() == 3 => {
                    return Err(RequestError::OtherServer);
                }
                "init" => {
                    let argument = |name| arguments.field(name).and_then(|mut value| value.atom());
                    let unum = Unum::parse_wish(argument("unum").unwrap_or("0"))?;
                    self.init = Some((unum, argument("teamname").unwrap_or_default().parse()?));
                }
                _ => {
                    if let Some((joint, speed)) =
                        joint_named(effector.as_bytes(), b'e').zip(arguments.value())
                    {
                        // rcssserver3d's clamp turns NaN into full speed backwards.
                        self.command.speeds[joint] = Some(f64::max(speed, f64::MIN));
                    }
                }
            }
        }
        Ok(syntax?)
    }
}

fn read_scene(mut arguments: Items<'_>) -> Result<RobotType, RequestError> {
    match arguments.atom().unwrap_or_default() {
        "rsg/agent/nao/nao.rsg" => Ok(RobotType::default()),
        "rsg/agent/nao/nao_hetero.rsg" => match arguments.atom().unwrap_or_default().parse()? {
            nao if RobotType::NAO.contains(&nao) => Ok(nao),
            other => Err(RequestError::Scene(other.to_string())),
        },
        other => Err(RequestError::Scene(other.chars().take(80).collect())),
    }
}
