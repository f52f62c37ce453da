//! SOAP: Adam in the eigenbasis of each layer's gradient covariances (Vyas and others, 2024).
//!
//! A gait's inputs are strongly correlated. Adam then spends an update's KL divergence on a few
//! directions, in which the gradient is mostly noise, and hardly moves in the others.

use nalgebra::DMatrix;

use super::adam::{MAX_GRADIENT_NORM, norm};
use super::gradient::transposed;
use crate::matrix::{Matrix, multiply_add};
use crate::network::Network;

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.99;
/// The covariances take in every so-manyth gradient, and forget this share with each.
const STEPS_PER_SAMPLE: u32 = 4;
const FORGETTING: f32 = 0.01;
/// The eigenvectors are renewed whenever the steps have doubled, and then at this interval.
const STEPS_PER_BASIS: u32 = 256;
/// This share of the mean second moment is added to each. Weights would otherwise drift freely in
/// directions that training never excites, and act up in a state that does.
const DAMPING: f32 = 1e-3;

/// The optimiser of one network. It is not stored, as it adapts within an update.
#[derive(Clone, Debug, Default)]
pub struct Soap {
    layers: Vec<LayerState>,
    steps: u32,
}

/// A layer's weights and biases are one matrix, with a row for each input and one for the biases.
#[derive(Clone, Debug)]
struct LayerState {
    inputs: Axis,
    outputs: Axis,
    /// Adam's moments, in the eigenbasis.
    mean: Vec<f32>,
    square: Vec<f32>,
}

/// The gradient's covariance along the rows or the columns, and its eigenvectors.
#[derive(Clone, Debug)]
struct Axis {
    size: usize,
    covariance: Vec<f32>,
    /// One eigenvector a column, and the transpose of that.
    basis: Vec<f32>,
    inverse: Vec<f32>,
}

impl Soap {
    /// Takes a step, unless the gradient is not finite.
    pub fn step(&mut self, network: &mut Network, gradient: &[f32], rate: f32, weight_decay: f32) {
        let norm = norm(gradient);
        if !norm.is_finite() {
            return;
        }
        if self.layers.is_empty() {
            let shapes = network.widths.windows(2);
            self.layers = shapes.map(|pair| LayerState::new(pair[0] + 1, pair[1])).collect();
        }
        self.steps += 1;
        let (clipping, kept) = ((MAX_GRADIENT_NORM / norm).min(1.0), 1.0 - rate * weight_decay);
        let clipped = Vec::from_iter(gradient.iter().map(|slope| slope * clipping));
        let (mut gradient, mut parameters) = (&clipped[..], &mut network.parameters[..]);
        for layer in &mut self.layers {
            let (own_gradient, own_parameters);
            (own_gradient, gradient) = gradient.split_at(layer.mean.len());
            (own_parameters, parameters) = parameters.split_at_mut(layer.mean.len());
            layer.track(own_gradient, self.steps);
            let direction = layer.direction(own_gradient, self.steps);
            for (parameter, change) in own_parameters.iter_mut().zip(direction) {
                *parameter = kept * *parameter - rate * change;
            }
        }
    }
}

impl LayerState {
    fn new(rows: usize, columns: usize) -> Self {
        let zeros = vec![0.0; rows * columns];
        Self {
            inputs: Axis::new(rows),
            outputs: Axis::new(columns),
            mean: zeros.clone(),
            square: zeros,
        }
    }

    /// Updates the covariances and the eigenbasis, when they are due.
    fn track(&mut self, gradient: &[f32], steps: u32) {
        if steps < STEPS_PER_BASIS || steps.is_multiple_of(STEPS_PER_SAMPLE) {
            self.outputs.add(gradient);
            self.inputs.add(&transposed(gradient, self.outputs.size));
        }
        if steps.is_power_of_two() || steps.is_multiple_of(STEPS_PER_BASIS) {
            let mean = self.to_parameters(&self.mean);
            self.inputs.renew_basis();
            self.outputs.renew_basis();
            // The eigenvectors are sorted, so the second moments still about fit them.
            self.mean = self.to_eigenbasis(&mean);
        }
    }

