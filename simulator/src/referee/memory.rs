//! What the referee remembers from one cycle to the next.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Foul, PlayerId, Side};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::pass_ban::PassBan;
use crate::settings::{BallHolding, Settings};
use crate::state::SimulationState;

/// A player's contact with the ball.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub(super) player: PlayerId,
    pub(super) clock: f64,
}

/// The touch that ended a restart. It is watched until somebody else plays the ball.
#[derive(Clone, Copy, Debug)]
pub struct RestartKick {
    pub(super) touch: Touch,
    pub(super) is_indirect: bool,
}

#[derive(Clone, Debug)]
pub struct Referee {
    pub(super) is_active: bool,
    pub(super) is_shootout: bool,
    pub(super) ball_holding: Option<BallHolding>,
    pub(super) rng: Pcg64Mcg,
    /// Who touched the ball in this step.
    pub(super) touching_ball: Vec<PlayerId>,
    pub(super) last_touch: Option<Touch>,
    /// Where the next restart is taken: the ball's last place on the pitch, unless one is awarded.
    pub(super) spot: Vec2<Field>,
    /// Whether the takers have yet to be pushed off the spot.
    pub(super) must_repel_takers: bool,
    pub(super) restart_kick: Option<RestartKick>,
    /// The team that has kicked off, while it may not score.
    pub(super) kick_off_ban: Option<Side>,
    pub(super) pass_ban: Option<PassBan>,
    /// Who kicks off when the trainer names nobody.
    pub(super) next_kick_off: Side,
    pub(super) fouls: Vec<Foul>,
}

impl Referee {
    pub fn new(settings: &Settings, seed: u64) -> Self {
        Self {
            is_active: settings.referee,
            is_shootout: settings.penalty_shootout,
            ball_holding: settings.ball_holding,
            rng: Pcg64Mcg::seed_from_u64(seed),
            touching_ball: Vec::new(),
            last_touch: None,
            spot: Vec2::zero(),
            must_repel_takers: false,
            restart_kick: None,
            kick_off_ban: None,
            pass_ban: None,
            next_kick_off: Side::Left,
            fouls: Vec::new(),
        }
    }

    /// The fouls called after the last step.
    pub fn fouls(&self) -> &[Foul] {
        &self.fouls
    }

    /// The rules on direct goals are waived for a lone pair of players, who have nobody to pass to.
    pub(super) fn demands_a_second_player(&self, state: &SimulationState) -> bool {
        state.robots.len() > 2 && !self.is_shootout
    }

    pub(super) fn is_touched_by(&self, side: Side) -> bool {
        self.touching_ball.iter().any(|player| player.side == side)
    }
}
