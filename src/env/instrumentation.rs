//! What tasks do to an agent that a behaviour cannot.

use std::sync::Arc;

use crate::motion::{PolicyCommand, Repertoire};
use crate::skills::policy_runner::{Base, PolicyRunner};
use crate::skills::{Activity, Kick, KickRequest, Skills};

impl Skills {
    /// Swaps the motions in mid-episode. The new ones must have the policy that is playing.
    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.repertoire = repertoire;
    }

    /// Orders a kick, or changes the request of a learned one that has begun.
    pub(crate) fn request_kick(&mut self, direction: f64, wanted: KickRequest) {
        match &mut self.activity {
            Activity::Learned(PolicyRunner { base: Base::Kick { request, .. }, .. }) => {
                *request = wanted
            }
            _ => self.kick_with(Kick::on_request(&self.repertoire, wanted), direction),
        }
    }

    /// The name of the policy that plays, and its command.
    pub(crate) fn playing(&self) -> Option<(&'static str, PolicyCommand)> {
        self.runner().map(|runner| (runner.name, runner.command))
    }
}
