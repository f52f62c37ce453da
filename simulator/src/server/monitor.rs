//! A monitor's or trainer's connection.

use std::task::Context;
use std::time::Duration;

use rabona_protocol::TrainerCommand;
use tokio::time::Instant;

use super::link::{Link, Parting};
use super::scene::{Detail, Scene};
use crate::Twin;

/// A sync server waits this long for a monitor to catch up, and then lets it miss frames.
const PATIENCE: Duration = Duration::from_millis(500);
const LONGEST_STALL: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Monitor {
    pub link: Link,
    /// What it has been shown.
    scene: Scene,
    pub next_frame: Detail,
    last_frame: Instant,
}

impl Monitor {
    pub fn new(link: Link) -> Self {
        Self { link, scene: Scene::default(), next_frame: Detail::Full, last_frame: Instant::now() }
    }

    pub fn pump(
        &mut self,
        context: &mut Context<'_>,
        orders: &mut Vec<TrainerCommand>,
    ) -> Result<(), Parting> {
        self.link.pump(context, |message| {
            orders.extend(TrainerCommand::parse(message)?);
            Ok(())
        })
    }

    /// Until when a sync server waits for this monitor, if it does.
    pub fn deadline(&self) -> Option<Instant> {
        self.link.is_congested().then(|| self.last_frame + PATIENCE)
    }

    /// `fouls` are already in the frame's syntax.
    pub fn send_frame(&mut self, twin: &Twin, fouls: &[u8], now: Instant) -> Result<(), Parting> {
        self.link.begin_cycle();
        if self.link.is_congested() {
            return if now > self.last_frame + LONGEST_STALL {
                Err(Parting::Stalled("it has read nothing for 60 s"))
            } else {
                Ok(())
            };
        }
        self.last_frame = now;
        let detail = std::mem::replace(&mut self.next_frame, Detail::Changes);
        self.link.send(|out| self.scene.write(twin, detail, fouls, out))
    }
}
