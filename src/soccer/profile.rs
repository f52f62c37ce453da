//! What differs between the games of two robots, as data.

use rabona_protocol::Phase;

use super::BallModel;
use super::radio::RadioBudget;

/// One kind of robot and the game that it plays. Both teams have the same.
#[derive(Debug)]
pub struct Profile {
    pub rules: Rules,
    pub reach: Reach,
    pub ball: BallModel,
    pub radio: RadioBudget,
}

/// What the referee enforces, besides the distances that the pitch gives.
#[derive(Debug)]
pub struct Rules {
    pub team_size: u8,
    /// A set play that has not been taken by then ends in a drop ball.
    pub set_play_seconds: f64,
    /// No goal counts straight from these.
    pub indirect: &'static [Phase],
    /// After these, a team mate's goal counts only from beyond the centre circle's radius round the
    /// spot, unless an opponent has touched the ball.
    pub circle_bans: &'static [Phase],
    /// Whether the taker of a goal kick, too, may touch the ball only once.
    pub is_goal_kick_one_touch: bool,
    /// A corner is taken this share of the way from the middle of the goal to the flag.
    #[cfg_attr(
        not(feature = "lab"),
        allow(dead_code, reason = "only the abstract game places the ball")
    )]
    pub corner_share: f64,
    pub pass_mode: Option<PassMode>,
}

/// A team at the ball may ask that opponents keep off for one kick.
#[derive(Clone, Copy, Debug)]
pub struct PassMode {
    /// The player who asks must be this near to the ball, in metres.
    pub request_distance: f64,
    /// Opponents must keep this far from the ball, and it is granted only if they already do.
    pub radius: f64,
    /// For this long afterwards, the passer alone cannot score.
    pub ban_seconds: f64,
}

/// The room that a robot takes up, in metres from its torso.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// It plays the ball from this far behind it.
    pub stance: f64,
    /// It has probably touched a ball that is nearer.
    pub touch: f64,
    /// Its last steps to a kick begin this far from the ball.
    pub line_up: f64,
    /// Another robot that is nearer hinders it.
    pub clearance: f64,
    /// Half the width that it blocks when it stands.
    pub half_width: f64,
    /// A higher ball passes over it.
    pub height: f64,
}
