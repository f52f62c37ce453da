//! `rabona serve`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::League;
use rabona_simulator::{Pace, Server};

use super::options::{TwinOptions, Watch};
use crate::env::monitor::{MonitorClient, runtime};
use crate::viewer::{Controls, Telemetry};

/// Run the twin as a server for any team, monitor or trainer
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona serve
  rabona serve --sync --agent-port 3101 --monitor-port 3201 --seed 7")]
pub struct Arguments {
    /// Start each cycle as soon as every agent has sent (syn), and not in real time
    #[arg(long)]
    sync: bool,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// For agents; 0 takes any that is free [default: 3100, or 60000 for the T1]
    #[arg(long, value_name = "P")]
    agent_port: Option<u16>,
    /// For monitors and trainers, likewise [default: 3200, or 60001 for the T1]
    #[arg(long, value_name = "P")]
    monitor_port: Option<u16>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    twin: TwinOptions,
}

impl Arguments {
    pub fn run(self, robot: Robot) -> Result<()> {
        let pace = if self.sync { Pace::Sync } else { Pace::RealTime };
        let league = League::of(robot);
        runtime()?.block_on(async {
            let server = Server::for_robot(
                robot,
                self.twin.settings(robot)?,
                pace,
                (self.host, self.agent_port.unwrap_or(league.agent_port)).into(),
                (self.host, self.monitor_port.unwrap_or(league.monitor_port)).into(),
            )?;
            let [agents, monitors] = server.addresses()?;
            tracing::info!("listening for agents at {agents} and for monitors at {monitors}");
            if self.watch.watch {
                let telemetry = self.watch.add_to(Telemetry::default(), Controls::OUTSIDE_GAME)?;
                std::thread::spawn(move || {
                    relay(telemetry, monitors).inspect_err(|error| {
                        tracing::warn!("the page is no longer updated: {error:#}")
                    })
                });
            }
            server.run().await;
            Ok(())
        })
    }
}

/// Feeds the page as a monitor of our own server.
fn relay(telemetry: Telemetry, monitors: SocketAddr) -> Result<()> {
    runtime()?.block_on(async {
        telemetry
            .relay(MonitorClient::connect(&monitors.ip().to_string(), monitors.port()).await?)
            .await
    })
}
