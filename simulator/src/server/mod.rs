//! The twin behind rcssserver3d's agent, monitor and trainer protocols.

mod agent;
mod link;
mod monitor;
mod scene;

use std::future::poll_fn;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::task::{Context, Poll};
use std::time::Duration;

use agent::Agent;
use link::{Link, Parting};
use monitor::Monitor;
use rabona_protocol::{CYCLE, PlayMode, TrainerCommand};
use scene::{Detail, put};
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::{Instant, timeout_at};

use crate::Twin;

/// Connections beyond these are refused. Two teams need 22 agents.
const MOST_AGENTS: usize = 64;
const MOST_MONITORS: usize = 32;
/// Small, so that a trainer's view is never far behind a server that runs flat out.
const SEND_BUFFER_BYTES: u32 = 32 << 10;
const CYCLES_PER_FRAME: u64 = 2;

/// What decides when the next cycle starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// The wall clock. Late agents miss cycles.
    RealTime,
    /// The agents: it starts as soon as each has sent `(syn)`.
    Sync,
}

/// A [`Twin`] that listens for agents and monitors. It needs a tokio runtime.
#[derive(Debug)]
pub struct Server {
    twin: Twin,
    pace: Pace,
    agent_listener: TcpListener,
    monitor_listener: TcpListener,
    agents: Vec<Agent>,
    monitors: Vec<Monitor>,
    orders: Vec<TrainerCommand>,
    /// Since the last monitor frame, as its text.
    fouls: Vec<u8>,
    foul_count: u64,
}

impl Server {
    /// Starts to listen. Port 0 takes any free one.
    pub fn bind(
        twin: Twin,
        pace: Pace,
        agents: SocketAddr,
        monitors: SocketAddr,
    ) -> io::Result<Self> {
        Ok(Self {
            twin,
            pace,
            agent_listener: listen(agents)?,
            monitor_listener: listen(monitors)?,
            agents: Vec::new(),
            monitors: Vec::new(),
            orders: Vec::new(),
            fouls: Vec::new(),
            foul_count: 0,
        })
    }

    /// Where agents connect, and where monitors do.
    pub fn addresses(&self) -> io::Result<[SocketAddr; 2]> {
        Ok([self.agent_listener.local_addr()?, self.monitor_listener.local_addr()?])
    }

    /// Serves until a trainer sends `(killsim)`.
    pub async fn run(mut self) {
        let (cycle_time, mut tick) = (Duration::from_secs_f64(CYCLE), Instant::now());
        for cycle in 0_u64.. {
            let has_robots = self.agents.iter().any(|agent| agent.robot.is_some());
            if self.pace == Pace::Sync && has_robots {
                self.await_clients().await;
            } else {
                // After a stall the clock goes on from now, as the real server's does.
                tick = (tick + cycle_time).max(Instant::now());
                self.await_tick(tick).await;
            }
            if self.orders.contains(&TrainerCommand::Quit) {
                return;
            }
            self.step();
            let now = Instant::now();
            self.for_agents(|agent, twin| agent.send_percept(twin, now));
            if cycle.is_multiple_of(CYCLES_PER_FRAME) {
                retain_monitors(&mut self.monitors, |monitor| {
                    monitor.send_frame(&self.twin, &self.fouls, now)
                });
                self.fouls.clear();
            }
        }
    }

    async fn await_tick(&mut self, tick: Instant) {
        let first_robot = poll_fn(|context| {
            self.pump(context);
            let is_wanted = self.pace == Pace::Sync && self.agents.iter().any(Agent::wants_robot);
            if is_wanted { Poll::Ready(()) } else { Poll::Pending }
        });
        timeout_at(tick, first_robot).await.ok();
    }

    async fn await_clients(&mut self) {
        // Lets the runtime look at the sockets, even if no client is waited for.
        tokio::task::yield_now().await;
        loop {
            let now = Instant::now();
            let deadline = self.next_deadline(now);
            let all_ready = poll_fn(|context| {
                self.pump(context);
                if self.next_deadline(now).is_none() { Poll::Ready(()) } else { Poll::Pending }
            });
            if timeout_at(deadline.unwrap_or(now), all_ready).await.is_ok() {
                return;
            }
        }
    }

