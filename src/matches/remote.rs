//! A game over TCP, with this thread as trainer and as the built-in teams' players.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{PlayerId, SYN, Side, Snapshot, TrainerCommand};
use rabona_simulator::{Pace, Server, Twin};
use tokio::runtime::Runtime;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};

use super::{Entrant, Fixture, Venue, numbers};
use crate::agent::Agent;
use crate::env::monitor::{MonitorClient, runtime};
use crate::env::process::{LOOPBACK, Ports, Process};
use crate::net::{Client, ClientError, Session};
use crate::skills::DebugState;
use crate::team::Team;

/// A team that has had no new player for so long will have no more.
const JOINING_PATIENCE: Duration = Duration::from_secs(30);
const CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// How long a cycle takes while other teams' players join rcssserver3d.
const USHERED_CYCLE: Duration = Duration::from_millis(250);

/// What the built-in players thought last.
type DebugStates = Arc<Mutex<HashMap<PlayerId, DebugState>>>;

pub struct Remote {
    // Dropped in this order: a team must not see its server go, and start to complain.
    teams: Vec<Process>,
    players: JoinSet<Result<(), ClientError>>,
    debug_states: Option<DebugStates>,
    trainer: MonitorClient,
    runtime: Runtime,
    _server: Option<Process>,
}

impl Remote {
    pub fn start(fixture: &Fixture, is_shown: bool) -> Result<Self> {
        let (mut ports, runtime) =
            (Ports::for_commands(fixture.server.as_deref(), &fixture.commands())?, runtime()?);
        let mut server =
            fixture.server.as_deref().map(|command| Process::start(command, ports)).transpose()?;
        let mut trainer = runtime.block_on(async {
            if let Some(server) = &mut server {
                return MonitorClient::await_server(server, ports.monitors).await;
            }
            let twin = Server::bind(
                Twin::new(fixture.settings),
                Pace::Sync,
                (Ipv4Addr::LOCALHOST, ports.agents).into(),
                (Ipv4Addr::LOCALHOST, ports.monitors).into(),
            )?;
            ports.monitors = twin.addresses()?[1].port();
            tokio::spawn(twin.run());
            MonitorClient::connect(LOOPBACK, ports.monitors).await
        })?;
        if is_shown {
            trainer.follow_joints();
        }
        let debug_states = is_shown.then(DebugStates::default);
        let mut remote = Self {
            teams: Vec::new(),
            players: JoinSet::new(),
            debug_states,
            trainer,
            runtime,
            _server: server,
        };
        for side in Side::BOTH {
            remote
                .admit(fixture, side, ports)
                .with_context(|| format!("the {side} team did not come"))?;
        }
        Ok(remote)
    }

    fn admit(&mut self, fixture: &Fixture, side: Side, ports: Ports) -> Result<()> {
        let client = Client::new(LOOPBACK, ports.agents);
        self.runtime.block_on(async {
            let mut ushers = JoinSet::new();
            match &fixture.entrants[side] {
                Entrant::BuiltIn(team) => field(
                    team,
                    fixture.players,
                    &client,
                    self.debug_states.as_ref(),
                    &mut self.players,
                ),
                Entrant::Command(command) => {
                    if fixture.server.is_some() {
                        ushers.spawn(usher(&client).await?);
                    }
                    self.teams.push(Process::start(command, ports)?);
                }
            }
            let (mut joined, mut deadline) = (0, Instant::now() + 2 * JOINING_PATIENCE);
            while joined < fixture.players {
                timeout(CHECK_INTERVAL, self.trainer.advance()).await.unwrap_or(Ok(()))?;
                let present = self
                    .trainer
                    .snapshot()
                    .players
                    .iter()
                    .filter(|player| player.id.side == side)
                    .count();
                if present > joined {
                    (joined, deadline) = (present, Instant::now() + JOINING_PATIENCE);
                }
                self.players.try_join_next().transpose()?.transpose()?;
                let is_external = matches!(fixture.entrants[side], Entrant::Command(_));
                let mut team = self.teams.last_mut().filter(|_| is_external);
                team.as_mut().map_or(Ok(()), |team| team.check())?;
                if Instant::now() > deadline || team.as_ref().is_some_and(|team| !team.is_alive()) {
                    ensure!(
                        joined > 0,
                        "no player has joined{}",
                        team.map(|team| team.last_words()).unwrap_or_default()
                    );
                    tracing::warn!("the {side} team plays with {joined} of {}", fixture.players);
                    break;
                }
            }
            ushers.shutdown().await;
            Ok(())
        })
    }
}

fn field(
    team: &Team,
    count: usize,
    client: &Client,
    debug_states: Option<&DebugStates>,
    players: &mut JoinSet<Result<(), ClientError>>,
) {
    for unum in numbers(count) {
        let (client, mut agent) =
            (client.clone().with_unum(unum), team.agent(team.robot_type(unum)));
        let debug_states = debug_states.cloned();
        let note = move |agent: &Agent<_>| {
            if let Some(Ok(mut debug_states)) = debug_states.as_deref().map(Mutex::lock) {
                debug_states.insert(
                    PlayerId { side: agent.world().game().side(), unum },
                    agent.skills().debug_state(agent.world()),
                );
            }
        };
        players.spawn(async move { client.play_observed(&mut agent, note).await });
    }
}

/// Builds a robot without a team, and returns the task in which it slows the server down.
///
/// A sync server stalls for good on a client that sends no `syn` five cycles after it connected,
/// and most teams' handshakes count on cycles being slow.
async fn usher(client: &Client) -> Result<impl Future<Output = ()> + use<>> {
    let (mut link, ..) = Session::build_robot(client, RobotType::default()).await?;
    Ok(async move {
        loop {
            sleep(USHERED_CYCLE).await;
            while let Ok(Some(_)) = link.queued() {}
            link.send(|out| out.extend(SYN.bytes())).await;
        }
    })
}

impl Venue for Remote {
    fn advance(&mut self) -> Result<()> {
        self.runtime.block_on(self.trainer.advance())?;
        self.players.try_join_next().transpose()?.transpose()?;
        ensure!(!self.snapshot().players.is_empty(), "every player has left");
        Ok(())
    }

    fn snapshot(&self) -> &Snapshot {
        self.trainer.snapshot()
    }

    fn debug_state(&self, player: PlayerId) -> Option<DebugState> {
        self.debug_states.as_ref()?.lock().ok()?.get(&player).cloned()
    }

    fn command(&mut self, command: TrainerCommand) {
        self.runtime.block_on(self.trainer.command(command));
    }
}
