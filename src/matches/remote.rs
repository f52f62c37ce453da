//! A game over TCP. This thread is the trainer, runs the built-in teams' players, and is the server
//! too unless an external one is given.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{ActiveClock, PlayerId, SYN, Side, Snapshot, TrainerCommand, Unum};
use rabona_simulator::{MissedReplies, Pace, Server, Simulator, Twin};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::relay;
use super::venue::Venue;
use crate::agent::Agent;
use crate::env::debug_state::DebugState;
use crate::env::monitor::{MonitorClient, runtime};
use crate::net::{Client, ClientError, Session, Timeout};
use crate::team::Team;
use crate::util::interrupt::{self, Interrupted};
use crate::util::process::{LOOPBACK, Ports, Process};

/// How long a cycle takes while an external team joins an external server.
const THROTTLED_CYCLE: Duration = Duration::from_millis(250);
/// How often a full frame is asked for while players are awaited. rcssserver3d sends the frame that
/// shows a new player only to a monitor that connects in that cycle, if one does.
const FULL_FRAME_INTERVAL: Duration = Duration::from_secs(1);

/// The built-in players' latest debug states.
type DebugStates = Arc<Mutex<HashMap<PlayerId, DebugState>>>;

pub struct Remote {
    // Fields are dropped in this order, so that no team outlives its server.
    external_teams: [Option<Process>; 2],
    players: JoinSet<Result<(), ClientError>>,
    debug_states: Option<DebugStates>,
    /// Where external teams connect in place of an external server.
    relay_port: Option<u16>,
    missed_replies: MissedReplies,
    monitor: MonitorClient,
    runtime: Runtime,
    server: Option<Process>,
}

impl Remote {
    /// Starts the server and the teams, and returns once both teams have joined.
    pub fn start(entrants: &[Entrant; 2], conditions: &Conditions, is_shown: bool) -> Result<Self> {
        let commands: Vec<_> = entrants.iter().filter_map(Entrant::command).collect();
        let (mut ports, runtime) =
            (Ports::for_commands(conditions.server.as_deref(), &commands)?, runtime()?);
        // Teams that cannot be told a port find the relay on the league's, if the server can move.
        let are_teams_fixed = !commands.iter().all(|command| Ports::can_be_set_in(command));
        if are_teams_fixed && let Some(server) = conditions.server.as_deref() {
            ports.agents = Ports::for_commands(Some(server), &[])?.agents;
        }
        let mut server = conditions
            .server
            .as_deref()
            .map(|command| Process::start(command, ports))
            .transpose()?;
        let mut missed_replies = MissedReplies::default();
        let mut monitor = runtime.block_on(async {
            if let Some(server) = &mut server {
                return MonitorClient::await_server(server, ports.monitors).await;
            }
            // A port that may be any is chosen as it is bound, so that no parallel game can take it.
            let address =
                |port, usual| (Ipv4Addr::LOCALHOST, if port == usual { port } else { 0 }).into();
            let twin = Server::bind(
                Twin::new(conditions.settings),
                Pace::Sync,
                address(ports.agents, Ports::LEAGUE.agents),
                address(ports.monitors, Ports::LEAGUE.monitors),
            )?;
            [ports.agents, ports.monitors] = twin.addresses()?.map(|address| address.port());
            missed_replies = twin.missed_replies();
            tokio::spawn(twin.run());
            MonitorClient::connect(LOOPBACK, ports.monitors).await
        })?;
        let wanted_port = if are_teams_fixed { Ports::LEAGUE.agents } else { 0 };
        let relay_port = (server.is_some() && !commands.is_empty() && wanted_port != ports.agents)
            .then(|| relay::start(wanted_port, ports.agents, missed_replies.clone()))
            .map(|relay| runtime.block_on(relay))
            .transpose()?;
        if is_shown {
            monitor.follow_joints();
        }
        let debug_states = is_shown.then(DebugStates::default);
        let mut remote = Self {
            external_teams: [None, None],
            players: JoinSet::new(),
            debug_states,
            relay_port,
            missed_replies,
            monitor,
            runtime,
            server,
        };
        for side in Side::BOTH {
            remote
                .admit(side, &entrants[side], conditions, ports)
                .with_context(|| format!("the {side} team did not join"))?;
        }
        Ok(remote)
    }