    /// Updates the moments, and returns the preconditioned gradient.
    fn direction(&mut self, gradient: &[f32], steps: u32) -> Vec<f32> {
        let mut rotated = self.to_eigenbasis(gradient);
        let steps = steps.min(10_000) as i32;
        let correction = (1.0 - BETA_2.powi(steps)).sqrt() / (1.0 - BETA_1.powi(steps));
        for ((slope, mean), square) in rotated.iter().zip(&mut self.mean).zip(&mut self.square) {
            // The offset keeps unused moments from fading into slow subnormals.
            let slope = slope + 1e-15;
            *mean += (1.0 - BETA_1) * (slope - *mean);
            *square += (1.0 - BETA_2) * (slope * slope - *square);
        }
        let floor = DAMPING * self.square.iter().sum::<f32>() / self.square.len() as f32;
        for ((slope, mean), square) in rotated.iter_mut().zip(&self.mean).zip(&self.square) {
            *slope = correction * mean / (square + floor).sqrt();
        }
        self.to_parameters(&rotated)
    }

    fn to_eigenbasis(&self, values: &[f32]) -> Vec<f32> {
        self.rotated(&self.inputs.inverse, values, &self.outputs.basis)
    }

    fn to_parameters(&self, values: &[f32]) -> Vec<f32> {
        self.rotated(&self.inputs.basis, values, &self.outputs.inverse)
    }

    /// The product of the three matrices.
    fn rotated(&self, left: &[f32], values: &[f32], right: &[f32]) -> Vec<f32> {
        let (rows, columns) = (self.inputs.size, self.outputs.size);
        let [mut half, mut whole] = [(); 2].map(|()| vec![0.0; values.len()]);
        let (left, right) = (Matrix::new(left, rows), Matrix::new(right, columns));
        multiply_add::<false>(left, Matrix::new(values, columns), &mut half);
        multiply_add::<false>(Matrix::new(&half, columns), right, &mut whole);
        whole
    }
}

impl Axis {
    fn new(size: usize) -> Self {
        let identity = DMatrix::<f32>::identity(size, size).as_slice().to_vec();
        Self {
            size,
            covariance: vec![0.0; size * size],
            basis: identity.clone(),
            inverse: identity,
        }
    }

    /// Takes in a matrix with a column for each position along this axis.
    fn add(&mut self, values: &[f32]) {
        self.covariance.iter_mut().for_each(|entry| *entry *= 1.0 - FORGETTING);
        let values = Matrix::new(values, self.size);
        multiply_add::<true>(values, values, &mut self.covariance);
    }

    fn renew_basis(&mut self) {
        let mut covariance = DMatrix::from_column_slice(self.size, self.size, &self.covariance);
        covariance /= covariance.trace().max(f32::MIN_POSITIVE);
        // Without the ridge, inputs that never vary make the iteration crawl through subnormals.
        covariance += DMatrix::identity(self.size, self.size) * 1e-7;
        let Some(eigen) = covariance.try_symmetric_eigen(f32::EPSILON, 100 * self.size) else {
            return;
        };
        let mut order = Vec::from_iter(0..self.size);
        order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        // nalgebra stores columns, which are the rows of the transpose.
        self.inverse = eigen.eigenvectors.select_columns(&order).as_slice().to_vec();
        self.basis = transposed(&self.inverse, self.size);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::super::adam::Adam;
    use super::*;

    /// Fits y = 10 (x1 - x0) on inputs that nearly agree, and returns the last weight, which should be 10.
    fn fitted(mut step: impl FnMut(&mut Network, &[f32])) -> f32 {
        let rng = &mut Pcg64Mcg::seed_from_u64(1);
        let mut network = Network { widths: vec![2, 1], parameters: vec![0.0; 3] };
        for _ in 0..600 {
            let mut gradient = [0.0; 3];
            for _ in 0..8 {
                let (common, own) = (rng.random_range(-1.0..1.0), rng.random_range(-0.05..0.05));
                let inputs: [f32; 3] = [common, common + own, 1.0];
                let output: f32 = inputs.iter().zip(&network.parameters).map(|(x, w)| x * w).sum();
                let error = output - 10.0 * own + rng.random_range(-0.3..0.3);
                gradient.iter_mut().zip(inputs).for_each(|(sum, x)| *sum += error * x / 8.0);
            }
            step(&mut network, &gradient);
        }
        network.parameters[1]
    }

    #[test]
    fn it_learns_from_correlated_inputs_sooner_than_adam() {
        let (mut soap, mut adam) = (Soap::default(), Adam::default());
        let with_soap = fitted(|network, gradient| soap.step(network, gradient, 0.06, 0.0));
        let with_adam =
            fitted(|network, gradient| adam.step(&mut network.parameters, gradient, 0.06, 0.0));
        assert!((with_soap - 10.0).abs() < 1.5 && with_adam < 5.0, "{with_soap} and {with_adam}");
    }
}