    /// The earliest of the times until which clients are waited for.
    fn next_deadline(&self, now: Instant) -> Option<Instant> {
        let deadlines = self
            .agents
            .iter()
            .filter_map(Agent::deadline)
            .chain(self.monitors.iter().filter_map(Monitor::deadline));
        deadlines.filter(|&deadline| deadline > now).min()
    }

    fn pump(&mut self, context: &mut Context<'_>) {
        while let Some(link) =
            accept(&self.agent_listener, context, self.agents.len() < MOST_AGENTS)
        {
            self.agents.push(Agent::new(link));
        }
        while let Some(link) =
            accept(&self.monitor_listener, context, self.monitors.len() < MOST_MONITORS)
        {
            self.monitors.push(Monitor::new(link));
        }
        self.for_agents(|agent, _| agent.pump(context));
        retain_monitors(&mut self.monitors, |monitor| monitor.pump(context, &mut self.orders));
    }

    fn step(&mut self) {
        let mut is_scene_changed = false;
        for order in self.orders.drain(..) {
            is_scene_changed |=
                matches!(order, TrainerCommand::RequestFullState | TrainerCommand::Kill(_));
            self.twin.apply(order);
        }
        let (is_sync, now) = (self.pace == Pace::Sync, Instant::now());
        self.for_agents(|agent, twin| {
            is_scene_changed |= agent.deliver(twin)?;
            agent.check_stall(is_sync, now)
        });
        if is_scene_changed {
            self.resend_scene();
        }
        // Time stands still until somebody comes, so that one seed gives one game.
        if self.twin.stage.robots.is_empty() && self.twin.mode() == PlayMode::BeforeKickOff {
            return;
        }
        self.twin.step();
        for foul in self.twin.referee.fouls() {
            self.foul_count += 1;
            put!(
                self.fouls,
                "(foul {} {} {} {})",
                self.foul_count,
                foul.kind as u8,
                foul.player.side as u8 + 1,
                foul.player.unum
            );
        }
    }

    /// Drops the agents for which `serve` fails.
    fn for_agents(&mut self, mut serve: impl FnMut(&mut Agent, &mut Twin) -> Result<(), Parting>) {
        let before = self.agents.len();
        self.agents.retain_mut(|agent| {
            let Err(parting) = serve(agent, &mut self.twin) else { return true };
            log_parting("agent", &agent.link, &parting);
            agent.robot.into_iter().for_each(|robot| self.twin.remove(robot));
            false
        });
        if self.agents.len() < before {
            self.resend_scene();
        }
    }

    fn resend_scene(&mut self) {
        self.monitors.iter_mut().for_each(|monitor| monitor.next_frame = Detail::Full);
    }
}

fn retain_monitors(
    monitors: &mut Vec<Monitor>,
    mut serve: impl FnMut(&mut Monitor) -> Result<(), Parting>,
) {
    monitors.retain_mut(|monitor| {
        serve(monitor).inspect_err(|parting| log_parting("monitor", &monitor.link, parting)).is_ok()
    });
}

fn log_parting(role: &str, link: &Link, parting: &Parting) {
    match parting {
        Parting::Closed | Parting::Io(_) => {
            tracing::info!("dropped the {role} at {}: {parting}", link.address)
        }
        _ => tracing::warn!("dropped the {role} at {}: {parting}", link.address),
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

fn accept(listener: &TcpListener, context: &mut Context<'_>, has_room: bool) -> Option<Link> {
    loop {
        let Poll::Ready(accepted) = listener.poll_accept(context) else { return None };
        match accepted.and_then(|(stream, address)| Link::new(stream, address)) {
            Ok(link) if has_room => return Some(link),
            Ok(link) => tracing::warn!("refused {}: too many connections", link.address),
            Err(error) => {
                tracing::warn!("could not accept a connection: {error}");
                return None;
            }
        }
    }
}
