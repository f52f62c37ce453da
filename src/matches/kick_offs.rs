//! The trainer's part in a game: it starts each half, and says when the game is over.

use rabona_protocol::{PlayMode, Side, TrainerCommand};

use super::conditions::Conditions;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::simulation::Simulation;

/// The players get this many frames, 3 s, to take their places before each half.
const LINE_UP_FRAMES: u32 = 75;
/// Clocks are sums of cycles, so they stop a little short.
const CLOCK_TOLERANCE: f64 = FRAME_SECONDS / 4.0;
/// A game that the server ends within this many seconds of its length is not prolonged.
const SHORTEST_EXTRA_TIME: f64 = 1.0;

#[derive(Debug)]
pub struct KickOffs {
    seconds: f64,
    is_shoot_out: bool,
    /// By the side on which it began. None once the referee starts all further turns.
    next_taker: Option<Side>,
    mode: Option<PlayMode>,
    frames_in_mode: u32,
    clock: f64,
    /// Played before the clock was last set back, in a game of more than two halves.
    earlier_seconds: f64,
}

impl KickOffs {
    pub fn new(conditions: &Conditions) -> Self {
        Self {
            seconds: conditions.longest_seconds(),
            is_shoot_out: conditions.is_shoot_out(),
            next_taker: Some(Side::Left),
            mode: None,
            frames_in_mode: 0,
            clock: 0.0,
            earlier_seconds: 0.0,
        }
    }

    pub fn first_taken_by(self, side: Side) -> Self {
        Self { next_taker: Some(side), ..self }
    }

    /// The share of the game that has been played.
    pub fn progress(&self) -> f64 {
        self.played() / self.seconds
    }

    fn played(&self) -> f64 {
        self.earlier_seconds + self.clock
    }

    /// Gives the commands that are due after a frame, and says whether the game goes on.
    pub fn steer(&mut self, game: &mut dyn Simulation) -> bool {
        let (mode, clock) = (game.snapshot().mode, game.snapshot().clock);
        if clock < self.clock - SHORTEST_EXTRA_TIME {
            self.earlier_seconds += self.clock;
        }
        self.clock = clock;
        let is_new = self.mode.replace(mode) != Some(mode);
        self.frames_in_mode = if is_new { 0 } else { self.frames_in_mode.saturating_add(1) };
        if self.played() >= self.seconds - CLOCK_TOLERANCE {
            return false;
        }
        match (mode, self.next_taker) {
            (PlayMode::BeforeKickOff, Some(taker)) if self.frames_in_mode == LINE_UP_FRAMES => {
                let end = game.snapshot().starting_side(taker);
                game.command(TrainerCommand::KickOff(Some(end)));
                self.next_taker = (!self.is_shoot_out).then_some(taker.opponent());
            }
            (PlayMode::GameOver, _) if is_new => {
                if self.is_shoot_out || self.played() >= self.seconds - SHORTEST_EXTRA_TIME {
                    return false;
                }
                game.command(TrainerCommand::SetClock(0.0));
                game.command(TrainerCommand::SetMode(PlayMode::BeforeKickOff));
            }
            // A server that cannot be set back stays so.
            (PlayMode::GameOver, _) if self.frames_in_mode > LINE_UP_FRAMES => return false,
            _ => {}
        }
        true
    }
}
