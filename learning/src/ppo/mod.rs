//! Proximal policy optimisation (Schulman and others, 2017), for Gaussian actions.
//!
//! Gradients are summed in a fixed order, so the number of threads does not change the result.

mod experience;
mod gradient;

pub use experience::Trajectory;
use experience::{Batch, Sample};
use gradient::Adam;
use ndarray::Axis;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Actor;
use crate::network::Network;

/// So many samples' values stay in the cache through all layers.
const ROWS_PER_TASK: usize = 256;
/// An action's density may change by this share before it is pushed no further.
const CLIP: f32 = 0.2;
const FIRST_RATE: f32 = 1e-4;
const RATES: [f32; 2] = [1e-5, 2e-3];
/// Without decay, Adam drives most of a critic's units into saturation within minutes.
const CRITIC_DECAY: f32 = 0.1;
const ACTOR_DECAY: f32 = 0.01;
const CRITIC_LAYERS: [usize; 2] = [128, 64];
const NOISE_RATE: f32 = 7e-4;
/// The normaliser averages over about this many updates.
const NORMALISER_MEMORY: u64 = 50;
/// An input that varies less is taken to be constant.
const LEAST_DEVIATION: f32 = 1e-3;

/// How an update learns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PpoSettings {
    /// How often each decision is learned from.
    pub epochs: usize,
    /// Decisions for each step of descent.
    pub minibatch: usize,
    /// How far advantages trust rewards over the critic, from 0 to 1.
    pub trace: f32,
    /// The KL divergence that an update should cause; the learning rate follows it. Zero leaves
    /// the actor alone, and trains only the critic.
    pub divergence: f32,
    /// What keeping up the noise is worth.
    pub entropy: f32,
    /// The critic's learning rate.
    pub critic_rate: f32,
    /// Advantages are cut off at this many times their median size. Otherwise a few falls would
    /// drown all else that an update could learn.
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

/// A brain in training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ppo {
    brain: Actor,
    /// It judges by how much a moment is worth more than the baseline.
    critic: Network,
    baseline: f32,
    /// For the actor, the critic and the noise.
    optimisers: [Adam; 3],
    rate: f32,
    updates: u64,
}

/// Sums over some samples.
struct Slopes {
    actor: Vec<f32>,
    critic: Vec<f32>,
    noise: Vec<f32>,
    divergence: f32,
}

impl Actor {
    /// One whose actions are all near zero, with hidden layers of these widths, up to 512.
    pub fn random(inputs: usize, hidden: &[usize], actions: usize, rng: &mut impl Rng) -> Self {
        Self {
            mean: vec![0.0; inputs],
            scale: vec![0.0; inputs],
            actor: Network::random([&[inputs], hidden, &[actions]].concat(), 0.01, rng),
            log_noise: vec![0.0; actions],
        }
    }

    /// The geometric mean of the actions' standard deviations while it explores.
    pub fn noise(&self) -> f32 {
        (self.log_noise.iter().sum::<f32>() / self.log_noise.len() as f32).exp()
    }

    /// Has it explore with this standard deviation in every action.
    pub fn set_noise(&mut self, noise: f32) {
        self.log_noise.fill(noise.ln());
    }

    /// Adds noise to an action, and returns the logarithm of its density, less a constant.
    pub fn explore(&self, action: &mut [f32], rng: &mut impl Rng) -> f32 {
        let terms = action.iter_mut().zip(&self.log_noise).map(|(action, log_noise)| {
            let normal: f32 = rng.sample(StandardNormal);
            *action += normal * log_noise.exp();
            -0.5 * normal * normal - log_noise
        });
        terms.sum()
    }

    /// Moves the normaliser by a share of the way to these observations' statistics. The first
    /// layers make up for it, so only the gradients' scales change, and no output.
    fn renormalise(&mut self, critic: &mut Network, trajectories: &[Trajectory], share: f32) {
        let width = self.mean.len();
        let (mut sums, mut count) = (vec![[0.0_f64; 2]; width], 0.0);
        for observation in trajectories.iter().flat_map(|each| each.observations(width)) {
            count += 1.0;
            for ([sum, squares], &value) in sums.iter_mut().zip(observation) {
                (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value * value));
            }
        }
        let is_new = self.scale.iter().all(|&scale| scale == 0.0);
        for (input, [sum, squares]) in sums.into_iter().enumerate() {
            let (old_mean, old_scale) = (self.mean[input], self.scale[input]);
            let mut mean = (sum / count) as f32;
            let mut deviation = (squares / count - (sum / count).powi(2)).max(0.0).sqrt() as f32;
            // A scale that grew while an input rests would blow up every change of its weights.
            if deviation < LEAST_DEVIATION {
                continue;
            }
            if old_scale > 0.0 {
                mean = old_mean + share * (mean - old_mean);
                deviation = (1.0 - share) / old_scale + share * deviation;
            }
            (self.mean[input], self.scale[input]) = (mean, 1.0 / deviation);
            for network in [&mut self.actor, &mut *critic].into_iter().filter(|_| !is_new) {
                let outputs = network.widths[1];
                let (weights, biases) = network.parameters.split_at_mut(width * outputs);
                for (weight, bias) in weights[input * outputs..][..outputs].iter_mut().zip(biases) {
                    *bias += *weight * (mean - old_mean) * old_scale;
                    *weight *= old_scale * deviation;
                }
            }
        }
    }
}

