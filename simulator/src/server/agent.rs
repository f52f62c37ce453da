//! An agent's connection.

use std::task::Context;
use std::time::Duration;

use rabona_protocol::{Request, RequestError, SyntaxError};

use super::connection::{Connection, Disconnect};
use crate::state::RobotId;
use crate::twin::Twin;

/// As on rcssserver3d, an agent need not send `syn` for its first percepts.
const GRACE_PERCEPTS: u32 = 5;
/// How long a sync server waits for an answer to each of those.
const GRACE_TIMEOUT: Duration = Duration::from_secs(1);
/// A sync server drops an agent that keeps it waiting for longer.
const SYN_TIMEOUT: Duration = Duration::from_secs(5);
/// Any server drops a connection that has asked for no robot by then.
const SCENE_TIMEOUT: Duration = Duration::from_secs(30);

/// All times are readings of the server's clock.
#[derive(Debug)]
pub struct Agent {
    pub connection: Connection,
    pub robot: Option<RobotId>,
    is_on_team: bool,
    /// What it has sent in this cycle.
    request: Request,
    percepts_sent: u32,
    /// When it connected, and later when it was last sent a percept.
    waiting_since: Duration,
    owes_answer: bool,
    has_sent_proxy_command: bool,
}

impl Agent {
    pub fn new(connection: Connection, now: Duration) -> Self {
        Self {
            connection,
            robot: None,
            is_on_team: false,
            request: Request::default(),
            percepts_sent: 0,
            waiting_since: now,
            owes_answer: false,
            has_sent_proxy_command: false,
        }
    }

    /// Reads the messages that have arrived.
    pub fn poll(&mut self, context: &mut Context<'_>) -> Result<(), Disconnect> {
        self.connection.poll(context, |message| {
            let outcome = self.request.read(message);
            self.owes_answer &= !self.request.syn && self.percepts_sent > GRACE_PERCEPTS;
            // A client that starts with garbage is no agent at all.
            let is_agent = self.robot.is_some() || self.request.scene.is_some();
            match outcome {
                Err(RequestError::Syntax(error @ SyntaxError::Garbled(_))) if is_agent => {
                    Ok(Some(error))
                }
                outcome => Ok(outcome.map(|()| None)?),
            }
        })
    }

    pub fn wants_robot(&self) -> bool {
        self.robot.is_none() && self.request.scene.is_some()
    }

    /// Until when a sync server waits for this agent, if it does.
    pub fn deadline(&self) -> Option<Duration> {
        let timeout = if self.percepts_sent > GRACE_PERCEPTS { SYN_TIMEOUT } else { GRACE_TIMEOUT };
        self.owes_answer.then_some(self.waiting_since + timeout)
    }

    pub fn check_timeouts(&self, is_sync: bool, now: Duration) -> Result<(), Disconnect> {
        let owes_syn = is_sync && self.owes_answer && self.percepts_sent > GRACE_PERCEPTS;
        if owes_syn && now >= self.waiting_since + SYN_TIMEOUT {
            Err(Disconnect::Stalled("no (syn) for 5 s"))
        } else if self.robot.is_none() && now >= self.waiting_since + SCENE_TIMEOUT {
            Err(Disconnect::Stalled("no (scene) for 30 s"))
        } else {
            Ok(())
        }
    }

    /// Passes this cycle's messages to the twin.
    pub fn deliver(&mut self, twin: &mut Twin) -> Result<(), Disconnect> {
        let request = std::mem::take(&mut self.request);
        self.connection.begin_cycle();
        let Some(robot) = self.robot else {
            self.robot = request.scene.map(|robot_type| twin.spawn(robot_type));
            // Unlike the real server, we keep an `init` that came with the `scene`.
            self.request.init = request.init;
            return Ok(());
        };
        if !twin.contains(robot) {
            return Err(Disconnect::Killed);
        }
        twin.act(robot, &request.command);
        let address = self.connection.address;
        if request.command.proxy().is_some() && !self.has_sent_proxy_command {
            self.has_sent_proxy_command = true;
            tracing::warn!("{address} sends commands for the fat proxy, which a server ignores");
        }
        if let Some((unum, team)) = request.init.filter(|_| !self.is_on_team) {
            match twin.enrol(robot, unum, team) {
                Ok(player) => {
                    tracing::info!("{team} {} has joined on the {}", player.unum, player.side);
                    self.is_on_team = true;
                }
                Err(refusal) => tracing::warn!("{address} cannot join {team}: {refusal}"),
            }
        }
        Ok(())
    }

    pub fn send_percept(&mut self, twin: &mut Twin, now: Duration) -> Result<(), Disconnect> {
        let Some(robot) = self.robot else { return Ok(()) };
        self.percepts_sent = self.percepts_sent.saturating_add(1);
        self.waiting_since = now;
        self.owes_answer = true;
        self.connection.send(|out| twin.sense(robot).write(out))
    }
}
