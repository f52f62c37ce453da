//! The truth of one moment of a game, on the twin or abstract, and what a critic sees of it.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{Phase, Pitch, PlayMode, Score, Side, Snapshot};

use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::robots::profile;
use crate::soccer::{DOWN_BELOW, Play};
use crate::tactics::values::{Runner, SURVEYED, Survey, squash};

pub const CRITIC_FEATURES: usize = SURVEYED + 4;
pub type CriticRow = [f32; CRITIC_FEATURES];

/// Places are the server's.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The server's time.
    pub now: f64,
    pub mode: PlayMode,
    pub score: Score,
    pub ball: Vec2<Field>,
    pub ball_speed: f64,
    /// Where the ball will come to rest.
    pub destination: Vec2<Field>,
    pub robots: ArrayVec<(Side, Runner), 22>,
}

impl Frame {
    /// `earlier` is where the ball was in the snapshot before.
    pub fn of_twin(now: f64, snapshot: &Snapshot, earlier: rabona_kinematics::Vec3<Field>) -> Self {
        let model = &profile(snapshot.robot).ball;
        let velocity = (snapshot.ball - earlier) / FRAME_SECONDS;
        // The referee has moved a faster ball.
        let velocity =
            if velocity.length() < model.top_speed { velocity } else { Default::default() };
        let robots = snapshot.players.iter().map(|player| {
            (player.id.side, (player.torso.origin().xy(), player.torso.uprightness() < DOWN_BELOW))
        });
        Self {
            now,
            mode: snapshot.mode,
            score: snapshot.score,
            ball: snapshot.ball.xy(),
            ball_speed: velocity.length(),
            destination: model.rest_point(snapshot.pitch.ball_radius, snapshot.ball, velocity),
            robots: robots.collect(),
        }
    }

    pub fn lead(&self, side: Side) -> f32 {
        self.score[side] as f32 - self.score[side.opponent()] as f32
    }

    /// Whether a goal has ended the play.
    pub fn is_stopped(&self) -> bool {
        matches!(self.mode, PlayMode::For(_, Phase::Goal) | PlayMode::BeforeKickOff)
    }

    /// The survey of where the ball will next be played. If it `is_blind`, it knows only that
    /// robot of ours which is nearest to there, and so nothing of what the others have chosen.
    pub fn features(&self, pitch: &Pitch, side: Side, is_blind: bool) -> CriticRow {
        let [ball, destination] = [self.ball, self.destination].map(|it| side.view(it));
        let end = pitch.clamp(destination, 0.0);
        let team = |wanted: Side| {
            let robots = self.robots.iter().filter(move |(of, _)| *of == wanted);
            robots.map(move |&(_, (position, is_down))| (side.view(position), is_down))
        };
        let nearest =
            team(side).map(|(position, _)| position.distance(end)).fold(f64::INFINITY, f64::min);
        let ours =
            team(side).filter(|(position, _)| !is_blind || position.distance(end) <= nearest);
        let play = match self.mode {
            PlayMode::For(taker, phase) if taker == side => Play::Ours(phase),
            PlayMode::For(_, phase) => Play::Theirs(phase),
            _ => Play::On,
        };
        let survey = Survey::new(pitch, play, (end, self.ball_speed), ours, team(side.opponent()));
        let mut rows = [[0.0; CRITIC_FEATURES]];
        survey.describe(&[end], &mut rows);

        let way = destination - ball;
        let crossing = ball.y() + way.y() * (end.x() - ball.x()) / way.x();
        let is_shot = end.x() != destination.x() && crossing.abs() < pitch.goal_width / 2.0;
        let shot = if is_shot { 2.0 * way.x().signum() as f32 } else { 0.0 };
        let to_go = survey.length(ball.distance(end));
        let out = if end != destination && !is_shot { 2.0 * way.x().signum() as f32 } else { 0.0 };
        rows[0][SURVEYED..].copy_from_slice(&[
            shot,
            shot * (1.0 - squash(to_go / 3.0)),
            out,
            to_go / 6.0,
        ]);
        rows[0]
    }
}
