//! A moment that is cut from a game, and played on by other versions of one of its teams.

use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, PlayMode, Side, Snapshot, TrainerCommand};

use super::conditions::Conditions;
use super::kick_offs::KickOffs;
use crate::analysis::analyser::Analyser;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::analysis::totals::Totals;
use crate::env::measures::frames;
use crate::env::simulation::Scene;
use crate::robots::profile;
use crate::tactics::TacticsParameters;
use crate::team::Team;
use crate::util::interrupt;

/// A situation is played for this many seconds, unless a goal ends it.
const SECONDS: f64 = 12.0;
/// Only a kick-off is cut sooner than this, as the players have yet to spread out. In seconds.
const EARLIEST_CUT: f64 = 10.0;
/// A game is looked at once in this many frames.
const FRAMES_BETWEEN_LOOKS: usize = 10;
/// In a contest, each side has a player within this distance of the ball, in metres.
const CONTEST_DISTANCE: f64 = 3.0;
/// A ball within this distance of a line is put out there, as games have too few set plays. In metres.
const LINE_DISTANCE: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum SituationKind {
    Contest,
    KickOff,
    KickIn,
    CornerKick,
    GoalKick,
}

impl fmt::Display for SituationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl SituationKind {
    /// Of our set play.
    pub fn phase(self) -> Option<Phase> {
        match self {
            Self::Contest => None,
            Self::KickOff => Some(Phase::KickOff),
            Self::KickIn => Some(Phase::KickIn),
            Self::CornerKick => Some(Phase::CornerKick),
            Self::GoalKick => Some(Phase::GoalKick),
        }
    }

    /// Where a ball that goes out would give us this set play, if it is near. In our frame.
    fn exit(self, ball: Vec2<Field>, snapshot: &Snapshot) -> Option<Vec2<Field>> {
        let (pitch, beyond) = (snapshot.pitch, 0.1);
        let wide = ball.y().abs().max(pitch.goal_width).copysign(ball.y());
        let exit = match self {
            Self::KickIn => Vec2::new(ball.x(), (pitch.width / 2.0 + beyond).copysign(ball.y())),
            Self::CornerKick => Vec2::new(pitch.length / 2.0 + beyond, wide),
            Self::GoalKick => Vec2::new(-pitch.length / 2.0 - beyond, wide),
            Self::Contest | Self::KickOff => return None,
        };
        (exit.distance(ball) < LINE_DISTANCE).then_some(exit)
    }
}

pub struct Situation {
    game: Box<dyn Scene>,
    side: Side,
}

/// How a situation went.
pub struct SituationOutcome {
    /// Left, then right.
    pub totals: [Totals; 2],
    /// The share of open play.
    pub ball_in_right_half: f64,
    /// What the last frame is worth to the left side, in goals. After a goal it is zero.
    pub final_value: f64,
}

impl Situation {
    /// Plays a game until the team on `side` meets a situation of this kind.
    pub fn cut(
        kind: SituationKind,
        conditions: &Conditions,
        teams: [&Team; 2],
        side: Side,
    ) -> Result<Self> {
        let mut game = conditions.scene(teams)?;
        let mut kick_offs = KickOffs::new(conditions).first_taken_by(side);
        let mut frame = 0;
        while kick_offs.steer(game.as_mut()) {
            interrupt::check()?;
            game.play_frame()?;
            frame += 1;
            let Snapshot { mode, clock, .. } = *game.snapshot();
            if kind.phase().is_some_and(|phase| mode == PlayMode::For(side, phase)) {
                return Ok(Self { game, side });
            }
            let is_due = mode == PlayMode::PlayOn
                && clock > EARLIEST_CUT
                && frame % FRAMES_BETWEEN_LOOKS == 0;
            if is_due && let Some(game) = Self::arrange(kind, game.as_ref(), side)? {
                return Ok(Self { game, side });
            }
        }
        bail!("a game of {} s had no such situation", conditions.seconds)
    }

    /// A copy of a game in open play that is in such a situation, if it is or nearly is.
    fn arrange(
        kind: SituationKind,
        game: &dyn Scene,
        side: Side,
    ) -> Result<Option<Box<dyn Scene>>> {
        let snapshot = game.snapshot();
        let Some(phase) = kind.phase() else {
            let is_near = |side| {
                let mut players = snapshot.players.iter().filter(|player| player.id.side == side);
                players.any(|it| it.torso.origin().distance(snapshot.ball) < CONTEST_DISTANCE)
            };
            let is_slow = game.ball_velocity().length() < 1.0;
            return Ok((is_slow && Side::BOTH.into_iter().all(is_near)).then(|| game.boxed()));
        };
        let Some(exit) = kind.exit(side.view(snapshot.ball.xy()), snapshot) else {
            return Ok(None);
        };
        let (mut game, position) =
            (game.boxed(), side.view(exit).with_z(snapshot.pitch.ball_radius));
        game.command(TrainerCommand::MoveBall {
            position: Some(position),
            velocity: Some(Default::default()),
        });
        game.play_frame()?;
        // That depends on who touched it last.
        Ok((game.snapshot().mode == PlayMode::For(side, phase)).then_some(game))
    }

    /// Plays on, with this team's behaviours and motions on our side.
    pub fn play(&self, team: &Team) -> Result<SituationOutcome> {
        let mut game = self.game.clone();
        game.substitute(self.side, team);
        let (mut analyser, before) = (Analyser::default(), game.snapshot().score);
        for frame in 0..frames(SECONDS) {
            game.play_frame()?;
            analyser.observe(frame as f64 * FRAME_SECONDS, game.snapshot());
            if game.snapshot().score != before {
                break;
            }
        }
        analyser.finish();
        let (mut totals, score) = (analyser.totals(), game.snapshot().score);
        for side in Side::BOTH {
            totals[side].goals = score[side] - before[side];
        }
        let final_value = if score == before { value_to_left(game.as_ref()) } else { 0.0 };
        Ok(SituationOutcome {
            totals,
            ball_in_right_half: analyser.ball_in_right_half(),
            final_value,
        })
    }
}

/// By the shipped models of the race and of a ball's value, so that no candidate is its own judge.
fn value_to_left(game: &dyn Scene) -> f64 {
    let (Snapshot { robot, pitch, players, ball, mode, .. }, mut model) =
        (game.snapshot(), TacticsParameters::default());
    // What one side gains, the other loses.
    model.style.caution = 1.0;
    let rest = profile(*robot).ball.rest_point(pitch.ball_radius, *ball, game.ball_velocity());
    let rest = pitch.clamp(rest, 0.0);
    let [left, right] = Side::BOTH.map(|side| {
        let team = players.iter().filter(|player| player.id.side == side);
        team.map(|player| player.torso.origin().xy().distance(rest)).fold(f64::INFINITY, f64::min)
    });
    let is_first = match *mode {
        PlayMode::For(side, _) => f64::from(side == Side::Left),
        // Neither side has just kicked, so the model's bias is taken out.
        _ => model.chance_to_be_first((right - left) / model.race.speed - model.model.race_bias),
    };
    model.ball_value(pitch, rest, is_first, 1.0)
}
