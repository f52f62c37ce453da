//! Runs a build of `rabona`, and measures what it uses.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::prctl::set_child_subreaper;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::sys::wait::wait;
use rabona::kinematics::Robot;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy)]
pub struct Usage {
    /// With that of the servers and the agents that it has started.
    pub cpu_seconds: f64,
    /// Resident, and of the process alone.
    pub peak_megabytes: Option<f64>,
}

impl Usage {
    pub fn of_seconds(cpu_seconds: f64) -> Self {
        Self { cpu_seconds, peak_megabytes: None }
    }
}

/// With a space before it, and empty for the default: builds from before the T1 know no `--robot`.
pub fn robot_flag(robot: Robot) -> String {
    if robot == Robot::default() { String::new() } else { format!(" --robot {robot}") }
}

pub struct Program(PathBuf);

impl Program {
    /// This build, and the other if there is one.
    pub fn all() -> Vec<Self> {
        let other = std::env::var_os("RABONA_RELEASE").map(PathBuf::from);
        let paths = [env!("CARGO_BIN_EXE_rabona").into()].into_iter().chain(other);
        paths.map(|path: PathBuf| Self(path.canonicalize().expect("the build exists"))).collect()
    }

    /// The shell's words for it.
    pub fn with_robot(&self, robot: Robot) -> String {
        format!("'{}'{}", self.0.display(), robot_flag(robot))
    }

    /// Its twin as a server, with the ports left to fill in.
    pub fn server(&self, robot: Robot) -> String {
        let ports = "--agent-port {agent_port} --monitor-port {monitor_port}";
        format!("{} serve --sync {ports}", self.with_robot(robot))
    }

    pub fn command(&self, arguments: &str) -> Command {
        shell(&format!("{} {arguments}", self.with_robot(Robot::default())))
    }
}

/// Runs a line in place of the shell, and drops its output.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("exec {line}")]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Runs a command to its end, or until it prints a page's address. `None` if it fails.
pub fn run(mut command: Command, folder: &Path) -> Option<Usage> {
    // A server may outlive the command for a moment, and its time counts only once we have reaped it.
    set_child_subreaper(true).unwrap();
    reap_children();
    let (cpu_before, log) = (children_cpu_seconds(), folder.join("stderr"));
    let mut process =
        command.current_dir(folder).stderr(File::create(&log).unwrap()).spawn().unwrap();
    let (mut peak, mut is_serving) = (None, false);
    while !is_serving && process.try_wait().unwrap().is_none() {
        std::thread::sleep(POLL_INTERVAL);
        is_serving = std::fs::read_to_string(&log).is_ok_and(|text| text.contains("http://"));
        peak = peak_megabytes(&process).or(peak);
    }
    process.kill().unwrap();
    let has_succeeded = process.wait().unwrap().success() || is_serving;
    reap_children();
    let cpu_seconds = children_cpu_seconds() - cpu_before;
    has_succeeded.then_some(Usage { cpu_seconds, peak_megabytes: peak })
}

fn reap_children() {
    while wait().is_ok() {}
}

fn children_cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

pub fn peak_megabytes(process: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
