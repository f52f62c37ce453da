//! A connection to a server's monitor port.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rabona_protocol::{ActiveClock, MonitorReader, Snapshot, TrainerCommand};
use tokio::time::timeout;

use crate::net::{Link, Timeout};
use crate::util::interrupt;

/// How long a server may take to send its next frame.
const FRAME_TIMEOUT: Duration = Duration::from_secs(60);

/// A runtime for the calling thread.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

#[derive(Debug)]
pub struct MonitorClient {
    link: Link,
    reader: MonitorReader,
}

impl MonitorClient {
    pub async fn connect(host: &str, port: u16) -> Result<Self> {
        let link = Link::connect(host, port)
            .await
            .with_context(|| format!("cannot connect to a monitor port at {host}:{port}"))?;
        Ok(Self { link, reader: MonitorReader::default() })
    }

    /// Waits for the next frame. It may be cancelled without loss.
    pub async fn advance(&mut self) -> Result<()> {
        let mut limit = Timeout::new(FRAME_TIMEOUT);
        while !limit.is_over() {
            if let Ok(is_open) = timeout(ActiveClock::POLL_INTERVAL, self.next()).await {
                ensure!(is_open?, "the server closed the connection");
                return Ok(());
            }
            interrupt::check()?;
        }
        bail!("the server has stalled for {} s", FRAME_TIMEOUT.as_secs())
    }

    /// Waits for the next frame without limit, and says whether the server is still there.
    pub async fn next(&mut self) -> Result<bool> {
        let Some(frame) = self.link.next().await? else { return Ok(false) };
        #[cfg(target_os = "linux")]
        self.link.acknowledge();
        self.reader
            .read(&frame)
            .context("the server sent something that is not a monitor frame")?;
        Ok(true)
    }

    /// Also decodes the joints' angles. Takes effect with the next full frame.
    pub fn follow_joints(&mut self) {
        self.reader.follow_joints();
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.reader.snapshot()
    }

    pub async fn command(&mut self, command: TrainerCommand) {
        let text = command.text(self.snapshot().robot);
        self.link.send(|out| out.extend(text.bytes())).await;
    }
}
