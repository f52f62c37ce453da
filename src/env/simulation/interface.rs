//! What tasks and games can do, alike on a twin and on a server.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Robot, RobotType, Vec2, Vec3};
use rabona_protocol::{Pitch, PlayMode, PlayerId, Side, Snapshot, TrainerCommand, Unum};
use rabona_simulator::Refusal;

use super::truth::Truth;
use crate::agent::Agent;
use crate::body::Executor;
use crate::env::debug_state::DebugState;
use crate::motion::Action;
use crate::skills::Repertoire;
use crate::soccer::{Behaviour, BoxedBehaviour, Skills};
use crate::tactics::TacticsParameters;
use crate::team::Team;

/// A reset holds a robot in the air for this many frames, and lets it settle for as many again.
const RESET_FRAMES: usize = 10;
/// It is held with its torso this much higher than its legs are long, in metres.
const HOLD_HEIGHT: f64 = 0.11;

/// An agent of any robot, with any behaviour.
pub(crate) type AnyAgent = Agent<BoxedBehaviour, dyn Executor>;

/// A robot's action by its index, or none to have it run its own policy.
pub type ActionOf<'a> = &'a mut dyn FnMut(usize) -> Option<Action>;

/// Robots whose agents run in this thread, on a twin or on a server.
///
/// Robots are named by their index, in the order in which they joined. Methods without one mean the first.
pub(crate) trait Simulation {
    fn robots(&self) -> usize;

    fn player_id(&self, robot: usize) -> PlayerId;

    fn agent_at(&self, robot: usize) -> &AnyAgent;

    fn agent_of(&mut self, robot: usize) -> &mut AnyAgent;

    /// Those of its [`Setup`](super::Setup).
    fn tactics(&self) -> TacticsParameters;

    /// As of the last frame. Games do not keep it, and have the [`snapshot`](Self::snapshot).
    fn truth_of(&self, robot: usize) -> Truth;

    /// What a monitor shows of the last frame.
    fn snapshot(&self) -> &Snapshot;

    fn command(&mut self, command: TrainerCommand);

    /// The first half of a cycle, up to the policies' inputs. Calling it again changes nothing.
    fn observe(&mut self) -> Result<()>;

    /// The second half of a cycle. Says whether it has ended a frame.
    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool>;

    /// What only a twin in this thread can do, if this is one.
    fn scene(&mut self) -> Option<&mut dyn Scene>;

    /// Plays to the end of the frame, with the robots' own policies.
    fn play_frame(&mut self) -> Result<()> {
        loop {
            self.observe()?;
            if self.apply(&mut |_| None)? {
                return Ok(());
            }
        }
    }

    /// Plays a frame, and returns the first robot's truth.
    fn advance(&mut self) -> Result<Truth> {
        self.play_frame().map(|()| self.truth_of(0))
    }

    /// Lets a behaviour give the first robot its orders, and plays a frame.
    fn advance_with(&mut self, behaviour: &mut dyn Behaviour) -> Result<Truth> {
        let agent = self.agent();
        behaviour.think(&agent.world, &mut agent.skills);
        self.advance()
    }

    fn agent(&mut self) -> &mut AnyAgent {
        self.agent_of(0)
    }

    fn skills(&mut self) -> &mut Skills {
        &mut self.agent().skills
    }

    /// The input of the named policy, if that is what plays for the robot in this cycle.
    fn observation(&self, robot: usize, policy: &str) -> Option<&[f32]> {
        let input = self.agent_at(robot).body.sequencer().policy_input()?;
        (input.name == policy).then_some(input.observation)
    }

    /// What a player believes and intends, if its agent runs here.
    fn debug_state(&self, player: PlayerId) -> Option<DebugState> {
        let agent = self.agent_at((0..self.robots()).find(|&it| self.player_id(it) == player)?);
        Some(agent.skills().debug_state(agent.world()))
    }

    /// Gives every robot of a side other motions.
    fn set_repertoire(&mut self, side: Side, repertoire: &Arc<Repertoire>) {
        for robot in 0..self.robots() {
            if self.player_id(robot).side == side {
                self.agent_of(robot).set_repertoire(repertoire.clone());
            }
        }
    }

    fn pitch(&self) -> Pitch {
        *self.agent_at(0).world().pitch()
    }

    fn robot_type(&self) -> RobotType {
        self.agent_at(0).world().robot_type()
    }

    fn robot(&self) -> Robot {
        self.robot_type().robot()
    }

    /// A place by the touch line, for a ball that is not to be met.
    fn aside(&self, x: f64) -> Vec2<Field> {
        Vec2::new(x, self.pitch().width / 2.0 - 0.5)
    }

    fn can_push(&mut self) -> bool {
        self.scene().is_some()
    }

    /// Changes a robot's velocity, in m/s, unless this is a server.
    fn push(&mut self, robot: usize, change: Vec2<Field>) {
        self.scene().into_iter().for_each(|scene| scene.add_velocity(robot, change.with_z(0.0)));
    }

    fn roll_ball(&mut self, position: Vec2<Field>, velocity: Vec2<Field>) {
        let position = Some(position.with_z(self.pitch().ball_radius));
        self.command(TrainerCommand::MoveBall { position, velocity: Some(velocity.with_z(0.0)) });
    }

    /// Has the robot stand at a pose in open play, whatever it was doing.
    fn reset(&mut self, pose: Pose<Field>, ball: Vec2<Field>) -> Result<Truth> {
        self.reset_robots(&[(0, pose)], ball)
    }

    /// [`Self::reset`] for several robots at once.
    fn reset_robots(&mut self, poses: &[(usize, Pose<Field>)], ball: Vec2<Field>) -> Result<Truth> {
        // The clock must never reach half time.
        self.command(TrainerCommand::SetClock(0.0));
        // A ball that the last episode left in a goal or out would make a referee stop play again.
        self.roll_ball(ball, Vec2::zero());
        self.command(TrainerCommand::SetMode(PlayMode::PlayOn));
        let height = self.robot_type().model().leg_length() + HOLD_HEIGHT;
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
                });
            }
            self.advance()?;
        }
        self.roll_ball(ball, Vec2::zero());
        for _ in 0..RESET_FRAMES {
            self.advance()?;
        }
        self.advance()
    }
}

/// A simulation on a twin in this thread. A clone goes on exactly as the original would, behaviours included.
pub(crate) trait Scene: Simulation + fmt::Debug + Send + Sync {
    fn boxed(&self) -> Box<dyn Scene>;

    /// Adds one of a team's players, and returns its index. The first team plays on the left.
    fn add(&mut self, team: &Team, unum: Unum) -> Result<usize, Refusal>;

    /// Draws all further noise from another seed.
    fn reseed(&mut self, seed: u64);

    /// In m/s.
    fn add_velocity(&mut self, robot: usize, change: Vec3<Field>);

    fn ball_velocity(&self) -> Vec3<Field>;

    /// Where the ball will come to rest if no robot touches it.
    fn predict_ball_rest(&self) -> Vec2<Field>;

    /// Stops simulating the robots. No further episode can be played.
    fn follow_only_the_ball(&mut self);

    /// Has a side go on with this team's behaviours and motions.
    fn substitute(&mut self, side: Side, team: &Team);
}

impl Clone for Box<dyn Scene> {
    fn clone(&self) -> Self {
        self.as_ref().boxed()
    }
}
