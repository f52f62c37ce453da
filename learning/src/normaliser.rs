//! What brings a network's inputs to a mean of zero and a standard deviation of one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Normaliser {
    pub mean: Vec<f32>,
    /// One over each input's standard deviation, or zero for an input that has never varied.
    pub scale: Vec<f32>,
}

impl Normaliser {
    /// The number of inputs, unless the two lists differ in it.
    pub fn inputs(&self) -> Option<usize> {
        (self.mean.len() == self.scale.len()).then_some(self.mean.len())
    }

    pub fn apply(&self, inputs: &[f32]) -> impl Iterator<Item = f32> {
        let statistics = self.mean.iter().zip(&self.scale);
        inputs.iter().zip(statistics).map(|(value, (mean, scale))| (value - mean) * scale)
    }
}
