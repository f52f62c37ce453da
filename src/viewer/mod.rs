//! Games and trials for those who watch, live or from a recording.

mod archive;
mod convert;
mod frame;
mod live;
pub mod replay;
mod roboviz;
mod watched;
mod web;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use archive::{Archive, Archivist};
use frame::Frame;
pub use live::Controls;
use live::Live;
use rabona_protocol::{PlayerId, Snapshot, TrainerCommand};
pub use roboviz::RoboViz;
pub use watched::Watched;
use web::Source;

use crate::env::monitor::MonitorClient;
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::skills::DebugState;

/// Takes the frames of one game, for a page, a recording, both or neither.
#[derive(Debug, Default)]
pub struct Telemetry {
    live: Option<Arc<Live>>,
    archivist: Option<Archivist>,
    frames: u64,
}

impl Telemetry {
    /// Also serves a page, and prints its address.
    pub fn watched(self, controls: Controls, port: u16) -> Result<Self> {
        let live = Arc::new(Live::new(controls));
        web::serve(Source::Live(live.clone()), port)?;
        Ok(Self { live: Some(live), ..self })
    }

    /// Also records into a folder.
    pub fn recorded(self, folder: &Path) -> Result<Self> {
        Ok(Self { archivist: Some(Archivist::create(folder)?), ..self })
    }

    pub fn is_wanted(&self) -> bool {
        self.live.is_some() || self.archivist.is_some()
    }

    /// Hands over the next monitor frame, and keeps to the pace that the page asks for.
    pub fn present(
        &mut self,
        snapshot: &Snapshot,
        debug_state_of: impl Fn(PlayerId) -> Option<DebugState>,
    ) -> Result<()> {
        if !self.is_wanted() {
            return Ok(());
        }
        let frame = Frame::new(self.frames as f64 * FRAME_SECONDS, snapshot, debug_state_of);
        self.frames += 1;
        if let Some(archivist) = &mut self.archivist {
            archivist.add(&frame)?;
        }
        if let Some(live) = &self.live {
            live.publish(frame);
        }
        Ok(())
    }

    /// What the page has asked of the trainer since the last call.
    pub fn orders(&self) -> Vec<TrainerCommand> {
        self.live.as_ref().map(|live| live.take_orders()).unwrap_or_default()
    }

    pub fn finish(self) -> Result<()> {
        self.archivist.map_or(Ok(()), Archivist::finish)
    }

    /// Shows whatever a server does, until it goes.
    pub async fn relay(mut self, mut trainer: MonitorClient) -> Result<()> {
        trainer.follow_joints();
        while trainer.next().await? {
            self.present(trainer.snapshot(), |_| None)?;
            for order in self.orders() {
                trainer.command(order).await;
            }
        }
        self.finish()
    }
}

/// Serves a match's recording, a server's log, or agents' recordings, until the process ends.
pub fn replay(path: &Path, team: &crate::team::Team, port: u16) -> Result<()> {
    let archive = match Archive::is_in(path) {
        true => Archive::open(path)?,
        false => {
            // The files stay open, so the folder can go at once, and nothing outlives a kill.
            let scratch = tempfile::tempdir()?;
            convert::convert(path, team, Archivist::create(scratch.path())?)?;
            Archive::open(scratch.path())?
        }
    };
    web::serve(Source::Replay(archive.into()), port)?
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
