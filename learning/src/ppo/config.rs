//! PPO's hyperparameters.

use serde::{Deserialize, Serialize};

/// What turns a network's gradients into steps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Optimiser {
    /// Adam.
    #[default]
    Adam,
    /// Adam in the eigenbasis of each layer's gradients. It needs fewer samples.
    Soap,
}

/// The hyperparameters of an update.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PpoConfig {
    /// Passes over the batch.
    pub epochs: usize,
    /// Samples for each gradient step.
    pub minibatch_size: usize,
    /// GAE λ, from 0 to 1.
    pub gae_lambda: f32,
    /// The KL divergence that an update should cause; the actor's learning rate adapts to it. Zero
    /// freezes the actor, and trains only the critic.
    pub target_kl: f32,
    /// The weight of the entropy bonus.
    pub entropy_coef: f32,
    /// The critic's learning rate.
    pub critic_learning_rate: f32,
    /// Advantages are clipped to this many times their median absolute value. Otherwise a few falls
    /// would dominate the gradient.
    pub advantage_clip: f32,
    /// For the actor and the critic.
    pub optimiser: Optimiser,
}

impl Default for PpoConfig {
    fn default() -> Self {
        Self {
            epochs: 3,
            minibatch_size: 1024,
            gae_lambda: 0.95,
            target_kl: 0.02,
            entropy_coef: 0.0,
            critic_learning_rate: 5e-4,
            advantage_clip: 6.0,
            optimiser: Optimiser::default(),
        }
    }
}
