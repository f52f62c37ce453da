//! An actor while it explores.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::gradient::Pass;
use crate::actor::Actor;
use crate::network::Network;

/// Draws an [`Actor`]'s actions for batches of observations.
#[derive(Debug)]
pub struct Sampler<'a> {
    actor: &'a Actor,
    action_stds: Vec<f32>,
    pass: Pass,
}

impl Sampler<'_> {
    /// The mean actions for a batch, one sample after another. Each is what [`Actor::act`] gives.
    ///
    /// # Panics
    /// If the lengths do not fit the actor's [`shape`](Actor::shape).
    pub fn act(&mut self, observations: &[f32], actions: &mut [f32]) {
        let inputs = self.pass.new_inputs();
        for observation in observations.chunks(self.actor.shape().0) {
            inputs.extend(self.actor.normalised(observation));
        }
        actions.copy_from_slice(self.pass.forward(&self.actor.network));
    }

    /// Adds noise to one mean action, and returns the result's log density, up to a constant.
    pub fn explore(&self, action: &mut [f32], rng: &mut impl Rng) -> f32 {
        let noises = self.action_stds.iter().zip(&self.actor.log_std);
        let terms = action.iter_mut().zip(noises).map(|(action, (std, log_std))| {
            let normal: f32 = rng.sample(StandardNormal);
            *action += normal * std;
            -0.5 * normal * normal - log_std
        });
        terms.sum()
    }
}

impl Actor {
    /// One whose mean actions are all near zero, with hidden layers of these widths, up to 512.
    pub fn random(inputs: usize, hidden: &[usize], actions: usize, rng: &mut impl Rng) -> Self {
        Self {
            mean: vec![0.0; inputs],
            scale: vec![0.0; inputs],
            network: Network::random([&[inputs], hidden, &[actions]].concat(), 0.01, rng),
            log_std: vec![0.0; actions],
            foreign: None,
        }
    }

    /// Appends inputs until there are so many. They change no action until it has been trained.
    pub fn widen(&mut self, inputs: usize) {
        let Network { widths, parameters } = &mut self.network;
        let (end, added) = (widths[0] * widths[1], inputs.saturating_sub(widths[0]));
        parameters.splice(end..end, vec![0.0; added * widths[1]]);
        widths[0] += added;
        self.mean.resize(widths[0], 0.0);
        self.scale.resize(widths[0], 0.0);
    }

    /// For rollouts.
    ///
    /// # Panics
    /// If it [is foreign](Self::is_foreign).
    pub fn sampler(&self) -> Sampler<'_> {
        assert!(!self.is_foreign(), "a network from another library cannot be trained here");
        let action_stds = self.log_std.iter().map(|log_std| log_std.exp()).collect();
        Sampler { actor: self, action_stds, pass: Pass::default() }
    }

    /// The geometric mean of the actions' standard deviations.
    pub fn action_std(&self) -> f32 {
        (self.log_std.iter().sum::<f32>() / self.log_std.len() as f32).exp()
    }

    /// Sets the standard deviation of every action.
    pub fn set_action_std(&mut self, std: f32) {
        self.log_std.fill(std.ln());
    }

    /// [`Sampler::explore`] for a single action.
    pub fn explore(&self, action: &mut [f32], rng: &mut impl Rng) -> f32 {
        self.sampler().explore(action, rng)
    }

    /// The former name of [`action_std`](Self::action_std).
    #[deprecated = "renamed to `action_std`"]
    pub fn noise(&self) -> f32 {
        self.action_std()
    }

    /// The former name of [`set_action_std`](Self::set_action_std).
    #[deprecated = "renamed to `set_action_std`"]
    pub fn set_noise(&mut self, noise: f32) {
        self.set_action_std(noise);
    }
}
