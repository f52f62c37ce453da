//! What a policy did and got, and how much better that was than its critic expected.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::{Ppo, PpoSettings, ROWS_PER_TASK};

#[derive(Clone, Copy, Debug)]
struct Step {
    log_density: f32,
    reward: f32,
    /// What the next step's value counts for.
    discount: f32,
}

/// Successive decisions in one episode.
#[derive(Clone, Debug, Default)]
pub struct Trajectory {
    observations: Vec<f32>,
    actions: Vec<f32>,
    steps: Vec<Step>,
    /// How many of them have had a reward.
    rewarded: usize,
    has_ended: bool,
}

impl Trajectory {
    /// Adds a decision, with the density that [`Actor::explore`](crate::Actor::explore) gave for it.
    pub fn decide(&mut self, observation: &[f32], action: &[f32], log_density: f32) {
        self.observations.extend(observation);
        self.actions.extend(action);
        self.steps.push(Step { log_density, reward: 0.0, discount: 1.0 });
    }

    /// Credits the decisions since the last reward with even shares of another, and discounts all
    /// that comes after them. If there has been none since, the last gets it.
    pub fn reward(&mut self, reward: f32, discount: f32) {
        let first = self.rewarded.min(self.steps.len().saturating_sub(1));
        let share = 1.0 / (self.steps.len() - first) as f32;
        for step in &mut self.steps[first..] {
            step.reward += step.discount * reward * share;
            step.discount *= discount.powf(share);
        }
        self.rewarded = self.steps.len();
    }

    /// Says that nothing more was to be had. Otherwise the critic judges how it would have gone on.
    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// How many decisions it holds.
    pub fn decisions(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn observations(&self, width: usize) -> impl Iterator<Item = &[f32]> {
        self.observations.chunks_exact(width)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// In the batch's inputs and actions.
    pub row: usize,
    pub log_density: f32,
    /// In standard deviations.
    pub advantage: f32,
    pub value: f32,
}

pub struct Batch {
    pub inputs: Array2<f32>,
    pub actions: Array2<f32>,
    pub samples: Vec<Sample>,
    /// No error of the critic counts for more.
    pub largest_error: f32,
    /// By how much the critic expected too little, on average.
    pub mean_error: f32,
}

impl Batch {
    /// Generalised advantage estimation (Schulman and others, 2016).
    pub fn new(
        Ppo { brain, critic, baseline, .. }: &Ppo,
        trajectories: &[Trajectory],
        settings: &PpoSettings,
    ) -> Self {
        let (width, actions) = brain.shape();
        let table = |numbers: Vec<f32>, columns| {
            Array2::from_shape_vec((numbers.len() / columns, columns), numbers)
                .expect("decisions have the brain's shape")
        };
        let mut inputs = Vec::new();
        for observation in trajectories.iter().flat_map(|each| each.observations(width)) {
            inputs.extend(brain.normalised(observation));
        }
        let inputs = table(inputs, width);
        let chunks: Vec<ArrayView2<'_, f32>> =
            inputs.axis_chunks_iter(Axis(0), ROWS_PER_TASK).collect();
        let values: Vec<f32> = chunks
            .into_par_iter()
            .flat_map_iter(|chunk| critic.forward(chunk).pop().into_iter().flatten())
            .map(|value| value + baseline)
            .collect();

        let (mut samples, mut first_row) = (Vec::with_capacity(values.len()), 0);
        for Trajectory { steps, has_ended, .. } in trajectories {
            let mut backwards = steps.iter().zip(first_row..first_row + steps.len()).rev();
            first_row += steps.len();
            let cut = if *has_ended { None } else { backwards.next() };
            let (mut next_value, mut advantage) = (cut.map_or(0.0, |(_, row)| values[row]), 0.0);
            for (&Step { log_density, reward, discount }, row) in backwards {
                advantage =
                    reward + discount * (next_value + settings.trace * advantage) - values[row];
                next_value = values[row];
                samples.push(Sample { row, log_density, advantage, value: next_value + advantage });
            }
        }
        let mean_error = samples.iter().map(|sample| sample.advantage).sum::<f32>()
            / samples.len().max(1) as f32;
        samples.iter_mut().for_each(|sample| sample.advantage -= mean_error);
        let mut sizes: Vec<_> =
            samples.iter().map(|sample| sample.advantage.abs()).chain([0.0]).collect();
        let limit =
            settings.outliers * *sizes.select_nth_unstable_by(samples.len() / 2, f32::total_cmp).1;
        for sample in &mut samples {
            sample.advantage = sample.advantage.max(-limit).min(limit);
        }
        let mean_of = |term: &dyn Fn(f32) -> f32| {
            samples.iter().map(|sample| term(sample.advantage)).sum::<f32>() / samples.len() as f32
        };
        let mean = mean_of(&|advantage| advantage);
        let deviation = mean_of(&|advantage| (advantage - mean).powi(2)).sqrt().max(1e-8);
        for sample in &mut samples {
            sample.advantage = (sample.advantage - mean) / deviation;
        }
        let all_actions = trajectories.iter().flat_map(|each| &each.actions).copied().collect();
        Self {
            inputs,
            actions: table(all_actions, actions),
            samples,
            mean_error,
            largest_error: (2.0 * limit).max(1e-3),
        }
    }
}
