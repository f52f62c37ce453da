//! What users can switch.

use crate::rules::Rules;

/// How a [`Twin`](crate::Twin) is set up. The default is rcssserver3d 0.7.3's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Decides all noise, and the referee's coin tosses.
    pub seed: u64,
    /// The server version to follow.
    pub rules: Rules,
    /// Without a referee the clock runs, but only the trainer changes the play mode.
    pub referee: bool,
    /// Noise in vision and in beams.
    pub noise: bool,
    /// Adds `mypos`, `myorien` and `ballpos` to vision.
    pub exact_positions: bool,
    /// The server's `PenaltyShootout`: a kick-off may score directly, and the left team scores
    /// when a right player leaves his box.
    pub penalty_shootout: bool,
    /// The foul that rcssserver3d 0.7.6 added.
    pub ball_holding: Option<BallHolding>,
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
            ball_holding: None,
        }
    }
}

/// When shielding the ball is a foul. Neither the rule nor its defaults are checked against a server.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BallHolding {
    /// The player nearest to the ball holds it within this many metres of his torso...
    pub radius: f64,
    /// ...while an opponent is within this many metres of it.
    pub opponent_distance: f64,
    /// For how long he may.
    pub seconds: f64,
    /// For how long number 1 may, in his own box.
    pub keeper_seconds: f64,
}

impl Default for BallHolding {
    fn default() -> Self {
        Self { radius: 0.12, opponent_distance: 0.75, seconds: 5.0, keeper_seconds: 10.0 }
    }
}
