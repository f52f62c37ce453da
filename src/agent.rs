//! A player as a function: percepts in, commands out.

use std::fmt;
use std::sync::Arc;

use rabona_protocol::{Command, Percept, Pitch, TeamName};

use crate::motion::{Action, Repertoire};
use crate::skills::Skills;
use crate::skills::execution::PendingCycle;
use crate::world::World;

/// How one player plays soccer. A team is one such value for each player.
pub trait Behaviour {
    /// Gives the orders for this cycle.
    fn think(&mut self, world: &World, skills: &mut Skills);
}

impl<F: FnMut(&World, &mut Skills)> Behaviour for F {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        self(world, skills);
    }
}

trait CloneBehaviour: Behaviour + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn CloneBehaviour>;
}

impl<B: Behaviour + Clone + Send + Sync + 'static> CloneBehaviour for B {
    fn clone_boxed(&self) -> Box<dyn CloneBehaviour> {
        Box::new(self.clone())
    }
}

/// Any behaviour that can be cloned, with its state.
pub(crate) struct BoxedBehaviour(Box<dyn CloneBehaviour>);

impl BoxedBehaviour {
    pub fn new(behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
        Self(Box::new(behaviour))
    }
}

impl Behaviour for BoxedBehaviour {
    fn think(&mut self, world: &World, skills: &mut Skills) {
        self.0.think(world, skills);
    }
}

impl Clone for BoxedBehaviour {
    fn clone(&self) -> Self {
        Self(self.0.clone_boxed())
    }
}

impl fmt::Debug for BoxedBehaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("BoxedBehaviour")
    }
}

/// A world model, a behaviour and skills. It has no socket, clock or thread of its own, so it runs
/// alike over TCP, inside the twin and from a recording.
#[derive(Clone, Debug)]
pub struct Agent<B> {
    pub(crate) world: World,
    pub(crate) skills: Skills,
    behaviour: B,
}

impl<B: Behaviour> Agent<B> {
    /// A player of the robot type that `repertoire` is for.
    pub fn new(team: TeamName, repertoire: Arc<Repertoire>, pitch: Pitch, behaviour: B) -> Self {
        Self {
            world: World::new(team, repertoire.robot_type(), pitch),
            skills: Skills::new(repertoire),
            behaviour,
        }
    }

    /// Takes in a percept. An agent that is late takes in several before it acts.
    pub fn perceive(&mut self, percept: &Percept<'_>) {
        self.world.perceive(percept);
    }

    /// The reply to what has been perceived.
    pub fn act(&mut self) -> Command {
        let cycle = self.observe();
        self.apply(&cycle, None)
    }

    /// [`Self::act`] up to the policy's input, for those who run the policy themselves.
    pub(crate) fn observe(&mut self) -> PendingCycle {
        self.behaviour.think(&self.world, &mut self.skills);
        self.world.end_cycle();
        self.skills.observe(&self.world)
    }

    /// The rest of [`Self::act`], with this action, or else with that of the robot's own policy.
    pub(crate) fn apply(&mut self, cycle: &PendingCycle, action: Option<Action>) -> Command {
        let action = action.unwrap_or_else(|| self.skills.infer(cycle));
        let command = self.skills.apply(cycle, &action, &self.world);
        if let Some(pose) = command.beam() {
            self.world.note_beam(pose);
        }
        command
    }

    /// Goes on with another player's behaviour and motions.
    #[cfg(feature = "lab")]
    pub(crate) fn take_after(&mut self, other: Self) {
        (self.behaviour, self.skills.repertoire) = (other.behaviour, other.skills.repertoire);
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
