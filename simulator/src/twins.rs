//! Which twin each robot has.

use std::io;
use std::net::SocketAddr;

use rabona_kinematics::{Joints, Part, Robot, RobotType, nao};

use crate::server::{Pace, Server};
use crate::settings::Settings;
use crate::simulator::Simulator;
use crate::{mujoco, simspark};

/// The pairs of parts that would be a self-collision foul in a robot with these joint angles.
/// The T1's referee has no such foul.
pub fn self_collisions(robot_type: RobotType, angles: &Joints<f64>) -> Vec<[Part; 2]> {
    match robot_type.robot() {
        Robot::Nao => nao::self_collision::self_collisions(robot_type, angles),
        Robot::T1 => Vec::new(),
    }
}

impl Server {
    /// [`bind`](Self::bind)s a new twin of the server that a robot plays on.
    pub fn for_robot(
        robot: Robot,
        settings: Settings,
        pace: Pace,
        agents: SocketAddr,
        monitors: SocketAddr,
    ) -> io::Result<Self> {
        settings
            .check(robot)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        match robot {
            Robot::Nao => Self::bind(simspark::Twin::new(settings), pace, agents, monitors),
            Robot::T1 => Self::bind(mujoco::Twin::new(settings), pace, agents, monitors),
        }
    }
}
