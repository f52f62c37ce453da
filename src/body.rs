//! What a robot supplies to an agent: estimators that fill the [`World`], and an executor for the
//! orders in [`Skills`].

use std::fmt::Debug;
use std::sync::Arc;

use rabona_kinematics::RobotType;
use rabona_protocol::{Pitch, SyntaxError, TeamName, Unum};

use crate::skills::{Embodiment, Repertoire, Sequencer};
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
}

/// One kind of robot on its server.
pub trait Body: Executor + Clone + 'static {
    /// What the server sends in a cycle. The default holds nothing.
    type Percept<'a>: Default + PartialEq;
    /// The reply.
    type Command;

    const PROFILE: &'static Profile;
    const EMBODIMENT: &'static dyn Embodiment;
    /// What follows each command on the wire.
    const END_OF_TURN: &'static str;

    fn new(repertoire: Arc<Repertoire>, pitch: Pitch) -> Self;

    /// The message that has the server build the robot, if that comes before joining a team.
    fn scene_message(robot_type: RobotType) -> Option<String>;

    /// The message that joins a team. None if the server cannot choose the number.
    fn init_message(unum: Option<Unum>, team: &TeamName) -> Option<String>;

    /// Learns its number, which not every server tells.
    fn take_number(&mut self, _unum: Unum) {}

    /// Has orders become commands for the fat proxy from now on, and says whether that can be done.
    fn use_fat_proxy(&mut self) -> bool {
        false
    }

    /// The type that a message is most likely for.
    fn likely_type(message: &[u8]) -> RobotType;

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
