//! Fits a [`ValueNetwork`] to noisy targets by least squares.

use rand::Rng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::network::Network;
use crate::ppo::{Adam, BLOCK_ROWS, Pass};
use crate::value::ValueNetwork;

const MINIBATCH: usize = 8 * BLOCK_ROWS;
const WEIGHT_DECAY: f32 = 0.01;

/// What a network is to learn from one row of features.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// The features.
    pub row: &'a [f32],
    /// A row that chance might have chosen instead. With it, only the difference between the two
    /// is fitted, so what they share cannot be taken for a cause of the target.
    pub control: Option<&'a [f32]>,
    /// The value that followed.
    pub target: f32,
}

/// A network in training, and the running mean of its weights, which is much less noisy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Regression {
    network: Network,
    adam: Adam,
    mean: ValueNetwork,
}

impl ValueNetwork {
    /// One whose values are all near zero, with hidden layers of these widths.
    pub fn random(inputs: usize, hidden: &[usize], rng: &mut impl Rng) -> Self {
        Self(Network::random([&[inputs], hidden, &[1]].concat(), 0.001, rng))
    }
}

impl Regression {
    /// Goes on from this network.
    pub fn new(start: ValueNetwork) -> Self {
        Self { network: start.0.clone(), adam: Adam::default(), mean: start }
    }

    /// The mean of the latest weights.
    pub fn result(&self) -> &ValueNetwork {
        &self.mean
    }

    /// Whether one that was deserialised is sound, and takes rows of this many features.
    pub fn has_inputs(&self, inputs: usize) -> bool {
        self.mean.has_inputs(inputs)
            && self.network.is_consistent()
            && self.network.widths == self.mean.0.widths
    }

    /// One pass over the examples in a random order. Returns the share of the targets' mean square
    /// that it explained, each before it learned from it.
    pub fn fit(&mut self, examples: &mut [Example<'_>], rate: f32, rng: &mut impl Rng) -> f64 {
        examples.shuffle(rng);
        let (mut pass, mut gradient) = (Pass::default(), vec![0.0; self.network.parameters.len()]);
        let (mut unexplained, mut total) = (0.0, 0.0);
        for minibatch in examples.chunks(MINIBATCH) {
            gradient.fill(0.0);
            let transposed = self.network.transposed_weights();
            for block in minibatch.chunks(BLOCK_ROWS) {
                let inputs = pass.new_inputs();
                let rows = block.iter().flat_map(|it| [it.row].into_iter().chain(it.control));
                rows.for_each(|row| inputs.extend_from_slice(row));
                let mut outputs = pass.forward(&self.network);
                for example in block {
                    // Half of a difference has the same least squares as a value itself.
                    let weights: &[f32] =
                        if example.control.is_some() { &[0.5, -0.5] } else { &[1.0] };
                    let own = outputs.split_off_mut(..weights.len()).expect("each row has a value");
                    let error =
                        own.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>()
                            - example.target;
                    for (slope, weight) in own.iter_mut().zip(weights) {
                        *slope = weight * error / MINIBATCH as f32;
                    }
                    unexplained += f64::from(error * error);
                    total += f64::from(example.target * example.target);
                }
                pass.backward(&self.network, &transposed, &mut gradient);
            }
            self.adam.step(&mut self.network.parameters, &gradient, rate, WEIGHT_DECAY);
        }
        if total > 0.0 { 1.0 - unexplained / total } else { 0.0 }
    }

    /// Moves the [result](Self::result) by a share of the way to the present weights.
    pub fn average(&mut self, share: f32) {
        for (mean, weight) in self.mean.0.parameters.iter_mut().zip(&self.network.parameters) {
            *mean += share * (weight - *mean);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    /// The target is the first feature, which is chosen by chance, plus twice the second, which is given.
    fn slopes(has_control: bool) -> [f32; 2] {
        let rng = &mut Pcg64Mcg::seed_from_u64(1);
        let mut regression = Regression::new(ValueNetwork::random(2, &[16], rng));
        let pairs = Vec::from_iter((0..20_000).map(|_| {
            let given = rng.random_range(-1.0..1.0);
            [(); 2].map(|()| [rng.random_range(-1.0..1.0), given])
        }));
        let mut examples = Vec::from_iter(pairs.iter().map(|[row, control]| Example {
            row,
            control: has_control.then_some(control),
            target: row[0] + 2.0 * row[1],
        }));
        for _ in 0..20 {
            regression.fit(&mut examples, 0.003, rng);
            regression.average(0.3);
        }
        let mut values = [0.0; 4];
        let rows = [[0.5, 0.0], [-0.5, 0.0], [0.0, 0.5], [0.0, -0.5]];
        regression.result().evaluate(&rows, &mut values);
        [values[0] - values[1], values[2] - values[3]]
    }

    #[test]
    fn it_finds_the_effects_and_with_a_control_only_that_of_the_choice() {
        let ([chosen, given], [controlled, left_out]) = (slopes(false), slopes(true));
        assert!((chosen - 1.0).abs() < 0.1 && (given - 2.0).abs() < 0.1, "{chosen}, {given}");
        assert!((controlled - 1.0).abs() < 0.1 && left_out.abs() < 0.5, "{controlled}, {left_out}");
    }
}
