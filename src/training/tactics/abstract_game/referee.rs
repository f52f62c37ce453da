//! The abstract game's referee: goals, balls that are out, and the set plays that follow.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, Pitch, PlayMode, PlayerId, Score, Side};

use super::model::STEP_SECONDS;
use crate::soccer::{Ball, Rules};

/// Before a kick-off, and before any other set play may be taken. In seconds.
const LINE_UP_SECONDS: f64 = 2.0;
const RESTART_SECONDS: f64 = 1.0;

pub struct Referee {
    pub mode: PlayMode,
    pub seconds_in_mode: f64,
    pub score: Score,
    pitch: Pitch,
    rules: &'static Rules,
    last_touch: Side,
    /// The taker of an indirect set play, until another has touched the ball.
    indirect_taker: Option<PlayerId>,
}

impl Referee {
    pub fn new(pitch: Pitch, rules: &'static Rules) -> Self {
        let (mode, seconds_in_mode, score) = Default::default();
        Self {
            mode,
            seconds_in_mode,
            score,
            pitch,
            rules,
            last_touch: Side::Left,
            indirect_taker: None,
        }
    }

    /// Returns the spot to put the ball on, at a kick-off.
    pub fn advance(&mut self) -> Option<Vec2<Field>> {
        self.seconds_in_mode += STEP_SECONDS;
        let taker = match self.mode {
            _ if self.seconds_in_mode < LINE_UP_SECONDS => return None,
            PlayMode::BeforeKickOff => Side::Left,
            PlayMode::For(scorer, Phase::Goal) => scorer.opponent(),
            PlayMode::For(..) if self.seconds_in_mode > self.rules.set_play_seconds => {
                self.set_mode(PlayMode::PlayOn);
                return None;
            }
            _ => return None,
        };
        self.set_mode(PlayMode::For(taker, Phase::KickOff));
        Some(Vec2::zero())
    }

    pub fn may_touch(&self, side: Side) -> bool {
        match self.mode {
            PlayMode::For(_, Phase::Goal) => false,
            PlayMode::For(taker, _) => taker == side && self.seconds_in_mode > RESTART_SECONDS,
            mode => mode == PlayMode::PlayOn,
        }
    }

    pub fn note_touch(&mut self, player: PlayerId) {
        self.last_touch = player.side;
        self.indirect_taker = match self.mode {
            PlayMode::For(_, phase) => self.rules.indirect.contains(&phase).then_some(player),
            _ => self.indirect_taker.filter(|&taker| taker == player),
        };
        if self.mode != PlayMode::PlayOn {
            self.set_mode(PlayMode::PlayOn);
        }
    }

    /// Returns the spot to put the ball on, if it has left the pitch.
    pub fn judge(&mut self, ball: &Ball) -> Option<Vec2<Field>> {
        let (pitch, position) = (self.pitch, ball.position());
        let exit = pitch.clamp(position, 0.0);
        if exit == position {
            return None;
        }
        let attacker = if position.x() > 0.0 { Side::Left } else { Side::Right };
        let is_in_goal = position.y().abs() < pitch.goal_width / 2.0 - pitch.ball_radius
            && ball.height() < pitch.goal_height - pitch.ball_radius;
        let (side, phase, spot) = if exit.x() == position.x() {
            (self.last_touch.opponent(), Phase::KickIn, exit)
        } else if is_in_goal && self.indirect_taker.is_none() {
            self.score[attacker] += 1;
            (attacker, Phase::Goal, Vec2::zero())
        } else if self.last_touch == attacker {
            let spot = pitch.their_goal() - Vec2::new(pitch.box_length / 2.0, 0.0);
            (attacker.opponent(), Phase::GoalKick, attacker.view(spot))
        } else {
            let aside = self.rules.corner_share * pitch.width / 2.0;
            (attacker, Phase::CornerKick, Vec2::new(exit.x(), aside.copysign(exit.y())))
        };
        self.set_mode(PlayMode::For(side, phase));
        Some(pitch.clamp(spot, pitch.ball_radius))
    }

    fn set_mode(&mut self, mode: PlayMode) {
        (self.mode, self.seconds_in_mode) = (mode, 0.0);
    }
}
