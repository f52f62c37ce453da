//! Servers and teams that we start with a shell command, and end again.

use std::io::{Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use rabona_kinematics::Robot;
use rabona_protocol::League;
use signal_hook::consts::SIGTSTP;
use signal_hook::iterator::Signals;

pub const LOOPBACK: &str = "127.0.0.1";
/// How much of a command's output an error message shows, in bytes.
const OUTPUT_SHOWN: u64 = 1500;
/// Kills the group `$1` when its input closes, which the system does however we end. It uses
/// SIGKILL because rcssserver3d ignores SIGTERM.
const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r _; kill -KILL "-$1""#;

/// The process groups that we have started and not ended.
static GROUPS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn groups() -> MutexGuard<'static, Vec<Pid>> {
    GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Where a server listens on loopback.
#[derive(Clone, Copy, Debug)]
pub struct Ports {
    pub agents: u16,
    pub monitors: u16,
}

impl Ports {
    /// Those of a robot's league.
    pub fn usual(robot: Robot) -> Self {
        let League { agent_port, monitor_port, .. } = League::of(robot);
        Self { agents: agent_port, monitors: monitor_port }
    }

    /// Whether a command has a placeholder for its port. One without uses the league's.
    pub fn can_be_set_in(command: &str) -> bool {
        command.contains("{agent_port}")
    }

    /// Ports that are free, and that all of these commands will use.
    pub fn for_commands(robot: Robot, server: Option<&str>, teams: &[&str]) -> Result<Self> {
        let has_choice = server.iter().chain(teams).all(|command| Self::can_be_set_in(command));
        let has_monitor_choice =
            has_choice && server.is_none_or(|command| command.contains("{monitor_port}"));
        let ports = [
            (has_choice, Self::usual(robot).agents),
            (has_monitor_choice, Self::usual(robot).monitors),
        ];
        let [agents, monitors] = ports.map(|(is_free, usual)| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, if is_free { 0 } else { usual }))
                .with_context(|| format!("port {usual} is taken; put {{agent_port}} and {{monitor_port}} in the commands"))
        });
        let (agents, monitors) = (agents?, monitors?);
        Ok(Self { agents: agents.local_addr()?.port(), monitors: monitors.local_addr()?.port() })
    }
}

/// A command in a process group of its own. The whole group ends when this is dropped or we die,
/// and it pauses with us on Ctrl-Z.
#[derive(Debug)]
pub struct Process {
    command: String,
    shell: Child,
    group: Pid,
    watchdog: Child,
    output: std::fs::File,
}

impl Process {
    pub fn start(command: &str, ports: Ports) -> Result<Self> {
        static FORWARDING: Once = Once::new();
        FORWARDING.call_once(forward_ctrl_z);
        let command = command
            .replace("{agent_port}", &ports.agents.to_string())
            .replace("{monitor_port}", &ports.monitors.to_string());
        let output = tempfile::Builder::new().append(true).tempfile()?.into_file();
        let shell = script(&command)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot start `{command}`"))?;
        let group = Pid::from_raw(shell.id().try_into()?);
        let watchdog = script(WATCHDOG)
            .args(["rabona-watchdog", &group.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .inspect_err(|_| signal(group, Signal::SIGKILL))
            .with_context(|| format!("cannot watch over `{command}`"))?;
        groups().push(group);
        Ok(Self { command, shell, group, watchdog, output })
    }

    /// Fails if the command has. A start script may end with success while its players go on.
    pub fn check(&mut self) -> Result<()> {
        match self.shell.try_wait()? {
            Some(status) if !status.success() => {
                bail!("`{}` ended with {status}{}", self.command, self.output_tail())
            }
            _ => Ok(()),
        }
    }

    /// Whether anything that the command started still runs.
    pub fn is_alive(&self) -> bool {
        killpg(self.group, None).is_ok()
    }

    /// The end of its output, as indented lines to append to a message.
    pub fn output_tail(&self) -> String {
        let mut tail = Vec::new();
        let start =
            self.output.metadata().map_or(0, |file| file.len().saturating_sub(OUTPUT_SHOWN));
        (&self.output)
            .seek(std::io::SeekFrom::Start(start))
            .and_then(|_| (&self.output).take(OUTPUT_SHOWN).read_to_end(&mut tail))
            .ok();
        String::from_utf8_lossy(&tail).lines().flat_map(|line| ["\n  ", line]).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        groups().retain(|&group| group != self.group);
        signal(self.group, Signal::SIGKILL);
        self.watchdog.kill().ok();
        self.watchdog.wait().ok();
        self.shell.wait().ok();
    }
}

fn script(text: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", text]).process_group(0);
    shell
}

fn signal(group: Pid, signal: Signal) {
    killpg(group, signal).ok();
}

/// The terminal stops only our own group. A server that ran on would drop our players, or play
/// without them.
fn forward_ctrl_z() {
    let mut stops = Signals::new([SIGTSTP]).expect("this signal can be caught");
    std::thread::spawn(move || {
        for stop in &mut stops {
            let groups = groups();
            groups.iter().for_each(|&group| signal(group, Signal::SIGSTOP));
            signal_hook::low_level::emulate_default_handler(stop).ok();
            groups.iter().for_each(|&group| signal(group, Signal::SIGCONT));
        }
    });
}
