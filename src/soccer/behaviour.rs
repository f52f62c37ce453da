//! What decides a player's orders.

use std::fmt;

use super::{Skills, World};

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
pub struct BoxedBehaviour(Box<dyn CloneBehaviour>);

impl BoxedBehaviour {
    pub(crate) fn new(behaviour: impl Behaviour + Clone + Send + Sync + 'static) -> Self {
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
