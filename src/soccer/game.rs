//! The state of the game, from our team's side.

use rabona_protocol::{CYCLE, FoulKind, Phase, PlayMode, Score, Side, Unum};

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
    /// Seconds since it was called. It is zero in that cycle alone, although the server repeats the
    /// call for as long as it holds the player.
    pub age: f64,
}

/// What the referee says in one cycle. A value that it leaves out stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Announcement {
    pub clock: Option<f64>,
    pub mode: Option<PlayMode>,
    pub score: Option<Score>,
    pub unum: Option<Unum>,
    pub side: Option<Side>,
    /// The one that it calls on this player.
    pub foul: Option<FoulKind>,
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
    is_score_reported: bool,
    last_foul: Option<OwnFoul>,
    /// The foul in the previous percept.
    reported_foul: Option<FoulKind>,
    is_shoot_out: bool,
    has_changed_ends: bool,
}

impl Game {
    pub(crate) fn update(&mut self, state: Announcement) {
        self.seconds_in_mode += CYCLE;
        let previous = std::mem::replace(&mut self.reported_foul, state.foul);
        self.last_foul = match state.foul.filter(|_| state.foul != previous) {
            Some(kind) => Some(OwnFoul { kind, age: 0.0 }),
            None => self.last_foul.map(|foul| OwnFoul { age: foul.age + CYCLE, ..foul }),
        };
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
        self.is_score_reported |= state.score.is_some();
    }

    #[cfg(feature = "lab")]
    pub(crate) fn set_seconds_in_mode(&mut self, seconds: f64) {
        self.seconds_in_mode = seconds;
    }

    pub(crate) fn change_ends(&mut self) {
        self.side = self.side.map(Side::opponent);
        self.has_changed_ends = !self.has_changed_ends;
        // A server that reports the score has swapped it already.
        if !self.is_score_reported {
            self.score.reverse();
        }
    }

    pub(crate) fn enter_shoot_out(&mut self) {
        self.is_shoot_out = true;
    }

    /// By the end that each team defends.
    pub(crate) fn score(&self) -> Score {
        self.score
    }

    pub(crate) fn is_score_reported(&self) -> bool {
        self.is_score_reported
    }

    pub(crate) fn unum(&self) -> Option<Unum> {
        self.unum
    }

    /// The goal that we defend. It is the left until the server has told us, and it changes if
    /// the teams change ends at half time.
    pub fn side(&self) -> Side {
        self.side.unwrap_or(Side::Left)
    }

    /// Whether the teams have changed ends since this player joined.
    pub fn has_changed_ends(&self) -> bool {
        self.has_changed_ends
    }

    /// Whether the player was started for a penalty shoot-out, and not for a match.
    pub fn is_shoot_out(&self) -> bool {
        self.is_shoot_out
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
