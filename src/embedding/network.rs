//! The file of a skill's or a team's policy, as the agent plays it.

use std::path::Path;

use anyhow::Result;
use rabona_learning::Actor;

use crate::document::Place;
use crate::motion::Policy;
use crate::team::policy::{OUTPUTS, TeamPolicy};
use crate::util::files::write_atomically;

#[derive(Debug)]
pub struct Network {
    place: Place,
    bytes: Vec<u8>,
    actor: Actor,
    /// An older file may have spare ones.
    outputs: usize,
}

impl Network {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(Place::file(path.display()), TeamPolicy::read_bytes(path)?)
    }

    /// From the bytes of such a file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::new(Place::file("the model"), bytes.to_vec())
    }

    fn new(place: Place, bytes: Vec<u8>) -> Result<Self> {
        let (actor, outputs) = if TeamPolicy::is_in(&bytes) {
            (TeamPolicy::parse(&place, &bytes)?.actor, OUTPUTS)
        } else {
            let Policy { actor, spec, .. } = Policy::parse(&place, &bytes)?;
            (actor, spec.outputs())
        };
        Ok(Self { place, bytes, actor, outputs })
    }

    pub fn is_for_team(&self) -> bool {
        TeamPolicy::is_in(&self.bytes)
    }

    pub(super) fn of_skill(&self) -> Result<Policy> {
        Ok(Policy::parse(&self.place, &self.bytes)?)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_atomically(path, &self.bytes)
    }

    /// The size of an observation.
    pub fn inputs(&self) -> usize {
        self.actor.shape().0
    }

    /// The mean action.
    pub fn act(&self, observation: &[f32]) -> Vec<f32> {
        let mut action = vec![0.0; self.actor.shape().1];
        self.actor.act(observation, &mut action);
        action.truncate(self.outputs);
        action
    }
}
