//! A policy in training explores, and its decisions are kept for the learner.

use std::sync::Arc;

use rabona_learning::Trajectory;
use rand_pcg::Pcg64Mcg;

use super::policy_runner::{Base, PolicyRunner};
use super::{Activity, Recovery, Skills};
use crate::motion::{Action, Observation, Policy, PolicyCommand, Repertoire};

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

/// What trials need besides.
impl Skills {
    pub(crate) fn recovery(&self) -> &Recovery {
        &self.recovery
    }

    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        if let Activity::Learned(runner) = &mut self.activity {
            runner.reload(&repertoire);
        }
        self.repertoire = repertoire;
    }

    /// Changes how far a learned kick that has begun is asked to go.
    pub(crate) fn set_kick_distance(&mut self, request: f64) {
        if let Activity::Learned(PolicyRunner { base: Base::Kick { distance, .. }, .. }) =
            &mut self.activity
        {
            *distance = request;
        }
    }

    /// The policy that plays, and what it is asked.
    pub(crate) fn playing(&self) -> Option<(&'static str, PolicyCommand)> {
        self.runner().map(|runner| (runner.name, runner.command))
    }
}
