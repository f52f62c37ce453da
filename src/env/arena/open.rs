//! The choice between the twin and a server.

use anyhow::Result;

use super::interface::Arena;
use super::server::ServerArena;
use super::setup::Setup;
use super::twin::TwinArena;

/// An arena on the server that a command starts, or else on the twin.
pub fn open_arena(
    server: Option<&str>,
    setup: impl Into<Setup>,
    seed: u64,
) -> Result<Box<dyn Arena>> {
    Ok(match server {
        Some(command) => Box::new(ServerArena::start(command, &setup.into())?),
        None => Box::new(TwinArena::new(setup, seed)),
    })
}
