//! Pass mode: room for a pass, at the price of not scoring with it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{Phase, PlayMode, PlayerId, Side, Unum};

use super::{Referee, placement};
use crate::stage::Stage;

const DURATION: f64 = 4.0;
const RETRY_SECONDS: f64 = 3.0;
const BAN_SECONDS: f64 = 10.0;
/// The room that opponents must give, and the length of a real pass.
const RADIUS: f64 = 1.0;
const FARTHEST_PASSER: f64 = 0.5;
const FASTEST_BALL: f64 = 0.05;

/// What has happened since a team was last in pass mode.
#[derive(Clone, Copy, Debug)]
pub struct PassBan {
    side: Side,
    /// The clock at the end of the pass mode.
    since: f64,
    spot: Vec2<Field>,
    has_travelled: bool,
    passer: Option<Unum>,
    has_second_player: bool,
    is_lifted: bool,
}

impl PassBan {
    pub fn follow(&mut self, ball: Vec2<Field>, touching: &[PlayerId]) {
        self.has_travelled |= ball.distance(self.spot) >= RADIUS;
        for player in touching.iter().filter(|player| player.side == self.side) {
            self.has_second_player |= *self.passer.get_or_insert(player.unum) != player.unum;
            self.is_lifted |= self.has_second_player && self.has_travelled;
        }
    }
}

impl Referee {
    pub fn request_pass(&mut self, stage: &mut Stage, passer: usize, side: Side) {
        let is_granted = self.is_active
            && stage.game.mode == PlayMode::PlayOn
            && !self.pass_ban.is_some_and(|ban| {
                ban.side == side && stage.game.clock - ban.since < RETRY_SECONDS
            })
            && !self.is_touched_by(side)
            && stage.ball().velocity().norm() <= FASTEST_BALL
            && stage.ball_distance(passer) <= FARTHEST_PASSER
            && stage.team(side.opponent()).all(|opponent| stage.ball_distance(opponent) >= RADIUS);
        if is_granted {
            self.spot = stage.ball_position().xy();
            stage.game.set_mode(PlayMode::For(side, Phase::Pass));
        }
    }

    /// For how much longer a team may not score, or zero.
    pub fn seconds_banned(&self, side: Side, clock: f64) -> f64 {
        let ban = self.pass_ban.filter(|ban| ban.side == side && !ban.is_lifted);
        ban.map_or(0.0, |ban| (ban.since + BAN_SECONDS - clock).max(0.0))
    }

    pub(super) fn pass_mode(&mut self, stage: &mut Stage, side: Side, ball_before: Vec3<Field>) {
        let game = &mut stage.game;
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
        self.play_on(stage, ball_before);
        if stage.game.mode == PlayMode::For(side, Phase::Pass) {
            placement::repel(
                stage,
                side.opponent(),
                stage.ball_position().xy(),
                RADIUS,
                RADIUS + 0.1,
            );
        }
    }
}
