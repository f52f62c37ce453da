//! An arena on a server that we start.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::select_all;
use rabona_protocol::{ActiveClock, PlayerId, TrainerCommand};
use rabona_simulator::self_collisions;
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::interface::{Arena, Truth, has_charged};
use super::setup::Setup;
use super::stepwise::{ActionOf, Stepwise};
use crate::agent::Agent;
use crate::analysis::torso_tracker::CYCLES_PER_FRAME;
use crate::body::{Executor, PolicyInput};
use crate::env::monitor::{MonitorClient, runtime};
use crate::motion::Action;
use crate::net::{Client, Session, Timeout};
use crate::soccer::BoxedBehaviour;
use crate::tactics::TacticsParameters;
use crate::util::interrupt;
use crate::util::process::{LOOPBACK, Ports, Process};

/// A monitor shows a new player within so many frames.
const JOINING_FRAMES: u32 = 10_000;
/// A frame that takes longer is not due yet: the server's clock drifts, and a cycle may slip in.
const FRAME_PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_STALL: Duration = Duration::from_secs(60);

#[derive(Debug)]
struct RemotePlayer {
    id: PlayerId,
    agent: Agent<BoxedBehaviour>,
    session: Session,
    /// Whether a percept awaits its reply, and what the agent has made of it so far.
    has_percept: bool,
    is_pending: bool,
    /// Since the frame began.
    has_self_collision: bool,
}

impl RemotePlayer {
    async fn await_percept(&mut self) -> Result<()> {
        let mut limit = Timeout::new(LONGEST_STALL);
        while !limit.is_over() {
            let percept =
                timeout(ActiveClock::POLL_INTERVAL, self.session.receive(&mut self.agent));
            if let Ok(is_open) = percept.await {
                ensure!(is_open?, "the server closed the connection");
                return Ok(());
            }
            interrupt::check()?;
        }
        bail!("the server has stalled for {} s", LONGEST_STALL.as_secs())
    }

    async fn reply(&mut self, action: Option<Action>) {
        if !std::mem::take(&mut self.is_pending) {
            self.agent.observe();
        }
        self.session.reply(&self.agent.apply(action.as_ref().map(|it| &it[..]))).await;
        self.has_percept = false;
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
    let id = setup.players()[players.len()];
    let client = Client::new(LOOPBACK, port).with_unum(id.unum);
    let (mut agent, has_others) = (setup.agent(id.side), !players.is_empty());
    let session = {
        let mut joining = std::pin::pin!(Session::join(&client, &mut agent));
        loop {
            tokio::select! {
                session = &mut joining => break session?,
                index = receive_any(players), if has_others => players[index?].reply(None).await,
            }
        }
    };
    players.push(RemotePlayer {
        id,
        agent,
        session,
        has_percept: false,
        is_pending: false,
        has_self_collision: false,
    });
    Ok(())
}

#[derive(Debug)]
pub struct ServerArena {
    players: Vec<RemotePlayer>,
    tactics: TacticsParameters,
    truths: Vec<Truth>,
    /// How many cycles have been answered since the last monitor frame.
    cycles: u32,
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
                players[last].reply(None).await;
                join(&mut players, setup, ports.agents).await?;
            }
            let monitor = MonitorClient::connect(LOOPBACK, ports.monitors).await?;
            players[setup.robots - 1].reply(None).await;
            anyhow::Ok(monitor)
        })?;
        let mut arena = Self {
            players,
            truths: Vec::new(),
            cycles: 0,
            monitor,
            runtime,
            tactics: setup.tactics,
            _server: server,
        };
        for _ in 0..JOINING_FRAMES {
            arena.observe()?;
            if arena.reply(&mut |_| None)? && arena.monitor.snapshot().players.len() >= setup.robots
            {
                break;
            }
        }
        arena.read_truths()?;
        Ok(arena)
    }

    /// Answers the pending percepts. Says whether a monitor frame has followed.
    fn reply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        self.runtime.block_on(async {
            for (robot, player) in self.players.iter_mut().enumerate() {
                player.has_self_collision &= self.cycles > 0;
                player.reply(action_of(robot)).await;
            }
            self.cycles += 1;
            let has_ended_frame = if self.cycles < CYCLES_PER_FRAME {
                // The server's clock drifts, so a frame may come a cycle early.
                tokio::select! {
                    biased;
                    frame = self.monitor.advance() => frame.map(|()| true)?,
                    index = receive_any(&mut self.players) => {
                        self.players[index?].has_percept = true;
                        false
                    }
                }
            } else {
                // The robots must not run on without orders while a frame is late.
                timeout(FRAME_PATIENCE, self.monitor.advance()).await.ok().transpose()?.is_some()
            };
            if has_ended_frame {
                self.cycles = 0;
            }
            Ok(has_ended_frame)
        })
    }

    fn read_truths(&mut self) -> Result<()> {
        let snapshot = self.monitor.snapshot();
        let truth = |&RemotePlayer { id, has_self_collision, .. }: &RemotePlayer| {
            let pose = snapshot.players.iter().find(|pose| pose.id == id);
            let torso = pose.context("a robot has left the pitch")?.torso;
            let has_charged = has_charged(&snapshot.fouls, id);
            Ok(Truth { torso, ball: snapshot.ball, has_self_collision, has_charged })
        };
        self.truths = self.players.iter().map(truth).collect::<Result<_>>()?;
        Ok(())
    }
}

impl Arena for ServerArena {
    fn robots(&self) -> usize {
        self.players.len()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.players[robot].id
    }

    fn tactics(&self) -> TacticsParameters {
        self.tactics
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
        self.finish_frame()
    }
}

impl Stepwise for ServerArena {
    fn observe(&mut self) -> Result<()> {
        self.runtime.block_on(async {
            for player in self.players.iter_mut().filter(|player| !player.is_pending) {
                if !player.has_percept {
                    player.await_percept().await?;
                }
                player.agent.observe();
                player.is_pending = true;
            }
            Ok(())
        })
    }

    fn policy_input(&self, robot: usize) -> Option<PolicyInput<'_>> {
        self.players[robot].agent.body.policy_input()
    }

    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        let has_ended_frame = self.reply(action_of)?;
        if has_ended_frame {
            self.read_truths()?;
        }
        Ok(has_ended_frame)
    }
}
