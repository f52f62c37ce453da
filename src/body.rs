//! What a robot supplies to an agent: estimators that fill the [`World`], and an executor for the
//! orders in [`Skills`].

use std::fmt::Debug;
use std::sync::Arc;

use rabona_protocol::{Pitch, SyntaxError};

pub(crate) use crate::skills::PolicyInput;
use crate::skills::{Repertoire, Sequencer};
use crate::soccer::{Capabilities, Profile, Skills, World};

/// The part of a [`Body`] that names no wire format, so that it can be used through `dyn`.
pub trait Executor: Debug + Send + Sync {
    fn sequencer(&self) -> &Sequencer;

    fn sequencer_mut(&mut self) -> &mut Sequencer;

    /// What the robot can do with its present motions.
    fn capabilities(&self) -> Capabilities {
        self.sequencer().repertoire().capabilities()
    }

    /// The first half of a cycle: chooses what plays, and builds its policy's input.
    fn observe(&mut self, world: &World, skills: &mut Skills);

    /// Between [`Self::observe`] and [`Body::apply`], if a policy plays.
    fn policy_input(&self) -> Option<PolicyInput<'_>> {
        self.sequencer().policy_input()
    }
}

/// One kind of robot on its server.
pub trait Body: Executor + Clone + 'static {
    /// What the server sends in a cycle.
    type Percept<'a>;
    /// The reply.
    type Command;

    const PROFILE: &'static Profile;

    fn new(repertoire: Arc<Repertoire>, pitch: Pitch) -> Self;

    fn parse(message: &[u8]) -> Result<Self::Percept<'_>, SyntaxError>;

    /// Appends a command's text.
    fn write(command: &Self::Command, out: &mut Vec<u8>);

    /// Updates the beliefs. No percept may be skipped.
    fn perceive(&mut self, percept: &Self::Percept<'_>, world: &mut World);

    /// The second half of a cycle, with this action, or else with that of the robot's own policy.
    fn apply(
        &mut self,
        action: Option<&[f32]>,
        world: &World,
        skills: &mut Skills,
    ) -> Self::Command;
}
