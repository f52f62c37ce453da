//! An agent's connection.

use std::task::Context;
use std::time::Duration;

use rabona_protocol::{ReplyTimer, Request, RequestError, Side, SyntaxError};

use super::connection::{Connection, Disconnect};
use super::missed_replies::MissedReplies;
use crate::state::RobotId;
use crate::twin::Twin;

/// Any server drops a connection that has asked for no robot by then.
const SCENE_TIMEOUT: Duration = Duration::from_secs(30);

/// All times are readings of the server's clock.
#[derive(Debug)]
pub struct Agent {
    pub connection: Connection,
    pub robot: Option<RobotId>,
    /// The side on which its team began, once it is on one.
    starting_side: Option<Side>,
    /// What it has sent in this cycle.
    request: Request,
    connected_at: Duration,
    timer: ReplyTimer,
    missed_replies: u64,
    has_sent_proxy_command: bool,
}

impl Agent {
    pub fn new(connection: Connection, now: Duration) -> Self {
        Self {
            connection,
            robot: None,
            starting_side: None,
            request: Request::default(),
            connected_at: now,
            timer: ReplyTimer::default(),
            missed_replies: 0,
            has_sent_proxy_command: false,
        }
    }

    /// Reads the messages that have arrived.
    pub fn poll(&mut self, context: &mut Context<'_>, now: Duration) -> Result<(), Disconnect> {
        self.connection.poll(context, |message| {
            let outcome = self.request.read(message);
            let has_syn = std::mem::take(&mut self.request.syn);
            self.timer.message_received(has_syn || self.timer.is_in_handshake(), now);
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
        self.timer.deadline()
    }

    /// Ends a sync server's wait for this agent. Only one that has hung is dropped.
    pub fn stop_waiting(&mut self, now: Duration, tally: &MissedReplies) -> Result<(), Disconnect> {
        if self.timer.go_on() {
            self.starting_side.into_iter().for_each(|side| tally.add(side));
            self.missed_replies += 1;
            if self.missed_replies.is_power_of_two() {
                let (address, count) = (self.connection.address, self.missed_replies);
                tracing::info!("the game goes on without a reply from {address} ({count} so far)");
            }
        }
        match self.timer.has_hung(now) {
            true => Err(Disconnect::Stalled("it has sent nothing for 5 s")),
            false => Ok(()),
        }
    }

    pub fn check_scene_timeout(&self, now: Duration) -> Result<(), Disconnect> {
        match self.robot.is_none() && now >= self.connected_at + SCENE_TIMEOUT {
            true => Err(Disconnect::Stalled("no (scene) for 30 s")),
            false => Ok(()),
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
        if let Some((unum, team)) = request.init.filter(|_| self.starting_side.is_none()) {
            match twin.enrol(robot, unum, team) {
                Ok(player) => {
                    tracing::info!("{team} {} has joined on the {}", player.unum, player.side);
                    self.starting_side = Some(twin.snapshot().starting_side(player.side));
                }
                Err(refusal) => tracing::warn!("{address} cannot join {team}: {refusal}"),
            }
        }
        Ok(())
    }

    pub fn send_percept(&mut self, twin: &mut Twin, now: Duration) -> Result<(), Disconnect> {
        let Some(robot) = self.robot else { return Ok(()) };
        self.timer.percept_sent(now);
        self.connection.send(|out| twin.sense(robot).write(out))
    }
}
