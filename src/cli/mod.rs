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
mod matches;
mod motion;
mod options;
mod progress;
mod replay;
mod run;
mod serve;
mod tasks;
mod team;
mod train;
mod tune;
mod watch;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, FromArgMatches, Parser};
use rabona_kinematics::{Robot, RobotType};

use self::options::AvailableCluster;
pub use self::tasks::Drills;
use crate::scripting::{self, TeamPaths};
use crate::team::Team;
use crate::team::file::TeamFile;
use crate::util::cluster::Cluster;
use crate::util::interrupt::{self, Interrupted};
use crate::util::log::start_log;
use crate::util::program;

/// A RoboCup 3D soccer team, with an embedded twin of the server
#[derive(Debug, Parser)]
#[command(name = "rabona", version, args_override_self = true)]
struct CommandLine {
    #[command(subcommand)]
    subcommand: Subcommand,
    /// The robot, and with it the server [default: that of the team file or of --type, or nao]
    #[arg(long, global = true, ignore_case = true, value_parser = robot_parser())]
    robot: Option<Robot>,
    /// Trace every message on the standard error
    #[arg(short, long, global = true)]
    verbose: bool,
    /// Do the jobs of the process that has started this one with the same arguments
    #[arg(long, global = true, hide = true)]
    worker: bool,
}

fn robot_parser() -> impl TypedValueParser<Value = Robot> {
    PossibleValuesParser::new(Robot::ALL.map(Robot::name)).try_map(|name| name.parse::<Robot>())
}

#[derive(Debug, clap::Subcommand)]
enum Subcommand {
    Match(matches::play::Arguments),
    Compare(matches::compare::Arguments),
    League(matches::league::Arguments),
    Stats(matches::stats::Arguments),
    Agent(agent::Arguments),
    Bundle(bundle::Arguments),
    Serve(serve::Arguments),
    Watch(watch::Arguments),
    Replay(replay::Arguments),
    Eval(eval::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    #[command(subcommand)]
    Motion(motion::Action),
    #[command(subcommand)]
    Team(team::Action),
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
    main_with_drills(team, Drills::default())
}

fn command(drills: &Drills) -> clap::Command {
    drills.offer(CommandLine::command())
}

/// Like [`main`], with more tasks.
pub fn main_with_drills(team: Team, drills: Drills) -> ExitCode {
    run(team, &drills, &Vec::from_iter(std::env::args_os()), &None).into()
}

fn parse(drills: &Drills, arguments: &[OsString]) -> Result<CommandLine, clap::Error> {
    let matches = command(drills).try_get_matches_from(arguments)?;
    let mut line = CommandLine::from_arg_matches(&matches)?;
    let levels = std::iter::successors(Some(&matches), |level| Some(level.subcommand()?.1));
    let robot_type =
        levels.last().and_then(|level| level.try_get_one::<RobotType>("robot_type").ok()?);
    let conflict = match (line.robot, robot_type, &line.subcommand) {
        (Some(_), _, Subcommand::Stats(_) | Subcommand::Replay(_)) => {
            "--robot has no effect here: a recording or a log tells its robot".to_owned()
        }
        (Some(robot), Some(other), _) if other.robot() != robot => {
            format!("--type {other} is no type of --robot {robot}")
        }
        _ => {
            line.robot = line.robot.or(robot_type.map(|it| it.robot()));
            return Ok(line);
        }
    };
    Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, conflict + "\n"))
}

/// [`main`] inside Python's interpreter, with the arguments that it has. Returns the exit code.
#[doc(hidden)]
pub fn main_in_python(
    team: Team,
    arguments: &[OsString],
    python: OsString,
    cluster: Arc<dyn Cluster>,
) -> u8 {
    if program::bundle().is_none() {
        program::set_interpreter(python, vec!["-m".into(), "rabona".into()]);
    }
    run(team, &Drills::default(), arguments, &Some(cluster))
}

/// Does one job that a command with these arguments has sent to its cluster.
#[doc(hidden)]
pub fn work(team: &Team, arguments: &[OsString], job: &str) -> anyhow::Result<String> {
    let drills = Drills::default();
    let CommandLine { subcommand, robot, .. } = parse(&drills, arguments)?;
    let team = &starting_team(team.clone(), robot)?.0;
    match subcommand {
        Subcommand::Compare(arguments) => arguments.options.work(team, job),
        Subcommand::League(arguments) => arguments.options.work(team, job),
        Subcommand::Train(arguments) => arguments.work(team, &drills.0, job),
        Subcommand::Tune(arguments) => arguments.work(team, &drills.0, job),
        _ => bail!("this command has no jobs for a cluster"),
    }
}

