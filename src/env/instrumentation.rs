//! What tasks do to an agent that a behaviour cannot.

use std::sync::Arc;

use crate::motion::{PolicyCommand, Repertoire};
use crate::skills::policy_runner::{Base, PolicyRunner};
use crate::skills::{Activity, Skills};

impl Skills {
    /// Swaps the motions in mid-episode. The new ones must have the policy that is playing.
    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.repertoire = repertoire;
    }

    /// Changes the distance of a learned kick that has begun.
    pub(crate) fn set_kick_distance(&mut self, request: f64) {
        if let Activity::Learned(PolicyRunner { base: Base::Kick { distance, .. }, .. }) =
            &mut self.activity
        {
            *distance = request;
        }
    }

    /// The name of the policy that plays, and its command.
    pub(crate) fn playing(&self) -> Option<(&'static str, PolicyCommand)> {
        self.runner().map(|runner| (runner.name, runner.command))
    }
}
