//! The four networks in training, and one step of policy iteration on them.

use std::collections::VecDeque;

use rabona_learning::{Example, Regression, ValueNetwork};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::config::TacticsConfig;
use super::experience::{ByNetwork, Experience, Table};
use super::frame::CRITIC_FEATURES;
use crate::tactics::values::{KICK_FEATURES, PLACE_FEATURES, Values};
use crate::util::statistics::derive_seed;

const LAYERS: [usize; 2] = [32, 32];
/// A game has few kicks, so each is learned from this often.
const KICK_EPOCHS: usize = 3;
/// The kicks of so many of the latest games on the twin are kept, for each side that learned.
const KEPT_TWIN_GAMES: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct Learner {
    regressions: ByNetwork<Regression>,
    /// They are dear, and tell what the abstract game gets wrong.
    twin_kicks: VecDeque<Table>,
    updates: u64,
}

impl Learner {
    /// From these values, or from nothing.
    pub fn new(start: Option<&Values>, rng: &mut impl Rng) -> Self {
        let mut from = |start: Option<&ValueNetwork>, inputs| {
            Regression::new(
                start.cloned().unwrap_or_else(|| ValueNetwork::random(inputs, &LAYERS, rng)),
            )
        };
        let regressions = ByNetwork {
            kicks: from(start.map(|values| &values.kicks), KICK_FEATURES),
            places: from(start.map(|values| &values.places), PLACE_FEATURES),
            critic: from(None, CRITIC_FEATURES),
            baseline: from(None, CRITIC_FEATURES),
        };
        Self { regressions, twin_kicks: VecDeque::new(), updates: 0 }
    }

    pub fn is_consistent(&self) -> bool {
        let ByNetwork { kicks, places, critic, baseline } = &self.regressions;
        kicks.has_inputs(KICK_FEATURES)
            && places.has_inputs(PLACE_FEATURES)
            && [critic, baseline].iter().all(|it| it.has_inputs(CRITIC_FEATURES))
            && self.twin_kicks.iter().all(|table| table.has_width(KICK_FEATURES))
    }

    pub fn networks(&self) -> ByNetwork<ValueNetwork> {
        let ByNetwork { kicks, places, critic, baseline } = &self.regressions;
        let [kicks, places, critic, baseline] =
            [kicks, places, critic, baseline].map(|it| it.result().clone());
        ByNetwork { kicks, places, critic, baseline }
    }

    /// Learns from abstract games and from those on the twin. Returns the share of the targets that
    /// the networks for kicks and for places explain.
    pub fn update(
        &mut self,
        games: [&[&Experience]; 2],
        config: &TacticsConfig,
        seed: u64,
    ) -> [f64; 2] {
        let [abstract_games, twin_games] = games;
        self.updates += 1;
        self.twin_kicks.extend(twin_games.iter().map(|game| game.kicks.clone()));
        self.twin_kicks.drain(..self.twin_kicks.len().saturating_sub(KEPT_TWIN_GAMES));
        let all = |table: fn(&Experience) -> &Table| {
            Vec::from_iter(games.into_iter().flatten().flat_map(|game| table(game).examples()))
        };
        let twin_kicks = (0..config.twin_weight).flat_map(|_| &self.twin_kicks);
        let kicks = abstract_games.iter().map(|game| &game.kicks).chain(twin_kicks);
        let kicks: Vec<Example<'_>> = kicks.flat_map(Table::examples).collect();
        // The first games' results, which the critics know nothing of yet, soon count for little.
        let share = config.averaging.max(3.0 / (self.updates as f64 + 3.0)) as f32;
        let ByNetwork { kicks: of_kicks, places, critic, baseline } = &mut self.regressions;
        let jobs = [
            (places, all(|game| &game.places), 1, share),
            (of_kicks, kicks, KICK_EPOCHS, share),
            (critic, all(|game| &game.critic), 1, share.max(0.3)),
            (baseline, all(|game| &game.baseline), 1, share.max(0.3)),
        ];
        let fits = jobs.into_par_iter().enumerate().map(
            |(index, (regression, mut examples, epochs, share))| {
                let rng = &mut Pcg64Mcg::seed_from_u64(derive_seed(seed, index as u64));
                let fit = |_| regression.fit(&mut examples, config.learning_rate as f32, rng);
                let explained = Vec::from_iter((0..epochs).map(fit))[0];
                regression.average(share);
                explained
            },
        );
        let explained: Vec<_> = fits.collect();
        [explained[1], explained[0]]
    }
}
