//! The AdamW optimiser, with gradient clipping.

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

pub const MAX_GRADIENT_NORM: f32 = 1.0;
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.995;

/// Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adam {
    /// Each parameter's first and second moment.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl Adam {
    /// Takes a step, unless the gradient is not finite.
    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32, weight_decay: f32) {
        let norm = norm(gradient);
        if !norm.is_finite() {
            return;
        }
        self.moments.resize(parameters.len(), [0.0; 2]);
        self.steps = self.steps.saturating_add(1);
        let (clipping, kept) = ((MAX_GRADIENT_NORM / norm).min(1.0), 1.0 - rate * weight_decay);
        let rate = rate * (1.0 - BETA_2.powi(self.steps)).sqrt() / (1.0 - BETA_1.powi(self.steps));
        let terms = parameters.iter_mut().zip(&mut self.moments).zip(gradient);
        dispatch!(Level::new(), _ => {
            for ((parameter, [mean, square]), slope) in terms {
                // The offset keeps the moments of unused weights from fading into slow subnormals.
                let slope = slope * clipping + 1e-15;
                *mean += (1.0 - BETA_1) * (slope - *mean);
                *square += (1.0 - BETA_2) * (slope * slope - *square);
                *parameter = kept * *parameter - rate * *mean / (square.sqrt() + 1e-8);
            }
        });
    }
}

/// The Euclidean norm, in several partial sums so that the compiler can vectorise it.
pub fn norm(values: &[f32]) -> f32 {
    let (blocks, rest) = values.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for block in blocks {
        sums.iter_mut().zip(block).for_each(|(sum, value)| *sum += value * value);
    }
    sums.into_iter().chain(rest.iter().map(|value| value * value)).sum::<f32>().sqrt()
}
