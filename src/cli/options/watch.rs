//! `--watch`.

use std::sync::OnceLock;

use anyhow::Result;

use crate::viewer::{Controls, LivePage, Telemetry};

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Watch {
    /// Show it on a page, whose address is printed
    #[arg(long)]
    pub watch: bool,
    /// That page's port [default: any that is free]
    #[arg(long, value_name = "P", default_value_t, hide_default_value = true, requires = "watch")]
    pub watch_port: u16,
    #[arg(skip)]
    page: OnceLock<LivePage>,
}

impl Watch {
    /// Adds a page, if one is asked for.
    pub fn add_to(&self, telemetry: Telemetry, controls: Controls) -> Result<Telemetry> {
        if !self.watch {
            return Ok(telemetry);
        }
        let page = LivePage::serve(controls, self.watch_port)?;
        self.page.get_or_init(|| page.clone());
        Ok(telemetry.shown_on(page))
    }

    /// Keeps that page up until Ctrl-C, if a person is at the terminal.
    pub fn linger(&self) {
        self.page.get().into_iter().for_each(LivePage::linger);
    }
}
