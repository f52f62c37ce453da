//! The Nao on rcssserver3d.

mod control;
mod embodiment;
mod estimator;
mod fat_proxy;
mod gait;
mod profile;
mod self_collision;
mod speech;
mod stepper;

use std::sync::Arc;

pub(crate) use control::JointController;
#[cfg(feature = "lab")]
pub(crate) use control::STOP_MARGIN;
use embodiment::NaoEmbodiment;
use estimator::Estimator;
use fat_proxy::FatProxy;
use gait::Gait;
use rabona_kinematics::nao::self_collision::deepest_overlap;
use rabona_kinematics::{Joint, Joints, RobotType};
use rabona_protocol::simspark::{Command, Percept, SYN, init_message, scene_message};
use rabona_protocol::{Pitch, SyntaxError, TeamName, Unum};

use crate::body::{Body, Executor};
use crate::skills::{Embodiment, Repertoire, ScriptedGait, Sequencer};
use crate::soccer::{Capabilities, Profile, Skills, World};

/// The estimators and the executor of one Nao.
#[derive(Clone, Debug)]
pub struct Nao {
    estimator: Estimator,
    sequencer: Sequencer,
    gait: Gait,
    controller: JointController,
    /// With one, orders become commands for the fat proxy, and not for motors.
    proxy: Option<FatProxy>,
}

impl Executor for Nao {
    fn sequencer(&self) -> &Sequencer {
        &self.sequencer
    }

    fn sequencer_mut(&mut self) -> &mut Sequencer {
        &mut self.sequencer
    }

    fn capabilities(&self) -> Capabilities {
        let own = self.sequencer.repertoire().capabilities();
        if self.proxy.is_some() { FatProxy::capabilities(own) } else { own }
    }

    fn observe(&mut self, world: &World, skills: &mut Skills) {
        if self.proxy.is_none() {
            let joints = self.controller.predict(world.angles());
            self.sequencer.observe(&mut self.gait, joints, world, skills);
        }
    }
}

impl Body for Nao {
    type Percept<'a> = Percept<'a>;
    type Command = Command;

    const PROFILE: &'static Profile = &profile::PROFILE;
    const EMBODIMENT: &'static dyn Embodiment = &NaoEmbodiment;
    const END_OF_TURN: &'static str = SYN;

    fn new(repertoire: Arc<Repertoire>, pitch: Pitch) -> Self {
        let (robot_type, model) = (repertoire.robot_type(), repertoire.robot_type().model());
        let gait = Gait::new(model, Joints::default());
        // These build their tables on first use, which a cycle must not wait for.
        stepper::advance(robot_type, gait.step(), &[], &mut Joints::default());
        deepest_overlap(robot_type, &Joints::default(), 0.0);
        Self {
            estimator: Estimator::new(model, pitch),
            sequencer: Sequencer::new(repertoire),
            gait,
            controller: JointController::new(model),
            proxy: None,
        }
    }

    fn scene_message(robot_type: RobotType) -> Option<String> {
        Some(scene_message(robot_type))
    }

    fn init_message(unum: Option<Unum>, team: &TeamName) -> Option<String> {
        Some(init_message(unum, team) + SYN)
    }

    fn use_fat_proxy(&mut self) -> bool {
        self.proxy.get_or_insert_default();
        true
    }

    fn likely_type(message: &[u8]) -> RobotType {
        let has_toes = Percept::parse(message).is_ok_and(|it| it.angles[Joint::LeftToe].is_some());
        RobotType::NAO[if has_toes { 4 } else { 0 }]
    }

    fn parse(message: &[u8]) -> Result<Percept<'_>, SyntaxError> {
        Percept::parse(message)
    }

    fn write(command: &Command, out: &mut Vec<u8>) {
        command.write(out);
    }

    fn perceive(&mut self, percept: &Percept<'_>, world: &mut World) {
        self.estimator.perceive(percept, world);
    }

    fn apply(&mut self, action: Option<&[f32]>, world: &World, skills: &mut Skills) -> Command {
        let Self { sequencer, gait, controller, .. } = self;
        let mut command = Command::default();
        if let Some(proxy) = &mut self.proxy {
            command = proxy.command(sequencer.repertoire(), world, skills);
        } else {
            let (targets, beam) = sequencer.apply(action, gait, controller.angles(), world, skills);
            controller.drive(targets, &mut command);
            beam.into_iter().for_each(|pose| command.set_beam(pose));
        }
        speech::speak(world, skills, &mut command);
        if let Some(pose) = command.beam() {
            self.estimator.note_beam(pose, world.pitch());
        }
        command
    }
}
