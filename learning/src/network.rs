//! A multilayer perceptron.

use fearless_simd::Simd;
use serde::{Deserialize, Serialize};

use crate::matrix::{Matrix, multiply_add};

/// Inference keeps a layer's values on the stack, so no layer may be wider.
pub const WIDEST_LAYER: usize = 512;

/// All parameters lie in one vector, so that an optimiser need not know of layers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// From the inputs to the outputs.
    pub widths: Vec<usize>,
    /// For each layer a row of weights for each input, and then a row of biases.
    pub parameters: Vec<f32>,
}

/// One layer's share of the parameters.
pub struct Layer<'a> {
    pub weights: &'a [f32],
    pub biases: &'a [f32],
}

/// Linear above zero, and saturating below. It is smooth like ELU, and needs no exponential.
#[inline(always)]
pub fn activate(sum: f32) -> f32 {
    sum / (1.0 - sum.min(0.0))
}

impl Network {
    pub fn inputs(&self) -> usize {
        self.widths[0]
    }

    pub fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    pub fn is_consistent(&self) -> bool {
        let size = || self.widths.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum::<usize>();
        self.widths.len() >= 2
            && self.widths.iter().all(|width| (1..=WIDEST_LAYER).contains(width))
            && self.parameters.len() == size()
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        self.widths.windows(2).scan(&self.parameters[..], |rest, pair| {
            let weights = rest.split_off(..pair[0] * pair[1])?;
            Some(Layer { weights, biases: rest.split_off(..pair[1])? })
        })
    }

    /// The outputs for one sample.
    pub fn infer(&self, inputs: impl Iterator<Item = f32>, outputs: &mut [f32]) {
        let (mut values, mut sums) = ([0.0; WIDEST_LAYER], [0.0; WIDEST_LAYER]);
        values.iter_mut().zip(inputs).for_each(|(value, input)| *value = input);
        for layer in self.layers() {
            let sums = &mut sums[..layer.biases.len()];
            layer.apply(&values, sums);
            values.iter_mut().zip(sums).for_each(|(value, sum)| *value = activate(*sum));
        }
        outputs.copy_from_slice(&sums[..self.outputs()]);
    }
}

impl Layer<'_> {
    /// The outputs for a batch with one sample a row, activated if the layer `is_hidden`.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, inputs: &[f32], outputs: &mut [f32], is_hidden: bool) {
        let width = self.biases.len();
        for row in outputs.chunks_exact_mut(width) {
            row.copy_from_slice(self.biases);
        }
        let inputs = Matrix::new(inputs, self.weights.len() / width);
        multiply_add::<S, false>(simd, inputs, Matrix::new(self.weights, width), outputs);
        if is_hidden {
            for value in outputs {
                *value = activate(*value);
            }
        }
    }

    fn apply(&self, inputs: &[f32], sums: &mut [f32]) {
        /// So many sums stay in registers while all inputs pass.
        const BLOCK: usize = 32;
        sums.copy_from_slice(self.biases);
        let rows = || self.weights.chunks_exact(self.biases.len()).zip(inputs);
        let (blocks, rest) = sums.as_chunks_mut::<BLOCK>();
        for (index, block) in blocks.iter_mut().enumerate() {
            let mut held = *block;
            for (row, input) in rows() {
                let weights = &row.as_chunks::<BLOCK>().0[index];
                for lane in 0..BLOCK {
                    held[lane] += weights[lane] * input;
                }
            }
            *block = held;
        }
        for (row, input) in rows() {
            let weights = row.as_chunks::<BLOCK>().1;
            rest.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight * input);
        }
    }
}
