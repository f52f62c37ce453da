//! The updates of an actor and its critic.

use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::adam::Adam;
use super::batch::{Batch, Valued};
use super::config::{Optimiser, PpoConfig};
use super::losses::{actor_gradient, critic_gradient};
use super::soap::Soap;
use super::trajectory::Trajectory;
use crate::actor::Actor;
use crate::network::Network;
use crate::normaliser::Normaliser;

/// The actor's learning rate: at first, and its bounds.
const FIRST_RATE: f32 = 1e-4;
const LOWEST_RATE: f32 = 1e-5;
const HIGHEST_RATE: f32 = 2e-3;
const LOG_STD_RATE: f32 = 7e-4;
/// Without weight decay, Adam drives most of a critic's units into saturation within minutes.
const CRITIC_DECAY: f32 = 0.1;
const ACTOR_DECAY: f32 = 0.01;
const CRITIC_LAYERS: [usize; 2] = [128, 64];
/// The normaliser averages over about this many updates.
const NORMALISER_MEMORY: u64 = 50;
/// The averaged actor covers about this share of the updates so far, and at most so many.
const AVERAGED_SHARE: f32 = 0.06;
const LONGEST_AVERAGE: f32 = 60.0;

/// An actor in training, with its critic and their optimisers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ppo {
    actor: Actor,
    /// It predicts a state's value less the baseline, which follows the mean return.
    critic: Network,
    baseline: f32,
    /// For the critic's further inputs, which follow the actor's.
    privileged: Normaliser,
    /// For the actor's network, the critic, and the actor's log standard deviations.
    optimisers: [Adam; 3],
    /// For the actor's network and the critic, in place of Adam.
    #[serde(skip)]
    preconditioners: [Soap; 2],
    /// A running mean of the actor's parameters.
    average: Option<Network>,
    /// The actor's learning rate.
    rate: f32,
    updates: u64,
}

impl Ppo {
    /// Starts from an actor, which may have learned something else before, with a new critic.
    /// That gets `privileged_inputs` more than the actor (Pinto and others, 2018).
    pub fn new(actor: Actor, privileged_inputs: usize, rng: &mut impl Rng) -> Self {
        let inputs = actor.shape().0 + privileged_inputs;
        let critic = Network::random([&[inputs], &CRITIC_LAYERS[..], &[1]].concat(), 0.5, rng);
        let (optimisers, preconditioners, average) = Default::default();
        Self {
            actor,
            critic,
            baseline: 0.0,
            privileged: Normaliser::new(privileged_inputs),
            optimisers,
            preconditioners,
            average,
            rate: FIRST_RATE,
            updates: 0,
        }
    }

    /// What it has learned so far.
    pub fn actor(&self) -> &Actor {
        &self.actor
    }

    /// The mean of the actor over the latest updates. Much of each update is noise, so this plays better.
    pub fn averaged_actor(&self) -> Actor {
        let network = self.average.as_ref().unwrap_or(&self.actor.network).clone();
        Actor { network, ..self.actor.clone() }
    }

    /// How many inputs only the critic gets.
    pub fn privileged_inputs(&self) -> usize {
        self.privileged.mean.len()
    }

    /// Whether one that was deserialised is sound, and has this [`Actor::shape`].
    pub fn has_shape(&self, shape: (usize, usize)) -> bool {
        self.actor.has_shape(shape)
            && self.averaged_actor().has_shape(shape)
            && self.critic.is_consistent()
            && self.critic.outputs() == 1
            && self.privileged.inputs().is_some_and(|more| self.critic.inputs() == shape.0 + more)
    }

