//! The running statistics of the observations.

use crate::network::Network;
use crate::normaliser::Normaliser;

/// An input that varies less is taken to be constant.
const LEAST_DEVIATION: f32 = 1e-3;

impl Normaliser {
    /// One that has seen nothing yet, and so turns every input into zero.
    pub fn new(inputs: usize) -> Self {
        Self { mean: vec![0.0; inputs], scale: vec![0.0; inputs] }
    }

    /// Moves by a share of the way to the statistics of these tables' rows. The networks read them
    /// from their input `first` on, and their first layers are rescaled so that no output changes.
    pub fn update<'a>(
        &mut self,
        tables: impl Iterator<Item = &'a [f32]>,
        share: f32,
        networks: &mut [&mut Network],
        first: usize,
    ) {
        let width = self.mean.len();
        let (mut sums, mut count) = (vec![[0.0_f64; 2]; width], 0.0);
        for row in tables.flat_map(|table| table.chunks_exact(width.max(1))) {
            count += 1.0;
            for ([sum, squares], &value) in sums.iter_mut().zip(row) {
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
            for Network { widths, parameters } in networks.iter_mut().filter(|_| !is_new) {
                let (weights, biases) = parameters.split_at_mut(widths[0] * widths[1]);
                let weights = &mut weights[(first + input) * widths[1]..][..widths[1]];
                for (weight, bias) in weights.iter_mut().zip(biases) {
                    *bias += *weight * (mean - old_mean) * old_scale;
                    *weight *= old_scale * deviation;
                }
            }
        }
    }
}
