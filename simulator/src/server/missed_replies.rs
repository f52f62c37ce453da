//! A count that can be read while a server runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rabona_protocol::Side;

/// How many percepts each team's players have left unanswered in a sync game. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct MissedReplies(Arc<[AtomicU64; 2]>);

impl MissedReplies {
    /// Counts one for the team that began on this side.
    pub fn add(&self, side: Side) {
        self.0[side].fetch_add(1, Ordering::Relaxed);
    }

    /// By the side on which each team began.
    pub fn counts(&self) -> [u64; 2] {
        Side::BOTH.map(|side| self.0[side].load(Ordering::Relaxed))
    }
}
