//! The Nao on rcssserver3d.

mod estimator;
mod speech;

use std::sync::Arc;

use estimator::Estimator;
use rabona_protocol::{Command, Percept, Pitch};

use crate::body::{Body, Executor, PolicyInput};
use crate::motion::Repertoire;
use crate::skills::NaoExecutor;
use crate::soccer::{Capabilities, Skills, World};

/// The estimators and the executor of one Nao.
#[derive(Clone, Debug)]
pub struct Nao {
    estimator: Estimator,
    pub(crate) executor: NaoExecutor,
}

impl Nao {
    pub(crate) fn new(repertoire: Arc<Repertoire>, pitch: Pitch) -> Self {
        let estimator = Estimator::new(repertoire.robot_type().model(), pitch);
        Self { estimator, executor: NaoExecutor::new(repertoire) }
    }
}

impl Executor for Nao {
    fn capabilities(&self) -> Capabilities {
        self.executor.capabilities()
    }

    fn observe(&mut self, world: &World, skills: &mut Skills) {
        self.executor.observe(world, skills);
    }

    fn policy_input(&self) -> Option<PolicyInput<'_>> {
        self.executor.policy_input()
    }
}

impl Body for Nao {
    type Percept<'a> = Percept<'a>;
    type Command = Command;

    fn perceive(&mut self, percept: &Percept<'_>, world: &mut World) {
        self.estimator.perceive(percept, world);
    }

    fn apply(&mut self, action: Option<&[f32]>, world: &World, skills: &mut Skills) -> Command {
        let mut command = self.executor.apply(action, world, skills);
        speech::speak(world, skills, &mut command);
        if let Some(pose) = command.beam() {
            self.estimator.note_beam(pose, world.pitch());
        }
        command
    }
}
