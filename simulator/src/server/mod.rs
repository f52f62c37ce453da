//! A twin behind its server's agent, monitor and trainer protocols.

mod agent;
mod connection;
mod missed_replies;
mod monitor;

use std::future::poll_fn;
use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use agent::Agent;
pub use agent::{Seat, Session};
use connection::Connection;
pub use connection::{Disconnect, is_worth_a_warning};
pub use missed_replies::MissedReplies;
use monitor::Monitor;
use rabona_protocol::{ActiveClock, CYCLE, Foul, PlayMode, TrainerCommand};
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::{Instant, timeout, timeout_at};

use crate::simulator::Simulator;

/// Connections beyond these are refused. Two teams need 22 agents.
const MAX_AGENTS: usize = 64;
const MAX_MONITORS: usize = 32;
/// Small, so that a trainer's view is never far behind a server that runs flat out. But it must
/// hold several of loopback's 64 KiB segments: TCP acknowledges a lone segment 40 ms late, and a
/// frame of 22 robots can need two.
const SEND_BUFFER_BYTES: u32 = 192 << 10;
const CYCLES_PER_FRAME: u64 = 2;

/// What decides when the next cycle starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// The wall clock. Late agents miss cycles.
    RealTime,
    /// The agents: it starts as soon as each has replied, or has been waited for long
    /// enough by its [`ReplyTimer`](rabona_protocol::ReplyTimer).
    Sync,
}

/// A twin whose server's protocol a [`Server`] speaks.
pub trait Served: Simulator {
    type Session: Session<Twin = Self>;
}

/// A twin that listens for agents and monitors. It needs a tokio runtime.
pub struct Server {
    addresses: [SocketAddr; 2],
    missed_replies: MissedReplies,
    game: Pin<Box<dyn Future<Output = ()> + Send>>,
}

impl Server {
    /// Starts to listen. Port 0 takes any free one.
    pub fn bind<T: Served>(
        twin: T,
        pace: Pace,
        agents: SocketAddr,
        monitors: SocketAddr,
    ) -> io::Result<Self> {
        let host = Host::<T::Session> {
            twin,
            pace,
            clock: ActiveClock::start(),
            agent_listener: listen(agents)?,
            monitor_listener: listen(monitors)?,
            agents: Vec::new(),
            monitors: Vec::new(),
            trainer_commands: Vec::new(),
            teams: Default::default(),
            fouls: Vec::new(),
            missed_replies: MissedReplies::default(),
        };
        Ok(Self {
            addresses: [host.agent_listener.local_addr()?, host.monitor_listener.local_addr()?],
            missed_replies: host.missed_replies.clone(),
            game: Box::pin(host.run()),
        })
    }

    /// Where agents connect, and where monitors do.
    pub fn addresses(&self) -> io::Result<[SocketAddr; 2]> {
        Ok(self.addresses)
    }

    /// The count of the replies that it has gone on without, which follows it as it runs.
    pub fn missed_replies(&self) -> MissedReplies {
        self.missed_replies.clone()
    }

    /// Serves until a trainer sends `(killsim)`.
    pub async fn run(self) {
        self.game.await;
    }
}

/// The game and its clients.
struct Host<S: Session> {
    twin: S::Twin,
    pace: Pace,
    /// For the clients' timeouts. It stands still while the server itself is stalled.
    clock: ActiveClock,
    agent_listener: TcpListener,
    monitor_listener: TcpListener,
    agents: Vec<Agent<S>>,
    monitors: Vec<Monitor>,
    /// To be carried out before the next step.
    trainer_commands: Vec<TrainerCommand>,
    /// As of the last monitor frame.
    teams: [String; 2],
    /// Since the last monitor frame.
    fouls: Vec<Foul>,
    missed_replies: MissedReplies,
}

impl<S: Session> Host<S> {
    async fn run(mut self) {
        let (cycle_time, mut tick) = (Duration::from_secs_f64(CYCLE), Instant::now());
        for cycle in 0_u64.. {
            if self.pace == Pace::Sync && self.has_robots() {
                self.await_clients().await;
            } else {
                // Like the real server, it does not catch up on the cycles that a stall has cost.
                tick = (tick + cycle_time).max(Instant::now());
                self.await_tick(tick).await;
            }
            if self.trainer_commands.contains(&TrainerCommand::Quit) {
                return;
            }
            self.step();
            let now = self.clock.elapsed();
            self.retain_agents(|agent, twin| agent.send_percept(twin, now));
            if cycle.is_multiple_of(CYCLES_PER_FRAME) {
                self.send_frames(now);
            }
        }
    }

    fn has_robots(&self) -> bool {
        self.agents.iter().any(|agent| agent.seat.robot.is_some())
    }

    /// Serves the sockets until `tick`, or until a sync server's first agent asks for a robot.
    async fn await_tick(&mut self, tick: Instant) {
        let first_robot = poll_fn(|context| {
            self.poll_sockets(context);
            let is_wanted = self.pace == Pace::Sync && self.agents.iter().any(Agent::wants_robot);
            if is_wanted { Poll::Ready(()) } else { Poll::Pending }
        });
        timeout_at(tick, first_robot).await.ok();
    }

