//! Pass mode, which keeps opponents away from the ball. The team may not score directly after it.

use rabona_kinematics::Vec3;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, PlayMode, Side};

use super::memory::Referee;
use super::pass_ban::PassBan;
use super::placement;
use crate::simspark::state::SimulationState;

const DURATION: f64 = 4.0;
const RETRY_SECONDS: f64 = 3.0;
const BAN_SECONDS: f64 = 10.0;
/// How far opponents must stay from the ball, in metres.
const RADIUS: f64 = 1.0;
const FARTHEST_PASSER: f64 = 0.5;
const FASTEST_BALL: f64 = 0.05;

impl Referee {
    pub fn request_pass(&mut self, state: &mut SimulationState, passer: usize, side: Side) {
        let is_granted = self.is_active
            && self.shootout.is_none()
            && state.game.mode == PlayMode::PlayOn
            && !self.pass_ban.is_some_and(|ban| {
                ban.side == side && state.game.clock - ban.since < RETRY_SECONDS
            })
            && !self.is_touched_by(side)
            && state.ball().velocity().norm() <= FASTEST_BALL
            && state.ball_distance(passer) <= FARTHEST_PASSER
            && state.team(side.opponent()).all(|opponent| state.ball_distance(opponent) >= RADIUS);
        if is_granted {
            self.spot = state.ball_position().xy();
            state.game.set_mode(PlayMode::For(side, Phase::Pass));
        }
    }

    /// For how much longer a team may not score, or zero.
    pub fn seconds_banned(&self, side: Side, clock: f64) -> f64 {
        let ban = self.pass_ban.filter(|ban| ban.side == side && !ban.is_lifted);
        ban.map_or(0.0, |ban| (ban.since + BAN_SECONDS - clock).max(0.0))
    }

    pub(super) fn pass_mode(
        &mut self,
        state: &mut SimulationState,
        side: Side,
        ball_before: Vec3<Field>,
    ) {
        let game = &mut state.game;
        self.pass_ban = Some(PassBan {
            side,
            since: game.clock,
            spot: self.spot,
            has_travelled: false,
            passer: None,
            has_second_player: false,
            is_lifted: false,
        });
        if game.mode_seconds() >= DURATION
            || self.last_touch.is_some_and(|touch| touch.clock >= game.mode_since)
        {
            game.set_mode(PlayMode::PlayOn);
        }
        self.play_on(state, ball_before);
        if state.game.mode == PlayMode::For(side, Phase::Pass) {
            placement::repel(
                state,
                side.opponent(),
                state.ball_position().xy(),
                RADIUS,
                RADIUS + 0.1,
            );
        }
    }
}
