//! The twin's settings.

use rabona_simulator::{BallHolding, Rules, Settings, ShootoutRounds};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct RulesChoice {
    /// The rcssserver3d version whose rules the twin follows: 0.7.3 or 0.7.8 [default: 0.7.3]
    #[arg(long, value_name = "VERSION")]
    pub rules: Option<Rules>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The twin")]
pub struct TwinOptions {
    /// Seeds all noise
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
    /// A penalty shoot-out: one kicker under --rules 0.7.3, alternating kicks under 0.7.8
    #[arg(long)]
    penalty_shootout: bool,
    /// Play exactly this many rounds of the 0.7.8 shoot-out [default: 5, and up to 10 while level]
    #[arg(long, value_name = "N", requires_all = ["penalty_shootout", "rules"], value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: Option<u32>,
    /// Call the ball-holding foul of rcssserver3d 0.7.6. Under --rules 0.7.8 it is always called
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
        if let Some(rounds) = self.rounds {
            settings.shootout_rounds = ShootoutRounds { min: rounds, max: rounds };
            if !settings.is_alternating_shootout() {
                tracing::warn!(
                    "--rounds has no effect: only the shoot-out of --rules 0.7.8 has rounds"
                );
            }
        }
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