    /// Serves the sockets until every client is ready for the next cycle, or past its deadline.
    async fn await_clients(&mut self) {
        // Lets the runtime look at the sockets, even if no client is waited for.
        tokio::task::yield_now().await;
        loop {
            let wait = self.shortest_wait().unwrap_or_default().min(ActiveClock::POLL_INTERVAL);
            let all_ready = poll_fn(|context| {
                self.poll_sockets(context);
                if self.shortest_wait().is_some() { Poll::Pending } else { Poll::Ready(()) }
            });
            if timeout(wait, all_ready).await.is_ok() {
                return;
            }
        }
    }

    /// The time until the next deadline of a client that is waited for.
    fn shortest_wait(&mut self) -> Option<Duration> {
        let now = self.clock.elapsed();
        let agents = self.agents.iter().filter_map(Agent::deadline);
        let monitors = self.monitors.iter().filter_map(Monitor::deadline);
        agents.chain(monitors).filter(|&deadline| deadline > now).min().map(|next| next - now)
    }

    fn poll_sockets(&mut self, context: &mut Context<'_>) {
        while let Some(connection) =
            accept(&self.agent_listener, context, self.agents.len() < MAX_AGENTS)
        {
            self.agents.push(Agent::new(connection, self.clock.elapsed()));
        }
        while let Some(connection) =
            accept(&self.monitor_listener, context, self.monitors.len() < MAX_MONITORS)
        {
            self.monitors.push(Monitor::new(connection, self.clock.elapsed()));
        }
        let now = self.clock.elapsed();
        self.retain_agents(|agent, _| agent.poll(context, now));
        retain_monitors(&mut self.monitors, |monitor| {
            monitor.poll(context, S::Twin::ROBOT, &self.teams, &mut self.trainer_commands)
        });
    }

    fn step(&mut self) {
        for command in self.trainer_commands.drain(..) {
            if command == TrainerCommand::RequestFullState {
                self.monitors.iter_mut().for_each(|monitor| monitor.writer.request_full_frame());
            }
            self.twin.apply(command);
        }
        let (is_sync, now) = (self.pace == Pace::Sync, self.clock.elapsed());
        let missed_replies = self.missed_replies.clone();
        self.retain_agents(|agent, twin| {
            agent.deliver(twin, now)?;
            if is_sync { agent.stop_waiting(now, &missed_replies) } else { Ok(()) }
        });
        // Time stands still until somebody joins, so that one seed gives one game.
        if self.has_robots() || self.twin.mode() != PlayMode::BeforeKickOff {
            self.twin.step();
            self.fouls.extend(self.twin.fouls());
        }
    }

    fn send_frames(&mut self, now: Duration) {
        let mut snapshot = self.twin.snapshot();
        snapshot.fouls = std::mem::take(&mut self.fouls);
        retain_monitors(&mut self.monitors, |monitor| monitor.send_frame(&snapshot, now));
        self.teams = snapshot.teams;
    }

    /// Drops the agents for which `serve` fails, and takes their robots off the pitch.
    fn retain_agents(
        &mut self,
        mut serve: impl FnMut(&mut Agent<S>, &mut S::Twin) -> Result<(), Disconnect>,
    ) {
        self.agents.retain_mut(|agent| {
            let Err(reason) = serve(agent, &mut self.twin) else { return true };
            log_disconnect("agent", &agent.connection, &reason);
            agent.seat.robot.into_iter().for_each(|robot| self.twin.remove(robot));
            false
        });
    }
}

/// Drops the monitors for which `serve` fails.
fn retain_monitors(
    monitors: &mut Vec<Monitor>,
    mut serve: impl FnMut(&mut Monitor) -> Result<(), Disconnect>,
) {
    monitors.retain_mut(|monitor| {
        let outcome = serve(monitor);
        outcome.inspect_err(|reason| log_disconnect("monitor", &monitor.connection, reason)).is_ok()
    });
}

fn log_disconnect(role: &str, connection: &Connection, reason: &Disconnect) {
    match reason {
        Disconnect::Closed | Disconnect::Io(_) => {
            tracing::info!("dropped the {role} at {}: {reason}", connection.address)
        }
        _ => tracing::warn!("dropped the {role} at {}: {reason}", connection.address),
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let listener = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        socket.bind(address)?;
        socket.listen(128)
    };
    listener().map_err(|error| {
        io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
    })
}

fn accept(listener: &TcpListener, context: &mut Context<'_>, has_room: bool) -> Option<Connection> {
    loop {
        let Poll::Ready(accepted) = listener.poll_accept(context) else { return None };
        match accepted.and_then(|(stream, address)| Connection::new(stream, address)) {
            Ok(connection) if has_room => return Some(connection),
            Ok(connection) => {
                tracing::warn!("refused {}: too many connections", connection.address)
            }
            Err(error) => {
                tracing::warn!("could not accept a connection: {error}");
                return None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn two_frames_of_22_robots_are_sent_without_waiting_for_the_monitor() {
        let listener = listen("127.0.0.1:0".parse().unwrap()).unwrap();
        let _monitor = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (stream, address) = listener.accept().await.unwrap();
        stream.writable().await.unwrap();
        let mut connection = Connection::new(stream, address).unwrap();
        for _ in 0..2 {
            connection.send(|out| out.resize(out.len() + 80_000, b' ')).unwrap();
            assert!(!connection.is_congested());
        }
    }
}
