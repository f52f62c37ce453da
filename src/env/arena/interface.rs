//! What a task can do, alike on the twin and on a server.

use anyhow::Result;
use rabona_kinematics::frames::{Field, Torso};
use rabona_kinematics::{Pose, Transform, Vec2, Vec3};
use rabona_protocol::{Foul, FoulKind, Pitch, PlayMode, PlayerId, TrainerCommand};

use crate::agent::Agent;
use crate::soccer::{Behaviour, BoxedBehaviour, Skills};
use crate::tactics::TacticsParameters;

/// A reset holds a robot in the air for so many frames, and lets it settle for as many again.
const RESET_FRAMES: usize = 10;
/// It is held with its torso this much higher than its legs are long, in metres.
const HOLD_HEIGHT: f64 = 0.11;

/// Ground truth about one robot and the ball. Tasks judge by it; the agent never sees it.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub torso: Transform<Torso, Field>,
    pub ball: Vec3<Field>,
    /// Whether the referee would have called a self-collision during the last frame.
    pub has_self_collision: bool,
    /// Whether the referee is removing it for running into an opponent.
    pub has_charged: bool,
}

/// Whether the player has been called for charging.
pub(super) fn has_charged(fouls: &[Foul], player: PlayerId) -> bool {
    fouls.iter().any(|foul| foul.player == player && foul.kind == FoulKind::Charging)
}

/// Robots are named by their index. Methods without one mean the first.
pub trait Arena {
    fn robots(&self) -> usize;

    fn player_id(&self, robot: usize) -> PlayerId;

    /// Those of its [`Setup`](super::Setup).
    fn tactics(&self) -> TacticsParameters;

    fn agent_of(&mut self, robot: usize) -> &mut Agent<BoxedBehaviour>;

    /// As of the last frame.
    fn truth_of(&self, robot: usize) -> Truth;

    fn command(&mut self, command: TrainerCommand) -> Result<()>;

    /// Plays the two cycles of a monitor frame.
    fn advance(&mut self) -> Result<Truth>;

    /// Whether [`Self::push`] works. A server has nothing like it.
    fn can_push(&self) -> bool {
        false
    }

    /// Changes a robot's velocity, in m/s.
    fn push(&mut self, _robot: usize, _change: Vec2<Field>) {}

    /// Lets the arena stop simulating the robots. No further episode can be played in it.
    fn follow_only_the_ball(&mut self) {}

    /// Where the ball will come to rest if no robot touches it, if this arena can tell.
    fn predict_ball_rest(&self) -> Option<Vec2<Field>> {
        None
    }

    fn agent(&mut self) -> &mut Agent<BoxedBehaviour> {
        self.agent_of(0)
    }

    fn skills(&mut self) -> &mut Skills {
        &mut self.agent().skills
    }

    /// Lets a behaviour give its orders, and plays a frame.
    fn advance_with(&mut self, behaviour: &mut dyn Behaviour) -> Result<Truth> {
        let agent = self.agent();
        behaviour.think(&agent.world, &mut agent.skills);
        self.advance()
    }

    fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) -> Result<()> {
        let position = Some(position.with_z(Pitch::LEAGUE.ball_radius));
        self.command(TrainerCommand::MoveBall { position, velocity: Some(velocity.with_z(0.0)) })
    }

    /// Has the robot stand at a pose in open play, whatever it was doing.
    fn reset(&mut self, pose: Pose<Field>, ball: Vec2<Field>) -> Result<Truth> {
        self.reset_robots(&[(0, pose)], ball)
    }

    /// [`Self::reset`] for several robots at once.
    fn reset_robots(&mut self, poses: &[(usize, Pose<Field>)], ball: Vec2<Field>) -> Result<Truth> {
        // The clock must never reach half time.
        self.command(TrainerCommand::SetClock(0.0))?;
        // A ball that the last episode left in a goal or out would make a referee stop play again.
        self.roll_ball(ball, Vec2::zero())?;
        self.command(TrainerCommand::SetMode(PlayMode::PlayOn))?;
        let height = self.agent().world().robot_type().model().leg_length() + HOLD_HEIGHT;
        for &(robot, pose) in poses {
            let skills = &mut self.agent_of(robot).skills;
            skills.limit_speed(f64::INFINITY);
            // In open play a beam only brings the joints into the standing pose.
            skills.beam(pose);
        }
        for _ in 0..RESET_FRAMES {
            for &(robot, pose) in poses {
                self.command(TrainerCommand::MovePlayer {
                    player: self.player_id(robot),
                    position: pose.position.with_z(height),
                    heading: Some(pose.heading),
                })?;
            }
            self.advance()?;
        }
        self.roll_ball(ball, Vec2::zero())?;
        for _ in 0..RESET_FRAMES {
            self.advance()?;
        }
        self.advance()
    }
}
