//! Passes a running game's frames on to a page and a recording.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rabona_protocol::{PlayMode, PlayerId, Snapshot, TrainerCommand};

use super::frame::Frame;
use super::http::{PageServer, announce, await_interrupt};
use super::live::{Caption, Controls, Ending, Live};
use super::recording::RecordingWriter;
use super::routes::serve_live;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::debug_state::DebugState;
use crate::env::monitor::MonitorClient;

/// Takes the frames of one game, for a page, a recording, both or neither.
///
/// A game whose telemetry is dropped without [`Self::finish`] shows as aborted.
#[derive(Debug, Default)]
pub struct Telemetry {
    page: Option<FedPage>,
    writer: Option<RecordingWriter>,
    frames: u64,
}

/// A live game's page. It is served for as long as one of its clones exists.
#[derive(Clone, Debug)]
pub struct LivePage {
    live: Arc<Live>,
    _server: Arc<PageServer>,
}

impl LivePage {
    /// Serves it, and prints its address.
    pub fn serve(controls: Controls, port: u16) -> Result<Self> {
        let live = Arc::new(Live::new(controls));
        Ok(Self { _server: serve_live(live.clone(), port)?.into(), live })
    }

    /// Keeps a game that is over watchable until Ctrl-C, if a person is at the terminal.
    pub fn linger(&self) {
        let is_attended = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        if is_attended && self.live.has_ended() {
            announce("The page stays up until Ctrl-C.");
            await_interrupt();
        }
    }
}

/// A page for as long as it gets frames.
#[derive(Debug)]
struct FedPage(LivePage);

impl Drop for FedPage {
    fn drop(&mut self) {
        self.0.live.end(Ending::Aborted);
    }
}

impl Telemetry {
    /// Also shows the frames on a page, which may outlive the game.
    pub fn shown_on(self, page: LivePage) -> Self {
        Self { page: Some(FedPage(page)), ..self }
    }

    /// Also records into a folder, if one is given.
    pub fn recorded(self, folder: Option<&Path>) -> Result<Self> {
        Ok(Self { writer: folder.map(RecordingWriter::create).transpose()?, ..self })
    }

    pub fn is_wanted(&self) -> bool {
        self.page.is_some() || self.writer.is_some()
    }

    fn live(&self) -> Option<&Live> {
        self.page.as_ref().map(|page| &*page.0.live)
    }

    /// What a close-up shows in place of the score, for the trial that begins with the next frame.
    pub fn set_caption(&mut self, title: &str, result: &str) {
        if let Some(live) = self.live() {
            let since = self.frames as f64 * FRAME_SECONDS;
            live.state().caption = Caption { title: title.into(), result: result.into(), since };
        }
    }

    /// Hands over the next monitor frame, and keeps to the speed that the page asks for.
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
        if let Some(writer) = &mut self.writer {
            writer.add(&frame, snapshot)?;
        }
        self.live().map_or(Ok(()), |live| live.publish(frame, snapshot))
    }

    /// The trainer commands that pages have sent since the last call.
    pub fn orders(&self) -> Vec<TrainerCommand> {
        self.live().map(Live::take_orders).unwrap_or_default()
    }

    /// Marks the game as played out, and sends its final state to the open pages.
    pub fn finish(self) -> Result<()> {
        self.end(Ending::Finished)
    }

    fn end(self, ending: Ending) -> Result<()> {
        self.live().into_iter().for_each(|live| live.end(ending));
        self.writer.filter(|_| ending == Ending::Finished).map_or(Ok(()), RecordingWriter::finish)
    }

    /// Shows a server's game until the server closes the connection.
    pub async fn relay(mut self, mut monitor: MonitorClient) -> Result<()> {
        monitor.follow_joints();
        while monitor.next().await? {
            self.present(monitor.snapshot(), |_| None)?;
            for order in self.orders() {
                monitor.command(order).await;
            }
        }
        let is_over = monitor.snapshot().mode == PlayMode::GameOver;
        self.end(if is_over { Ending::Finished } else { Ending::ServerClosed })
    }
}
