//! The `rabona` command line, for any team.

/// Prints a line of results. Unlike `println!`, it returns an error if nobody reads them any more.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($text)*)?
    }};
}

mod agent;
mod bundle;
mod eval;
mod game;
mod motion;
mod options;
mod progress;
mod replay;
mod serve;
mod tune;
mod watch;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::Team;
use progress::progress_bar;

/// A RoboCup 3D soccer team, with an embedded twin of the server
#[derive(Debug, Parser)]
#[command(name = "rabona", version, args_override_self = true)]
struct CommandLine {
    #[command(subcommand)]
    subcommand: Subcommand,
    /// Trace every message on the standard error
    #[arg(short, long, global = true)]
    verbose: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Subcommand {
    Match(game::Arguments),
    Agent(agent::Arguments),
    Serve(serve::Arguments),
    Watch(watch::Arguments),
    Replay(replay::Arguments),
    Eval(eval::Arguments),
    Tune(tune::Arguments),
    #[command(subcommand)]
    Motion(motion::Action),
    Bundle(bundle::Arguments),
    /// Print completions for a shell
    #[command(
        after_help = "Example:\n  rabona completions bash > ~/.local/share/bash-completion/completions/rabona"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with, for this team.
pub fn main(team: Team) -> ExitCode {
    let CommandLine { subcommand, verbose } = CommandLine::parse();
    start_log(verbose, matches!(subcommand, Subcommand::Agent(_) | Subcommand::Serve(_)));
    let outcome = match subcommand {
        Subcommand::Match(arguments) => arguments.run(team),
        Subcommand::Agent(arguments) => arguments.run(team),
        Subcommand::Serve(arguments) => arguments.run(),
        Subcommand::Watch(arguments) => arguments.run(),
        Subcommand::Bundle(arguments) => arguments.run(team),
        Subcommand::Completions { shell } => print_completions(shell),
        Subcommand::Replay(arguments) => arguments.run(team),
        Subcommand::Eval(arguments) => arguments.run(&team),
        Subcommand::Tune(arguments) => arguments.run(&team),
        Subcommand::Motion(action) => action.run(&team),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // As under `| head`: the reader has what it wanted.
    if error.chain().count() == 1
        && error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    writeln!(io::stderr(), "error: {error:#}").ok();
    ExitCode::FAILURE
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let (program, mut script) = (std::env::args_os().next().unwrap_or_default(), Vec::new());
    let name = std::path::Path::new(&program).file_name().unwrap_or_default().to_string_lossy();
    clap_complete::generate(shell, &mut CommandLine::command(), name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Who comes and goes is news only for those who run one agent or the server.
fn start_log(is_verbose: bool, shows_connections: bool) {
    let level = match (is_verbose, shows_connections) {
        (true, _) => Level::TRACE,
        (false, true) => Level::INFO,
        (false, false) => Level::WARN,
    };
    let filter = Targets::new().with_default(level).with_target(module_path!(), Level::INFO);
    let format = tracing_subscriber::fmt::layer()
        .with_writer(io::stderr)
        .with_target(false)
        .without_time()
        .log_internal_errors(false);
    tracing_subscriber::registry().with(format).with(filter).try_init().ok();
}
