//! Who plays on one side.

use anyhow::Result;
use rabona_protocol::Side;

use crate::team::Team;

#[derive(Clone, Debug)]
pub enum Entrant {
    /// A team whose players run in this process.
    BuiltIn(Box<Team>),
    /// A shell command that starts the players.
    Command(String),
}

impl Entrant {
    pub fn command(&self) -> Option<&str> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Command(command) => Some(command),
        }
    }
}

/// Appends its side to the name of a built-in team that might clash. A server tells teams apart by
/// their names, and the name that a command will use is not known.
pub fn with_distinct_names(mut entrants: [Entrant; 2]) -> Result<[Entrant; 2]> {
    for side in [Side::Right, Side::Left] {
        let other = match &entrants[side.opponent()] {
            Entrant::BuiltIn(team) => Some(team.name()),
            Entrant::Command(_) => None,
        };
        if let Entrant::BuiltIn(team) = &mut entrants[side]
            && other.is_none_or(|other| other == team.name())
        {
            **team =
                team.clone().with_name(format!("{:.58}-{side}", team.name().as_str()).parse()?);
        }
    }
    Ok(entrants)
}
