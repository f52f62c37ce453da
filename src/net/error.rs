//! Why a client gives up.

use std::path::PathBuf;

use rabona_kinematics::Robot;
use rabona_protocol::{FramingError, SyntaxError, TeamName};

/// Why a client has given up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// Nothing listens there.
    #[error("cannot connect to a server at {address}")]
    NoServer {
        /// Host and port.
        address: String,
        /// The operating system's error.
        source: std::io::Error,
    },
    /// The server has ignored the agent's `init`, which is how it refuses one.
    #[error(
        "the server refused `init` for team {0}: the number is taken, two other teams are playing, \
         or the team is full or has too many robots of this type"
    )]
    Refused(TeamName),
    /// The server went away before the agent was on a team.
    #[error("the server closed the connection during the handshake")]
    Closed,
    /// The server never finished the handshake.
    #[error("the server does not answer the handshake; is that its agent port?")]
    Silent,
    /// The fat proxy takes the number from `init`, and cannot kick for a player that asks for none.
    #[error("a player needs its number to kick through the fat proxy; give it one with --unum")]
    NoNumberForFatProxy,
    /// The fat proxy moves no such robot.
    #[error("the fat proxy cannot play the {0}")]
    NoFatProxy(Robot),
    /// The stream cannot be read any further.
    #[error(transparent)]
    Framing(#[from] FramingError),
    /// A message is past the limit of nesting.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The recording cannot be written.
    #[error("cannot record to {}", path.display())]
    Recording {
        /// Its file.
        path: PathBuf,
        /// The operating system's error.
        source: std::io::Error,
    },
}
