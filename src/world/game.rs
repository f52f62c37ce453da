//! The state of the game, from our team's side.

use rabona_protocol::{CYCLE, FoulKind, Percept, Phase, PlayMode, Score, Side, Unum};

/// A play mode as our team sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Play {
    /// Before either half.
    BeforeKickOff,
    /// Open play.
    On,
    /// After the second half.
    Over,
    /// Our set play, pass mode or goal.
    Ours(Phase),
    /// The opponents' set play, pass mode or goal.
    Theirs(Phase),
}

/// A foul that the referee has called on this player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OwnFoul {
    /// The rule that was broken.
    pub kind: FoulKind,
    /// Seconds since the server last reported it. It is zero in that cycle.
    pub age: f64,
}

/// What the referee has told us.
#[derive(Clone, Debug, Default)]
pub struct Game {
    side: Option<Side>,
    unum: Option<Unum>,
    clock: f64,
    mode: PlayMode,
    seconds_in_mode: f64,
    score: Score,
    last_foul: Option<OwnFoul>,
}

impl Game {
    pub(super) fn perceive(&mut self, percept: &Percept<'_>) {
        self.seconds_in_mode += CYCLE;
        self.last_foul = match percept.fouls.last() {
            Some(&kind) => Some(OwnFoul { kind, age: 0.0 }),
            None => self.last_foul.map(|foul| OwnFoul { age: foul.age + CYCLE, ..foul }),
        };
        let Some(state) = &percept.game else { return };
        self.side = state.side.or(self.side);
        self.unum = state.unum.or(self.unum);
        self.clock = state.clock.unwrap_or(self.clock);
        if let Some(mode) = state.mode.filter(|&mode| mode != self.mode) {
            (self.mode, self.seconds_in_mode) = (mode, 0.0);
            if let PlayMode::For(scorer, Phase::Goal) = mode {
                self.score[scorer] = self.score[scorer].saturating_add(1);
            }
        }
        self.score = state.score.unwrap_or(self.score);
    }

    pub(super) fn unum(&self) -> Option<Unum> {
        self.unum
    }

    /// The goal that we defend. It is the left until the server has told us.
    pub fn side(&self) -> Side {
        self.side.unwrap_or(Side::Left)
    }

    /// The game clock, in seconds.
    pub fn clock(&self) -> f64 {
        self.clock
    }

    /// The play mode as the server names it.
    pub fn mode(&self) -> PlayMode {
        self.mode
    }

    /// The play mode as our team sees it.
    pub fn play(&self) -> Play {
        match self.mode {
            PlayMode::BeforeKickOff => Play::BeforeKickOff,
            PlayMode::GameOver => Play::Over,
            PlayMode::For(side, phase) if side == self.side() => Play::Ours(phase),
            PlayMode::For(_, phase) => Play::Theirs(phase),
            _ => Play::On,
        }
    }

    /// How long the play mode has lasted, in seconds.
    pub fn seconds_in_mode(&self) -> f64 {
        self.seconds_in_mode
    }

    /// This player's latest foul. Only servers from 0.7.8 on report fouls.
    pub fn last_foul(&self) -> Option<OwnFoul> {
        self.last_foul
    }

    /// Our goals. Where the server sends no score, they are counted from the play modes.
    pub fn our_goals(&self) -> u32 {
        self.score[self.side()]
    }

    /// The opponents' goals.
    pub fn their_goals(&self) -> u32 {
        self.score[self.side().opponent()]
    }
}
