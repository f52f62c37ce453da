//! What a running game and its page share. The page only ever asks for the latest frame, so a slow
//! one costs the game nothing.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rabona_protocol::TrainerCommand;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use crate::env::torso_tracker::FRAME_SECONDS;

/// A page must repeat its wish within this time, so a closed one cannot hold the game.
const LEASE: Duration = Duration::from_millis(1500);
const PAUSE_POLL: Duration = Duration::from_millis(20);
const SPEEDS: std::ops::RangeInclusive<f64> = 0.1..=100.0;
const MOST_ORDERS: usize = 16;

/// What the page may do to the game.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Controls {
    /// Whether we pace it. It then runs in real time, unless the page asks otherwise.
    pub speed: bool,
    pub pause: bool,
    pub trainer: bool,
}

impl Controls {
    pub const GAME: Self = Self { speed: true, pause: true, trainer: true };
    /// A trial's trainer must not be disturbed.
    pub const TRIAL: Self = Self { trainer: false, ..Self::GAME };
    /// Other processes would take a pause for a stall.
    pub const SHARED_GAME: Self = Self { pause: false, ..Self::GAME };
    pub const OUTSIDE_GAME: Self = Self { speed: false, ..Self::SHARED_GAME };
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Pace {
    speed: f64,
    paused: bool,
}

#[derive(Debug)]
struct State {
    latest: Option<Arc<Frame>>,
    wish: Option<(Pace, Instant)>,
    due: Instant,
    orders: Vec<TrainerCommand>,
}

#[derive(Debug)]
pub struct Live {
    pub controls: Controls,
    state: Mutex<State>,
}

impl Live {
    pub fn new(controls: Controls) -> Self {
        Self {
            controls,
            state: State { latest: None, wish: None, due: Instant::now(), orders: Vec::new() }
                .into(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pace(&self) -> Pace {
        let wish = self.state().wish.filter(|(_, since)| since.elapsed() < LEASE);
        wish.map_or(Pace { speed: 1.0, paused: false }, |(pace, _)| pace)
    }

    /// Returns when the next frame is due.
    pub fn publish(&self, frame: Frame) {
        self.state().latest = Some(frame.into());
        while self.controls.pause && self.pace().paused {
            std::thread::sleep(PAUSE_POLL);
        }
        if self.controls.speed {
            let interval = Duration::from_secs_f64(FRAME_SECONDS / self.pace().speed);
            let due = (self.state().due + interval).max(Instant::now());
            self.state().due = due;
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }

    pub fn latest(&self) -> Option<Arc<Frame>> {
        self.state().latest.clone()
    }

    pub fn wish(&self, pace: Pace) {
        self.state().wish = Some((
            Pace { speed: pace.speed.clamp(*SPEEDS.start(), *SPEEDS.end()), ..pace },
            Instant::now(),
        ));
    }

    /// Says whether the order has been taken.
    pub fn order(&self, order: TrainerCommand) -> bool {
        let mut state = self.state();
        let is_taken = self.controls.trainer && state.orders.len() < MOST_ORDERS;
        state.orders.extend(is_taken.then_some(order));
        is_taken
    }

    pub fn take_orders(&self) -> Vec<TrainerCommand> {
        std::mem::take(&mut self.state().orders)
    }
}
