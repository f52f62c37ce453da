//! The penalty shoot-out of 2023, in which both teams are on the pitch and alternate kicks.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{Phase, PlayMode, PlayerId, Side, Unum};

use super::ball_rules::{ONE_KICK_SECONDS, is_on_pitch, scorer};
use super::placement::is_in_or_behind_box;
use crate::settings::ShootoutRounds;
use crate::simspark::field::{AGENT_RADIUS, PITCH};
use crate::simspark::state::SimulationState;
use crate::simspark::state::foul_tracker::SECOND;

/// In the kicker's team frame, 6 m from the goal.
const PENALTY_SPOT: Vec2<Field> = Vec2::new(PITCH.length / 2.0 - 6.0, 0.0);
/// The kicker starts at least this far behind the spot, in metres.
const RUN_UP: f64 = 4.0;
/// Where a keeper is put that starts outside its penalty area, in its team's frame.
const KEEPER_START: Vec2<Field> = Vec2::new(0.5 - PITCH.length / 2.0, 0.0);
/// A waiting player is put back once it is this far from its place, in metres.
const WAITING_RADIUS: f64 = 0.5;
const TURN_SECONDS: f64 = 25.0;
/// Counted in cycles, because the game clock stands still in `BeforeKickOff`.
const PAUSE_CYCLES: u32 = 3 * SECOND;
/// A kicked ball has stopped below this speed, in m/s.
const STOPPED_SPEED: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
enum Progress {
    /// Until the trainer's kick-off.
    Waiting,
    /// Times are on the game clock.
    Turn {
        started: f64,
        kicked: Option<f64>,
    },
    Pause {
        cycles: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Shootout {
    rounds: ShootoutRounds,
    progress: Progress,
    /// The team that is kicking, or that kicks next.
    kicking: Side,
    turns_taken: u32,
}

impl Shootout {
    pub fn new(rounds: ShootoutRounds) -> Self {
        Self { rounds, progress: Progress::Waiting, kicking: Side::Left, turns_taken: 0 }
    }

    /// Judges the step that has just been taken.
    pub fn observe(
        &mut self,
        state: &mut SimulationState,
        touching_ball: &[PlayerId],
        ball_before: Vec3<Field>,
    ) {
        match (state.game.mode, self.progress) {
            (PlayMode::GameOver, _) => {}
            (PlayMode::For(side, Phase::KickOff), Progress::Waiting | Progress::Pause { .. }) => {
                self.start_turn(state, side);
            }
            (PlayMode::For(side, Phase::KickOff), Progress::Turn { .. })
                if side != self.kicking =>
            {
                self.start_turn(state, side);
            }
            (_, Progress::Turn { started, kicked }) => {
                let is_touched = touching_ball.iter().any(|player| player.side == self.kicking);
                let kicked = kicked.or(is_touched.then_some(state.game.clock));
                self.progress = Progress::Turn { started, kicked };
                let has_missed = state.game.clock - started >= TURN_SECONDS
                    || kicked.is_some_and(|kicked| is_kick_over(state, kicked, is_touched));
                self.judge_turn(state, kicked.is_some(), has_missed, ball_before);
            }
            (_, Progress::Pause { cycles }) if cycles + 1 >= PAUSE_CYCLES => {
                match self.is_decided(state) {
                    true => state.game.set_mode(PlayMode::GameOver),
                    false => self.start_turn(state, self.kicking),
                }
            }
            (_, Progress::Pause { cycles }) => {
                self.progress = Progress::Pause { cycles: cycles + 1 };
                self.prepare_turn(state);
            }
            (_, Progress::Waiting) => self.prepare_turn(state),
        }
    }

    fn prepare_turn(&self, state: &mut SimulationState) {
        if state.game.mode == PlayMode::BeforeKickOff {
            state.put_ball(self.kicking.view(PENALTY_SPOT));
        }
        for side in Side::BOTH {
            keep_kicker_back(state, side);
        }
    }

    fn start_turn(&mut self, state: &mut SimulationState, side: Side) {
        self.kicking = side;
        self.progress = Progress::Turn { started: state.game.clock, kicked: None };
        state.game.set_mode(PlayMode::For(side, Phase::KickOff));
        state.put_ball(side.view(PENALTY_SPOT));
        keep_kicker_back(state, side);
        if let Some(keeper) = self.keeper_outside_box(state) {
            stand_at(state, keeper, side.opponent(), KEEPER_START);
        }
        self.hold_waiting_players(state);
    }

    fn judge_turn(
        &mut self,
        state: &mut SimulationState,
        is_kicked: bool,
        has_missed: bool,
        ball_before: Vec3<Field>,
    ) {
        if scorer(state, ball_before) == Some(self.kicking)
            || self.keeper_outside_box(state).is_some()
        {
            state.game.add_goal(self.kicking);
            self.end_turn();
        } else if has_missed {
            state.game.set_mode(PlayMode::BeforeKickOff);
            self.end_turn();
        } else {
            if is_kicked {
                state.game.set_mode(PlayMode::PlayOn);
            }
            self.hold_waiting_players(state);
        }
    }

    fn end_turn(&mut self) {
        self.turns_taken += 1;
        self.kicking = self.kicking.opponent();
        self.progress = Progress::Pause { cycles: 0 };
    }

    fn is_decided(&self, state: &SimulationState) -> bool {
        let (rounds, [left, right]) = (self.turns_taken / 2, state.game.score);
        self.turns_taken.is_multiple_of(2)
            && (rounds >= self.rounds.max || rounds >= self.rounds.min && left != right)
    }

    fn keeper(&self, state: &SimulationState) -> Option<usize> {
        state.find(PlayerId { side: self.kicking.opponent(), unum: Unum::KEEPER })
    }

    /// A keeper that is behind the goal line, as in its goal, has not left the box.
    fn keeper_outside_box(&self, state: &SimulationState) -> Option<usize> {
        self.keeper(state)
            .filter(|&keeper| !is_in_or_behind_box(state, keeper, self.kicking.opponent()))
    }

    /// Keeps everyone but the kicker and the opposing keeper at the centre circle.
    fn hold_waiting_players(&self, state: &mut SimulationState) {
        let playing = [kicker(state, self.kicking), self.keeper(state)];
        for index in (0..state.robots.len()).filter(|&index| !playing.contains(&Some(index))) {
            let Some(player) = state.robots[index].player else { continue };
            let place = waiting_place(state, index, player);
            if player.side.view(state.position(index).xy()).distance(place) > WAITING_RADIUS {
                stand_at(state, index, player.side, place);
            }
        }
    }
}

/// Whether a kick that began at the game time `kicked` can no longer score.
fn is_kick_over(state: &SimulationState, kicked: f64, is_touched_by_kicker: bool) -> bool {
    let has_stopped = state.ball().velocity().norm() < STOPPED_SPEED;
    // Beside the goal, or over it. A ball on its way into the net is judged a step later.
    let ball = state.ball_position();
    let is_in_goal = ball.y().abs() < PITCH.goal_width / 2.0 && ball.z() < PITCH.goal_height;
    state.game.clock - kicked >= ONE_KICK_SECONDS && (is_touched_by_kicker || has_stopped)
        || !is_on_pitch(ball.xy()) && !is_in_goal
}

/// A team's lowest number other than its keeper's.
fn kicker(state: &SimulationState, side: Side) -> Option<usize> {
    let field_players =
        state.players().filter(|(_, player)| player.side == side && player.unum != Unum::KEEPER);
    field_players.min_by_key(|(_, player)| player.unum).map(|(index, _)| index)
}

fn keep_kicker_back(state: &mut SimulationState, side: Side) {
    let Some(index) = kicker(state, side) else { return };
    let (position, limit) = (side.view(state.position(index)), PENALTY_SPOT.x() - RUN_UP);
    if position.x() > limit {
        state.teleport(index, side.view(Vec3::new(limit, position.y(), position.z())), None);
    }
}

/// In the player's team frame. Surplus players line up along their own half's sideline.
fn waiting_place(state: &SimulationState, index: usize, player: PlayerId) -> Vec2<Field> {
    if player.unum == Unum::KEEPER {
        Vec2::new(-1.0, 1.0)
    } else if kicker(state, player.side) == Some(index) {
        Vec2::new(-1.0, -1.0)
    } else {
        Vec2::new(-f64::from(player.unum.get()), PITCH.width / 2.0)
    }
}

/// Sets a player upright at a place in its team's frame, facing the opponents' goal.
fn stand_at(state: &mut SimulationState, index: usize, side: Side, place: Vec2<Field>) {
    state.teleport(index, side.view(place).with_z(AGENT_RADIUS), Some(side.view_heading(0.0)));
}