impl Slopes {
    fn add(mut self, other: Self) -> Self {
        for (sums, terms) in [
            (&mut self.actor, other.actor),
            (&mut self.critic, other.critic),
            (&mut self.noise, other.noise),
        ] {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        Self { divergence: self.divergence + other.divergence, ..self }
    }
}

impl Ppo {
    /// Starts from a brain, which may have learned something else before.
    pub fn new(brain: Actor, rng: &mut impl Rng) -> Self {
        let critic =
            Network::random([&[brain.shape().0], &CRITIC_LAYERS[..], &[1]].concat(), 0.5, rng);
        Self {
            brain,
            critic,
            baseline: 0.0,
            optimisers: Default::default(),
            rate: FIRST_RATE,
            updates: 0,
        }
    }

    /// What it has learned so far.
    pub fn actor(&self) -> &Actor {
        &self.brain
    }

    /// The former name of [`actor`](Self::actor).
    #[deprecated = "renamed to `actor`"]
    pub fn brain(&self) -> &Actor {
        self.actor()
    }

    /// Whether one that was read back is sound, and has this [`Actor::shape`].
    pub fn has_shape(&self, shape: (usize, usize)) -> bool {
        self.brain.is_consistent()
            && self.critic.is_consistent()
            && [self.brain.shape(), (self.critic.inputs(), self.critic.outputs())]
                == [shape, (shape.0, 1)]
    }

    /// Learns from what the present brain has done.
    pub fn update(
        &mut self,
        trajectories: &[Trajectory],
        settings: &PpoSettings,
        rng: &mut impl Rng,
    ) {
        if trajectories.iter().all(|trajectory| trajectory.decisions() == 0) {
            return;
        }
        self.updates += 1;
        // The first few batches of a new task must not wipe out the scales of the old one.
        let memory = (self.updates + 4).min(NORMALISER_MEMORY);
        self.brain.renormalise(&mut self.critic, trajectories, 1.0 / memory as f32);
        let mut batch = Batch::new(self, trajectories, settings);
        let (mut samples, mut divergence) = (std::mem::take(&mut batch.samples), 0.0);
        self.baseline += batch.mean_error;
        let minibatches = (samples.len() / settings.minibatch).max(1);
        let size = samples.len().div_ceil(minibatches).max(1);
        for _ in 0..settings.epochs {
            samples.shuffle(rng);
            let steps = samples.chunks(size).map(|samples| self.descend(&batch, samples, settings));
            divergence = steps.sum::<f32>() / minibatches as f32;
        }
        if settings.divergence > 0.0 {
            let change = (settings.divergence / divergence.max(1e-6)).powf(0.3).clamp(0.5, 1.2);
            self.rate = (self.rate * change).clamp(RATES[0], RATES[1]);
        }
    }

    /// Returns the divergence before the step.
    fn descend(&mut self, batch: &Batch, samples: &[Sample], settings: &PpoSettings) -> f32 {
        let weight = 1.0 / samples.len() as f32;
        let parts: Vec<_> = samples
            .par_chunks(ROWS_PER_TASK)
            .map(|part| self.slopes(batch, part, weight))
            .collect();
        let Some(mut slopes) = parts.into_iter().reduce(Slopes::add) else { return 0.0 };
        let [actor, critic, noise] = &mut self.optimisers;
        critic.descend(
            &mut self.critic.parameters,
            &slopes.critic,
            settings.critic_rate,
            CRITIC_DECAY,
        );
        if settings.divergence > 0.0 {
            actor.descend(&mut self.brain.actor.parameters, &slopes.actor, self.rate, ACTOR_DECAY);
            slopes.noise.iter_mut().for_each(|slope| *slope -= settings.entropy);
            noise.descend(&mut self.brain.log_noise, &slopes.noise, NOISE_RATE, 0.0);
        }
        slopes.divergence
    }

