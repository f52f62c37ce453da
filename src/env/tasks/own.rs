//! A user's drill as a task.

use anyhow::Result;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::{Measures, Summary};
use crate::env::arena::Arena;
use crate::env::drill::{AnyDrill, FALLS, SELF_COLLISIONS, Trial};

#[derive(Debug)]
pub struct OwnTask {
    /// Also that of its motion or policy.
    pub name: &'static str,
    pub drill: Box<dyn AnyDrill>,
    pub measures: Vec<(&'static str, Summary)>,
}

impl OwnTask {
    pub fn new(name: &'static str, drill: Box<dyn AnyDrill>) -> Self {
        let common = [
            ("success_rate", Summary::Mean),
            (FALLS, Summary::Total),
            (SELF_COLLISIONS, Summary::Total),
        ];
        let measures = drill.measures().iter().map(|&name| (name, Summary::Median)).chain(common);
        Self { name, measures: measures.collect(), drill }
    }

    pub fn trial(&self, arena: &mut dyn Arena, rng: &mut Pcg64Mcg) -> Result<Measures> {
        let mut trial = Trial::begin(self.drill.as_ref(), arena, Pcg64Mcg::from_rng(rng), 1.0)?;
        while !trial.is_over() {
            trial.advance(arena)?;
        }
        let mut measures = trial.score.measures;
        let is_clean =
            [FALLS, SELF_COLLISIONS].iter().all(|name| measures.get(name).unwrap_or(0.0) == 0.0);
        measures.add("success_rate", is_clean);
        self.drill.measures().iter().for_each(|name| measures.add(name, 0));
        Ok(measures)
    }
}
