//! A game over TCP: its server, which is the twin unless a command starts one, and its teams' processes.

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rabona_kinematics::RobotType;
use rabona_protocol::{Side, TrainerCommand};
use rabona_simulator::{MissedReplies, Pace, Server};
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::conditions::Conditions;
use super::entrant::Entrant;
use super::relay;
use crate::body::Body;
use crate::env::monitor::{MonitorClient, runtime};
use crate::env::simulation::{Remote, Simulation};
use crate::launch::start_server;
use crate::net::{Client, Session, Timeout};
use crate::util::interrupt;
use crate::util::process::{LOOPBACK, Ports, Process};

/// How long a cycle takes while an external team joins an external server.
const THROTTLED_CYCLE: Duration = Duration::from_millis(250);
/// How often a full frame is asked for while players are awaited. rcssserver3d sends the frame that
/// shows a new player only to a monitor that connects in that cycle, if one does.
const FULL_FRAME_INTERVAL: Duration = Duration::from_secs(1);

pub struct HostedGame<R> {
    // Fields are dropped in this order, so that no team outlives its server.
    external_teams: [Option<Process>; 2],
    /// Where external teams connect in place of an external server.
    relay_port: Option<u16>,
    /// By the side on which each team began.
    pub missed_replies: MissedReplies,
    pub remote: Remote<R>,
}

impl<R: Body> HostedGame<R> {
    /// Starts the server and the teams, and returns once both teams have joined.
    pub fn start(entrants: &[Entrant; 2], conditions: &Conditions, is_shown: bool) -> Result<Self> {
        let commands: Vec<_> = entrants.iter().filter_map(Entrant::command).collect();
        let server = conditions.server.as_deref();
        let mut ports = Ports::for_commands(conditions.robot, server, &commands)?;
        // Teams that cannot be told a port find the relay on the league's, if the server can move.
        let are_teams_fixed = !commands.iter().all(|command| Ports::can_be_set_in(command));
        // Only a server that waits for the end of a turn needs the relay, or a throttle.
        let has_relay = server.is_some() && !R::END_OF_TURN.is_empty();
        if are_teams_fixed && has_relay {
            ports.agents = Ports::for_commands(conditions.robot, server, &[])?.agents;
        }
        let (mut remote, missed_replies) = match server {
            Some(command) => {
                (start_server(conditions.robot, command, ports)?, MissedReplies::default())
            }
            None => serve_twin(conditions, &mut ports)?,
        };
        let wanted_port = if are_teams_fixed { Ports::usual(conditions.robot).agents } else { 0 };
        let relay_port = (has_relay && !commands.is_empty() && wanted_port != ports.agents)
            .then(|| relay::start(wanted_port, ports.agents, missed_replies.clone()))
            .map(|relay| remote.runtime.block_on(relay))
            .transpose()?;
        if is_shown {
            remote.follow_joints();
        }
        let mut game = Self { external_teams: [None, None], relay_port, missed_replies, remote };
        for side in Side::BOTH {
            game.admit(side, &entrants[side], conditions, ports)
                .with_context(|| format!("the {side} team did not join"))?;
        }
        Ok(game)
    }

    /// The last lines that an external team has printed, by the side on which it began.
    pub fn output_tail(&self, side: Side) -> String {
        self.external_teams[side].as_ref().map(Process::output_tail).unwrap_or_default()
    }

    fn admit(
        &mut self,
        side: Side,
        entrant: &Entrant,
        conditions: &Conditions,
        ports: Ports,
    ) -> Result<()> {
        let (numbers, mut throttles) = (conditions.numbers(side), JoinSet::new());
        match entrant {
            Entrant::BuiltIn(team) => {
                for &unum in &numbers {
                    self.remote.join(team.agent_of(team.robot_type(unum)), unum)?;
                }
            }
            Entrant::Command(command) => {
                if conditions.server.is_some() && !R::END_OF_TURN.is_empty() {
                    let client = Client::new(LOOPBACK, ports.agents);
                    let throttle = self
                        .remote
                        .play_during(throttle::<R>(&client, conditions.robot.types()[0]))?;
                    throttles.spawn_on(throttle, self.remote.runtime.handle());
                }
                let ports = Ports { agents: self.relay_port.unwrap_or(ports.agents), ..ports };
                self.external_teams[side] = Some(Process::start(command, ports)?);
            }
        }
        self.await_players(side, numbers.len(), conditions.join_timeout)?;
        self.remote.runtime.block_on(throttles.shutdown());
        Ok(())
    }

    /// Waits until the team is complete, or will get no more players. It must have at least one.
    fn await_players(&mut self, side: Side, expected: usize, limit: Duration) -> Result<()> {
        let (mut joined, mut deadline) = (0, Timeout::new(limit));
        let mut refresh = Timeout::new(FULL_FRAME_INTERVAL);
        while joined < expected {
            interrupt::check()?;
            if refresh.is_over() {
                self.remote.command(TrainerCommand::RequestFullState);
                refresh = Timeout::new(FULL_FRAME_INTERVAL);
            }
            self.remote.poll_frame()?;
            let players = &self.remote.snapshot().players;
            let present = players.iter().filter(|player| player.id.side == side).count();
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
}

/// Serves the twin from the result's runtime, and sets the ports to those that it has bound.
fn serve_twin<R: Body>(
    conditions: &Conditions,
    ports: &mut Ports,
) -> Result<(Remote<R>, MissedReplies)> {
    let runtime = runtime()?;
    let (monitor, missed_replies) = runtime.block_on(async {
        // A port that may be any is chosen as it is bound, so that no parallel game can take it.
        let address =
            |port, usual| (Ipv4Addr::LOCALHOST, if port == usual { port } else { 0 }).into();
        let twin = Server::for_robot(
            conditions.robot,
            conditions.settings,
            Pace::Sync,
            address(ports.agents, Ports::usual(conditions.robot).agents),
            address(ports.monitors, Ports::usual(conditions.robot).monitors),
        )?;
        [ports.agents, ports.monitors] = twin.addresses()?.map(|address| address.port());
        let missed_replies = twin.missed_replies();
        tokio::spawn(twin.run());
        anyhow::Ok((MonitorClient::connect(LOOPBACK, ports.monitors).await?, missed_replies))
    })?;
    Ok((Remote::new(runtime, *ports, monitor, None), missed_replies))
}

/// Builds a robot without a team, and returns a task that slows the server by answering late.
///
/// rcssserver3d in sync mode stalls for good on a client that has sent no `syn` five cycles after
/// it connected, and most teams' handshakes count on cycles being slow.
async fn throttle<R: Body>(
    client: &Client,
    robot_type: RobotType,
) -> Result<impl Future<Output = ()> + use<R>> {
    let (mut link, ..) = Session::<R>::build_robot(client, robot_type).await?;
    Ok(async move {
        loop {
            sleep(THROTTLED_CYCLE).await;
            while let Ok(Some(_)) = link.queued() {}
            link.send_text(R::END_OF_TURN).await;
        }
    })
}
