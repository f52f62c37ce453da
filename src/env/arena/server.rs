//! An arena on a server that we start.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rabona_protocol::{Pitch, TrainerCommand};
use rabona_simulator::self_collisions;
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::{Arena, Obedient, PLAYER, Truth, team};
use crate::agent::Agent;
use crate::env::monitor::{MonitorClient, runtime};
use crate::env::process::{LOOPBACK, Ports, Process};
use crate::env::torso_tracker::CYCLES_PER_FRAME;
use crate::motion::Repertoire;
use crate::net::{Client, Session};

/// A monitor shows a new player within so many frames.
const JOINING_FRAMES: u32 = 10_000;
/// A frame that takes longer is not due yet: the server's clock drifts, and a cycle may slip in.
const FRAME_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct ServerArena {
    agent: Agent<Obedient>,
    session: Session,
    trainer: MonitorClient,
    runtime: Runtime,
    _server: Process,
}

impl ServerArena {
    pub fn start(command: &str, repertoire: Arc<Repertoire>) -> Result<Self> {
        let (ports, runtime) = (Ports::for_commands(Some(command), &[])?, runtime()?);
        let mut server = Process::start(command, ports)?;
        let mut agent = Agent::new(team(), repertoire, Pitch::LEAGUE, Obedient);
        let (session, trainer) = runtime.block_on(async {
            // An empty server runs flat out, so this monitor would soon be far behind.
            drop(MonitorClient::await_server(&mut server, ports.monitors).await?);
            let mut session = Session::join(
                &Client::new(LOOPBACK, ports.agents).with_unum(PLAYER.unum),
                &mut agent,
            )
            .await?;
            let trainer = MonitorClient::connect(LOOPBACK, ports.monitors).await?;
            session.reply(&agent.act()).await;
            anyhow::Ok((session, trainer))
        })?;
        let mut arena = Self { agent, session, trainer, runtime, _server: server };
        for _ in 0..JOINING_FRAMES {
            arena.play_frame()?;
            if !arena.trainer.snapshot().players.is_empty() {
                break;
            }
        }
        Ok(arena)
    }

    /// Answers percepts until a monitor frame comes. Says whether the robot has hit itself.
    fn play_frame(&mut self) -> Result<bool> {
        let (mut has_self_collision, mut replies) = (false, 0);
        self.runtime.block_on(async {
            loop {
                // The robot must not run on without orders while a frame is late.
                if replies == CYCLES_PER_FRAME
                    && let Ok(frame) = timeout(FRAME_PATIENCE, self.trainer.advance()).await
                {
                    return frame.map(|()| has_self_collision);
                }
                tokio::select! {
                    biased;
                    frame = self.trainer.advance() => return frame.map(|()| has_self_collision),
                    is_open = self.session.receive(&mut self.agent) => {
                        ensure!(is_open?, "the server closed the connection");
                    }
                }
                self.session.reply(&self.agent.act()).await;
                replies += 1;
                let world = self.agent.world();
                has_self_collision |=
                    !self_collisions(world.robot_type(), world.angles()).is_empty();
            }
        })
    }
}

impl Arena for ServerArena {
    fn agent(&mut self) -> &mut Agent<Obedient> {
        &mut self.agent
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.runtime.block_on(self.trainer.command(command));
        Ok(())
    }

    fn advance(&mut self) -> Result<Truth> {
        let has_self_collision = self.play_frame()?;
        let snapshot = self.trainer.snapshot();
        let player = snapshot
            .players
            .iter()
            .find(|player| player.id == PLAYER)
            .context("the robot has left the pitch")?;
        Ok(Truth { torso: player.torso, ball: snapshot.ball, has_self_collision })
    }
}
