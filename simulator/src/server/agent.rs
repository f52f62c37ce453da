//! An agent's connection.

use std::task::Context;
use std::time::Duration;

use rabona_protocol::Request;
use tokio::time::Instant;

use super::link::{Link, Parting};
use crate::{RobotId, Twin};

/// An agent need not send `syn` for its first percepts, and may take this long over each.
const GRACE_PERCEPTS: u32 = 5;
const GRACE: Duration = Duration::from_secs(1);
/// A sync server drops an agent that keeps it waiting for longer.
const LONGEST_THOUGHT: Duration = Duration::from_secs(5);
/// Any server drops a connection that has asked for no robot by then.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

#[derive(Debug)]
pub struct Agent {
    pub link: Link,
    pub robot: Option<RobotId>,
    is_on_team: bool,
    request: Request,
    percepts: u32,
    /// When it connected, and later when it was last sent a percept.
    since: Instant,
    owes_answer: bool,
}

impl Agent {
    pub fn new(link: Link) -> Self {
        Self {
            link,
            robot: None,
            is_on_team: false,
            request: Request::default(),
            percepts: 0,
            since: Instant::now(),
            owes_answer: false,
        }
    }

    pub fn pump(&mut self, context: &mut Context<'_>) -> Result<(), Parting> {
        self.link.pump(context, |message| {
            self.request.read(message)?;
            self.owes_answer &= !self.request.syn && self.percepts > GRACE_PERCEPTS;
            Ok(())
        })
    }

    pub fn wants_robot(&self) -> bool {
        self.robot.is_none() && self.request.scene.is_some()
    }

    /// Until when a sync server waits for this agent, if it does.
    pub fn deadline(&self) -> Option<Instant> {
        self.owes_answer.then(|| {
            self.since + if self.percepts > GRACE_PERCEPTS { LONGEST_THOUGHT } else { GRACE }
        })
    }

    pub fn check_stall(&self, is_sync: bool, now: Instant) -> Result<(), Parting> {
        if is_sync
            && self.owes_answer
            && self.percepts > GRACE_PERCEPTS
            && now >= self.since + LONGEST_THOUGHT
        {
            Err(Parting::Stalled("no (syn) for 5 s"))
        } else if self.robot.is_none() && now >= self.since + LONGEST_SILENCE {
            Err(Parting::Stalled("no (scene) for 30 s"))
        } else {
            Ok(())
        }
    }

    /// Hands this cycle's messages to the twin. Says whether the line-up has changed.
    pub fn deliver(&mut self, twin: &mut Twin) -> Result<bool, Parting> {
        let request = std::mem::take(&mut self.request);
        self.link.begin_cycle();
        let Some(robot) = self.robot else {
            self.robot = request.scene.map(|robot_type| twin.spawn(robot_type));
            // Unlike the real server, we keep an `init` that came with the `scene`.
            self.request.init = request.init;
            return Ok(self.robot.is_some());
        };
        if !twin.contains(robot) {
            return Err(Parting::Killed);
        }
        twin.act(robot, &request.command);
        let Some((unum, team)) = request.init.filter(|_| !self.is_on_team) else {
            return Ok(false);
        };
        match twin.enrol(robot, unum, team) {
            Ok(player) => {
                tracing::info!("{team} {} has joined on the {}", player.unum, player.side);
                self.is_on_team = true;
            }
            Err(refusal) => tracing::warn!("{} cannot join {team}: {refusal}", self.link.address),
        }
        Ok(self.is_on_team)
    }

    pub fn send_percept(&mut self, twin: &mut Twin, now: Instant) -> Result<(), Parting> {
        let Some(robot) = self.robot else { return Ok(()) };
        (self.percepts, self.since, self.owes_answer) =
            (self.percepts.saturating_add(1), now, true);
        self.link.send(|out| twin.sense(robot).write(out))
    }
}