    /// The gradients of the clipped loss and the critic's, each sample with this weight.
    fn slopes(&self, batch: &Batch, samples: &[Sample], weight: f32) -> Slopes {
        let brain = &self.brain;
        let rows: Vec<_> = samples.iter().map(|sample| sample.row).collect();
        let inputs = batch.inputs.select(Axis(0), &rows);
        let critic = self.critic.gradient(inputs.view(), |values| {
            for (value, sample) in values.iter_mut().zip(samples) {
                *value = (*value + self.baseline - sample.value)
                    .clamp(-batch.largest_error, batch.largest_error)
                    * weight;
            }
        });
        let precisions: Vec<_> =
            brain.log_noise.iter().map(|log_noise| (-log_noise).exp()).collect();
        let log_noise: f32 = brain.log_noise.iter().sum();
        let (mut noise, mut divergence) = (vec![0.0; precisions.len()], 0.0);
        let actor = brain.actor.gradient(inputs.view(), |means| {
            for (mut row, sample) in means.rows_mut().into_iter().zip(samples) {
                let actions = batch.actions.row(sample.row);
                let mut squares = 0.0;
                for ((normal, action), precision) in row.iter_mut().zip(actions).zip(&precisions) {
                    *normal = (action - *normal) * precision;
                    squares += *normal * *normal;
                }
                let log_ratio = (-0.5 * squares - log_noise - sample.log_density).clamp(-5.0, 2.0);
                let ratio = log_ratio.exp();
                divergence += (ratio - 1.0 - log_ratio) * weight;
                let is_clipped = (ratio - 1.0) * sample.advantage.signum() > CLIP;
                let pull = if is_clipped { 0.0 } else { -sample.advantage * ratio * weight };
                for ((normal, noise), precision) in row.iter_mut().zip(&mut noise).zip(&precisions)
                {
                    *noise += pull * (*normal * *normal - 1.0);
                    *normal *= pull * precision;
                }
            }
        });
        Slopes { actor, critic, noise, divergence }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// A point far from the origin is steered towards 100. The second input is constant or `other`.
    fn episodes(brain: &Actor, other: f32, rng: &mut Pcg64Mcg) -> Vec<Trajectory> {
        let episode = |_| {
            let (mut trajectory, mut action) = (Trajectory::default(), [0.0]);
            let mut point: f32 = rng.random_range(90.0..110.0);
            for _ in 0..10 {
                let observation = [point, other * rng.random::<f32>()];
                brain.act(&observation, &mut action);
                let log_density = brain.explore(&mut action, rng);
                trajectory.decide(&observation, &action, log_density);
                point += action[0].clamp(-2.0, 2.0);
                trajectory.reward(-(point - 100.0).abs() / 20.0, 0.8);
            }
            trajectory
        };
        (0..100).map(episode).collect()
    }

    fn trained(rng: &mut Pcg64Mcg) -> Actor {
        let mut ppo = Ppo::new(Actor::random(2, &[16], 1, rng), rng);
        for _ in 0..80 {
            let settings = PpoSettings { minibatch: 128, ..PpoSettings::default() };
            ppo.update(&episodes(ppo.actor(), 0.0, rng), &settings, rng);
        }
        ppo.brain
    }

    fn action(brain: &Actor, observation: [f32; 2]) -> f32 {
        let mut action = [0.0];
        brain.act(&observation, &mut action);
        action[0]
    }

    #[test]
    fn it_learns_to_steer_and_a_file_keeps_that() {
        let brain = trained(&mut Pcg64Mcg::seed_from_u64(1));
        assert!(action(&brain, [94.0, 0.0]) > 1.5 && action(&brain, [106.0, 0.0]) < -1.5);
        let notes = [("about".to_owned(), "steering".to_owned())].into();
        let bytes = brain.to_safetensors(&notes);
        assert_eq!((Actor::from_safetensors(&bytes), Actor::notes(&bytes)), (Ok(brain), Ok(notes)));
    }

    #[test]
    fn new_statistics_change_no_action_even_for_an_input_that_was_constant() {
        let rng = &mut Pcg64Mcg::seed_from_u64(2);
        let before = trained(rng);
        let mut after = before.clone();
        after.renormalise(&mut before.actor.clone(), &episodes(&before, 7.0, rng), 0.5);
        assert!(after.scale[1] > 0.0 && after.scale[0] != before.scale[0]);
        assert!((action(&before, [97.0, 5.0]) - action(&after, [97.0, 5.0])).abs() < 1e-4);

        let scale = after.scale[1];
        after.renormalise(&mut before.actor.clone(), &episodes(&before, 0.0, rng), 0.5);
        assert_eq!(after.scale[1], scale, "an input that has come to rest keeps its scale");
    }
}
