//! Open play: goals, goals that do not count, the ball going out, and double touches.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{Phase, PlayMode, Side};

use super::ball_rules::{ONE_KICK_SECONDS, is_on_pitch, scorer};
use super::memory::Referee;
use crate::simspark::field::PITCH;
use crate::simspark::state::SimulationState;

const GOAL_KICK_DISTANCE: f64 = 1.0;

impl Referee {
    pub(super) fn play_on(&mut self, state: &mut SimulationState, ball_before: Vec3<Field>) {
        if let Some(ban) = &mut self.pass_ban {
            ban.update(state.ball_position().xy(), &self.touching_ball);
        }
        if let Some(offender) = self.double_touch() {
            self.award(state, offender.opponent(), Phase::FreeKick);
        } else if let Some(scorer) = scorer(state, ball_before) {
            self.judge_goal(state, scorer);
        } else if is_on_pitch(state.ball_position().xy()) {
            self.spot = state.ball_position().xy();
        } else if let Some(touch) = self.last_touch {
            self.judge_out(state, touch.player.side);
        }
    }

    pub(super) fn lift_kick_off_ban(&mut self, state: &SimulationState) {
        let is_outside_circle = state.ball_position().xy().length() > PITCH.circle_radius;
        self.kick_off_ban = self.kick_off_ban.filter(|&side| {
            !(self.is_touched_by(side.opponent()) || self.is_touched_by(side) && is_outside_circle)
        });
    }

    /// At the first touch after a restart's kick, returns the taker's team if the taker made it.
    fn double_touch(&mut self) -> Option<Side> {
        let (first, latest) = (self.restart_kick?.touch, self.last_touch?);
        let is_taker = latest.player == first.player;
        if is_taker && latest.clock - first.clock < ONE_KICK_SECONDS {
            return None;
        }
        self.restart_kick = None;
        is_taker.then_some(first.player.side)
    }

    fn judge_goal(&mut self, state: &mut SimulationState, scorer: Side) {
        let direct = self.restart_kick.filter(|_| self.forbids_direct_goals(state));
        if direct.is_some_and(|kick| kick.touch.player.side != scorer) {
            self.award(state, scorer, Phase::CornerKick);
        } else if self.kick_off_ban == Some(scorer)
            || direct.is_some_and(|kick| kick.is_indirect)
            || self.seconds_banned(scorer, state.game.clock) > 0.0
        {
            self.award(state, scorer.opponent(), Phase::GoalKick);
        } else {
            state.game.add_goal(scorer);
            self.is_single_penalty &= scorer != Side::Left;
        }
    }

    fn judge_out(&mut self, state: &mut SimulationState, last_touch: Side) {
        let depth = last_touch.view(state.ball_position()).x();
        let phase = match depth.abs() >= PITCH.length / 2.0 {
            true if depth > 0.0 => Phase::GoalKick,
            true => Phase::CornerKick,
            false => Phase::KickIn,
        };
        self.award(state, last_touch.opponent(), phase);
    }

    fn award(&mut self, state: &mut SimulationState, side: Side, phase: Phase) {
        let flank = if state.ball_position().y() > 0.0 { 1.0 } else { -1.0 };
        let (end, radius) = (side.attack_sign() * PITCH.length / 2.0, PITCH.ball_radius);
        self.spot = match phase {
            Phase::GoalKick => Vec2::new(side.attack_sign() * GOAL_KICK_DISTANCE - end, 0.0),
            Phase::CornerKick => Vec2::new(
                end - side.attack_sign() * radius,
                flank * ((PITCH.width + PITCH.goal_width) / 4.0 - radius),
            ),
            Phase::KickIn => Vec2::new(self.spot.x(), flank * (PITCH.width / 2.0 - radius)),
            _ => self.spot,
        };
        state.game.set_mode(PlayMode::For(side, phase));
    }
}
