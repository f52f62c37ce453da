//! A policy's network.

use serde::{Deserialize, Serialize};

use crate::foreign::Foreign;
use crate::network::Network;
use crate::normaliser::Normaliser;

/// A Gaussian policy: an observation normaliser, and a network for the mean action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    #[serde(flatten)]
    pub(crate) normaliser: Normaliser,
    pub(crate) network: Network,
    /// The logarithm of each action's standard deviation while it explores.
    pub(crate) log_std: Vec<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) foreign: Option<Foreign>,
}

impl Actor {
    /// The sizes of an observation and of an action.
    pub fn shape(&self) -> (usize, usize) {
        (self.network.inputs(), self.network.outputs())
    }

    /// The widths of the layers between the observation and the action.
    pub fn hidden_layers(&self) -> &[usize] {
        &self.network.widths[1..self.network.widths.len() - 1]
    }

    /// The mean action. It allocates nothing.
    ///
    /// # Panics
    /// If the lengths are not those of [`Self::shape`].
    pub fn act(&self, observation: &[f32], action: &mut [f32]) {
        assert_eq!(observation.len(), self.network.inputs());
        let inputs = self.normaliser.apply(observation);
        let Some(Foreign { activations, input_limit, action_scale }) = &self.foreign else {
            return self.network.infer(inputs, action, None);
        };
        let inputs = inputs.map(|input| input.clamp(-input_limit, *input_limit));
        self.network.infer(inputs, action, Some(activations));
        action.iter_mut().for_each(|output| *output = action_scale * output.clamp(-1.0, 1.0));
    }

    /// Whether another library has trained it. It can [`act`](Self::act), but our PPO and its
    /// sampler do not know its activations.
    pub fn is_foreign(&self) -> bool {
        self.foreign.is_some()
    }

    /// Whether one that was deserialised is sound, and has this [`shape`](Self::shape).
    pub fn has_shape(&self, shape: (usize, usize)) -> bool {
        self.is_consistent() && self.shape() == shape
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.network.is_consistent()
            && self.normaliser.inputs() == Some(self.network.inputs())
            && self.log_std.len() == self.network.outputs()
            && (self.foreign.as_ref())
                .is_none_or(|foreign| foreign.activations.len() + 1 == self.network.widths.len())
    }
}
