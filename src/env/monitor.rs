//! A connection to a server's monitor port.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rabona_protocol::{MonitorReader, Snapshot, TrainerCommand};
use tokio::time::{Instant, sleep, timeout};

use crate::env::process::{LOOPBACK, Process};
use crate::net::Link;

const START_PATIENCE: Duration = Duration::from_secs(30);
const STALL_PATIENCE: Duration = Duration::from_secs(60);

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

    /// Connects to a server that has just been started, and waits until it runs.
    pub async fn await_server(server: &mut Process, port: u16) -> Result<Self> {
        let deadline = Instant::now() + START_PATIENCE;
        loop {
            if let Ok(mut trainer) = Self::connect(LOOPBACK, port).await {
                trainer
                    .advance()
                    .await
                    .with_context(|| format!("the server did not start{}", server.last_words()))?;
                return Ok(trainer);
            }
            server.check()?;
            ensure!(
                server.is_alive(),
                "the server ended without opening monitor port {port}{}",
                server.last_words()
            );
            ensure!(
                Instant::now() < deadline,
                "the server has not opened monitor port {port}{}",
                server.last_words()
            );
            sleep(Duration::from_millis(50)).await;
        }
    }

    /// Waits for the next frame. It may be cancelled without loss.
    pub async fn advance(&mut self) -> Result<()> {
        match timeout(STALL_PATIENCE, self.next()).await {
            Ok(Ok(false)) => bail!("the server closed the connection"),
            Ok(outcome) => outcome.map(drop),
            Err(_) => bail!("the server has stalled for {} s", STALL_PATIENCE.as_secs()),
        }
    }

    /// Waits for the next frame without limit, and says whether the server is still there.
    pub async fn next(&mut self) -> Result<bool> {
        let Some(frame) = self.link.next().await? else { return Ok(false) };
        #[cfg(target_os = "linux")]
        self.link.acknowledge();
        self.reader.read(&frame).context("that is no monitor frame")?;
        Ok(true)
    }

    /// Takes effect with the next full frame.
    pub fn follow_joints(&mut self) {
        self.reader.follow_joints();
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.reader.snapshot()
    }

    pub async fn command(&mut self, command: TrainerCommand) {
        self.link.send(|out| out.extend(command.to_string().bytes())).await;
    }
}
