//! The twin's settings.

use anyhow::{Result, ensure};
use rabona_kinematics::Robot;
use rabona_protocol::League;
use rabona_simulator::{BallHolding, Rules, Settings, ShootoutRounds};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct RulesChoice {
    /// The rcssserver3d version whose rules the twin follows: 0.7.3 or 0.7.8 [default: 0.7.3]
    #[arg(long, value_name = "VERSION")]
    pub rules: Option<Rules>,
}

impl RulesChoice {
    /// Refuses the flag for a robot that has no such rules.
    pub fn check(self, robot: Robot) -> Result<()> {
        let server = League::of(robot).server;
        ensure!(
            self.rules.is_none() || server == "rcssserver3d",
            "--rules names a version of rcssserver3d, and --robot {robot} plays on {server}"
        );
        Ok(())
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The twin")]
pub struct TwinOptions {
    /// Seeds all noise [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    #[command(flatten)]
    rules: RulesChoice,
    /// Only the trainer changes the play mode, and nothing is a foul
    #[arg(long, conflicts_with_all = ["penalty_shootout", "ball_holding", "change_ends"])]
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
    /// The teams change ends at half time, as under rcssserver3d's ChangeSidesInSecondHalf
    #[arg(long, conflicts_with = "penalty_shootout")]
    change_ends: bool,
}

impl TwinOptions {
    pub fn settings(&self, robot: Robot) -> Result<Settings> {
        self.rules.check(robot)?;
        let mut settings = Settings::default();
        (settings.seed, settings.referee, settings.noise) =
            (self.seed.unwrap_or_default(), !self.no_referee, !self.no_noise);
        (settings.exact_positions, settings.penalty_shootout) =
            (self.exact_positions, self.penalty_shootout);
        settings.ball_holding = self.ball_holding.then(BallHolding::default);
        settings.rules = self.rules.rules.unwrap_or_default();
        settings.changes_ends = self.change_ends;
        if let Some(rounds) = self.rounds {
            ensure!(
                settings.is_alternating_shootout(),
                "--rounds needs --rules 0.7.8, as the older shoot-out has one kick"
            );
            settings.shootout_rounds = ShootoutRounds { min: rounds, max: rounds };
        }
        ensure!(
            !(self.ball_holding && settings.is_alternating_shootout()),
            "--ball-holding does not go with the shoot-out of 0.7.8, in which it is no foul"
        );
        settings.check(robot)?;
        Ok(settings)
    }

    /// Whether anything but the seed has been set.
    pub fn changes_rules(&self) -> bool {
        self.rules.rules.is_some()
            || self.no_referee
            || self.no_noise
            || self.exact_positions
            || self.penalty_shootout
            || self.ball_holding
            || self.change_ends
    }
}
