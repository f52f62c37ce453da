//! One of our robots alone on a pitch, on the twin or on a server, under a trial's orders.

mod server;
mod twin;

use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2, Vec3};
use rabona_protocol::{Pitch, PlayMode, PlayerId, Side, TeamName, TrainerCommand, Unum};
pub use twin::TwinArena;

use crate::agent::{Agent, Behaviour};
use crate::env::torso_tracker::FRAME_SECONDS;
use crate::motion::Repertoire;
use crate::skills::Skills;
use crate::world::World;

pub const PLAYER: PlayerId = PlayerId { side: Side::Left, unum: Unum::new(9).unwrap() };

fn team() -> TeamName {
    "Rabona".parse().expect("the name is plain")
}

/// An arena on the server that a command starts, or else on the twin.
pub fn open_arena(
    server: Option<&str>,
    repertoire: Arc<Repertoire>,
    seed: u64,
) -> Result<Box<dyn Arena>> {
    Ok(match server {
        Some(command) => Box::new(server::ServerArena::start(command, repertoire)?),
        None => Box::new(TwinArena::new(repertoire, seed)),
    })
}

/// Leaves all orders to the trial.
#[derive(Clone, Debug)]
pub struct Obedient;

impl Behaviour for Obedient {
    fn think(&mut self, _: &World, _: &mut Skills) {}
}

/// What is really so. Trials judge by it; the agent never sees it.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub torso: Transform<Torso, Field>,
    pub ball: Vec3<Field>,
    /// Whether the referee would have punished the robot for it during the frame.
    pub has_self_collision: bool,
}

pub trait Arena {
    fn agent(&mut self) -> &mut Agent<Obedient>;

    fn command(&mut self, command: TrainerCommand) -> Result<()>;

    /// Plays the two cycles of a monitor frame.
    fn advance(&mut self) -> Result<Truth>;

    /// Likewise, under a behaviour's orders.
    fn advance_with(&mut self, behaviour: &mut dyn Behaviour) -> Result<Truth> {
        let agent = self.agent();
        behaviour.think(&agent.world, &mut agent.skills);
        self.advance()
    }

    /// Changes the robot's velocity, in m/s, and says whether this arena can.
    fn push(&mut self, _change: Vec2<Field>) -> bool {
        false
    }

    /// Says that only the ball matters from now on. No further trial can be played here.
    fn follow_only_the_ball(&mut self) {}

    /// Where the ball will come to rest if the robot leaves it alone, if this arena can tell.
    fn foresee_ball(&self) -> Option<Vec2<Field>> {
        None
    }

    fn skills(&mut self) -> &mut Skills {
        &mut self.agent().skills
    }

    fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) -> Result<()> {
        let position = Some(position.with_z(Pitch::LEAGUE.ball_radius));
        self.command(TrainerCommand::MoveBall { position, velocity: Some(velocity.with_z(0.0)) })
    }

    /// Has the robot stand at a pose in open play, whatever it was doing.
    fn reset(&mut self, pose: Pose<Field>, ball: Vec2<Field>) -> Result<Truth> {
        // The clock must never reach half time.
        self.command(TrainerCommand::SetClock(0.0))?;
        // A ball that the last trial left in a goal or out would have a referee stop play again.
        self.roll_ball(ball, Vec2::zero())?;
        self.command(TrainerCommand::SetMode(PlayMode::PlayOn))?;
        let height = self.agent().world().robot_type().model().leg_length() + 0.11;
        let hold = TrainerCommand::MovePlayer {
            player: PLAYER,
            position: pose.position.with_z(height),
            heading: Some(pose.heading),
        };
        self.skills().limit_speed(f64::INFINITY);
        // In open play a beam only brings the joints into the standing pose.
        self.skills().beam(pose);
        for _ in 0..(0.4 / FRAME_SECONDS) as usize {
            self.command(hold)?;
            self.advance()?;
        }
        self.roll_ball(ball, Vec2::zero())?;
        for _ in 0..(0.4 / FRAME_SECONDS) as usize {
            self.advance()?;
        }
        self.advance()
    }
}
