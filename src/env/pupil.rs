//! A policy in training explores, and its decisions are kept for the learner.

use rabona_learning::Trajectory;
use rand_pcg::Pcg64Mcg;

use crate::motion::{Action, Observation, Policy};

#[derive(Clone, Debug)]
pub struct Pupil {
    /// The policy's name.
    pub name: &'static str,
    pub rng: Pcg64Mcg,
    pub trajectory: Trajectory,
}

impl Pupil {
    pub fn explore(&mut self, policy: &Policy, observation: &Observation, action: &mut Action) {
        let log_density = policy.actor.explore(action, &mut self.rng);
        self.trajectory.decide(observation, action, log_density);
    }
}
