//! Agents on one machine join a server one at a time. Robots that appear together overlap, and
//! choke its solver.

use std::fs::{File, TryLockError};
use std::time::Duration;

use tokio::time::{Instant, sleep};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Two teams join even a slowed server sooner, so whoever still holds the lock is stuck.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Our turn to join, until it is dropped. The system also ends it when the process dies.
#[derive(Debug)]
pub struct JoinLock {
    _lock: Option<File>,
}

impl JoinLock {
    pub async fn acquire(port: u16) -> Self {
        let path = std::env::temp_dir().join(format!("rabona-join-{port}.lock"));
        let lock = async {
            // Another user's file can still be locked for reading.
            let file = File::create_new(&path).or_else(|_| File::open(&path))?;
            let deadline = Instant::now() + TIMEOUT;
            loop {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                        sleep(POLL_INTERVAL).await;
                    }
                    outcome => return outcome.map(|()| file).map_err(std::io::Error::from),
                }
            }
        };
        let warn = |error: &_| tracing::warn!("joining out of turn: {}: {error}", path.display());
        Self { _lock: lock.await.inspect_err(warn).ok() }
    }
}
