//! A clock for a peer's deadlines.

use std::time::{Duration, Instant};

/// Measures the time during which this process was running.
///
/// It leaves out suspensions such as Ctrl-Z, so that a peer is not blamed for them. A long gap
/// between two readings is taken for a suspension, so a waiting process must read the clock every
/// [`POLL_INTERVAL`](Self::POLL_INTERVAL).
#[derive(Clone, Debug)]
pub struct ActiveClock {
    elapsed: Duration,
    last_reading: Instant,
}

impl ActiveClock {
    /// The longest that a process should wait between two readings.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(100);

    /// A clock at zero.
    pub fn start() -> Self {
        Self { elapsed: Duration::ZERO, last_reading: Instant::now() }
    }

    /// The running time since the start.
    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        self.elapsed += (now - self.last_reading).min(2 * Self::POLL_INTERVAL);
        self.last_reading = now;
        self.elapsed
    }
}
