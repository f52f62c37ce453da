//! The `rabona` command line.

/// Prints a line of results. Unlike `println!`, it returns an error if nobody reads them any more.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($text)*)?
    }};
}

mod eval;
mod progress;
mod tune;

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tracing::Level;

use crate::Motions;
use progress::progress_bar;

/// A RoboCup 3D soccer team, with an embedded twin of the server
#[derive(Debug, Parser)]
#[command(name = "rabona", version)]
enum Subcommand {
    Eval(eval::Arguments),
    Tune(tune::Arguments),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let subcommand = Subcommand::parse();
    let level = Level::INFO;
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(level).with_target(false).without_time().log_internal_errors(false).init();
    let outcome = match subcommand {
        Subcommand::Eval(arguments) => arguments.run(),
        Subcommand::Tune(arguments) => arguments.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // As under `| head`: the reader has what it wanted.
        Err(error) if error.chain().count() == 1 && error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[derive(Debug, clap::Args)]
struct Jobs {
    /// How many things run at once [default: one on every core]
    #[arg(long, value_name = "J", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    fn start(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from)).build_global()?)
    }
}

fn read_motions(folder: Option<&Path>) -> Result<Motions> {
    Ok(folder.map_or_else(|| Ok(Motions::default()), Motions::read)?)
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0).ok_or("it must be a number above zero")
}
