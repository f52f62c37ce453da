//! The state of the learned skill that is playing.

use rabona_kinematics::{BodySide, Joints, RobotType};

use super::kick::KickRequest;
use crate::motion::joint_targets::{observe_unmirrored, set_targets};
use crate::motion::{Action, KICK, Limbs, Observation, PolicyCommand, Stepper, Swing};
use crate::soccer::World;

/// The motion that the policy adds its residual to.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub enum Base {
    Steps(Stepper),
    /// A kick, whose request and direction no later order changes.
    Kick {
        swing: Swing,
        request: KickRequest,
        direction: f64,
    },
    /// None: the policy's outputs are the joint targets.
    Joints,
}

#[derive(Clone, Debug)]
pub struct PolicyRunner {
    pub name: &'static str,
    pub base: Base,
    pub command: PolicyCommand,
    /// For how many steps the robot has been asked to stand, and nearly does.
    pub calm_steps: u32,
}

impl PolicyRunner {
    pub fn new(name: &'static str, base: Base) -> Self {
        Self { name, base, command: PolicyCommand::default(), calm_steps: 0 }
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
            Base::Joints => None,
        }
    }

    /// The policy's input for this cycle.
    pub fn observe(&self, limbs: Limbs<'_>, world: &World) -> Observation {
        match &self.base {
            Base::Steps(stepper) => stepper.observe(&self.command, limbs, world),
            Base::Kick { swing, .. } => swing.observe(&self.command, limbs, world),
            Base::Joints => observe_unmirrored(&self.command, limbs, world),
        }
    }

    /// Advances the base motion by one cycle, and adds the policy's output to the joint targets.
    pub fn apply(&mut self, action: &Action, robot_type: RobotType, targets: &mut Joints<f64>) {
        match &mut self.base {
            Base::Steps(stepper) => stepper.advance(robot_type, action, targets),
            Base::Kick { swing, .. } => swing.advance(action, targets),
            Base::Joints => set_targets(action, targets),
        }
    }
}
