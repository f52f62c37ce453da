//! Backpropagation over a batch, and Adam.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Zip};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::network::{Layer, Network, activate};

/// A longer gradient is shortened to this.
const LONGEST_GRADIENT: f32 = 1.0;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.995;

impl<'a> Layer<'a> {
    fn matrix(&self) -> ArrayView2<'a, f32> {
        let shape = (self.weights.len() / self.biases.len(), self.biases.len());
        ArrayView2::from_shape(shape, self.weights).expect("the shape fits")
    }
}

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

    /// Every layer's values for a batch with one sample a row. The last are the outputs.
    pub fn forward(&self, inputs: ArrayView2<'_, f32>) -> Vec<Array2<f32>> {
        let mut values: Vec<Array2<f32>> = Vec::new();
        for layer in self.layers() {
            let mut sums =
                values.last().map_or(inputs.view(), |values| values.view()).dot(&layer.matrix());
            let is_hidden = values.len() + 2 < self.widths.len();
            let flat = sums.as_slice_mut().expect("a product of rows lies in rows");
            for row in flat.chunks_exact_mut(layer.biases.len()) {
                row.iter_mut().zip(layer.biases).for_each(|(sum, bias)| *sum += bias);
            }
            if is_hidden {
                sums.mapv_inplace(activate);
            }
            values.push(sums);
        }
        values
    }

    /// A loss's gradient by the parameters. `slope` turns the outputs into its gradient by them.
    pub fn gradient(
        &self,
        inputs: ArrayView2<'_, f32>,
        slope: impl FnOnce(&mut Array2<f32>),
    ) -> Vec<f32> {
        let mut values = self.forward(inputs);
        let mut slopes = values.pop().expect("a network has a layer");
        slope(&mut slopes);
        let mut gradient = vec![0.0; self.parameters.len()];
        let mut rest = &mut gradient[..];
        for layer in self.layers().collect::<Vec<_>>().into_iter().rev() {
            let (before, own) =
                rest.split_at_mut(rest.len() - layer.weights.len() - layer.biases.len());
            let (weights, biases) = own.split_at_mut(layer.weights.len());
            rest = before;
            let mut biases = ArrayViewMut1::from(biases);
            slopes.rows().into_iter().for_each(|row: ArrayView1<'_, f32>| biases += &row);
            let mut weights =
                ArrayViewMut2::from_shape(layer.matrix().dim(), weights).expect("the shape fits");
            let hidden = values.pop();
            let layer_inputs = hidden.as_ref().map_or(inputs.view(), |values| values.view());
            general_mat_mul(1.0, &layer_inputs.t(), &slopes, 0.0, &mut weights);
            if let Some(hidden) = hidden {
                let mut earlier = Array2::zeros(hidden.dim());
                general_mat_mul(1.0, &slopes, &layer.matrix().t(), 0.0, &mut earlier);
                Zip::from(&mut earlier)
                    .and(&hidden)
                    .for_each(|slope, value| *slope *= (1.0 + value.min(0.0)).powi(2));
                slopes = earlier;
            }
        }
        gradient
    }
}

/// Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adam {
    /// Each parameter's fading means of its gradient, and of that squared.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Adam {
    /// Each parameter also loses `rate * decay` of itself.
    pub fn descend(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32, decay: f32) {
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        if !length.is_finite() {
            return;
        }
        self.moments.resize(parameters.len(), [0.0; 2]);
        self.steps = self.steps.saturating_add(1);
        let shortening = (LONGEST_GRADIENT / length).min(1.0);
        let kept = 1.0 - rate * decay;
        let rate = rate * (1.0 - VARIANCE_MEMORY.powi(self.steps)).sqrt()
            / (1.0 - MOMENTUM.powi(self.steps));
        for ((parameter, [mean, square]), slope) in
            parameters.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            // The offset keeps the moments of unused weights from fading into slow subnormals.
            let slope = slope * shortening + 1e-15;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - VARIANCE_MEMORY) * (slope * slope - *square);
            *parameter = kept * *parameter - rate * *mean / (square.sqrt() + 1e-8);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn example() -> (Network, Array2<f32>) {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
        let mut network = Network::random(vec![3, 37, 5, 2], 0.1, &mut rng);
        network.parameters.iter_mut().for_each(|value| *value += rng.random_range(-0.3..0.3));
        (network, Array2::from_shape_fn((4, 3), |_| rng.random_range(-1.0..1.0)))
    }

    #[test]
    fn one_sample_gives_what_it_gives_in_a_batch() {
        let (network, inputs) = example();
        let (batch, mut alone) = (network.forward(inputs.view()).pop().unwrap(), [0.0; 2]);
        network.infer(inputs.row(2).iter().copied(), &mut alone);
        assert!(alone.iter().zip(batch.row(2)).all(|(a, b)| (a - b).abs() < 1e-5));
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (network, inputs) = example();
        for (index, slope) in network.gradient(inputs.view(), |_| {}).into_iter().enumerate() {
            let loss = |shift: f32| {
                let mut shifted = network.clone();
                shifted.parameters[index] += shift;
                shifted.forward(inputs.view()).pop().unwrap().pow2().sum() / 2.0
            };
            assert!(((loss(0.01) - loss(-0.01)) / 0.02 - slope).abs() < 2e-3, "{index}");
        }
    }
}