    /// One update, from trajectories that the present actor has collected.
    pub fn learn(&mut self, trajectories: &[Trajectory], config: &PpoConfig, rng: &mut impl Rng) {
        if trajectories.iter().all(|trajectory| trajectory.decisions() == 0) {
            return;
        }
        self.updates += 1;
        self.renormalise(trajectories);
        let normalisers = [&self.actor.normaliser, &self.privileged];
        let valued = Valued::all(trajectories, normalisers, &self.critic, self.baseline);
        let Batch { mut samples, largest_error, mean_error } =
            Batch::new(trajectories, &valued, config);
        self.baseline += mean_error;

        let minibatches = (samples.len() / config.minibatch_size).max(1);
        let size = samples.len().div_ceil(minibatches).max(1);
        let Self { actor, critic, baseline, optimisers, preconditioners, rate, .. } = self;
        let [actor_soap, critic_soap] = preconditioners;
        let step = |adam: &mut Adam,
                    soap: &mut Soap,
                    network: &mut Network,
                    gradient: &[f32],
                    rate,
                    decay| {
            match config.optimiser {
                Optimiser::Adam => adam.step(&mut network.parameters, gradient, rate, decay),
                Optimiser::Soap => soap.step(network, gradient, rate, decay),
            }
        };
        let [actor_adam, critic_adam, log_std_adam] = optimisers;
        // The actor and the critic go through all epochs side by side, so that neither waits for the other.
        let shuffle = |_| {
            samples.shuffle(rng);
            samples.clone()
        };
        let epochs = Vec::from_iter((0..config.epochs).map(shuffle));
        let train_actor = || {
            let mut kl = 0.0;
            for samples in epochs.iter().filter(|_| config.target_kl > 0.0) {
                kl = 0.0;
                for minibatch in samples.chunks(size) {
                    let mut gradient = actor_gradient(actor, minibatch);
                    gradient.log_std.iter_mut().for_each(|slope| *slope -= config.entropy_coef);
                    let network = &mut actor.network;
                    step(actor_adam, actor_soap, network, &gradient.network, *rate, ACTOR_DECAY);
                    log_std_adam.step(&mut actor.log_std, &gradient.log_std, LOG_STD_RATE, 0.0);
                    kl += gradient.kl;
                }
            }
            kl / minibatches as f32
        };
        let train_critic = || {
            for minibatch in epochs.iter().flat_map(|samples| samples.chunks(size)) {
                let gradient = critic_gradient(critic, *baseline, largest_error, minibatch);
                let rate = config.critic_learning_rate;
                step(critic_adam, critic_soap, critic, &gradient, rate, CRITIC_DECAY);
            }
        };
        let (kl, ()) = rayon::join(train_actor, train_critic);
        if config.target_kl > 0.0 {
            let change = (config.target_kl / kl.max(1e-6)).powf(0.3).clamp(0.5, 1.2);
            self.rate = (self.rate * change).clamp(LOWEST_RATE, HIGHEST_RATE);
        }
        self.update_average();
    }

    /// Takes in the statistics of a batch's inputs, without a change to any network's outputs.
    fn renormalise(&mut self, trajectories: &[Trajectory]) {
        let Self { actor, critic, privileged, average, updates, .. } = self;
        // The first few batches of a new task must not wipe out the scales of the old one.
        let share = 1.0 / (*updates + 4).min(NORMALISER_MEMORY) as f32;
        let tables = trajectories.iter().map(|each| &each.privileged[..]);
        privileged.update(tables, share, &mut [critic], actor.shape().0);
        let mut networks = Vec::from_iter([critic, &mut actor.network].into_iter().chain(average));
        let tables = trajectories.iter().map(|each| &each.observations[..]);
        actor.normaliser.update(tables, share, &mut networks, 0);
    }

