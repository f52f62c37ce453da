//! Kick-offs, set plays and dropped balls.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, PlayMode, Side};

use super::ball_rules::is_on_pitch;
use super::memory::{Referee, RestartKick};
use super::placement::{self, Area};
use crate::simspark::field::PITCH;
use crate::simspark::state::SimulationState;

const GOAL_PAUSE_SECONDS: f64 = 3.0;
const SET_PLAY_PAUSE_SECONDS: f64 = 1.0;
/// Takers this near the spot are pushed off it when the ball is placed.
const TAKER_DISTANCE: f64 = 0.5;

impl Referee {
    pub fn kick_off(&mut self, state: &mut SimulationState, side: Option<Side>) {
        let kicker = side.unwrap_or(self.next_kick_off);
        if side.is_none() {
            self.next_kick_off = kicker.opponent();
        }
        state.game.set_mode(PlayMode::For(kicker, Phase::KickOff));
    }

    pub fn drop_ball(&mut self, state: &mut SimulationState, spot: Vec2<Field>) {
        let sideline = PITCH.width / 2.0 - PITCH.ball_radius;
        let spot = out_of_boxes(spot);
        self.place_ball(state, Vec2::new(spot.x(), spot.y().clamp(-sideline, sideline)));
        for side in Side::BOTH {
            placement::clear_circle(state, side, self.spot);
        }
        self.forget_last_restart();
        state.game.set_mode(PlayMode::PlayOn);
    }

    pub(super) fn before_kick_off(&mut self, state: &mut SimulationState) {
        self.place_ball(state, Vec2::zero());
        for side in Side::BOTH {
            placement::clear_area(state, side, Area::their_half(side), |_| false);
        }
    }

    pub(super) fn after_goal(&mut self, state: &mut SimulationState, scorer: Side) {
        line_up_for_kick_off(state, scorer.opponent());
        if state.game.mode_seconds() >= GOAL_PAUSE_SECONDS {
            self.place_ball(state, Vec2::zero());
            self.kick_off(state, Some(scorer.opponent()));
        }
    }

    pub(super) fn await_kick_off(&mut self, state: &mut SimulationState, kicker: Side) {
        self.forget_last_restart();
        self.kick_off_ban = None;
        line_up_for_kick_off(state, kicker);
        if state.game.mode_seconds() > self.drop_ball_seconds {
            self.drop_ball(state, state.ball_position().xy());
        } else if let Some(touch) =
            self.last_touch.filter(|touch| touch.clock > state.game.mode_since)
        {
            if self.forbids_direct_goals(state) {
                self.restart_kick = Some(RestartKick { touch, is_indirect: true });
                self.kick_off_ban = Some(touch.player.side);
            }
            state.game.set_mode(PlayMode::PlayOn);
        }
    }

    pub(super) fn await_set_play(
        &mut self,
        state: &mut SimulationState,
        taker: Side,
        phase: Phase,
    ) {
        if state.game.mode_seconds() < SET_PLAY_PAUSE_SECONDS {
            self.must_repel_takers = true;
            return;
        }
        self.forget_last_restart();
        if matches!(phase, Phase::FreeKick | Phase::DirectFreeKick) {
            self.spot = out_of_boxes(self.spot);
        }
        match phase {
            Phase::GoalKick => {
                placement::clear_area(state, taker.opponent(), Area::own_box(taker), |_| false)
            }
            _ => placement::clear_circle(state, taker.opponent(), self.spot),
        }
        if state.game.mode_seconds() > self.drop_ball_seconds {
            return self.drop_ball(state, self.spot);
        }

        // The margin keeps a touch in the cycle of placing from counting as the kick.
        let open_since = state.game.mode_since + SET_PLAY_PAUSE_SECONDS + 0.03;
        match self.last_touch.filter(|touch| touch.clock > open_since && !self.must_repel_takers) {
            Some(_)
                if phase == Phase::GoalKick
                    && is_in_goal_kick_area(taker.view(state.ball_position().xy())) => {}
            Some(touch) => {
                self.restart_kick = Some(RestartKick {
                    touch,
                    is_indirect: matches!(phase, Phase::KickIn | Phase::FreeKick),
                });
                state.game.set_mode(PlayMode::PlayOn);
            }
            // The server does not place the ball for these until some robot has touched it.
            None if self.last_touch.is_none()
                && matches!(phase, Phase::GoalKick | Phase::CornerKick) => {}
            None => {
                if std::mem::take(&mut self.must_repel_takers) {
                    placement::repel(state, taker, self.spot, TAKER_DISTANCE, TAKER_DISTANCE);
                }
                self.place_ball(state, self.spot);
            }
        }
    }

    fn place_ball(&mut self, state: &mut SimulationState, spot: Vec2<Field>) {
        self.spot = spot;
        state.put_ball(spot);
    }

    fn forget_last_restart(&mut self) {
        (self.restart_kick, self.pass_ban) = (None, None);
    }
}

/// Defenders stay behind halfway and outside the circle. Takers may cross inside the circle.
fn line_up_for_kick_off(state: &mut SimulationState, kicker: Side) {
    let defender = kicker.opponent();
    placement::clear_area(state, defender, Area::their_half(defender), |_| false);
    placement::clear_circle(state, defender, Vec2::zero());
    placement::clear_area(state, kicker, Area::their_half(kicker), |outline| {
        outline.farthest_from_centre() < PITCH.circle_radius
    });
}

/// `ball` is in the taker's frame. A ball on the goal line has not left the box.
fn is_in_goal_kick_area(ball: Vec2<Field>) -> bool {
    is_on_pitch(ball) && PITCH.in_our_box(PITCH.clamp(ball, 0.0))
}

/// A spot inside a penalty box moves to its front corner.
fn out_of_boxes(spot: Vec2<Field>) -> Vec2<Field> {
    if !Side::BOTH.iter().any(|side| PITCH.in_our_box(side.view(spot))) {
        return spot;
    }
    Vec2::new(
        (PITCH.length / 2.0 - PITCH.box_length).copysign(spot.x()),
        (PITCH.box_width / 2.0).copysign(spot.y()),
    )
}