    fn admit(
        &mut self,
        side: Side,
        entrant: &Entrant,
        conditions: &Conditions,
        ports: Ports,
    ) -> Result<()> {
        let (client, numbers) = (Client::new(LOOPBACK, ports.agents), conditions.numbers(side));
        let mut throttles = JoinSet::new();
        match entrant {
            Entrant::BuiltIn(team) => {
                numbers.iter().for_each(|&unum| self.spawn_player(team, unum, &client))
            }
            Entrant::Command(command) => {
                if self.server.is_some() {
                    throttles
                        .spawn_on(self.runtime.block_on(throttle(&client))?, self.runtime.handle());
                }
                let ports = Ports { agents: self.relay_port.unwrap_or(ports.agents), ..ports };
                self.external_teams[side] = Some(Process::start(command, ports)?);
            }
        }
        self.await_players(side, numbers.len(), conditions.join_timeout)?;
        self.runtime.block_on(throttles.shutdown());
        Ok(())
    }

    fn spawn_player(&mut self, team: &Team, unum: Unum, client: &Client) {
        let (client, mut agent) =
            (client.clone().with_unum(unum), team.agent(team.robot_type(unum)));
        let debug_states = self.debug_states.clone();
        let note = move |agent: &Agent<_>| {
            if let Some(Ok(mut debug_states)) = debug_states.as_deref().map(Mutex::lock) {
                debug_states.insert(
                    PlayerId { side: agent.world().game().side(), unum },
                    agent.skills().debug_state(agent.world()),
                );
            }
        };
        self.players.spawn_on(
            async move { client.play_observed(&mut agent, note).await },
            self.runtime.handle(),
        );
    }

    /// Waits until the team is complete, or will get no more players. It must have at least one.
    fn await_players(&mut self, side: Side, expected: usize, limit: Duration) -> Result<()> {
        let (mut joined, mut deadline) = (0, Timeout::new(limit));
        let mut refresh = Timeout::new(FULL_FRAME_INTERVAL);
        while joined < expected {
            interrupt::check()?;
            if refresh.is_over() {
                self.command(TrainerCommand::RequestFullState);
                refresh = Timeout::new(FULL_FRAME_INTERVAL);
            }
            let frame = self.runtime.block_on(async {
                timeout(ActiveClock::POLL_INTERVAL, self.monitor.advance()).await
            });
            frame.unwrap_or(Ok(())).map_err(|error| self.with_server_output(error))?;
            self.check_players()?;
            let present =
                self.snapshot().players.iter().filter(|player| player.id.side == side).count();
            if present > joined {
                (joined, deadline) = (present, Timeout::new(limit));
                continue;
            }
            if let Some(team) = &mut self.external_teams[side] {
                team.check()?;
                if !team.is_alive() {
                    ensure!(
                        joined > 0,
                        "its command ended, and no player has joined{}",
                        team.output_tail()
                    );
                    break;
                }
            }
            if deadline.is_over() {
                let wait = format!("within {} s (--join-timeout)", limit.as_secs_f64());
                ensure!(joined > 0, "no player has joined {wait}{}", self.output_tail(side));
                tracing::warn!(
                    "the {side} team plays with {joined} of {expected}: no more joined {wait}"
                );
                break;
            }
        }
        Ok(())
    }

    /// Fails if a built-in player has.
    fn check_players(&mut self) -> Result<()> {
        self.players.try_join_next().transpose()?.transpose()?;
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

/// Builds a robot without a team, and returns a task that slows the server by answering late.
///
/// rcssserver3d in sync mode stalls for good on a client that has sent no `syn` five cycles after
/// it connected, and most teams' handshakes count on cycles being slow.
async fn throttle(client: &Client) -> Result<impl Future<Output = ()> + use<>> {
    let (mut link, ..) = Session::build_robot(client, RobotType::default()).await?;
    Ok(async move {
        loop {
            sleep(THROTTLED_CYCLE).await;
            while let Ok(Some(_)) = link.queued() {}
            link.send(|out| out.extend(SYN.bytes())).await;
        }
    })
}

impl Venue for Remote {
    fn advance(&mut self) -> Result<()> {
        self.runtime
            .block_on(self.monitor.advance())
            .map_err(|error| self.with_server_output(error))?;
        self.check_players()
    }

    fn snapshot(&self) -> &Snapshot {
        self.monitor.snapshot()
    }

    fn command(&mut self, command: TrainerCommand) {
        self.runtime.block_on(self.monitor.command(command));
    }

    fn debug_state(&self, player: PlayerId) -> Option<DebugState> {
        self.debug_states.as_ref()?.lock().ok()?.get(&player).cloned()
    }

    fn missed_replies(&self) -> [u64; 2] {
        self.missed_replies.counts()
    }

    fn output_tail(&self, side: Side) -> String {
        self.external_teams[side].as_ref().map(Process::output_tail).unwrap_or_default()
    }
}
