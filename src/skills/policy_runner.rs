//! A policy at the controls.

use std::sync::Arc;

use rabona_kinematics::{BodySide, Joints};

use crate::motion::{
    ACTIONS, Action, KICK, Limbs, Observation, Policy, PolicyCommand, Repertoire, Stepper, Swing,
};
use crate::world::World;

/// What the policy corrects.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub enum Base {
    Steps(Stepper),
    /// A kick over a distance and in a direction, which no later order changes.
    Kick {
        swing: Swing,
        distance: f64,
        direction: f64,
    },
}

#[derive(Clone, Debug)]
pub struct PolicyRunner {
    pub name: &'static str,
    policy: Arc<Policy>,
    pub base: Base,
    pub command: PolicyCommand,
    /// For how many steps the robot has been asked to stand, and nearly does.
    pub calm_steps: u32,
}

impl PolicyRunner {
    pub fn new(name: &'static str, repertoire: &Repertoire, base: Base) -> Self {
        Self {
            name,
            policy: repertoire.policies[name].clone(),
            base,
            command: PolicyCommand::default(),
            calm_steps: 0,
        }
    }

    pub fn is_kicking(&self) -> bool {
        self.name == KICK
    }

    pub fn lifting_foot(&self) -> Option<BodySide> {
        if let Base::Steps(stepper) = &self.base { stepper.lifting_foot() } else { None }
    }

    /// The step that another policy would go on with, if this is a moment to hand over.
    pub fn handover(&self) -> Option<Stepper> {
        match &self.base {
            Base::Steps(stepper) => stepper.lifting_foot().map(|_| *stepper),
            Base::Kick { swing, .. } => swing.last_step(),
        }
    }

    /// Moves the targets on by one cycle. `explore` may vary the action.
    pub fn advance(
        &mut self,
        limbs: Limbs<'_>,
        world: &World,
        targets: &mut Joints<f64>,
        explore: impl FnOnce(&Policy, &Observation, &mut Action),
    ) {
        let observation = match &self.base {
            Base::Steps(stepper) => stepper.observe(&self.command, limbs, world),
            Base::Kick { swing, .. } => swing.observe(&self.command, limbs, world),
        };
        let mut action = [0.0; ACTIONS];
        self.policy.actor.act(&observation, &mut action);
        explore(&self.policy, &observation, &mut action);
        match &mut self.base {
            Base::Steps(stepper) => stepper.advance(world.robot_type().model(), &action, targets),
            Base::Kick { swing, .. } => swing.advance(&action, targets),
        }
    }

    #[cfg(feature = "lab")]
    pub fn reload(&mut self, repertoire: &Repertoire) {
        self.policy = repertoire.policies[self.name].clone();
    }
}
