//! Timeouts that a suspension of our own process, such as Ctrl-Z, does not use up.

use std::pin::pin;
use std::time::Duration;

use rabona_protocol::ActiveClock;

/// A time limit that runs from its creation, and may span several waits.
#[derive(Debug)]
pub struct Timeout {
    clock: ActiveClock,
    limit: Duration,
}

impl Timeout {
    pub fn new(limit: Duration) -> Self {
        Self { clock: ActiveClock::start(), limit }
    }

    /// Changes the limit, which still counts from the creation.
    pub fn set_limit(&mut self, limit: Duration) {
        self.limit = limit;
    }

    pub fn remaining(&mut self) -> Duration {
        self.limit.saturating_sub(self.clock.elapsed())
    }

    pub fn is_over(&mut self) -> bool {
        self.remaining().is_zero()
    }

    /// The future's output, or `None` if the time runs out first.
    pub async fn wait<F: Future>(&mut self, future: F) -> Option<F::Output> {
        let mut future = pin!(future);
        loop {
            let slice = self.remaining().min(ActiveClock::POLL_INTERVAL);
            match tokio::time::timeout(slice, &mut future).await {
                Ok(output) => return Some(output),
                Err(_) if slice.is_zero() => return None,
                Err(_) => {}
            }
        }
    }
}
