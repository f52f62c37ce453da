//! The automatic referee. It judges by the centres of the ball and the torsos.

mod areas;
mod handball;
mod placement;
mod players;
mod touches;

pub use placement::send_off;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::PlayMode::{BeforeKickOff, For, GameOver, PlayOn};
use rabona_protocol::{Foul, FoulKind, Phase, PlayerId, Side};

use self::areas::{is_in_goal, is_in_goal_area};
use self::touches::Touches;
use super::state::{LEAGUE, PITCH, State};

/// A set play lapses after this time.
const SET_PLAY_SECONDS: f64 = 15.0;
const GOAL_PAUSE_SECONDS: f64 = 3.0;
/// Touches within this many cycles of a taker's first are one kick.
const ONE_KICK_CYCLES: u64 = 50;

#[derive(Clone, Debug, Default)]
pub struct Referee {
    /// Those called after the last step.
    pub fouls: Vec<Foul>,
    touches: Touches,
    /// The taker of a set play, until someone else has touched the ball.
    taker: Option<PlayerId>,
    /// The team that may not score yet, and where it has put the ball into play.
    scoring_ban: Option<(Side, Vec2<Field>)>,
    /// For each side, for how many cycles too many have stood in its goal area.
    crowded_cycles: [u32; 2],
    /// The kick-offs for which the trainer has named nobody. The teams take turns.
    unnamed_kick_offs: usize,
}

impl Referee {
    /// Judges the cycle that has just been simulated.
    pub fn observe(&mut self, state: &mut State) {
        self.fouls.clear();
        self.touches.update(state);
        self.keep_time(state);
        if state.game.mode == GameOver {
            return;
        }
        let has_whistled = self.judge_touch(state);
        players::remove_the_fallen(state, &mut self.fouls);
        players::clear_goal_areas(state, &mut self.crowded_cycles, &mut self.fouls);
        if !(has_whistled || self.end_what_has_lapsed(state) || self.follow_ball(state)) {
            self.note_taken_set_play(state);
        }
        placement::remove_the_misplaced(state);
    }

    /// Starts a half, or restarts after a goal.
    pub fn kick_off(&mut self, state: &mut State, side: Option<Side>) {
        let turn = Side::BOTH[self.unnamed_kick_offs % 2];
        self.unnamed_kick_offs += usize::from(side.is_none());
        self.award(state, side.unwrap_or(turn), Phase::KickOff, Vec2::zero());
    }

    /// Stops the ball at `spot`, and lets play go on.
    pub fn drop_ball(&mut self, state: &mut State, spot: Vec2<Field>) {
        self.put_ball(state, spot);
        state.game.begin(PlayOn);
    }

    fn put_ball(&mut self, state: &mut State, spot: Vec2<Field>) {
        state.put_ball(spot);
        self.touches = Touches::default();
    }

    fn award(&mut self, state: &mut State, side: Side, phase: Phase, spot: Vec2<Field>) {
        state.game.begin(For(side, phase));
        self.taker = None;
        self.scoring_ban =
            matches!(phase, Phase::KickOff | Phase::FreeKick).then_some((side, spot));
        self.put_ball(state, spot);
    }

    fn keep_time(&mut self, state: &mut State) {
        let game = &mut state.game;
        if game.clock >= 2.0 * LEAGUE.half_seconds {
            game.set_mode(GameOver);
        } else if !game.is_second_half && game.clock >= LEAGUE.half_seconds {
            game.is_second_half = true;
            game.set_mode(BeforeKickOff);
            (self.taker, self.scoring_ban) = (None, None);
            self.put_ball(state, Vec2::zero());
        }
    }

