//! Our players on any server, over TCP. This thread is also the server's trainer.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::future::select_all;
use rabona_protocol::{ActiveClock, PlayMode, PlayerId, Snapshot, TrainerCommand, Unum};
use rabona_simulator::self_collisions;
use tokio::runtime::Runtime;
use tokio::time::timeout;

use super::interface::{ActionOf, AnyAgent, Scene, Simulation};
use super::setup::Setup;
use super::truth::{Truth, has_charged};
use crate::agent::Agent;
use crate::analysis::torso_tracker::CYCLES_PER_FRAME;
use crate::body::Body;
use crate::env::monitor::MonitorClient;
use crate::motion::Action;
use crate::net::{Client, Session, Timeout};
use crate::soccer::BoxedBehaviour;
use crate::tactics::TacticsParameters;
use crate::util::interrupt::{self, Interrupted};
use crate::util::process::{LOOPBACK, Ports, Process};

/// A monitor shows a new player within this many frames.
const JOINING_FRAMES: u32 = 10_000;
/// A frame that takes longer is not due yet: the server's clock drifts, and a cycle may slip in.
const FRAME_PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_STALL: Duration = Duration::from_secs(60);
const CLOSED: &str = "the server closed the connection";

#[derive(Debug)]
struct RemotePlayer<R> {
    unum: Unum,
    agent: Agent<BoxedBehaviour, R>,
    session: Session<R>,
    is_connected: bool,
    /// Whether a percept awaits its reply, and whether the agent has observed it.
    has_percept: bool,
    is_pending: bool,
    /// Since the frame began.
    has_self_collision: bool,
}

impl<R: Body> RemotePlayer<R> {
    fn id(&self) -> PlayerId {
        PlayerId { side: self.agent.world().game().side(), unum: self.unum }
    }

    /// Waits for a percept, or for the end of the connection. It can be cancelled.
    async fn receive(&mut self) -> Result<()> {
        self.is_connected = self.session.receive(&mut self.agent).await?;
        self.has_percept = self.is_connected;
        Ok(())
    }

    async fn await_percept(&mut self) -> Result<()> {
        let mut limit = Timeout::new(LONGEST_STALL);
        while !self.has_percept {
            ensure!(self.is_connected, CLOSED);
            ensure!(!limit.is_over(), "the server has stalled for {} s", LONGEST_STALL.as_secs());
            match timeout(ActiveClock::POLL_INTERVAL, self.receive()).await {
                Ok(received) => received?,
                Err(_) => interrupt::check()?,
            }
        }
        Ok(())
    }

    async fn reply(&mut self, action: Option<Action>) {
        if !std::mem::take(&mut self.is_pending) {
            self.agent.observe();
        }
        self.session.reply(&self.agent.apply(action.as_ref().map(|it| &it[..]))).await;
        self.has_percept = false;
    }
}

/// [`RemotePlayer::receive`] for whichever player comes first.
async fn receive_any<R: Body>(players: &mut [RemotePlayer<R>]) -> Result<()> {
    let connected = players.iter_mut().filter(|player| player.is_connected);
    let receives = Vec::from_iter(connected.map(|player| Box::pin(player.receive())));
    match receives.is_empty() {
        true => std::future::pending().await,
        false => select_all(receives).await.0,
    }
}

/// Answers each percept as it comes, until `end` is ready. A server in sync mode only steps meanwhile.
async fn reply_until<R: Body, T>(
    players: &mut [RemotePlayer<R>],
    end: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut end = pin!(end);
    loop {
        for player in players.iter_mut().filter(|player| player.has_percept) {
            player.reply(None).await;
        }
        tokio::select! {
            biased;
            outcome = &mut end => return outcome,
            received = receive_any(players) => received?,
        }
    }
}

/// In a game each player replies as soon as it can. A task's players go in lockstep: all get their
/// percepts, and then all reply, so that its orders and actions meet the same cycles as on a twin.
#[derive(Debug)]
pub struct Remote<R> {
    players: Vec<RemotePlayer<R>>,
    tactics: TacticsParameters,
    /// By robot. It is empty in a game.
    truths: Vec<Truth>,
    /// How many cycles have been answered since the last monitor frame.
    cycles: u32,
    ports: Ports,
    monitor: MonitorClient,
    pub runtime: Runtime,
    /// The server, if it is to end with this connection.
    server: Option<Process>,
}

impl<R: Body> Remote<R> {
    /// No players yet, on the server at these ports of loopback.
    pub fn new(
        runtime: Runtime,
        ports: Ports,
        monitor: MonitorClient,
        server: Option<Process>,
    ) -> Self {
        let (players, tactics, truths, cycles) = Default::default();
        Self { players, tactics, truths, cycles, ports, monitor, runtime, server }
    }

    /// Plays on, as in a game, until `work` is done.
    pub fn play_during<T>(&mut self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let watching = async {
            let mut work = pin!(work);
            loop {
                tokio::select! {
                    biased;
                    outcome = &mut work => return outcome,
                    frame = self.monitor.advance() => frame?,
                }
                interrupt::check()?;
            }
        };
        let outcome = self.runtime.block_on(reply_until(&mut self.players, watching));
        outcome.map_err(|error| self.with_server_output(error))
    }

