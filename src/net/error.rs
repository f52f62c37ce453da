//! Why a client gives up.

use std::path::PathBuf;

use rabona_kinematics::Robot;
use rabona_protocol::{FramingError, League, SyntaxError, TeamName, Unum};

pub type Result<T, E = ClientError> = std::result::Result<T, E>;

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
    /// The server does not speak this robot's protocol.
    #[error("{symptom}: this is not the agent port of {}, on which robot `{robot}` plays{}", League::of(*robot).server, other_servers(*robot))]
    WrongServer {
        /// The one that has tried to join.
        robot: Robot,
        /// What the server did.
        symptom: &'static str,
    },
    /// The server has closed the connection in answer to `init`.
    #[error(
        "the server closed the connection on `init` for team {team}: the number is taken, two other \
         teams are playing, the team is full, or it is not {}{}", League::of(*robot).server, other_servers(*robot)
    )]
    TurnedAway {
        /// The one that has tried to join.
        robot: Robot,
        /// Its team.
        team: TeamName,
    },
    /// The number is beyond a full team's.
    #[error("a team of robot `{robot}` has numbers 1 to {}, and no {unum}", League::of(*robot).team_size)]
    NoSuchNumber {
        /// The team's robot.
        robot: Robot,
        /// The number that was asked for.
        unum: Unum,
    },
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

/// How to play on the other robots' servers.
fn other_servers(robot: Robot) -> String {
    let others = Robot::ALL.into_iter().filter(|&other| other != robot);
    others.map(|other| format!("; for {}, use --robot {other}", League::of(other).server)).collect()
}
