//! Notices a change of ends at half time, which the server does not announce.
//!
//! It only swaps the two scores, and that shows nothing in a draw. But until the kick-off the
//! referee keeps every player in its own half, whether it beams or not. So a player that finds
//! itself in the other half has changed ends.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{CYCLE, Phase, Pitch, PlayMode, Score};

use crate::soccer::Game;

/// The time for the referee's moves, or for a swapped score, to show in a percept, in seconds.
const SETTLING_SECONDS: f64 = 0.1;
/// A half lasts whole seconds, and the clock stops within this of its end.
const CLOCK_TOLERANCE: f64 = 2.5 * CYCLE;
/// Nearer to the halfway line or the centre circle, a position proves nothing. In metres.
const MARGIN: f64 = 0.15;
/// The camera frames in a row that must show the player in the other half.
const PROVING_FRAMES: u32 = 3;

#[derive(Clone, Debug, Default)]
pub struct EndsDetector {
    /// The play mode, clock and score of the previous percept.
    previous: (PlayMode, f64, Score),
    /// Set from a possible half time until it is clear which end is ours.
    half_time: Option<HalfTime>,
}

#[derive(Clone, Copy, Debug)]
struct HalfTime {
    score_before: Score,
    seconds_since: f64,
    frames_in_other_half: u32,
    is_confirmed: bool,
}

impl EndsDetector {
    /// Takes in the game's state, and says whether its score shows a change of ends.
    pub fn perceive(&mut self, game: &Game) -> bool {
        let (mode, clock, score) = (game.mode(), game.clock(), game.score());
        let (mode_before, clock_before, score_before) =
            std::mem::replace(&mut self.previous, (mode, clock, score));
        // A trainer may also set the clock to half time before the first kick-off.
        let has_stopped = mode != mode_before || clock != clock_before;
        if mode == PlayMode::BeforeKickOff && has_stopped && clock > 0.0 {
            self.half_time = Some(HalfTime {
                score_before,
                seconds_since: 0.0,
                frames_in_other_half: 0,
                is_confirmed: false,
            });
        }
        let Some(half_time) = &mut self.half_time else { return false };
        half_time.seconds_since += CYCLE;
        let [left, right] = half_time.score_before;
        let is_decisive = left != right && game.is_score_reported();
        let has_swapped = is_decisive && score == [right, left];
        let has_stayed =
            is_decisive && score == [left, right] && half_time.seconds_since > SETTLING_SECONDS;
        let is_mid_half = mode == PlayMode::BeforeKickOff
            && !is_decisive
            && (clock - clock.round()).abs() > CLOCK_TOLERANCE;
        let has_restarted = half_time.is_confirmed && !is_lining_up(mode);
        if has_swapped || has_stayed || is_mid_half || has_restarted {
            self.dismiss();
        }
        has_swapped
    }

    /// Takes in a camera frame with a flag or a post, and says whether it proves a change of ends.
    /// The player's position and that of the ball, if it is in the frame, are in the team's frame.
    pub fn see(
        &mut self,
        game: &Game,
        pitch: &Pitch,
        position: Vec2<Field>,
        ball: Option<Vec2<Field>>,
    ) -> bool {
        let Some(half_time) = &mut self.half_time else { return false };
        let seconds = half_time.seconds_since.min(game.seconds_in_mode());
        if !is_lining_up(game.mode()) || seconds < SETTLING_SECONDS {
            return false;
        }
        // The ball is on the centre spot in a match. Elsewhere, this is a shoot-out or a training episode.
        if ball.is_some_and(|ball| ball.length() > pitch.circle_radius) {
            return false;
        }
        // Those who kick off may cross the halfway line within the circle.
        let may_cross = game.mode() != PlayMode::BeforeKickOff
            && position.length() < pitch.circle_radius + MARGIN;
        if may_cross || position.x().abs() < MARGIN {
            return false;
        }
        let frames = if position.x() > 0.0 { half_time.frames_in_other_half + 1 } else { 0 };
        half_time.frames_in_other_half = frames % PROVING_FRAMES;
        half_time.is_confirmed = half_time.frames_in_other_half == 0;
        frames == PROVING_FRAMES
    }

    /// Takes in our own beam. Only a shoot-out's kicker asks for a place deep in the other half.
    pub fn beam(&mut self, pose: Pose<Field>, pitch: &Pitch) {
        if pose.position.x() > pitch.circle_radius {
            self.dismiss();
        }
    }

    /// Stops looking for a change, because it is known which end is ours.
    pub fn dismiss(&mut self) {
        self.half_time = None;
    }
}

fn is_lining_up(mode: PlayMode) -> bool {
    matches!(mode, PlayMode::BeforeKickOff | PlayMode::For(_, Phase::KickOff))
}
