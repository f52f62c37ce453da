//! An arena on a server that we start.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::future::select_all;
use rabona_protocol::TrainerCommand;
use rabona_simulator::self_collisions;
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::interface::{Arena, Truth};
use super::setup::{Setup, player_id};
use crate::agent::{Agent, BoxedBehaviour};
use crate::env::monitor::{MonitorClient, runtime};
use crate::env::process::{LOOPBACK, Ports, Process};
use crate::env::torso_tracker::CYCLES_PER_FRAME;
use crate::net::{Client, Session};

/// A monitor shows a new player within so many frames.
const JOINING_FRAMES: u32 = 10_000;
/// A frame that takes longer is not due yet: the server's clock drifts, and a cycle may slip in.
const FRAME_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Debug)]
struct RemotePlayer {
    agent: Agent<BoxedBehaviour>,
    session: Session,
    /// Since the frame began.
    replies: u32,
    has_self_collision: bool,
}

impl RemotePlayer {
    async fn reply(&mut self) {
        self.session.reply(&self.agent.act()).await;
        self.replies += 1;
        let world = self.agent.world();
        self.has_self_collision |= !self_collisions(world.robot_type(), world.angles()).is_empty();
    }
}

/// Waits for a percept for any of the players, and returns its index. It can be cancelled.
async fn receive_any(players: &mut [RemotePlayer]) -> Result<usize> {
    let receives =
        players.iter_mut().map(|player| Box::pin(player.session.receive(&mut player.agent)));
    let (is_open, index, _) = select_all(receives).await;
    ensure!(is_open?, "the server closed the connection");
    Ok(index)
}

/// Adds a player. A server in sync mode only steps while those who have joined keep replying.
async fn join(players: &mut Vec<RemotePlayer>, setup: &Setup, port: u16) -> Result<()> {
    let client = Client::new(LOOPBACK, port).with_unum(player_id(players.len()).unum);
    let (mut agent, has_others) = (setup.agent(), !players.is_empty());
    let session = {
        let mut joining = std::pin::pin!(Session::join(&client, &mut agent));
        loop {
            tokio::select! {
                session = &mut joining => break session?,
                index = receive_any(players), if has_others => players[index?].reply().await,
            }
        }
    };
    players.push(RemotePlayer { agent, session, replies: 0, has_self_collision: false });
    Ok(())
}

#[derive(Debug)]
pub struct ServerArena {
    players: Vec<RemotePlayer>,
    truths: Vec<Truth>,
    monitor: MonitorClient,
    runtime: Runtime,
    _server: Process,
}

impl ServerArena {
    pub fn start(command: &str, setup: &Setup) -> Result<Self> {
        let (ports, runtime) = (Ports::for_commands(Some(command), &[])?, runtime()?);
        let (mut server, mut players) = (Process::start(command, ports)?, Vec::new());
        let monitor = runtime.block_on(async {
            // An empty server runs flat out, so this first monitor would soon be far behind.
            drop(MonitorClient::await_server(&mut server, ports.monitors).await?);
            join(&mut players, setup, ports.agents).await?;
            for last in 0..setup.robots - 1 {
                players[last].reply().await;
                join(&mut players, setup, ports.agents).await?;
            }
            let monitor = MonitorClient::connect(LOOPBACK, ports.monitors).await?;
            players[setup.robots - 1].reply().await;
            anyhow::Ok(monitor)
        })?;
        let mut arena = Self { players, truths: Vec::new(), monitor, runtime, _server: server };
        for _ in 0..JOINING_FRAMES {
            arena.play_frame()?;
            if arena.monitor.snapshot().players.len() >= setup.robots {
                break;
            }
        }
        arena.read_truths()?;
        Ok(arena)
    }

    /// Answers percepts until a monitor frame comes.
    fn play_frame(&mut self) -> Result<()> {
        for player in &mut self.players {
            (player.replies, player.has_self_collision) = (0, false);
        }
        self.runtime.block_on(async {
            loop {
                // The robots must not run on without orders while a frame is late.
                if self.players.iter().all(|player| player.replies == CYCLES_PER_FRAME)
                    && let Ok(frame) = timeout(FRAME_PATIENCE, self.monitor.advance()).await
                {
                    return frame;
                }
                tokio::select! {
                    biased;
                    frame = self.monitor.advance() => return frame,
                    index = receive_any(&mut self.players) => self.players[index?].reply().await,
                }
            }
        })
    }

    fn read_truths(&mut self) -> Result<()> {
        let snapshot = self.monitor.snapshot();
        let truth = |(robot, player): (usize, &RemotePlayer)| {
            let pose = snapshot.players.iter().find(|pose| pose.id == player_id(robot));
            let torso = pose.context("a robot has left the pitch")?.torso;
            Ok(Truth { torso, ball: snapshot.ball, has_self_collision: player.has_self_collision })
        };
        self.truths = self.players.iter().enumerate().map(truth).collect::<Result<_>>()?;
        Ok(())
    }
}

impl Arena for ServerArena {
    fn robots(&self) -> usize {
        self.players.len()
    }

    fn agent_of(&mut self, robot: usize) -> &mut Agent<BoxedBehaviour> {
        &mut self.players[robot].agent
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.truths[robot]
    }

    fn command(&mut self, command: TrainerCommand) -> Result<()> {
        self.runtime.block_on(self.monitor.command(command));
        Ok(())
    }

    fn advance(&mut self) -> Result<Truth> {
        self.play_frame()?;
        self.read_truths()?;
        Ok(self.truths[0])
    }
}
