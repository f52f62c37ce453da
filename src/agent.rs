//! A player as a function: percepts in, commands out.

use std::sync::Arc;

use rabona_protocol::{Command, Percept, Pitch, TeamName};

use crate::motion::Repertoire;
use crate::skills::Skills;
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

/// A world model, a behaviour and skills. It has no socket, clock or thread of its own, so it runs
/// alike over TCP, inside the twin and from a recording.
#[derive(Clone, Debug)]
pub struct Agent<B> {
    pub(crate) world: World,
    pub(crate) skills: Skills,
    behaviour: B,
}

impl<B: Behaviour> Agent<B> {
    /// A player whose body is the one that `repertoire` is for.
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

    /// The answer to what has been perceived.
    pub fn act(&mut self) -> Command {
        self.behaviour.think(&self.world, &mut self.skills);
        self.world.end_cycle();
        self.skills.act(&self.world)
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
