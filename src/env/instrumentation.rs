//! What tasks do to an agent that a behaviour cannot.

use std::sync::Arc;

use crate::agent::Agent;
use crate::body::Executor;
use crate::motion::PolicyCommand;
use crate::skills::{KickRequest, Repertoire};

impl<B, R: Executor + ?Sized> Agent<B, R> {
    /// Swaps the motions in mid-episode.
    pub(crate) fn set_repertoire(&mut self, repertoire: Arc<Repertoire>) {
        self.body.sequencer_mut().set_repertoire(repertoire);
        self.skills.capabilities = self.body.capabilities().into();
    }

    /// Orders a kick, or changes the request of a learned one that has begun.
    pub(crate) fn request_kick(&mut self, direction: f64, wanted: KickRequest) {
        self.body.sequencer_mut().request_kick(&mut self.skills, direction, wanted);
    }

    /// The name of the policy that plays, and its command.
    pub(crate) fn playing(&self) -> Option<(&'static str, PolicyCommand)> {
        self.body.sequencer().playing()
    }
}

impl<B, R: Executor> Agent<B, R> {
    /// Goes on with another player's behaviour and motions.
    pub(crate) fn take_after(&mut self, other: Self) {
        self.behaviour = other.behaviour;
        self.set_repertoire(other.body.sequencer().repertoire().clone());
    }
}
