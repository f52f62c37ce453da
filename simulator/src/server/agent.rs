//! An agent's connection.

use std::fmt::Debug;
use std::net::SocketAddr;
use std::task::Context;
use std::time::Duration;

use rabona_protocol::{PlayerId, ReplyTimer, Side, SyntaxError};

use super::connection::{Connection, Disconnect};
use super::missed_replies::MissedReplies;
use crate::simulator::{RobotId, Simulator};

/// Any server drops a connection that has asked for no robot by then.
const JOIN_TIMEOUT: Duration = Duration::from_secs(30);

/// A server's half of its dialogue with one agent.
pub trait Session: Debug + Default + Send + 'static {
    type Twin: Simulator;
    /// Why a client that asks for no robot is dropped.
    const NEVER_JOINED: &'static str;

    /// Takes in a message. Of a garbled one, it keeps what it can.
    fn read(&mut self, message: &[u8]) -> Result<(), Disconnect>;

    /// Whether the last message was the agent's last for its cycle.
    fn has_ended_turn(&mut self) -> bool;

    /// Whether the agent has asked for a robot in this cycle.
    fn asks_for_robot(&self) -> bool;

    /// Passes this cycle's messages to the twin.
    fn deliver(&mut self, seat: &mut Seat, twin: &mut Self::Twin) -> Result<(), Disconnect>;

    /// Appends what a robot perceives.
    fn write_percept(twin: &mut Self::Twin, robot: RobotId, out: &mut Vec<u8>);
}

/// An agent's place in the game.
#[derive(Debug)]
pub struct Seat {
    pub address: SocketAddr,
    pub robot: Option<RobotId>,
    /// The side on which its team began, once it is on one.
    pub starting_side: Option<Side>,
}

impl Seat {
    pub fn note_joined(&mut self, twin: &impl Simulator, player: PlayerId) {
        let snapshot = twin.snapshot();
        let team = &snapshot.teams[player.side];
        tracing::info!("{team} {} has joined on the {}", player.unum, player.side);
        self.starting_side = Some(snapshot.starting_side(player.side));
    }
}

/// All times are readings of the server's clock.
#[derive(Debug)]
pub struct Agent<S> {
    pub connection: Connection,
    pub seat: Seat,
    session: S,
    connected_at: Duration,
    timer: ReplyTimer,
    missed_replies: u64,
}

impl<S: Session> Agent<S> {
    pub fn new(connection: Connection, now: Duration) -> Self {
        Self {
            seat: Seat { address: connection.address, robot: None, starting_side: None },
            connection,
            session: S::default(),
            connected_at: now,
            timer: ReplyTimer::default(),
            missed_replies: 0,
        }
    }

    /// Reads the messages that have arrived.
    pub fn poll(&mut self, context: &mut Context<'_>, now: Duration) -> Result<(), Disconnect> {
        self.connection.poll(context, |message| {
            let outcome = self.session.read(message);
            let has_ended_turn = self.session.has_ended_turn() || self.timer.is_in_handshake();
            self.timer.message_received(has_ended_turn, now);
            // A client that starts with garbage is no agent at all.
            let is_agent = self.seat.robot.is_some() || self.session.asks_for_robot();
            match outcome {
                Err(Disconnect::Syntax(error @ SyntaxError::Garbled(_))) if is_agent => {
                    Ok(Some(error))
                }
                outcome => outcome.map(|()| None),
            }
        })
    }

    pub fn wants_robot(&self) -> bool {
        self.seat.robot.is_none() && self.session.asks_for_robot()
    }

    /// Until when a sync server waits for this agent, if it does.
    pub fn deadline(&self) -> Option<Duration> {
        self.timer.deadline()
    }

    /// Ends a sync server's wait for this agent. Only one that has hung is dropped.
    pub fn stop_waiting(&mut self, now: Duration, tally: &MissedReplies) -> Result<(), Disconnect> {
        if self.timer.go_on() {
            self.seat.starting_side.into_iter().for_each(|side| tally.add(side));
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

    /// Passes this cycle's messages to the twin.
    pub fn deliver(&mut self, twin: &mut S::Twin, now: Duration) -> Result<(), Disconnect> {
        self.connection.begin_cycle();
        if self.seat.robot.is_some_and(|robot| !twin.contains(robot)) {
            return Err(Disconnect::Killed);
        }
        self.session.deliver(&mut self.seat, twin)?;
        match self.seat.robot.is_none() && now >= self.connected_at + JOIN_TIMEOUT {
            true => Err(Disconnect::Stalled(S::NEVER_JOINED)),
            false => Ok(()),
        }
    }

    pub fn send_percept(&mut self, twin: &mut S::Twin, now: Duration) -> Result<(), Disconnect> {
        let Some(robot) = self.seat.robot else { return Ok(()) };
        self.timer.percept_sent(now);
        self.connection.send(|out| S::write_percept(twin, robot, out))
    }
}
