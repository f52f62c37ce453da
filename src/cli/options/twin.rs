//! The twin's settings.

use rabona_simulator::{BallHolding, Rules, Settings};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct RulesChoice {
    /// The rcssserver3d version whose rules the twin follows: 0.7.3 or 0.7.8 [default: 0.7.3]
    #[arg(long, value_name = "VERSION")]
    pub rules: Option<Rules>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The twin")]
pub struct TwinOptions {
    /// Decides all noise
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    #[command(flatten)]
    rules: RulesChoice,
    /// Only the trainer changes the play mode, and nothing is a foul
    #[arg(long)]
    no_referee: bool,
    /// No noise in vision and beams
    #[arg(long)]
    no_noise: bool,
    /// Add mypos, myorien and ballpos to vision
    #[arg(long)]
    exact_positions: bool,
    /// The server's PenaltyShootout mode
    #[arg(long)]
    penalty_shootout: bool,
    /// Call the ball-holding foul of rcssserver3d 0.7.6
    #[arg(long)]
    ball_holding: bool,
}

impl TwinOptions {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.seed, settings.referee, settings.noise) =
            (self.seed, !self.no_referee, !self.no_noise);
        (settings.exact_positions, settings.penalty_shootout) =
            (self.exact_positions, self.penalty_shootout);
        settings.ball_holding = self.ball_holding.then(BallHolding::default);
        settings.rules = self.rules.rules.unwrap_or_default();
        settings
    }

    /// Whether anything but the seed has been set.
    pub fn changes_rules(&self) -> bool {
        self.rules.rules.is_some()
            || self.no_referee
            || self.no_noise
            || self.exact_positions
            || self.penalty_shootout
            || self.ball_holding
    }
}
