//! The gradients of the actor's and the critic's losses over a minibatch.

use rayon::prelude::*;

use super::batch::Sample;
use super::gradient::{BLOCK_ROWS, Pass};
use crate::actor::Actor;
use crate::network::Network;

/// PPO's ε: the clip range of the probability ratio.
const CLIP_RANGE: f32 = 0.2;
/// One thread takes so many samples at a time.
const ROWS_PER_TASK: usize = 11 * BLOCK_ROWS;

pub struct ActorGradient {
    pub network: Vec<f32>,
    pub log_std: Vec<f32>,
    /// An estimate of the KL divergence from the policy that collected the samples.
    pub kl: f32,
}

/// Of the clipped surrogate loss.
pub fn actor_gradient(actor: &Actor, samples: &[Sample<'_>]) -> ActorGradient {
    let (weight, actions) = (1.0 / samples.len() as f32, actor.log_std.len());
    let precisions = Vec::from_iter(actor.log_std.iter().map(|log_std| (-log_std).exp()));
    let log_std: f32 = actor.log_std.iter().sum();
    // The extra sums are the gradient by each log_std, and then the KL divergence.
    let loss = |sample: &Sample<'_>, outputs: &mut [f32], extras: &mut [f32]| {
        for ((output, action), precision) in outputs.iter_mut().zip(sample.action).zip(&precisions)
        {
            *output = (action - *output) * precision;
        }
        let squares: f32 = outputs.iter().map(|normal| normal * normal).sum();
        let log_ratio = (-0.5 * squares - log_std - sample.log_density).clamp(-5.0, 2.0);
        let ratio = log_ratio.exp();
        extras[actions] += (ratio - 1.0 - log_ratio) * weight;
        let is_clipped = (ratio - 1.0) * sample.advantage.signum() > CLIP_RANGE;
        let factor = if is_clipped { 0.0 } else { -sample.advantage * ratio * weight };
        for ((normal, by_log_std), precision) in outputs.iter_mut().zip(extras).zip(&precisions) {
            *by_log_std += factor * (*normal * *normal - 1.0);
            *normal *= factor * precision;
        }
    };
    let mut network = backpropagate(&actor.network, samples, actions + 1, loss);
    let kl = network.pop().unwrap_or_default();
    ActorGradient { log_std: network.split_off(actor.network.parameters.len()), network, kl }
}

/// Of the Huber loss. The critic predicts a return less `baseline`.
pub fn critic_gradient(
    critic: &Network,
    baseline: f32,
    largest_error: f32,
    samples: &[Sample<'_>],
) -> Vec<f32> {
    let weight = 1.0 / samples.len() as f32;
    backpropagate(critic, samples, 0, |sample, outputs, _| {
        let error = outputs[0] + baseline - sample.target;
        outputs[0] = error.clamp(-largest_error, largest_error) * weight;
    })
}

/// The gradient by the parameters, followed by `extras` more sums. `loss` replaces a sample's outputs
/// with the gradient by them, and may add to the extra sums.
fn backpropagate(
    network: &Network,
    samples: &[Sample<'_>],
    extras: usize,
    loss: impl Fn(&Sample<'_>, &mut [f32], &mut [f32]) + Sync,
) -> Vec<f32> {
    let (transposed, size) = (network.transposed_weights(), network.parameters.len());
    let task = |samples: &[Sample<'_>]| {
        let (mut pass, mut sums) = (Pass::default(), vec![0.0; size + extras]);
        let (gradient, extras) = sums.split_at_mut(size);
        for block in samples.chunks(BLOCK_ROWS) {
            let inputs = pass.new_inputs();
            block.iter().for_each(|sample| inputs.extend(&sample.input[..network.inputs()]));
            let outputs = pass.forward(network).chunks_exact_mut(network.outputs());
            outputs.zip(block).for_each(|(outputs, sample)| loss(sample, outputs, extras));
            pass.backward(network, &transposed, gradient);
        }
        sums
    };
    let parts: Vec<_> = samples.par_chunks(ROWS_PER_TASK).map(task).collect();
    let total = parts.into_iter().reduce(|mut total, part| {
        total.iter_mut().zip(part).for_each(|(sum, term)| *sum += term);
        total
    });
    total.unwrap_or_default()
}
