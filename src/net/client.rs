//! Where and how an agent joins a server.

use std::path::PathBuf;

use rabona_protocol::Unum;

/// Plays an agent on a sync server, a real-time server or the tournaments' proxy.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) host: String,
    pub(super) port: u16,
    pub(super) unum: Option<Unum>,
    pub(super) recording: Option<PathBuf>,
    pub(super) uses_fat_proxy: bool,
    pub(super) may_beam: bool,
}

impl Client {
    /// A client for the server's agent port, which takes the lowest free number.
    pub fn new(host: impl Into<String>, port: u16) -> Self {
        Self {
            host: host.into(),
            port,
            unum: None,
            recording: None,
            uses_fat_proxy: false,
            may_beam: true,
        }
    }

    /// Asks for this number.
    #[must_use]
    pub fn with_unum(self, unum: impl Into<Option<Unum>>) -> Self {
        Self { unum: unum.into(), ..self }
    }

    /// Says whether the port is that of magmaFatProxy. The agent's orders then become its dash
    /// and kick commands, and motions and joint angles are ignored. The proxy needs a
    /// [number](Self::with_unum).
    #[must_use]
    pub fn with_fat_proxy(self, uses_fat_proxy: bool) -> Self {
        Self { uses_fat_proxy, ..self }
    }

    /// Says whether the agent may beam. If not, it stands where it is when its behaviour asks to.
    #[must_use]
    pub fn with_beams(self, may_beam: bool) -> Self {
        Self { may_beam, ..self }
    }

    /// Records the agent's percepts in a file, which must be new or empty. `{unum}` in its path
    /// becomes the player's number, and missing folders are made.
    #[must_use]
    pub fn with_recording(self, path: impl Into<Option<PathBuf>>) -> Self {
        Self { recording: path.into(), ..self }
    }
}
