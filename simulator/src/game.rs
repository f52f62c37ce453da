//! What every referee keeps.

use rabona_protocol::{CYCLE, Phase, PlayMode, Score, Side, Snapshot, TeamName};

/// Clock, play mode and score.
#[derive(Clone, Copy, Debug, Default)]
pub struct Game {
    pub clock: f64,
    pub mode: PlayMode,
    /// The clock when the mode began.
    pub mode_since: f64,
    pub score: Score,
    pub is_second_half: bool,
    pub has_changed_ends: bool,
}

impl Game {
    pub fn set_mode(&mut self, mode: PlayMode) {
        if mode != self.mode {
            self.begin(mode);
        }
    }

    /// Unlike [`Self::set_mode`], it also begins the present mode anew.
    pub fn begin(&mut self, mode: PlayMode) {
        (self.mode, self.mode_since) = (mode, self.clock);
    }

    /// What a monitor shows of the game and its teams.
    pub fn snapshot(&self, teams: &[Option<TeamName>; 2]) -> Snapshot {
        let mut snapshot = Snapshot::default();
        (snapshot.clock, snapshot.mode, snapshot.score) = (self.clock, self.mode, self.score);
        (snapshot.is_second_half, snapshot.has_changed_ends) =
            (self.is_second_half, self.has_changed_ends);
        snapshot.teams = teams.map(|team| team.map(|name| name.to_string()).unwrap_or_default());
        snapshot
    }

    pub fn add_goal(&mut self, scorer: Side) {
        self.score[scorer] = self.score[scorer].saturating_add(1);
        self.set_mode(PlayMode::For(scorer, Phase::Goal));
    }

    pub fn mode_seconds(&self) -> f64 {
        self.clock - self.mode_since
    }

    pub fn tick(&mut self) {
        if !matches!(self.mode, PlayMode::BeforeKickOff | PlayMode::GameOver) {
            // Rounding to microseconds keeps the sum on whole cycles, so that limits in seconds are met exactly.
            self.clock = ((self.clock + CYCLE) * 1e6).round() / 1e6;
        }
    }
}
