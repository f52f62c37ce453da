//! rcssserver3d's dialogue with an agent: `scene`, `init`, and then replies that end in `(syn)`.

use rabona_protocol::simspark::{Request, RequestError};

use super::twin::Twin;
use crate::server::{Disconnect, Seat, Served, Session};
use crate::simulator::RobotId;

#[derive(Debug, Default)]
pub struct NaoSession {
    /// What the agent has sent in this cycle.
    request: Request,
    has_sent_proxy_command: bool,
}

impl Served for Twin {
    type Session = NaoSession;
}

impl Session for NaoSession {
    type Twin = Twin;
    const NEVER_JOINED: &'static str = "no (scene) for 30 s";

    fn read(&mut self, message: &[u8]) -> Result<(), Disconnect> {
        self.request.read(message).map_err(|error| match error {
            RequestError::Syntax(error) => Disconnect::Syntax(error),
            error => Disconnect::Request(error.into()),
        })
    }

    fn has_ended_turn(&mut self) -> bool {
        std::mem::take(&mut self.request.syn)
    }

    fn asks_for_robot(&self) -> bool {
        self.request.scene.is_some()
    }

    fn deliver(&mut self, seat: &mut Seat, twin: &mut Twin) -> Result<(), Disconnect> {
        let request = std::mem::take(&mut self.request);
        let Some(robot) = seat.robot else {
            seat.robot = request.scene.map(|robot_type| twin.spawn(robot_type));
            // Unlike the real server, we keep an `init` that came with the `scene`.
            self.request.init = request.init;
            return Ok(());
        };
        twin.act(robot, &request.command);
        let address = seat.address;
        if request.command.proxy().is_some() && !self.has_sent_proxy_command {
            self.has_sent_proxy_command = true;
            tracing::warn!("{address} sends commands for the fat proxy, which a server ignores");
        }
        if let Some((unum, team)) = request.init.filter(|_| seat.starting_side.is_none()) {
            match twin.enrol(robot, unum, team) {
                Ok(player) => seat.note_joined(twin, player),
                Err(refusal) => tracing::warn!("{address} cannot join {team}: {refusal}"),
            }
        }
        Ok(())
    }

    fn write_percept(twin: &mut Twin, robot: RobotId, out: &mut Vec<u8>) {
        twin.sense(robot).write(out);
    }
}
