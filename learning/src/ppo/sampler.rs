//! An actor while it explores.

use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::gradient::Pass;
use crate::actor::Actor;
use crate::network::Network;
use crate::normaliser::Normaliser;

/// The buffers in which any of our own [`Actor`]s infers batches.
#[derive(Debug, Default)]
pub struct BatchInference(Pass);

impl BatchInference {
    /// The mean actions, one sample after another. Each is what [`Actor::act`] gives.
    pub fn act<'a>(&mut self, actor: &Actor, batch: impl Iterator<Item = &'a [f32]>) -> &[f32] {
        let inputs = self.0.new_inputs();
        batch.for_each(|observation| inputs.extend(actor.normaliser.apply(observation)));
        self.0.forward(&actor.network)
    }
}

/// Draws an [`Actor`]'s actions for batches of observations.
#[derive(Debug)]
pub struct Sampler<'a> {
    actor: &'a Actor,
    action_stds: Vec<f32>,
    batch: BatchInference,
}

impl Sampler<'_> {
    /// The mean actions for a batch, one sample after another. Each is what [`Actor::act`] gives.
    ///
    /// # Panics
    /// If the lengths do not fit the actor's [`shape`](Actor::shape).
    pub fn act(&mut self, observations: &[f32], actions: &mut [f32]) {
        let observations = observations.chunks(self.actor.shape().0);
        actions.copy_from_slice(self.batch.act(self.actor, observations));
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
            normaliser: Normaliser::new(inputs),
            network: Network::random([&[inputs], hidden, &[actions]].concat(), 0.01, rng),
            log_std: vec![0.0; actions],
            foreign: None,
        }
    }

    /// The same with other inputs. `sources` has each one's present index, or none for a new
    /// input, which changes no action until it has been trained.
    pub fn with_inputs(&self, sources: &[Option<usize>]) -> Self {
        let (Self { normaliser, network, .. }, mut actor) = (self, self.clone());
        let pick = |table: &[f32], width: usize| {
            let row = |source: &Option<usize>| {
                source.map_or(vec![0.0; width], |row| table[row * width..][..width].to_vec())
            };
            Vec::from_iter(sources.iter().flat_map(row))
        };
        actor.normaliser =
            Normaliser { mean: pick(&normaliser.mean, 1), scale: pick(&normaliser.scale, 1) };
        let first_layer = ..network.widths[0] * network.widths[1];
        actor.network.parameters.splice(first_layer, pick(&network.parameters, network.widths[1]));
        actor.network.widths[0] = sources.len();
        actor
    }

    /// For rollouts.
    ///
    /// # Panics
    /// If it [is foreign](Self::is_foreign).
    pub fn sampler(&self) -> Sampler<'_> {
        assert!(!self.is_foreign(), "a network from another library cannot be trained here");
        let action_stds = self.log_std.iter().map(|log_std| log_std.exp()).collect();
        Sampler { actor: self, action_stds, batch: BatchInference::default() }
    }

    /// The geometric mean of the actions' standard deviations.
    pub fn action_std(&self) -> f32 {
        (self.log_std.iter().sum::<f32>() / self.log_std.len() as f32).exp()
    }

    /// Sets the standard deviation of every action.
    pub fn set_action_std(&mut self, std: f32) {
        self.log_std.fill(std.ln());
    }
}
