//! A player as a function: percepts in, commands out.

use std::sync::Arc;

use rabona_protocol::{Pitch, TeamName};

use crate::body::{Body, Executor};
use crate::robots::DefaultBody;
use crate::skills::Repertoire;
use crate::soccer::{Behaviour, Skills, World};

/// Beliefs, orders, a behaviour and a robot's body. It has no socket, clock or thread of its own,
/// so it runs alike over TCP, inside the twin and from a recording.
#[derive(Clone, Debug)]
pub struct Agent<B, R: ?Sized = DefaultBody> {
    pub(crate) world: World,
    pub(crate) skills: Skills,
    pub(crate) behaviour: B,
    /// The last field, so that a reference can be unsized to `Agent<B, dyn Executor>`.
    pub(crate) body: R,
}

impl<B: Behaviour, R: Executor + ?Sized> Agent<B, R> {
    /// [`Self::act`] up to the policy's input, for those who run the policy themselves.
    pub(crate) fn observe(&mut self) {
        self.behaviour.think(&self.world, &mut self.skills);
        self.world.end_cycle();
        self.skills.end_thinking();
        self.body.observe(&self.world, &mut self.skills);
    }

    /// What the player is doing.
    pub fn skills(&self) -> &Skills {
        &self.skills
    }

    /// What the player believes.
    pub fn world(&self) -> &World {
        &self.world
    }
}

impl<B: Behaviour, R: Body> Agent<B, R> {
    /// A player of the robot type that `repertoire` is for.
    pub fn new(team: TeamName, repertoire: Arc<Repertoire>, pitch: Pitch, behaviour: B) -> Self {
        let world = World::new(team, repertoire.robot_type(), pitch, R::PROFILE);
        let body = R::new(repertoire, pitch);
        Self { world, skills: Skills::new(body.capabilities()), behaviour, body }
    }

    /// Takes in a percept. An agent that is late takes in several before it acts.
    pub fn perceive(&mut self, percept: &R::Percept<'_>) {
        self.body.perceive(percept, &mut self.world);
    }

    /// The reply to what has been perceived.
    pub fn act(&mut self) -> R::Command {
        self.observe();
        self.apply(None)
    }

    /// The rest of [`Self::act`], with this action, or else with that of the robot's own policy.
    pub(crate) fn apply(&mut self, action: Option<&[f32]>) -> R::Command {
        self.body.apply(action, &self.world, &mut self.skills)
    }

    /// See [`Body::use_fat_proxy`].
    pub(crate) fn use_fat_proxy(&mut self) -> bool {
        let is_possible = self.body.use_fat_proxy();
        self.skills.capabilities = self.body.capabilities().into();
        is_possible
    }
}
