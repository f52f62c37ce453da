//! The simulation state that physics, sensors and referee share.

pub mod foul_tracker;
pub mod sensor_state;

use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Part, RobotType, Vec2, Vec3};
use rabona_protocol::simspark::Command;
use rabona_protocol::{PlayerId, Side, TeamName};
use rand_pcg::Pcg64Mcg;

use self::foul_tracker::FoulTracker;
use self::sensor_state::SensorState;
use crate::command_queue::CommandQueue;
use crate::game::Game;
use crate::simspark::field::PITCH;
use crate::simspark::physics::Multibody;
use crate::simulator::RobotId;

/// A robot's state apart from its multibody.
#[derive(Clone, Debug)]
pub struct Robot {
    pub id: RobotId,
    pub robot_type: RobotType,
    pub player: Option<PlayerId>,
    pub commands: CommandQueue<Command>,
    /// Each robot has its own generator, so that its noise does not depend on who else is playing.
    pub rng: Pcg64Mcg,
    pub sensors: SensorState,
    pub foul_tracker: FoulTracker,
}

/// Robots are addressed by their index, which is valid until a robot is removed.
#[derive(Clone, Debug)]
pub struct SimulationState {
    /// A multibody for each robot, and then the ball.
    pub multibodies: Vec<Multibody>,
    /// In the order of their ids.
    pub robots: Vec<Robot>,
    pub teams: [Option<TeamName>; 2],
    pub game: Game,
}

impl Default for SimulationState {
    fn default() -> Self {
        let ball = Multibody::ball(Vector3::z() * PITCH.ball_radius);
        Self {
            multibodies: vec![ball],
            robots: Vec::new(),
            teams: [None; 2],
            game: Game::default(),
        }
    }
}

impl SimulationState {
    pub fn ball(&self) -> &Multibody {
        &self.multibodies[self.robots.len()]
    }

    pub fn ball_mut(&mut self) -> &mut Multibody {
        &mut self.multibodies[self.robots.len()]
    }

    pub fn ball_position(&self) -> Vec3<Field> {
        Vec3::from_raw(self.ball().position())
    }

    /// Where a robot's torso is.
    pub fn position(&self, index: usize) -> Vec3<Field> {
        Vec3::from_raw(self.multibodies[index].position())
    }

    pub fn ball_distance(&self, index: usize) -> f64 {
        self.position(index).xy().distance(self.ball_position().xy())
    }

    /// Every robot that is on a team.
    pub fn players(&self) -> impl Iterator<Item = (usize, PlayerId)> {
        self.robots.iter().enumerate().filter_map(|(index, robot)| Some((index, robot.player?)))
    }

    pub fn team(&self, side: Side) -> impl Iterator<Item = usize> {
        self.players().filter(move |(_, player)| player.side == side).map(|(index, _)| index)
    }

    pub fn find(&self, player: PlayerId) -> Option<usize> {
        self.robots.iter().position(|robot| robot.player == Some(player))
    }

    /// Gives each team the other's side. As on the server, no robot is moved or told.
    pub fn change_ends(&mut self) {
        self.game.has_changed_ends = !self.game.has_changed_ends;
        self.teams.reverse();
        self.game.score.reverse();
        for robot in &mut self.robots {
            if let Some(player) = &mut robot.player {
                player.side = player.side.opponent();
            }
            for message in robot.sensors.hearing.messages.iter_mut().flatten() {
                message.side = message.side.opponent();
            }
        }
    }

    pub fn reset_foul_trackers(&mut self) {
        for robot in &mut self.robots {
            robot.foul_tracker = FoulTracker::default();
        }
    }

    /// Moves a robot and stops it. With a heading, it is also set upright.
    pub fn teleport(&mut self, index: usize, position: Vec3<Field>, heading: Option<f64>) {
        let multibody = &mut self.multibodies[index];
        let pose = match heading {
            Some(heading) => Isometry3::new(position.raw(), Vector3::z() * heading),
            None => {
                Isometry3::from_parts(position.raw().into(), multibody.pose(Part::Torso).rotation)
            }
        };
        multibody.teleport(&pose);
    }

    /// Puts the ball on the ground, at rest.
    pub fn put_ball(&mut self, position: Vec2<Field>) {
        self.ball_mut().teleport(&position.with_z(PITCH.ball_radius).raw().into());
        self.ball_mut().set_velocity(Vector3::zeros(), Vector3::zeros());
    }
}
