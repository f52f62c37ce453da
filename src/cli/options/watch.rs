//! `--watch`.

use anyhow::Result;

use crate::viewer::{Controls, Telemetry};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Watch {
    /// Show it on a page, whose address is printed
    #[arg(long)]
    pub watch: bool,
    /// That page's port [default: any that is free]
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true, requires = "watch")]
    pub watch_port: u16,
}

impl Watch {
    /// Adds a page, if one is asked for.
    pub fn add_to(&self, telemetry: Telemetry, controls: Controls) -> Result<Telemetry> {
        if self.watch { telemetry.watched(controls, self.watch_port) } else { Ok(telemetry) }
    }
}
