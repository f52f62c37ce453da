//! What tasks do to an agent that a behaviour cannot.

use std::sync::Arc;

use crate::agent::Agent;
use crate::body::Executor;
use crate::motion::{PolicyCommand, Repertoire};
use crate::skills::policy_runner::{Base, PolicyRunner};
use crate::skills::{Activity, KickRequest};

impl<B> Agent<B> {
    /// Swaps the motions in mid-episode. The new ones must have the policy that is playing.
    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.body.executor.repertoire = repertoire;
        self.skills.capabilities = self.body.capabilities().into();
    }

    /// Goes on with another player's behaviour and motions.
    pub(crate) fn take_after(&mut self, other: Self) {
        self.behaviour = other.behaviour;
        self.set_repertoire(other.body.executor.repertoire);
    }

    /// Orders a kick, or changes the request of a learned one that has begun.
    pub(crate) fn request_kick(&mut self, direction: f64, wanted: KickRequest) {
        match &mut self.body.executor.activity {
            Activity::Learned(PolicyRunner { base: Base::Kick { request, .. }, .. }) => {
                *request = wanted
            }
            _ => {
                let mut kick = self.skills.capabilities.kick_over(wanted.distance);
                kick.flight.is_low = wanted.is_low && kick.is_learned();
                self.skills.kick_with(kick, direction)
            }
        }
    }

    /// The name of the policy that plays, and its command.
    pub(crate) fn playing(&self) -> Option<(&'static str, PolicyCommand)> {
        self.body.executor.runner().map(|runner| (runner.name, runner.command))
    }
}
