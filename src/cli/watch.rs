//! `rabona watch`

use std::path::PathBuf;

use anyhow::Result;

use crate::env::monitor::{MonitorClient, runtime};
use crate::util::process::{LOOPBACK, Ports};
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
    /// Its monitor port
    #[arg(long, value_name = "P", default_value_t = Ports::LEAGUE.monitors)]
    port: u16,
    /// The page's port [default: any that is free]
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true)]
    watch_port: u16,
    /// Also record the game into this folder, for `rabona replay --watch`
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let page = runtime()?.block_on(async {
            let monitor = MonitorClient::connect(&self.host, self.port).await?;
            let telemetry = match &self.record {
                Some(folder) => Telemetry::default().recorded(folder)?,
                None => Telemetry::default(),
            };
            let page = LivePage::serve(Controls::OUTSIDE_GAME, self.watch_port)?;
            telemetry.shown_on(page.clone()).relay(monitor).await.map(|()| page)
        })?;
        tracing::info!("the server has closed the connection");
        page.linger();
        Ok(())
    }
}
