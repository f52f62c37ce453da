//! The automatic referee.

mod ball_in_play;
mod ball_rules;
mod charging;
mod collisions;
mod fouls;
mod memory;
mod pass_ban;
mod pass_mode;
mod placement;
mod restarts;
mod shootout;

pub use memory::Referee;
use memory::Touch;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec3};
use rabona_protocol::{League, Phase, PlayMode};

use crate::simspark::physics::ContactEvent;
use crate::simspark::state::SimulationState;

const HALF_SECONDS: f64 = League::of(Robot::Nao).half_seconds;

impl Referee {
    /// Judges the step that has just been taken.
    pub fn observe(
        &mut self,
        state: &mut SimulationState,
        contact_events: &[ContactEvent],
        ball_before: Vec3<Field>,
    ) {
        if !self.is_active {
            return;
        }
        self.fouls.clear();
        self.note_touches(state, contact_events);
        if let Some(shootout) = &mut self.shootout {
            shootout.observe(state, &self.touching_ball, ball_before);
            return self.call_shootout_fouls(state);
        }
        self.keep_time(state);
        self.lift_kick_off_ban(state);
        match state.game.mode {
            PlayMode::BeforeKickOff => self.before_kick_off(state),
            PlayMode::PlayOn => self.play_on(state, ball_before),
            PlayMode::For(side, Phase::KickOff) => self.await_kick_off(state, side),
            PlayMode::For(side, Phase::Goal) => self.after_goal(state, side),
            PlayMode::For(side, Phase::Pass) => self.pass_mode(state, side, ball_before),
            PlayMode::For(_, Phase::Offside) => {}
            PlayMode::For(side, phase) => self.await_set_play(state, side, phase),
            _ => {}
        }
        self.call_fouls(state, contact_events);
    }

    fn note_touches(&mut self, state: &SimulationState, contact_events: &[ContactEvent]) {
        let with_ball =
            contact_events.iter().filter(|event| event.multibodies[1] == state.robots.len());
        self.touching_ball.clear();
        self.touching_ball
            .extend(with_ball.filter_map(|event| state.robots[event.multibodies[0]].player));
        if let Some(&player) = self.touching_ball.first() {
            self.last_touch = Some(Touch { player, clock: state.game.clock });
        }
    }

    fn keep_time(&mut self, state: &mut SimulationState) {
        let game = &mut state.game;
        if !game.is_second_half && game.clock >= HALF_SECONDS {
            game.is_second_half = true;
            game.set_mode(PlayMode::BeforeKickOff);
            if self.changes_ends {
                state.change_ends();
                self.change_ends();
            }
        } else if game.clock >= 2.0 * HALF_SECONDS {
            game.set_mode(PlayMode::GameOver);
        }
    }
}