    fn update_average(&mut self) {
        let memory = (1.0 + AVERAGED_SHARE * self.updates as f32).min(LONGEST_AVERAGE);
        let average = self.average.get_or_insert_with(|| self.actor.network.clone());
        for (mean, parameter) in average.parameters.iter_mut().zip(&self.actor.network.parameters) {
            *mean += (parameter - *mean) / memory;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// A point far from the origin is steered towards 100. The second input is constant or `other`.
    fn episodes(actor: &Actor, other: f32, rng: &mut Pcg64Mcg) -> Vec<Trajectory> {
        let episode = |_| {
            let (mut trajectory, mut action) = (Trajectory::default(), [0.0]);
            let mut point: f32 = rng.random_range(90.0..110.0);
            for _ in 0..10 {
                let observation = [point, other * rng.random::<f32>()];
                actor.act(&observation, &mut action);
                let log_density = actor.sampler().explore(&mut action, rng);
                trajectory.push(&observation, &[], &action, log_density);
                point += action[0].clamp(-2.0, 2.0);
                trajectory.reward(-(point - 100.0).abs() / 20.0, 0.8);
            }
            trajectory
        };
        (0..100).map(episode).collect()
    }

    fn trained(rng: &mut Pcg64Mcg) -> Actor {
        let mut ppo = Ppo::new(Actor::random(2, &[16], 1, rng), 0, rng);
        for _ in 0..80 {
            let settings = PpoConfig { minibatch_size: 128, ..PpoConfig::default() };
            ppo.learn(&episodes(ppo.actor(), 0.0, rng), &settings, rng);
        }
        ppo.actor
    }

    fn action(actor: &Actor, observation: [f32; 2]) -> f32 {
        let mut action = [0.0];
        actor.act(&observation, &mut action);
        action[0]
    }

    #[test]
    fn it_learns_to_steer_and_a_file_keeps_that() {
        let actor = trained(&mut Pcg64Mcg::seed_from_u64(1));
        assert!(action(&actor, [94.0, 0.0]) > 1.5 && action(&actor, [106.0, 0.0]) < -1.5);
        let notes = [("about".to_owned(), "steering".to_owned())].into();
        let bytes = actor.to_safetensors(&notes);
        assert_eq!((Actor::from_safetensors(&bytes), Actor::notes(&bytes)), (Ok(actor), Ok(notes)));
    }

    #[test]
    fn an_added_input_changes_no_action() {
        let narrow = trained(&mut Pcg64Mcg::seed_from_u64(3));
        let (wide, mut output) = (narrow.with_inputs(&[None, Some(1), Some(0)]), [0.0]);
        wide.act(&[5.0, 0.0, 97.0], &mut output);
        assert!(wide.has_shape((3, 1)));
        assert_eq!(output[0], action(&narrow, [97.0, 0.0]));
    }

    #[test]
    fn new_statistics_change_no_action_even_for_an_input_that_was_constant() {
        let rng = &mut Pcg64Mcg::seed_from_u64(2);
        let before = trained(rng);
        let mut ppo = Ppo::new(before.clone(), 0, rng);
        ppo.renormalise(&episodes(&before, 7.0, rng));
        let scale = ppo.actor.normaliser.scale.clone();
        assert!(scale[1] > 0.0 && scale[0] != before.normaliser.scale[0]);
        assert!((action(&before, [97.0, 5.0]) - action(&ppo.actor, [97.0, 5.0])).abs() < 1e-4);

        ppo.renormalise(&episodes(&before, 0.0, rng));
        let rested = ppo.actor.normaliser.scale[1];
        assert_eq!(rested, scale[1], "an input that has come to rest keeps its scale");
    }

    /// The reward is small for the right action, and large for luck that only the critic can see.
    #[test]
    fn a_critic_that_sees_the_luck_lets_the_actor_learn_through_it() {
        let error_after_training = |privileged_inputs: usize| {
            let rng = &mut Pcg64Mcg::seed_from_u64(4);
            let mut ppo = Ppo::new(Actor::random(2, &[16], 1, rng), privileged_inputs, rng);
            let config = PpoConfig {
                minibatch_size: 64,
                critic_learning_rate: 3e-3,
                ..PpoConfig::default()
            };
            for _ in 0..60 {
                let episode = |_| {
                    let (wanted, luck) = (rng.random_range(-1.0..1.0), rng.random_range(0.0..1.0));
                    let mut action = [action(ppo.actor(), [wanted, 0.0])];
                    let log_density = ppo.actor().sampler().explore(&mut action, rng);
                    let (mut trajectory, privileged) = (Trajectory::default(), [50.0 + luck]);
                    trajectory.push(
                        &[wanted, 0.0],
                        &privileged[..privileged_inputs],
                        &action,
                        log_density,
                    );
                    trajectory.reward(10.0 * luck - 0.03 * (action[0] - wanted).powi(2), 1.0);
                    trajectory.terminate();
                    trajectory
                };
                ppo.learn(&Vec::from_iter((0..256).map(episode)), &config, rng);
            }
            assert!(ppo.has_shape((2, 1)));
            [-1.0, 1.0]
                .map(|wanted| (action(ppo.actor(), [wanted, 0.0]) - wanted).abs())
                .iter()
                .sum()
        };
        let [blind, seeing]: [f32; 2] = [0, 1].map(error_after_training);
        assert!(seeing < 0.5 * blind, "{seeing} and {blind}");
    }
}
