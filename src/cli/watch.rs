//! `rabona watch`

use std::path::PathBuf;

use anyhow::Result;
use rabona_kinematics::Robot;
use rabona_protocol::League;

use crate::env::monitor::{MonitorClient, runtime};
use crate::util::process::LOOPBACK;
use crate::viewer::{Controls, LivePage, Telemetry};

/// Show any server's game on a page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  rabona watch
  rabona watch --host 10.0.0.2 --record final")]
pub struct Arguments {
    /// The server
    #[arg(long, value_name = "H", default_value = LOOPBACK)]
    host: String,
    /// Its monitor port [default: 3200, or 60001 for the T1]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// The page's port [default: any that is free]
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true)]
    watch_port: u16,
    /// Also record the game into this folder, for `rabona replay --watch`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
}

impl Arguments {
    /// The robot only chooses the default port. The server's frames say what it plays.
    pub fn run(self, robot: Robot) -> Result<()> {
        let port = self.port.unwrap_or(League::of(robot).monitor_port);
        let page = runtime()?.block_on(async {
            let monitor = MonitorClient::connect(&self.host, port).await?;
            let telemetry = Telemetry::default().recorded(self.record.as_deref())?;
            let page = LivePage::serve(Controls::OUTSIDE_GAME, self.watch_port)?;
            telemetry.shown_on(page.clone()).relay(monitor).await.map(|()| page)
        })?;
        tracing::info!("the server has closed the connection");
        page.linger();
        Ok(())
    }
}
