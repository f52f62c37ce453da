//! An agent on a server, over TCP.

mod link;
mod recording;
mod session;
mod turn;

use std::path::PathBuf;

use rabona_protocol::{FramingError, SyntaxError, TeamName, Unum};
#[cfg(feature = "lab")]
pub(crate) use {
    link::Link,
    recording::{Line, Lines, checksum},
    session::{Session, Skipped},
};

use crate::agent::{Agent, Behaviour};

/// Why a client has given up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// Nothing listens there.
    #[error("cannot connect to a server at {address}")]
    NoServer {
        /// Host and port.
        address: String,
        /// What the system said.
        source: std::io::Error,
    },
    /// The server has let the agent's `init` pass.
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
        /// What the system said.
        source: std::io::Error,
    },
}

/// Plays an agent on a sync server, a real-time server or the tournaments' proxy, all alike.
#[derive(Clone, Debug)]
pub struct Client {
    host: String,
    port: u16,
    unum: Option<Unum>,
    recording: Option<PathBuf>,
}

impl Client {
    /// A client for the server's agent port, which takes the lowest free number.
    pub fn new(host: impl Into<String>, port: u16) -> Self {
        Self { host: host.into(), port, unum: None, recording: None }
    }

    /// Asks for this number.
    #[must_use]
    pub fn with_unum(self, unum: impl Into<Option<Unum>>) -> Self {
        Self { unum: unum.into(), ..self }
    }

    /// Records the agent's percepts in a file, which must be new or empty.
    #[must_use]
    pub fn with_recording(self, path: impl Into<Option<PathBuf>>) -> Self {
        Self { recording: path.into(), ..self }
    }

    /// Joins, and plays until the server goes. It needs a tokio runtime with I/O and time.
    pub async fn play<B: Behaviour>(&self, agent: &mut Agent<B>) -> Result<(), ClientError> {
        self.play_observed(agent, |_| {}).await
    }

    /// Likewise, and shows the agent to `observe` after each reply.
    pub(crate) async fn play_observed<B: Behaviour>(
        &self,
        agent: &mut Agent<B>,
        mut observe: impl FnMut(&Agent<B>),
    ) -> Result<(), ClientError> {
        let mut session = session::Session::join(self, agent).await?;
        loop {
            session.reply(&agent.act()).await;
            observe(agent);
            if !session.receive(agent).await? {
                return Ok(());
            }
        }
    }
}
