//! Forward passes and backpropagation over a batch.

use fearless_simd::{Level, dispatch};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use crate::matrix::{Matrix, multiply_add};
use crate::network::Network;

/// So many samples' activations stay in a core's first-level cache through a layer.
pub const BLOCK_ROWS: usize = 48;

impl Network {
    /// Its outputs start at about the size of `last_gain`.
    pub fn random(widths: Vec<usize>, last_gain: f32, rng: &mut impl Rng) -> Self {
        let mut parameters = Vec::new();
        for (index, pair) in widths.windows(2).enumerate() {
            let gain = if index + 2 == widths.len() { last_gain } else { 1.0 };
            let deviation = gain / (pair[0] as f32).sqrt();
            let weight = |_| deviation * rng.sample::<f32, _>(StandardNormal);
            parameters.extend((0..pair[0] * pair[1]).map(weight));
            parameters.resize(parameters.len() + pair[1], 0.0);
        }
        Self { widths, parameters }
    }

    /// Each layer's weights with one row for each output, as backpropagation reads them. The first
    /// layer's are left out, as nothing needs the gradient by the inputs.
    pub fn transposed_weights(&self) -> Vec<Vec<f32>> {
        self.layers().skip(1).map(|layer| transposed(layer.weights, layer.biases.len())).collect()
    }
}

/// Of a row-major matrix.
pub fn transposed(values: &[f32], columns: usize) -> Vec<f32> {
    let mut result = Vec::with_capacity(values.len());
    for column in 0..columns {
        result.extend(values.chunks_exact(columns).map(|row| row[column]));
    }
    result
}

/// The buffers of a pass through a network. Each holds one sample a row.
#[derive(Debug, Default)]
pub struct Pass {
    /// The inputs, and then each layer's outputs.
    activations: Vec<Vec<f32>>,
    /// The gradient by the inputs of the layer that backpropagation has reached.
    input_gradient: Vec<f32>,
}

impl Pass {
    /// The emptied buffer for the next batch's inputs.
    pub fn new_inputs(&mut self) -> &mut Vec<f32> {
        self.activations.resize_with(self.activations.len().max(1), Vec::new);
        self.activations[0].clear();
        &mut self.activations[0]
    }

    /// The network's outputs for those inputs.
    pub fn forward(&mut self, network: &Network) -> &mut [f32] {
        let (layers, rows) =
            (network.widths.len() - 1, self.activations[0].len() / network.inputs());
        self.activations.resize_with(layers + 1, Vec::new);
        for (index, layer) in network.layers().enumerate() {
            let (earlier, later) = self.activations.split_at_mut(index + 1);
            let (inputs, outputs) = (&earlier[index], &mut later[0]);
            outputs.resize(rows * layer.biases.len(), 0.0);
            layer.forward(inputs, outputs, index + 1 < layers);
        }
        &mut self.activations[layers]
    }

    /// Adds a loss's gradient by the parameters to `gradient`. The outputs that
    /// [`forward`](Self::forward) returned must have been replaced with its gradient by them.
    pub fn backward(&mut self, network: &Network, transposed: &[Vec<f32>], gradient: &mut [f32]) {
        dispatch!(Level::new(), _ => self.propagate(network, transposed, gradient));
    }

    #[inline(always)]
    fn propagate(&mut self, network: &Network, transposed: &[Vec<f32>], mut gradient: &mut [f32]) {
        for layer in (0..network.widths.len() - 1).rev() {
            let (input_width, width) = (network.widths[layer], network.widths[layer + 1]);
            let own;
            (gradient, own) = gradient.split_at_mut(gradient.len() - (input_width + 1) * width);
            let (weights, biases) = own.split_at_mut(input_width * width);
            let (earlier, later) = self.activations.split_at_mut(layer + 1);
            let (inputs, output_gradient) = (&mut earlier[layer], &later[0]);
            for row in output_gradient.chunks_exact(width) {
                for (bias, slope) in biases.iter_mut().zip(row) {
                    *bias += slope;
                }
            }
            let output_gradient = Matrix::new(output_gradient, width);
            multiply_add::<true>(Matrix::new(inputs, input_width), output_gradient, weights);
            if layer == 0 {
                return;
            }
            self.input_gradient.clear();
            self.input_gradient.resize(inputs.len(), 0.0);
            let back = Matrix::new(&transposed[layer - 1], input_width);
            multiply_add::<false>(output_gradient, back, &mut self.input_gradient);
            // The activation's derivative, in terms of its output.
            for (value, slope) in inputs.iter_mut().zip(&self.input_gradient) {
                *value = slope * (1.0 + value.min(0.0)).powi(2);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn example() -> (Network, Vec<f32>) {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut network = Network::random(vec![3, 37, 5, 2], 0.1, &mut rng);
        network.parameters.iter_mut().for_each(|value| *value += rng.random_range(-0.3..0.3));
        (network, (0..4 * 3).map(|_| rng.random_range(-1.0..1.0)).collect())
    }

    fn forward(network: &Network, inputs: &[f32], pass: &mut Pass) -> Vec<f32> {
        pass.new_inputs().extend(inputs);
        pass.forward(network).to_vec()
    }

    #[test]
    fn one_sample_gives_what_it_gives_in_a_batch() {
        let (network, inputs) = example();
        let (batch, mut alone) = (forward(&network, &inputs, &mut Pass::default()), [0.0; 2]);
        network.infer(inputs[6..9].iter().copied(), &mut alone, None);
        assert_eq!(alone, batch[4..6]);
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let ((network, inputs), pass) = (example(), &mut Pass::default());
        // The loss is half the sum of the squared outputs, so its gradient is the outputs.
        let mut gradient = vec![0.0; network.parameters.len()];
        forward(&network, &inputs, pass);
        pass.backward(&network, &network.transposed_weights(), &mut gradient);
        for (index, slope) in gradient.into_iter().enumerate() {
            let mut loss = |shift: f32| {
                let mut shifted = network.clone();
                shifted.parameters[index] += shift;
                forward(&shifted, &inputs, pass).iter().map(|value| value * value).sum::<f32>()
                    / 2.0
            };
            assert!(((loss(0.01) - loss(-0.01)) / 0.02 - slope).abs() < 2e-3, "{index}");
        }
    }
}
