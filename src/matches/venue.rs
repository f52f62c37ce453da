//! Where a game is played: in this thread, or over TCP.

use anyhow::Result;
use rabona_protocol::{PlayerId, Side, Snapshot, TrainerCommand};

use crate::env::debug_state::DebugState;

pub trait Venue {
    /// Plays the two cycles of a monitor frame.
    fn advance(&mut self) -> Result<()>;

    fn snapshot(&self) -> &Snapshot;

    fn command(&mut self, command: TrainerCommand);

    /// Known only for the players that run in this process.
    fn debug_state(&self, player: PlayerId) -> Option<DebugState>;

    /// How many percepts each team has left unanswered, by the side on which it began.
    fn missed_replies(&self) -> [u64; 2] {
        [0; 2]
    }

    /// The last lines that an external team has printed, by the side on which it began.
    fn output_tail(&self, _side: Side) -> String {
        String::new()
    }
}
