//! What the referee remembers from one cycle to the next.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Foul, PlayerId, Side};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::pass_ban::PassBan;
use super::shootout::Shootout;
use crate::settings::{BallHolding, Settings};
use crate::simspark::state::SimulationState;

/// A player's contact with the ball.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub(super) player: PlayerId,
    pub(super) clock: f64,
}

/// The touch that ended a restart. It is kept until the next touch.
#[derive(Clone, Copy, Debug)]
pub struct RestartKick {
    pub(super) touch: Touch,
    pub(super) is_indirect: bool,
}

#[derive(Clone, Debug)]
pub struct Referee {
    pub(super) is_active: bool,
    /// The shoot-out of 0.7.3, until the left team has scored.
    pub(super) is_single_penalty: bool,
    /// The shoot-out of 0.7.8, which replaces the rules of a match.
    pub(super) shootout: Option<Shootout>,
    pub(super) changes_ends: bool,
    pub(super) drop_ball_seconds: f64,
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
    /// A removal is repeated for as long as it lasts.
    pub(super) fouls: Vec<Foul>,
}

impl Referee {
    pub fn new(settings: &Settings, seed: u64) -> Self {
        Self {
            is_active: settings.referee,
            is_single_penalty: settings.penalty_shootout && !settings.is_alternating_shootout(),
            shootout: settings
                .is_alternating_shootout()
                .then(|| Shootout::new(settings.shootout_rounds)),
            changes_ends: settings.changes_ends,
            drop_ball_seconds: settings.rules.drop_ball_seconds(),
            ball_holding: settings.ball_holding_rule(),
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

    /// Keeps what it remembers with the teams, as they change ends.
    pub(super) fn change_ends(&mut self) {
        self.next_kick_off = self.next_kick_off.opponent();
        let last_toucher = self.last_touch.iter_mut().map(|touch| &mut touch.player);
        for player in self.touching_ball.iter_mut().chain(last_toucher) {
            player.side = player.side.opponent();
        }
        (self.restart_kick, self.kick_off_ban, self.pass_ban) = (None, None, None);
    }

    /// Whether the rules against direct goals apply. The server waives them for two robots or fewer.
    pub(super) fn forbids_direct_goals(&self, state: &SimulationState) -> bool {
        state.robots.len() > 2 && !self.is_single_penalty
    }

    pub(super) fn is_touched_by(&self, side: Side) -> bool {
        self.touching_ball.iter().any(|player| player.side == side)
    }
}