    /// Adds a robot to its agent's team. Its first percept then awaits a reply.
    pub fn join(&mut self, mut agent: Agent<BoxedBehaviour, R>, unum: Unum) -> Result<()> {
        let client = Client::new(LOOPBACK, self.ports.agents).with_unum(unum);
        let session = self.play_during(async { Ok(Session::join(&client, &mut agent).await?) })?;
        self.players.push(RemotePlayer {
            unum,
            session,
            agent,
            is_connected: true,
            has_percept: true,
            is_pending: false,
            has_self_collision: false,
        });
        Ok(())
    }

    /// Adds the robots of a task, which wait for its orders.
    pub fn for_task(mut self, setup: &Setup) -> Result<Self> {
        self.tactics = setup.tactics;
        for id in setup.players() {
            self.join(setup.agent(id.side), id.unum)?;
        }
        self.runtime.block_on(async {
            // An empty server runs flat out, so the first monitor may be far behind.
            self.monitor = MonitorClient::connect(LOOPBACK, self.ports.monitors).await?;
            for player in self.players.iter_mut().filter(|player| player.has_percept) {
                player.reply(None).await;
            }
            anyhow::Ok(())
        })?;
        for _ in 0..JOINING_FRAMES {
            self.observe()?;
            if self.reply(&mut |_| None)? && self.snapshot().players.len() >= setup.robots {
                return self.read_truths().map(|()| self);
            }
        }
        bail!("the server's monitor port does not show the robots that have joined")
    }

    /// Has snapshots hold the joints' angles too, from the next full frame on.
    pub fn follow_joints(&mut self) {
        self.monitor.follow_joints();
    }

    /// Plays a frame of a game, or else for a moment, so that the caller can look for other news.
    pub fn poll_frame(&mut self) -> Result<()> {
        let frame = async {
            timeout(ActiveClock::POLL_INTERVAL, self.monitor.advance()).await.unwrap_or(Ok(()))
        };
        let outcome = self.runtime.block_on(reply_until(&mut self.players, frame));
        outcome.map_err(|error| self.with_server_output(error))
    }

    /// Answers all percepts of a cycle. Says whether a monitor frame has followed.
    fn reply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        self.runtime.block_on(async {
            for (robot, player) in self.players.iter_mut().enumerate() {
                player.reply(action_of(robot)).await;
                let world = player.agent.world();
                player.has_self_collision = self.cycles > 0 && player.has_self_collision
                    || !self_collisions(world.robot_type(), world.angles()).is_empty();
            }
            self.cycles += 1;
            let has_ended_frame = if self.cycles < CYCLES_PER_FRAME {
                // The server's clock drifts, so a frame may come a cycle early.
                tokio::select! {
                    biased;
                    frame = self.monitor.advance() => frame.map(|()| true)?,
                    received = receive_any(&mut self.players) => received.map(|()| false)?,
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
        let truth = |player: &RemotePlayer<R>| {
            let (id, has_self_collision) = (player.id(), player.has_self_collision);
            let pose = snapshot.players.iter().find(|pose| pose.id == id);
            let torso = pose.context("a robot has left the pitch")?.torso;
            let has_charged = has_charged(&snapshot.fouls, id);
            Ok(Truth { torso, ball: snapshot.ball, has_self_collision, has_charged })
        };
        self.truths = self.players.iter().map(truth).collect::<Result<_>>()?;
        Ok(())
    }

    fn with_server_output(&self, error: anyhow::Error) -> anyhow::Error {
        match &self.server {
            Some(server) if !error.is::<Interrupted>() => {
                anyhow!("{error:#}{}", server.output_tail())
            }
            _ => error,
        }
    }
}

impl<R: Body> Simulation for Remote<R> {
    fn robots(&self) -> usize {
        self.players.len()
    }

    fn player_id(&self, robot: usize) -> PlayerId {
        self.players[robot].id()
    }

    fn agent_at(&self, robot: usize) -> &AnyAgent {
        &self.players[robot].agent
    }

    fn agent_of(&mut self, robot: usize) -> &mut AnyAgent {
        &mut self.players[robot].agent
    }

    fn tactics(&self) -> TacticsParameters {
        self.tactics
    }

    fn truth_of(&self, robot: usize) -> Truth {
        self.truths[robot]
    }

    fn snapshot(&self) -> &Snapshot {
        self.monitor.snapshot()
    }

    fn command(&mut self, command: TrainerCommand) {
        // A server that cannot be told a mode goes into open play with a dropped ball.
        let is_ignored = command.message(self.snapshot().robot).is_none();
        let command = match command {
            TrainerCommand::SetMode(PlayMode::PlayOn) if is_ignored => TrainerCommand::DropBall,
            command => command,
        };
        self.runtime.block_on(self.monitor.command(command));
    }

    fn observe(&mut self) -> Result<()> {
        self.runtime.block_on(async {
            for player in self.players.iter_mut().filter(|player| !player.is_pending) {
                player.await_percept().await?;
                player.agent.observe();
                player.is_pending = true;
            }
            Ok(())
        })
    }

    fn apply(&mut self, action_of: ActionOf<'_>) -> Result<bool> {
        let has_ended_frame = self.reply(action_of)?;
        if has_ended_frame {
            self.read_truths()?;
        }
        Ok(has_ended_frame)
    }

    fn scene(&mut self) -> Option<&mut dyn Scene> {
        None
    }

    fn play_frame(&mut self) -> Result<()> {
        if self.truths.is_empty() {
            let frame = reply_until(&mut self.players, self.monitor.advance());
            return self.runtime.block_on(frame).map_err(|error| self.with_server_output(error));
        }
        while !self.observe().and_then(|()| self.apply(&mut |_| None))? {}
        Ok(())
    }
}
