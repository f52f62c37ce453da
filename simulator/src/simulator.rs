//! What the twins of all servers can do.

use std::fmt::Debug;

use rabona_kinematics::frames::{Body, Field, Torso};
use rabona_kinematics::{Part, Robot, RobotType, Transform, Vec3};
use rabona_protocol::{Foul, PlayMode, PlayerId, Snapshot, TeamName, TrainerCommand, Unum};

use crate::line_up::Refusal;
use crate::settings::Settings;

/// In metres or m/s. It is far beyond the walls, and keeps the physics finite.
const LONGEST_TRAINER_VECTOR: f64 = 1e4;
/// In seconds. A later clock would be too coarse to count cycles.
const LATEST_CLOCK: f64 = 1e9;

/// A robot in a [`Simulator`]. An id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RobotId(pub(crate) u64);

/// The twin of a server: a pitch with a ball, robots and a referee, as a value.
///
/// A cycle is [`sense`](Self::sense) and [`act`](Self::act) for each robot, and then
/// [`step`](Self::step). As on the server, the reply to percept n first shows in percept n + 2.
///
/// # Panics
/// Methods that take a [`RobotId`] panic if that robot has left.
pub trait Simulator: Clone + Debug + Send + Sync + 'static {
    /// The robot that it simulates.
    const ROBOT: Robot;
    /// What a robot perceives in a cycle.
    type Percept<'a>;
    /// What it replies.
    type Command: Copy + Debug + Default + Send + Sync;

    /// An empty pitch before the kick-off.
    fn new(settings: Settings) -> Self;

    /// Reseeds the noise of sensors and beams, so that clones of one state can differ.
    fn reseed(&mut self, seed: u64);

    /// Builds a robot without a team. The type must be one of [`Self::ROBOT`].
    fn spawn(&mut self, robot_type: RobotType) -> RobotId;

    /// Puts a robot on a team. The first team plays on the left.
    /// Without a number, the robot gets the lowest that is free.
    fn enrol(
        &mut self,
        robot: RobotId,
        unum: Option<Unum>,
        team: TeamName,
    ) -> Result<PlayerId, Refusal>;

    /// Takes a robot off the pitch, if it is still there, and frees its number.
    fn remove(&mut self, robot: RobotId);

    /// Whether a robot is still on the pitch. The trainer can take it off.
    fn contains(&self, robot: RobotId) -> bool;

    /// A robot's present side and number, if it is on the pitch and on a team.
    fn player(&self, robot: RobotId) -> Option<PlayerId>;

    /// What a robot perceives, rounded as on the wire. Call it once a cycle.
    fn sense(&mut self, robot: RobotId) -> Self::Percept<'_>;

    /// [`sense`](Self::sense) into an empty percept, which saves copying a large one.
    fn sense_into<'a>(&'a mut self, robot: RobotId, percept: &mut Self::Percept<'a>) {
        *percept = self.sense(robot);
    }

    /// Submits a robot's reply to this cycle's percept.
    fn act(&mut self, robot: RobotId, command: &Self::Command);

    /// Advances by one cycle.
    fn step(&mut self);

    /// Applies a trainer command.
    ///
    /// It ignores commands for an absent player and those that only concern a server's connections.
    /// It logs and ignores one with a number that is not finite, or a vector of length 10,000 or more.
    fn apply(&mut self, command: TrainerCommand);

    /// Adds to the velocity of all a robot's parts, in m/s. No server has such a command.
    fn push(&mut self, robot: RobotId, change: Vec3<Field>);

    /// Seconds since the twin was made.
    fn now(&self) -> f64;

    /// The play mode.
    fn mode(&self) -> PlayMode;

    /// Where the ball's centre is.
    fn ball(&self) -> Vec3<Field>;

    /// The ball's velocity, in m/s.
    fn ball_velocity(&self) -> Vec3<Field>;

    /// Where a robot's torso is.
    fn torso(&self, robot: RobotId) -> Transform<Torso, Field> {
        Transform::from_raw(self.part(robot, Part::Torso).raw())
    }

    /// Where a part of a robot is.
    fn part(&self, robot: RobotId, part: Part) -> Transform<Body, Field>;

    /// Whether a robot's parts overlap so that the referee would punish it.
    fn collides_with_itself(&self, robot: RobotId) -> bool;

    /// What a monitor would show, with the fouls of the last step.
    fn snapshot(&self) -> Snapshot;

    /// The fouls that were called after the last step.
    fn fouls(&self) -> &[Foul];
}

/// Whether a command would keep the simulation finite. If not, it logs a warning.
pub fn is_in_range(command: &TrainerCommand) -> bool {
    let is_short = |vector: Vec3<Field>| vector.length() < LONGEST_TRAINER_VECTOR;
    let is_in_range = match *command {
        TrainerCommand::MovePlayer { position, heading, .. } => {
            is_short(position) && heading.is_none_or(f64::is_finite)
        }
        TrainerCommand::PlacePlayer { torso, .. } => {
            is_short(torso.origin()) && torso.rotation().coords.iter().all(|part| part.is_finite())
        }
        TrainerCommand::MoveBall { position, velocity } => {
            position.is_none_or(is_short) && velocity.is_none_or(is_short)
        }
        TrainerCommand::SetClock(clock) => (0.0..LATEST_CLOCK).contains(&clock),
        _ => true,
    };
    if !is_in_range {
        tracing::warn!("ignored a trainer command with a number out of range: {command:?}");
    }
    is_in_range
}
