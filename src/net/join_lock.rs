//! Agents on one machine join a server one at a time. Robots that spawn together overlap, and
//! their collisions stall the server's physics.

use std::fs::{File, TryLockError};
use std::time::Duration;

use tokio::time::sleep;

use super::timeout::Timeout;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Longer than two teams take to join a slow server. A process that holds the lock beyond it is stuck.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A file lock for each port. It is released on drop, or when the process dies.
#[derive(Debug)]
pub struct JoinLock {
    _lock: Option<File>,
}

impl JoinLock {
    pub async fn acquire(port: u16) -> Self {
        let path = std::env::temp_dir().join(format!("rabona-join-{port}.lock"));
        let lock = async {
            // Another user's file cannot be opened for writing, but can still be locked.
            let file = File::create_new(&path).or_else(|_| File::open(&path))?;
            let mut timeout = Timeout::new(TIMEOUT);
            loop {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) if !timeout.is_over() => {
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
