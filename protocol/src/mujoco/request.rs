//! An agent's messages as a server reads them.

use super::command::{Command, FULL_VOLUME, LARGEST_VALUE};
use super::speech::Speech;
use super::wire::hinge_named;
use crate::names::{NameError, TeamName, Unum};
use crate::sexp::{Items, SyntaxError};

/// An agent's first message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Init {
    /// The team to join.
    pub team: TeamName,
    /// The number to wear.
    pub unum: Unum,
}

/// A first message that a server cannot act on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InitError {
    /// It is not a sequence of balanced lists.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// It has an illegal number or name.
    #[error(transparent)]
    Name(#[from] NameError),
    /// It asks for another robot.
    #[error("it asks for the robot {0:?}, and this server has only the T1")]
    Model(String),
    /// It is how an agent greets rcssserver3d.
    #[error("it is an agent for rcssserver3d, and this server is for the T1")]
    OtherServer,
    /// It is something else.
    #[error("its first message is not (init T1 TEAM NUMBER)")]
    Form,
}

impl Init {
    /// Reads a frame's payload.
    pub fn parse(message: &[u8]) -> Result<Self, InitError> {
        let mut arguments = match Items::of(message)?.fields().next() {
            Some(("init", arguments)) if arguments.count() == 3 => arguments,
            Some(("scene", _)) => return Err(InitError::OtherServer),
            _ => return Err(InitError::Form),
        };
        let mut next = || arguments.atom().ok_or(InitError::Form);
        match next()? {
            "T1" => Ok(Self { team: next()?.parse()?, unum: next()?.parse()? }),
            model => Err(InitError::Model(excerpt(model))),
        }
    }
}

/// An action that is left out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mistake {
    /// It has a motor's form, and another name.
    #[error("the T1 has no motor {0:?}")]
    UnknownMotor(String),
    /// It has too few or too many numbers, or one that is not finite.
    #[error("({0} …) needs {1} finite numbers")]
    Numbers(String, usize),
    /// Nobody would hear it.
    #[error("speech must be (SPK say VOLUME TEXT), with 1 to 10 bytes in Base64")]
    Speech,
}

impl Command {
    /// Adds a reply. Of two actions of one kind the later wins, and unknown ones are ignored.
    /// Each faulty one goes to `report`.
    ///
    /// A garbled message is an error, but its complete lists before the first unmatched
    /// parenthesis are still added.
    pub fn read(
        &mut self,
        message: &[u8],
        mut report: impl FnMut(Mistake),
    ) -> Result<(), SyntaxError> {
        let (items, syntax) = Items::lenient(message)?;
        for (name, arguments) in items.fields() {
            self.read_action(name, arguments).unwrap_or_else(&mut report);
        }
        syntax
    }

    fn read_action(&mut self, name: &str, arguments: Items<'_>) -> Result<(), Mistake> {
        match (name, hinge_named(name.as_bytes(), b'e')) {
            (_, Some(hinge)) => self.motors[hinge] = Some(numbers(name, arguments)?),
            ("beam", _) => self.beam = Some(numbers(name, arguments)?),
            ("SPK", _) => self.speech = Some(speech(arguments).ok_or(Mistake::Speech)?),
            _ if arguments.count() == 5 => return Err(Mistake::UnknownMotor(excerpt(name))),
            _ => {}
        }
        Ok(())
    }
}

fn numbers<const N: usize>(name: &str, mut arguments: Items<'_>) -> Result<[f64; N], Mistake> {
    let numbers = arguments.numbers::<N>().filter(|_| arguments.next().is_none());
    let numbers = numbers.ok_or_else(|| Mistake::Numbers(name.to_owned(), N))?;
    Ok(numbers.map(|number| number.clamp(-LARGEST_VALUE, LARGEST_VALUE)))
}

fn speech(mut arguments: Items<'_>) -> Option<(Speech, f64)> {
    let ("say", [volume]) = (arguments.atom()?, arguments.numbers()?) else { return None };
    Some((Speech::from_base64(arguments.atom()?.as_bytes())?, volume.clamp(0.0, FULL_VOLUME)))
}

fn excerpt(text: &str) -> String {
    text.chars().take(80).collect()
}
