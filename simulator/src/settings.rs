//! The twin's configuration.

use rabona_kinematics::Robot;

use crate::rules::Rules;

/// How a [`Simulator`](crate::Simulator) is set up. The default is rcssserver3d 0.7.3's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Seeds all noise, and the referee's random choices.
    pub seed: u64,
    /// The server version to follow.
    pub rules: Rules,
    /// Without a referee the clock runs, but only the trainer changes the play mode.
    pub referee: bool,
    /// Noise in vision and in beams.
    pub noise: bool,
    /// Adds `mypos`, `myorien` and `ballpos` to vision.
    pub exact_positions: bool,
    /// The server's `PenaltyShootout`. Under 0.7.3, a kick-off may score directly, and the left team
    /// scores when a right player leaves its penalty area. Under 0.7.8, the teams alternate kicks.
    pub penalty_shootout: bool,
    /// The length of a shoot-out under 0.7.8.
    pub shootout_rounds: ShootoutRounds,
    /// The ball-holding foul. `None` turns it off under 0.7.3, and means the default under 0.7.8.
    pub ball_holding: Option<BallHolding>,
    /// The server's `ChangeSidesInSecondHalf`. From half time on, each [`Side`](rabona_protocol::Side)
    /// is the other team: in names, scores, play modes, players' ids and trainer commands.
    pub changes_ends: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            rules: Rules::default(),
            referee: true,
            noise: true,
            exact_positions: false,
            penalty_shootout: false,
            shootout_rounds: ShootoutRounds::default(),
            ball_holding: None,
            changes_ends: false,
        }
    }
}

/// A setting that means nothing for a robot's twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{setting} is for the Nao's twin only, and not for the robot {robot}")]
pub struct UnsupportedSetting {
    setting: &'static str,
    robot: Robot,
}

impl Settings {
    /// Refuses what a robot's twin would ignore.
    pub fn check(&self, robot: Robot) -> Result<(), UnsupportedSetting> {
        let nao_only = [
            ("--rules", self.rules != Rules::default()),
            ("--exact-positions", self.exact_positions),
            ("--penalty-shootout", self.penalty_shootout),
            ("--ball-holding", self.ball_holding.is_some()),
            ("--change-ends", self.changes_ends),
        ];
        match nao_only.into_iter().find(|&(_, is_set)| is_set && robot != Robot::Nao) {
            Some((setting, _)) => Err(UnsupportedSetting { setting, robot }),
            None => Ok(()),
        }
    }

    /// Whether this is the shoot-out of 2023: one kick-off starts it, and it runs until `GameOver`.
    pub fn is_alternating_shootout(&self) -> bool {
        self.penalty_shootout && self.rules.has_alternating_shootout()
    }

    /// The ball-holding rule in force.
    pub(crate) fn ball_holding_rule(&self) -> Option<BallHolding> {
        match self.rules {
            Rules::V0_7_3 => self.ball_holding,
            Rules::V0_7_8 => Some(BallHolding {
                opponent_distance: f64::INFINITY,
                ..self.ball_holding.unwrap_or_default()
            }),
        }
    }
}

/// How long a shoot-out lasts. In a round, each team kicks once. The defaults are guesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShootoutRounds {
    /// From this round on, the shoot-out ends once a team leads.
    pub min: u32,
    /// After this round it ends even if the score is level.
    pub max: u32,
}

impl Default for ShootoutRounds {
    fn default() -> Self {
        Self { min: 5, max: 10 }
    }
}

/// When shielding the ball is a foul. Neither the rule nor its defaults are checked against a server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallHolding {
    /// The player nearest to the ball holds it while it is within this many metres of the torso.
    pub radius: f64,
    /// Holding only counts while an opponent is within this many metres of the ball. Under 0.7.8
    /// it always counts.
    pub opponent_distance: f64,
    /// How long a player may hold the ball.
    pub seconds: f64,
    /// How long the keeper may hold it in its own penalty area.
    pub keeper_seconds: f64,
}

impl Default for BallHolding {
    fn default() -> Self {
        Self { radius: 0.12, opponent_distance: 0.75, seconds: 5.0, keeper_seconds: 10.0 }
    }
}
