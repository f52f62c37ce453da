//! The running statistics of the observations.

use super::trajectory::Trajectory;
use crate::actor::Actor;
use crate::network::Network;

/// An input that varies less is taken to be constant.
const LEAST_DEVIATION: f32 = 1e-3;

impl Actor {
    /// Moves the normaliser by a share of the way to these observations' statistics. The first
    /// layers of the actor and the other networks are rescaled to match, so no output changes.
    pub(super) fn renormalise(
        &mut self,
        others: &mut [&mut Network],
        trajectories: &[Trajectory],
        share: f32,
    ) {
        let width = self.mean.len();
        let (mut sums, mut count) = (vec![[0.0_f64; 2]; width], 0.0);
        for observation in
            trajectories.iter().flat_map(|each| each.observations.chunks_exact(width))
        {
            count += 1.0;
            for ([sum, squares], &value) in sums.iter_mut().zip(observation) {
                (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value * value));
            }
        }
        let is_new = self.scale.iter().all(|&scale| scale == 0.0);
        for (input, [sum, squares]) in sums.into_iter().enumerate() {
            let (old_mean, old_scale) = (self.mean[input], self.scale[input]);
            let mut mean = (sum / count) as f32;
            let mut deviation = (squares / count - (sum / count).powi(2)).max(0.0).sqrt() as f32;
            // A scale that grew while an input rests would blow up every change of its weights.
            if deviation < LEAST_DEVIATION {
                continue;
            }
            if old_scale > 0.0 {
                mean = old_mean + share * (mean - old_mean);
                deviation = (1.0 - share) / old_scale + share * deviation;
            }
            (self.mean[input], self.scale[input]) = (mean, 1.0 / deviation);
            let others = others.iter_mut().map(|network| &mut **network);
            for network in others.chain([&mut self.network]).filter(|_| !is_new) {
                let outputs = network.widths[1];
                let (weights, biases) = network.parameters.split_at_mut(width * outputs);
                for (weight, bias) in weights[input * outputs..][..outputs].iter_mut().zip(biases) {
                    *bias += *weight * (mean - old_mean) * old_scale;
                    *weight *= old_scale * deviation;
                }
            }
        }
    }
}
