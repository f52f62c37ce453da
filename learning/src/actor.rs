//! A policy's numbers.

use serde::{Deserialize, Serialize};

use crate::network::Network;

/// A network behind a normaliser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    pub(crate) mean: Vec<f32>,
    /// One over each input's standard deviation, or zero for an input that has never varied.
    pub(crate) scale: Vec<f32>,
    pub(crate) actor: Network,
    /// The logarithm of each action's standard deviation while it explores.
    pub(crate) log_noise: Vec<f32>,
}

impl Actor {
    /// How many numbers it observes, and how many an action has.
    pub fn shape(&self) -> (usize, usize) {
        (self.actor.inputs(), self.actor.outputs())
    }

    /// The best action that it knows. It allocates nothing.
    ///
    /// # Panics
    /// If the lengths are not those of [`Self::shape`].
    pub fn act(&self, observation: &[f32], action: &mut [f32]) {
        assert_eq!(observation.len(), self.mean.len());
        self.actor.infer(self.normalised(observation), action);
    }

    pub(crate) fn normalised(&self, observation: &[f32]) -> impl Iterator<Item = f32> {
        let statistics = self.mean.iter().zip(&self.scale);
        observation.iter().zip(statistics).map(|(value, (mean, scale))| (value - mean) * scale)
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.actor.is_consistent()
            && [self.mean.len(), self.scale.len()] == [self.actor.inputs(); 2]
            && self.log_noise.len() == self.actor.outputs()
    }
}
