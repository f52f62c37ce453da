//! The samples of one update, with their advantages and returns.

use rayon::prelude::*;

use super::config::PpoConfig;
use super::gradient::{BLOCK_ROWS, Pass};
use super::trajectory::{Step, Trajectory};
use crate::network::Network;
use crate::normaliser::Normaliser;

#[derive(Clone, Copy, Debug)]
pub struct Sample<'a> {
    /// The critic's inputs, normalised. The actor's are the first of them.
    pub input: &'a [f32],
    pub action: &'a [f32],
    pub log_density: f32,
    /// Clipped, and normalised over the batch.
    pub advantage: f32,
    /// The λ-return, which the critic is to predict.
    pub target: f32,
}

/// One trajectory's normalised inputs, and the critic's value for each.
pub struct Valued {
    inputs: Vec<f32>,
    values: Vec<f32>,
}

impl Valued {
    /// A value is the critic's output plus `baseline`.
    pub fn all(
        trajectories: &[Trajectory],
        [observed, privileged]: [&Normaliser; 2],
        critic: &Network,
        baseline: f32,
    ) -> Vec<Self> {
        let width = critic.inputs();
        let value = |pass: &mut Pass, trajectory: &Trajectory| {
            let mut inputs = Vec::with_capacity(trajectory.steps.len() * width);
            let further = privileged.mean.len();
            for (row, observation) in
                trajectory.observations.chunks_exact(width - further).enumerate()
            {
                inputs.extend(observed.apply(observation));
                inputs.extend(privileged.apply(&trajectory.privileged[row * further..][..further]));
            }
            let mut values = Vec::with_capacity(trajectory.steps.len());
            for block in inputs.chunks(BLOCK_ROWS * width) {
                pass.new_inputs().extend(block);
                values.extend(pass.forward(critic).iter().map(|value| value + baseline));
            }
            Self { inputs, values }
        };
        trajectories.par_iter().map_init(Pass::default, value).collect()
    }
}

pub struct Batch<'a> {
    pub samples: Vec<Sample<'a>>,
    /// The critic's errors are clipped to this, as in a Huber loss.
    pub largest_error: f32,
    /// By how much the critic expected too little, on average.
    pub mean_error: f32,
}

impl<'a> Batch<'a> {
    pub fn new(trajectories: &'a [Trajectory], valued: &'a [Valued], config: &PpoConfig) -> Self {
        let mut samples = Vec::with_capacity(trajectories.iter().map(Trajectory::decisions).sum());
        for (trajectory, valued) in trajectories.iter().zip(valued) {
            estimate_advantages(trajectory, valued, config.gae_lambda, &mut samples);
        }
        let mean_error = mean_of(&samples, |advantage| advantage);
        let mut sizes: Vec<_> = samples
            .iter()
            .map(|sample| (sample.advantage - mean_error).abs())
            .chain([0.0])
            .collect();
        let median = *sizes.select_nth_unstable_by(samples.len() / 2, f32::total_cmp).1;
        let limit = config.advantage_clip * median;
        for sample in &mut samples {
            sample.advantage = (sample.advantage - mean_error).max(-limit).min(limit);
        }
        let mean = mean_of(&samples, |advantage| advantage);
        let deviation = mean_of(&samples, |advantage| (advantage - mean).powi(2)).sqrt().max(1e-8);
        for sample in &mut samples {
            sample.advantage = (sample.advantage - mean) / deviation;
        }
        Self { samples, mean_error, largest_error: (2.0 * limit).max(1e-3) }
    }
}

/// Generalised advantage estimation (Schulman and others, 2016).
fn estimate_advantages<'a>(
    Trajectory { steps, actions, is_terminal, .. }: &'a Trajectory,
    Valued { inputs, values }: &'a Valued,
    lambda: f32,
    samples: &mut Vec<Sample<'a>>,
) {
    let row_of = |table: &'a [f32], row| {
        let width = table.len() / steps.len();
        &table[row * width..][..width]
    };
    let mut backwards = steps.iter().enumerate().rev();
    let bootstrap = if *is_terminal { None } else { backwards.next() };
    let (mut next_value, mut advantage) = (bootstrap.map_or(0.0, |(row, _)| values[row]), 0.0);
    for (row, &Step { log_density, reward, discount }) in backwards {
        advantage = reward + discount * (next_value + lambda * advantage) - values[row];
        next_value = values[row];
        let (input, action) = (row_of(inputs, row), row_of(actions, row));
        samples.push(Sample {
            input,
            action,
            log_density,
            advantage,
            target: next_value + advantage,
        });
    }
}

fn mean_of(samples: &[Sample<'_>], term: impl Fn(f32) -> f32) -> f32 {
    samples.iter().map(|sample| term(sample.advantage)).sum::<f32>() / samples.len().max(1) as f32
}
