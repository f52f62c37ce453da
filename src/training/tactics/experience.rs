//! Turns a game's frames and decisions into the rows and targets to learn from.

use rabona_learning::{Example, ValueNetwork};
use rabona_protocol::{Pitch, Side};
use serde::{Deserialize, Serialize};

use super::config::TacticsConfig;
use super::frame::{CriticRow, Frame};
use crate::tactics::values::{Decision, KICK_UNIT, PLACE_UNIT};

/// Frames are this far apart, in seconds.
pub const FRAME_INTERVAL: f64 = 0.2;
/// The critics learn from one frame in this many, as neighbours tell much the same.
const FRAMES_PER_EXAMPLE: usize = 5;

/// Rows of one width, each with its target.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Table {
    rows: Vec<f32>,
    /// As many as the rows, or none.
    controls: Vec<f32>,
    targets: Vec<f32>,
}

impl Table {
    fn push(&mut self, row: &[f32], control: &[f32], target: f32) {
        self.rows.extend_from_slice(row);
        self.controls.extend_from_slice(control);
        self.targets.push(target);
    }

    pub fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        let width = (self.rows.len() / self.targets.len().max(1)).max(1);
        let mut controls = self.controls.chunks(width);
        let rows = self.rows.chunks(width).zip(&self.targets);
        rows.map(move |(row, &target)| Example { row, control: controls.next(), target })
    }

    /// Whether one that was deserialised has rows of this width, and no controls.
    pub fn has_width(&self, width: usize) -> bool {
        self.rows.len() == width * self.targets.len() && self.controls.is_empty()
    }
}

/// One thing for each of the four networks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ByNetwork<T> {
    pub kicks: T,
    pub places: T,
    /// It rates a frame, so that a decision need not wait for a goal.
    pub critic: T,
    /// The same from [blind](Frame::features) features. A place is judged by what follows beyond this.
    pub baseline: T,
}

/// What one team has learned from one game.
pub type Experience = ByNetwork<Table>;

impl Experience {
    pub fn of(
        (frames, pitch, side): (&[Frame], &Pitch, Side),
        decisions: &[(f64, Decision)],
        networks: &ByNetwork<ValueNetwork>,
        config: &TacticsConfig,
    ) -> Self {
        let [(rows, values), (blind_rows, baselines)] =
            [(&networks.critic, false), (&networks.baseline, true)].map(|(network, is_blind)| {
                let rows: Vec<CriticRow> =
                    frames.iter().map(|it| it.features(pitch, side, is_blind)).collect();
                let mut values = vec![0.0; rows.len()];
                network.evaluate(&rows, &mut values);
                values.iter_mut().for_each(|value| *value *= KICK_UNIT);
                (rows, values)
            });
        let returns = |trace| lambda_returns(frames, side, &values, config.horizon, trace);
        let (after_kicks, after_places) = (returns(config.kick_trace), returns(config.place_trace));
        let mut experience = Self::default();
        for index in
            (0..frames.len()).step_by(FRAMES_PER_EXAMPLE).filter(|&it| !frames[it].is_stopped())
        {
            experience.critic.push(&rows[index], &[], after_kicks[index] / KICK_UNIT);
            experience.baseline.push(&blind_rows[index], &[], after_places[index] / KICK_UNIT);
        }
        for (now, decision) in decisions {
            let index = frames.partition_point(|frame| frame.now < *now);
            match decision {
                _ if frames.get(index).is_none_or(Frame::is_stopped) => {}
                Decision::Kick(row) => {
                    experience.kicks.push(row, &[], after_kicks[index] / KICK_UNIT)
                }
                Decision::Place(row, control) => {
                    let advantage = after_places[index] - baselines[index];
                    experience.places.push(row, control, advantage / PLACE_UNIT);
                }
            }
        }
        experience
    }
}

/// For each frame, the TD(λ) estimate of the next goal, 1 for and -1 against. A goal counts 37 %
/// after `horizon` seconds, and after `trace` seconds the critic's `values` have taken over by 63 %.
fn lambda_returns(
    frames: &[Frame],
    side: Side,
    values: &[f32],
    horizon: f64,
    trace: f64,
) -> Vec<f32> {
    let [discount, lambda] =
        [horizon, trace].map(|seconds| (-FRAME_INTERVAL / seconds).exp() as f32);
    let mut returns = values.to_vec();
    for (index, pair) in frames.windows(2).enumerate().rev() {
        let later = lambda * returns[index + 1] + (1.0 - lambda) * values[index + 1];
        let goal = pair[1].lead(side) - pair[0].lead(side);
        returns[index] = if pair[1].is_stopped() { goal } else { discount * later };
    }
    returns
}

#[cfg(test)]
mod tests {
    use rabona_protocol::{Phase, PlayMode};

    use super::*;

    #[test]
    fn a_goal_is_discounted_back_to_the_frames_before_it_and_gives_way_to_the_critic() {
        let frame = |mode, score| {
            let (now, ball, ball_speed, destination, robots) = Default::default();
            Frame { now, mode, score, ball, ball_speed, destination, robots }
        };
        let mut frames = vec![frame(PlayMode::PlayOn, [0, 0]); 51];
        frames.push(frame(PlayMode::For(Side::Right, Phase::Goal), [0, 1]));
        let first = |side, trace| lambda_returns(&frames, side, &[0.5; 52], 10.0, trace)[0];
        assert!((first(Side::Right, 1e9) - 0.368).abs() < 0.01 && first(Side::Left, 1e9) < -0.36);
        assert!((first(Side::Left, 0.01) - 0.49).abs() < 0.01);
    }
}
