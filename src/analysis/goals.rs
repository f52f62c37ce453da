//! Tells a goal from a score that a trainer has set.
//!
//! The play mode alone cannot: a log may miss it, and half time overrides it.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};
use rabona_protocol::{Phase, Pitch, PlayMode, Score, Side, Snapshot};

/// A server's log may learn of a goal only with its next full frame, within this many seconds.
const REPORT_SECONDS: f64 = 4.0;
/// A ball this near to a goal's mouth, in metres, may go in between two frames however slow it was.
const MOUTH_DISTANCE: f64 = 1.0;
/// After a goal the ball is put within this of the centre spot, in metres.
const SPOT_RADIUS: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Goals {
    previous: Option<Previous>,
    /// Whether the pause that is under way has had its goal.
    is_pause_explained: bool,
    /// When and where the ball was last seen in the goal that each side attacks.
    in_goal: [Option<(f64, Vec2<Field>)>; 2],
}

#[derive(Clone, Copy, Debug)]
struct Previous {
    time: f64,
    score: Score,
    mode: PlayMode,
    ball: Vec2<Field>,
    ball_speed: f64,
}

impl Goals {
    pub fn score(&self) -> Score {
        self.previous.map(|previous| previous.score).unwrap_or_default()
    }

    /// The side that has scored since the previous frame, if any, and where the ball went in.
    pub fn observe(
        &mut self,
        time: f64,
        snapshot: &Snapshot,
        ball_velocity: Vec3<Field>,
    ) -> Option<(Side, Vec2<Field>)> {
        let &Snapshot { score, mode, .. } = snapshot;
        let (ball, ball_speed) = (snapshot.ball.xy(), ball_velocity.xy().length());
        let before = self.previous.replace(Previous { time, score, mode, ball, ball_speed })?;
        self.is_pause_explained &= mode == before.mode;
        let was_in_play = !before.mode.allows_beam() && before.mode != PlayMode::GameOver;
        for side in Side::BOTH {
            if was_in_play && distance_to_mouth(&snapshot.pitch, side, ball) == 0.0 {
                self.in_goal[side] = Some((time, ball));
            }
        }

        let side = Side::BOTH.into_iter().find(|&side| {
            score[side].checked_sub(before.score[side]) == Some(1)
                && score[side.opponent()] == before.score[side.opponent()]
        })?;
        let is_pause = mode == PlayMode::For(side, Phase::Goal);
        let is_called = is_pause && !self.is_pause_explained;
        self.is_pause_explained |= is_pause;
        let seen_in_goal = self.in_goal[side].take().filter(|seen| time - seen.0 < REPORT_SECONDS);
        let is_on_spot = ball.length() < SPOT_RADIUS;
        let reach = MOUTH_DISTANCE + before.ball_speed * (time - before.time);
        let has_slipped_in = distance_to_mouth(&snapshot.pitch, side, before.ball) < reach
            && (is_on_spot || mode != before.mode);
        let is_kick_off_due =
            mode != before.mode && mode == PlayMode::For(side.opponent(), Phase::KickOff);
        let is_goal = is_called
            || seen_in_goal.is_some()
            || was_in_play && (has_slipped_in || is_kick_off_due);
        let last_seen = if is_on_spot { before.ball } else { ball };
        is_goal.then_some((side, seen_in_goal.map_or(last_seen, |seen| seen.1)))
    }
}

/// Over the ground, to the goal that `side` attacks. It is zero behind the line, between the posts.
fn distance_to_mouth(pitch: &Pitch, side: Side, ball: Vec2<Field>) -> f64 {
    let ball = side.view(ball);
    let short = pitch.their_goal().x() - ball.x();
    let wide = ball.y().abs() - pitch.goal_width / 2.0;
    short.max(0.0).hypot(wide.max(0.0))
}
