//! A multilayer perceptron.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use crate::foreign::Activation;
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

    /// The outputs for one sample: the same bits as in a batch. It allocates nothing.
    /// `activations` has one for each layer, in place of our own.
    pub fn infer(
        &self,
        inputs: impl Iterator<Item = f32>,
        outputs: &mut [f32],
        activations: Option<&[Activation]>,
    ) {
        let (mut values, mut next) = (&mut [0.0; WIDEST_LAYER], &mut [0.0; WIDEST_LAYER]);
        values.iter_mut().zip(inputs).for_each(|(value, input)| *value = input);
        let last = self.widths.len() - 2;
        for (index, (layer, shape)) in self.layers().zip(self.widths.windows(2)).enumerate() {
            let (inputs, sums) = (&values[..shape[0]], &mut next[..shape[1]]);
            layer.forward(inputs, sums, activations.is_none() && index < last);
            if let Some(activations) = activations {
                sums.iter_mut().for_each(|sum| *sum = activations[index].apply(*sum));
            }
            std::mem::swap(&mut values, &mut next);
        }
        outputs.copy_from_slice(&values[..self.outputs()]);
    }
}

impl Layer<'_> {
    /// The outputs for a batch with one sample a row, activated if the layer `is_hidden`.
    pub fn forward(&self, inputs: &[f32], outputs: &mut [f32], is_hidden: bool) {
        let width = self.biases.len();
        for row in outputs.chunks_exact_mut(width) {
            row.copy_from_slice(self.biases);
        }
        let inputs = Matrix::new(inputs, self.weights.len() / width);
        multiply_add::<false>(inputs, Matrix::new(self.weights, width), outputs);
        if is_hidden {
            dispatch!(Level::new(), _ => for value in outputs {
                *value = activate(*value);
            });
        }
    }
}