    /// Returns whether the touch is a foul.
    fn judge_touch(&mut self, state: &mut State) -> bool {
        let Some(player) = self.touches.present else { return false };
        let (ball, previous) = (state.ball().xy(), self.touches.previous);
        // The first touch after the ball was placed changes nothing, whoever makes it.
        if previous.is_some() {
            self.scoring_ban.take_if(|&mut (side, spot)| {
                player.side != side || ball.distance(spot) > PITCH.circle_radius
            });
            self.taker.take_if(|&mut taker| taker != player || previous != Some(player));
        }
        let is_second_kick =
            previous.is_some() && state.cycles - self.touches.since > ONE_KICK_CYCLES;
        let (kind, phase) = if handball::is_foul(state, player) {
            (FoulKind::Handball, Phase::DirectFreeKick)
        } else if self.taker.is_some() && is_second_kick {
            (FoulKind::DoubleTouch, Phase::FreeKick)
        } else {
            return false;
        };
        self.fouls.push(Foul { kind, player });
        self.award(state, player.side.opponent(), phase, ball);
        true
    }

    /// Returns whether the mode's time was up.
    fn end_what_has_lapsed(&mut self, state: &mut State) -> bool {
        let For(side, phase) = state.game.mode else { return false };
        let limit = if phase == Phase::Goal { GOAL_PAUSE_SECONDS } else { SET_PLAY_SECONDS };
        // Half a cycle of margin makes this independent of rounding.
        if state.game.mode_seconds() < limit + 0.01 {
            return false;
        }
        match phase {
            Phase::Goal => self.kick_off(state, Some(side.opponent())),
            Phase::GoalKick => self.drop_ball(state, areas::goal_area_corner(side)),
            _ => state.game.begin(PlayOn),
        }
        true
    }

    /// Judges where the ball is. Returns whether that called for a decision.
    fn follow_ball(&mut self, state: &mut State) -> bool {
        let (mode, ball) = (state.game.mode, state.ball());
        let (end_line, sideline) = (PITCH.length / 2.0, PITCH.width / 2.0);
        let defenders = if ball.x() < 0.0 { Side::Left } else { Side::Right };
        let (attackers, last_side) =
            (defenders.opponent(), self.touches.latest().map(|it| it.side));
        let nearer_sideline = if ball.y() < 0.0 { -sideline } else { sideline };
        let goal_kick_spot = areas::goal_area_centre(defenders);
        if matches!(mode, For(_, Phase::Goal)) {
            return false;
        } else if is_in_goal(ball) {
            if mode == For(defenders, Phase::GoalKick) {
                self.drop_ball(state, areas::goal_area_corner(defenders));
            } else if self.scoring_ban.is_some_and(|(side, _)| side == attackers) {
                self.award(state, defenders, Phase::GoalKick, goal_kick_spot);
            } else {
                state.game.add_goal(attackers);
            }
        } else if ball.x().abs() > end_line && last_side == Some(defenders) {
            let corner = Vec2::new(end_line.copysign(ball.x()), nearer_sideline);
            self.award(state, attackers, Phase::CornerKick, corner);
        } else if ball.x().abs() > end_line {
            self.award(state, defenders, Phase::GoalKick, goal_kick_spot);
        } else if ball.y().abs() > sideline {
            let spot = Vec2::new(ball.x(), nearer_sideline);
            match last_side {
                Some(side) => self.award(state, side.opponent(), Phase::KickIn, spot),
                // A ball that nobody has touched is put on the line, and the mode stays.
                None => {
                    (self.taker, self.scoring_ban) = (None, None);
                    self.put_ball(state, spot);
                }
            }
        } else if matches!(mode, For(side, Phase::GoalKick) if !is_in_goal_area(side, ball.xy())) {
            state.game.begin(PlayOn);
        } else {
            return false;
        }
        true
    }

    /// Any touch ends a set play, but for a goal kick, which ends as the ball leaves the area.
    fn note_taken_set_play(&mut self, state: &mut State) {
        use Phase::{CornerKick, DirectFreeKick, FreeKick, KickIn, KickOff};
        let Some(player) = self.touches.present else { return };
        if let For(_, KickOff | KickIn | CornerKick | FreeKick | DirectFreeKick) = state.game.mode {
            // A lone player has nobody to pass to.
            if state.team(player.side).count() > 1 {
                self.taker = Some(player);
            }
            state.game.begin(PlayOn);
        }
    }
}
