//! The Booster T1 on the MuJoCo server.

mod arms;
mod control;
mod embodiment;
mod estimator;
mod profile;
mod speech;
mod stance;

use std::sync::Arc;

use control::{Ankles, MotorController};
use embodiment::T1Embodiment;
use estimator::Estimator;
use rabona_kinematics::RobotType;
use rabona_protocol::mujoco::{Command, Percept, init_message};
use rabona_protocol::{Pitch, SyntaxError, TeamName, Unum};
use speech::Transceiver;
use stance::Stance;

use crate::body::{Body, Executor};
use crate::skills::{Embodiment, Repertoire, Sequencer};
use crate::soccer::{Profile, Skills, World};

/// The estimators and the executor of one Booster T1. `Scenario::<T1>` plays with it.
#[derive(Clone, Debug)]
pub struct T1 {
    estimator: Estimator,
    sequencer: Sequencer,
    stance: Stance,
    transceiver: Transceiver,
    controller: MotorController,
}

impl Executor for T1 {
    fn sequencer(&self) -> &Sequencer {
        &self.sequencer
    }

    fn sequencer_mut(&mut self) -> &mut Sequencer {
        &mut self.sequencer
    }

    fn observe(&mut self, world: &World, skills: &mut Skills) {
        self.sequencer.observe(&mut self.stance, self.controller.state(), world, skills);
    }
}

impl Body for T1 {
    type Percept<'a> = Percept<'a>;
    type Command = Command;

    const PROFILE: &'static Profile = &profile::PROFILE;
    const EMBODIMENT: &'static dyn Embodiment = &T1Embodiment;
    const END_OF_TURN: &'static str = "";

    fn new(repertoire: Arc<Repertoire>, _: Pitch) -> Self {
        Self {
            estimator: Estimator::default(),
            controller: MotorController::new(repertoire.robot_type().model()),
            sequencer: Sequencer::new(repertoire),
            stance: Stance::default(),
            transceiver: Transceiver::default(),
        }
    }

    fn scene_message(_: RobotType) -> Option<String> {
        None
    }

    fn init_message(unum: Option<Unum>, team: &TeamName) -> Option<String> {
        Some(init_message(unum?, team))
    }

    fn take_number(&mut self, unum: Unum) {
        self.estimator.unum = Some(unum);
    }

    fn likely_type(_: &[u8]) -> RobotType {
        RobotType::T1
    }

    fn parse(message: &[u8]) -> Result<Percept<'_>, SyntaxError> {
        Percept::parse(message)
    }

    fn write(command: &Command, out: &mut Vec<u8>) {
        command.write(out);
    }

    fn perceive(&mut self, percept: &Percept<'_>, world: &mut World) {
        self.estimator.perceive(percept, world);
        self.controller.perceive(percept, world.angles());
        percept.heard.iter().for_each(|heard| self.transceiver.hear(heard, world));
    }

    fn apply(&mut self, action: Option<&[f32]>, world: &World, skills: &mut Skills) -> Command {
        let Self { sequencer, stance, controller, .. } = self;
        let ankles =
            if sequencer.policy_input().is_some() { Ankles::Compliant } else { Ankles::Stiff };
        let (targets, beam) = sequencer.apply(action, stance, world.angles(), world, skills);
        let mut command = Command::default();
        controller.drive(targets, ankles, &mut command);
        beam.into_iter().for_each(|pose| command.set_beam(pose, world.game().side()));
        self.transceiver.speak(world, skills, &mut command);
        command
    }
}
