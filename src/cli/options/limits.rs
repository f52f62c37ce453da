//! Limits on a command's work.

use anyhow::Result;

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("it must be a number above zero")
}

#[derive(Debug, clap::Args)]
pub struct Jobs {
    /// How many things run at once [default: one on every core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Whether more than one has been asked for.
    pub fn asks_for_several(&self) -> bool {
        self.jobs > Some(1)
    }

    pub fn start(&self) -> Result<()> {
        self.start_with_default(0)
    }

    /// Zero stands for one thread on every core.
    pub fn start_with_default(&self, threads: usize) -> Result<()> {
        let threads = self.jobs.map_or(threads, usize::from);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }
}
