//! The automatic referee of rcssserver3d 0.7.3.

mod ball_in_play;
mod charging;
mod conduct;
mod fouls;
mod pass_mode;
mod placement;
mod restarts;

pub use conduct::Conduct;
use pass_mode::PassBan;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{Foul, Phase, PlayMode, PlayerId, Side};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::physics::Encounter;
use crate::stage::Stage;
use crate::{BallHolding, Settings};

const HALF_SECONDS: f64 = 300.0;

/// A player's contact with the ball.
#[derive(Clone, Copy, Debug)]
struct Touch {
    player: PlayerId,
    clock: f64,
}

/// The touch that ended a restart. It is watched until somebody else plays the ball.
#[derive(Clone, Copy, Debug)]
struct RestartKick {
    touch: Touch,
    is_indirect: bool,
}

#[derive(Clone, Debug)]
pub struct Referee {
    is_active: bool,
    is_shootout: bool,
    ball_holding: Option<BallHolding>,
    rng: Pcg64Mcg,
    /// Who touched the ball in this step.
    touching_ball: Vec<PlayerId>,
    last_touch: Option<Touch>,
    /// Where the next restart is taken: the ball's last place on the pitch, unless one is awarded.
    spot: Vec2<Field>,
    /// Whether the takers have yet to be pushed off the spot.
    must_repel_takers: bool,
    restart_kick: Option<RestartKick>,
    /// The team that has kicked off, while it may not score.
    kick_off_ban: Option<Side>,
    pass_ban: Option<PassBan>,
    /// Who kicks off when the trainer names nobody.
    next_kick_off: Side,
    fouls: Vec<Foul>,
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

    /// Judges the step that has just been taken.
    pub fn observe(
        &mut self,
        stage: &mut Stage,
        encounters: &[Encounter],
        ball_before: Vec3<Field>,
    ) {
        if !self.is_active {
            return;
        }
        self.fouls.clear();
        self.note_touches(stage, encounters);
        Self::keep_time(stage);
        match stage.game.mode {
            PlayMode::BeforeKickOff => self.before_kick_off(stage),
            PlayMode::PlayOn => self.play_on(stage, ball_before),
            PlayMode::For(side, Phase::KickOff) => self.await_kick_off(stage, side),
            PlayMode::For(side, Phase::Goal) => self.after_goal(stage, side),
            PlayMode::For(side, Phase::Pass) => self.pass_mode(stage, side, ball_before),
            PlayMode::For(_, Phase::Offside) => {}
            PlayMode::For(side, phase) => self.await_set_play(stage, side, phase),
            _ => {}
        }
        self.call_fouls(stage, encounters);
    }

    fn note_touches(&mut self, stage: &Stage, encounters: &[Encounter]) {
        let with_ball =
            encounters.iter().filter(|encounter| encounter.figures[1] == stage.robots.len());
        self.touching_ball.clear();
        self.touching_ball
            .extend(with_ball.filter_map(|encounter| stage.robots[encounter.figures[0]].player));
        if let Some(&player) = self.touching_ball.first() {
            self.last_touch = Some(Touch { player, clock: stage.game.clock });
        }
    }

    fn keep_time(stage: &mut Stage) {
        let game = &mut stage.game;
        if !game.is_second_half && game.clock >= HALF_SECONDS {
            game.is_second_half = true;
            game.set_mode(PlayMode::BeforeKickOff);
        } else if game.clock >= 2.0 * HALF_SECONDS {
            game.set_mode(PlayMode::GameOver);
        }
    }

    /// The rules on direct goals are waived for a lone pair of players, who have nobody to pass to.
    fn demands_a_second_player(&self, stage: &Stage) -> bool {
        stage.robots.len() > 2 && !self.is_shootout
    }

    fn is_touched_by(&self, side: Side) -> bool {
        self.touching_ball.iter().any(|player| player.side == side)
    }
}
