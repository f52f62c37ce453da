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
    #[serde(alias = "minibatch")]
    pub minibatch_size: usize,
    /// GAE λ, from 0 to 1.
    #[serde(alias = "trace")]
    pub gae_lambda: f32,
    /// The KL divergence that an update should cause; the actor's learning rate adapts to it. Zero
    /// freezes the actor, and trains only the critic.
    #[serde(alias = "divergence")]
    pub target_kl: f32,
    /// The weight of the entropy bonus.
    #[serde(alias = "entropy")]
    pub entropy_coef: f32,
    /// The critic's learning rate.
    #[serde(alias = "critic_rate")]
    pub critic_learning_rate: f32,
    /// Advantages are clipped to this many times their median absolute value. Otherwise a few falls
    /// would dominate the gradient.
    #[serde(alias = "outliers")]
    pub advantage_clip: f32,
    /// For the actor and the critic.
    #[serde(default)]
    pub optimiser: Optimiser,
}

impl Default for PpoConfig {
    fn default() -> Self {
        PpoSettings::default().into()
    }
}

/// [`PpoConfig`] with the former names of its fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PpoSettings {
    /// See [`PpoConfig::epochs`].
    pub epochs: usize,
    /// See [`PpoConfig::minibatch_size`].
    pub minibatch: usize,
    /// See [`PpoConfig::gae_lambda`].
    pub trace: f32,
    /// See [`PpoConfig::target_kl`].
    pub divergence: f32,
    /// See [`PpoConfig::entropy_coef`].
    pub entropy: f32,
    /// See [`PpoConfig::critic_learning_rate`].
    pub critic_rate: f32,
    /// See [`PpoConfig::advantage_clip`].
    pub outliers: f32,
}

impl Default for PpoSettings {
    fn default() -> Self {
        Self {
            epochs: 3,
            minibatch: 1024,
            trace: 0.95,
            divergence: 0.02,
            entropy: 0.0,
            critic_rate: 5e-4,
            outliers: 6.0,
        }
    }
}

impl From<PpoSettings> for PpoConfig {
    fn from(settings: PpoSettings) -> Self {
        Self {
            epochs: settings.epochs,
            minibatch_size: settings.minibatch,
            gae_lambda: settings.trace,
            target_kl: settings.divergence,
            entropy_coef: settings.entropy,
            critic_learning_rate: settings.critic_rate,
            advantage_clip: settings.outliers,
            optimiser: Optimiser::default(),
        }
    }
}
