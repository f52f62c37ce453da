//! Which twin each robot has.

use std::io;
use std::net::SocketAddr;

use rabona_kinematics::Robot;

use crate::server::{Pace, Server};
use crate::settings::Settings;
use crate::simspark;
use crate::simulator::Simulator;

impl Server {
    /// [`bind`](Self::bind)s a new twin of the server that a robot plays on.
    pub fn for_robot(
        robot: Robot,
        settings: Settings,
        pace: Pace,
        agents: SocketAddr,
        monitors: SocketAddr,
    ) -> io::Result<Self> {
        match robot {
            Robot::Nao => Self::bind(simspark::Twin::new(settings), pace, agents, monitors),
        }
    }
}