/// Runs a command, whose first argument is the program's name, and returns its exit code.
fn run(team: Team, drills: &Drills, arguments: &[OsString], cluster: &AvailableCluster) -> u8 {
    let mut arguments = arguments.to_vec();
    if let Some(folder) = program::bundle() {
        // Usage lines and completions name what the user types.
        arguments[0] = folder.join(program::BUNDLE_LAUNCHER).into();
    }
    let arguments = &arguments;
    let CommandLine { subcommand, robot, verbose, worker } = match parse(drills, arguments) {
        Ok(line) => line,
        Err(error) => {
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    if worker {
        // It keeps no log, as the command has already warned of all that a job reads again.
        return exit_code(scripting::serve_jobs(|job| work(&team, arguments, job)));
    }
    let program = arguments.first().cloned().unwrap_or_default();
    start_log(verbose, matches!(subcommand, Subcommand::Agent(_) | Subcommand::Serve(_)));
    let outcome = starting_team(team, robot).and_then(|(team, script_files)| match subcommand {
        Subcommand::Match(arguments) => arguments.run(team),
        Subcommand::Compare(arguments) => arguments.run(team, cluster),
        Subcommand::League(arguments) => arguments.run(team, cluster),
        Subcommand::Stats(arguments) => arguments.run(&team),
        Subcommand::Agent(arguments) => arguments.run(team),
        Subcommand::Bundle(arguments) => arguments.run(team, script_files),
        Subcommand::Serve(arguments) => arguments.run(team.robot()),
        Subcommand::Watch(arguments) => arguments.run(team.robot()),
        Subcommand::Completions { shell } => print_completions(shell, &program, command(drills)),
        Subcommand::Replay(arguments) => arguments.run(team),
        Subcommand::Eval(arguments) => arguments.run(&team, &drills.0),
        Subcommand::Tune(arguments) => arguments.run(&team, &drills.0, cluster),
        Subcommand::Train(arguments) => arguments.run(&team, &drills.0, cluster),
        Subcommand::Team(action) => action.run(team),
        Subcommand::Motion(action) => action.run(&team),
    });
    exit_code(match scripting::has_a_worker_failed() {
        true => Err(anyhow!("a process that played for this command has failed; see above")),
        false => outcome,
    })
}

/// Prints the error, if there is one.
fn exit_code(outcome: anyhow::Result<()>) -> u8 {
    let Err(error) = outcome else { return 0 };
    // As under `| head`: the reader has what it wanted.
    if error.chain().count() == 1
        && error
            .downcast_ref()
            .is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
    {
        return 0;
    }
    if error.chain().any(|cause| cause.is::<Interrupted>()) {
        writeln!(io::stderr(), "{error:#}").ok();
        return interrupt::EXIT_CODE;
    }
    writeln!(io::stderr(), "error: {error:#}").ok();
    1
}

/// What every subcommand starts from: the program's team or its bundle's, with the chosen robot.
/// If a script names files for it, they come too.
fn starting_team(team: Team, robot: Option<Robot>) -> anyhow::Result<(Team, Option<TeamFile>)> {
    let team = robot.into_iter().fold(team, Team::with_robot);
    if let Some(folder) = program::bundle() {
        let of_script = Some(folder.join(bundle::SCRIPT_FILES)).filter(|it| it.is_dir());
        return Ok((of_script.into_iter().chain([folder]).try_fold(team, Team::with_file)?, None));
    }
    let TeamPaths { team_file, motions } =
        scripting::interpreter().map(|it| it.team_paths()).unwrap_or_default();
    if team_file.is_none() && motions.is_none() {
        return Ok((team, None));
    }
    let files = TeamFile::open(team, team_file.as_deref(), motions.as_deref())?;
    Ok((files.playable_team()?, Some(files)))
}

fn print_completions(
    shell: clap_complete::Shell,
    program: &OsString,
    mut command: clap::Command,
) -> anyhow::Result<()> {
    let mut script = Vec::new();
    let name = std::path::Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    clap_complete::generate(shell, &mut command, name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
