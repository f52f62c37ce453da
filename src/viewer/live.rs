//! The state that a running game shares with its pages. Pages poll for the latest frame, so a slow
//! one never delays the game.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use rabona_protocol::{PlayMode, Snapshot, TrainerCommand};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::description::Description;
use super::frame::Frame;
use super::history::History;
use super::http::{INTERRUPT_POLL, announce};
use super::report::Report;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::util::interrupt;

const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=100.0;
const MAX_QUEUED_ORDERS: usize = 16;

/// What the page may do to the game, and how it shows it.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Controls {
    /// Whether we set the speed. It then runs in real time, unless the page asks otherwise.
    pub speed: bool,
    pub pause: bool,
    pub trainer: bool,
    /// Shows one robot close up, with a caption in place of the score.
    pub close_up: bool,
}

impl Controls {
    pub const GAME: Self = Self { speed: true, pause: true, trainer: true, close_up: false };
    /// The task sends its own trainer commands.
    pub const TRIAL: Self = Self { trainer: false, close_up: true, ..Self::GAME };
    /// With other processes, which would take a pause for a stalled server.
    pub const SHARED_GAME: Self = Self { pause: false, ..Self::GAME };
    /// On a server that runs at its own speed.
    pub const OUTSIDE_GAME: Self = Self { speed: false, ..Self::SHARED_GAME };
}

/// Why no more frames will come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// It was played out.
    Finished,
    /// The server that we monitor closed the connection before the end of the game.
    ServerClosed,
    /// An error or a signal ended it.
    Aborted,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Caption {
    pub title: String,
    pub result: String,
    /// When the trial that it is about began, in seconds since the first frame.
    pub since: f64,
}

/// A page's request. What it leaves out stays as it is, so two pages do not undo each other.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct PlaybackChange {
    speed: Option<f64>,
    paused: Option<bool>,
    /// Lets a paused game play one frame.
    #[serde(default)]
    step: bool,
}

#[derive(Debug)]
pub struct State {
    pub description: Description,
    /// How often that has changed. A page that has drawn an earlier one loads again.
    pub revision: u32,
    pub caption: Caption,
    pub history: History,
    pub report: Report,
    latest: Option<Frame>,
    mode: PlayMode,
    speed: f64,
    is_paused: bool,
    /// The frames that may be played in spite of the pause.
    steps: u32,
    /// When the next frame may be played. A game that is far behind it has stalled.
    due: Instant,
    orders: Vec<TrainerCommand>,
}

#[derive(Debug)]
pub struct Live {
    pub controls: Controls,
    state: Mutex<State>,
    resumed: Condvar,
    ending: watch::Sender<Option<Ending>>,
}

impl Live {
    pub fn new(controls: Controls) -> Self {
        let state = State {
            description: Description::default(),
            revision: 0,
            caption: Caption::default(),
            history: History::default(),
            report: Report::default(),
            latest: None,
            mode: PlayMode::BeforeKickOff,
            speed: 1.0,
            is_paused: false,
            steps: 0,
            due: Instant::now(),
            orders: Vec::new(),
        };
        Self { controls, state: state.into(), resumed: Condvar::new(), ending: Default::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Blocks during a pause, and until the next frame is due.
    pub fn publish(&self, frame: Frame, snapshot: &Snapshot) -> Result<()> {
        let mut state = self.state();
        state.revision += u32::from(state.description.follow(snapshot));
        state.history.add(&frame)?;
        if !self.controls.close_up {
            state.report.watch(frame.time, snapshot);
        }
        (state.latest, state.mode) = (Some(frame), snapshot.mode);
        while state.is_paused && state.steps == 0 {
            interrupt::check()?;
            let woken = self.resumed.wait_timeout(state, INTERRUPT_POLL);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        state.steps = state.steps.saturating_sub(1);
        let interval = if self.controls.speed { FRAME_SECONDS / state.speed } else { 0.0 };
        let due = (state.due + Duration::from_secs_f64(interval)).max(Instant::now());
        state.due = due;
        drop(state);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        Ok(())
    }

    /// The latest frame, with the shared state under `live`. It is null before the first frame.
    pub fn status(&self) -> Value {
        let state = self.state();
        let mut status = json!(state.latest);
        if let Some(fields) = status.as_object_mut() {
            let overdue = if state.is_paused { 0.0 } else { state.due.elapsed().as_secs_f64() };
            let live = json!({
                "paused": state.is_paused,
                "speed": state.speed,
                "overdue": overdue,
                "revision": state.revision,
                "events": state.report.event_count(),
                "caption": state.caption,
            });
            fields.insert("live".to_owned(), live);
        }
        status
    }

    pub fn change_playback(&self, change: PlaybackChange) {
        let mut state = self.state();
        if let Some(speed) = change.speed.filter(|_| self.controls.speed) {
            state.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        }
        let is_paused = change.paused.unwrap_or(state.is_paused) && self.controls.pause;
        state.steps = if is_paused { state.steps + u32::from(change.step) } else { 0 };
        self.resumed.notify_all();
        if std::mem::replace(&mut state.is_paused, is_paused) != is_paused {
            state.due = Instant::now();
            drop(state);
            // A pause outlives its page, so the terminal must not look hung.
            announce(if is_paused { "Paused from the page." } else { "Resumed." });
        }
    }

    /// Queues a trainer command, and says whether it was accepted.
    pub fn order(&self, order: TrainerCommand) -> bool {
        let mut state = self.state();
        // In any other mode, a server's kick-off leaves the ball and the players where they are.
        let is_timely =
            !matches!(order, TrainerCommand::KickOff(_)) || state.mode == PlayMode::BeforeKickOff;
        let is_accepted =
            self.controls.trainer && is_timely && state.orders.len() < MAX_QUEUED_ORDERS;
        state.orders.extend(is_accepted.then_some(order));
        is_accepted
    }

    pub fn take_orders(&self) -> Vec<TrainerCommand> {
        std::mem::take(&mut self.state().orders)
    }

    /// Only the first call counts.
    pub fn end(&self, ending: Ending) {
        if self.ending.borrow().is_none() {
            self.state().report.finish();
            self.ending.send_replace(Some(ending));
        }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.borrow().is_some()
    }

    pub async fn ended(&self) -> Option<Ending> {
        *self.ending.subscribe().wait_for(Option::is_some).await.ok()?
    }
}
