//! Servers and teams that we start with a shell command, and end again.

use std::io::{Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

pub const LOOPBACK: &str = "127.0.0.1";
/// What a shell reports of a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;
const OUTPUT_SHOWN: u64 = 1500;

/// The process groups that Ctrl-C must end.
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
    pub const LEAGUE: Self = Self { agents: 3100, monitors: 3200 };

    /// Whether a command can be told its ports. If not, it must mean the league's.
    pub fn are_open_in(command: &str) -> bool {
        command.contains("{agent_port}")
    }

    /// Ports that are free, and that all of these commands will use.
    pub fn for_commands(server: Option<&str>, teams: &[&str]) -> Result<Self> {
        let has_choice = server.iter().chain(teams).all(|command| Self::are_open_in(command));
        let has_monitor_choice =
            has_choice && server.is_none_or(|command| command.contains("{monitor_port}"));
        let wishes =
            [(has_choice, Self::LEAGUE.agents), (has_monitor_choice, Self::LEAGUE.monitors)];
        let [agents, monitors] = wishes.map(|(is_free, usual)| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, if is_free { 0 } else { usual }))
                .with_context(|| format!("port {usual} is taken; put {{agent_port}} and {{monitor_port}} in the commands"))
        });
        let (agents, monitors) = (agents?, monitors?);
        Ok(Self { agents: agents.local_addr()?.port(), monitors: monitors.local_addr()?.port() })
    }
}

/// A command in a process group of its own. Dropping it ends the whole group, and so does Ctrl-C.
#[derive(Debug)]
pub struct Process {
    command: String,
    shell: Child,
    group: Pid,
    output: std::fs::File,
}

impl Process {
    pub fn start(command: &str, ports: Ports) -> Result<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let end_all = || {
                let groups = groups();
                groups.iter().for_each(|&group| end(group));
                std::process::exit(INTERRUPTED)
            };
            if let Err(error) = ctrlc::set_handler(end_all) {
                tracing::warn!("Ctrl-C will not end the processes that we start: {error}");
            }
        });
        let command = command
            .replace("{agent_port}", &ports.agents.to_string())
            .replace("{monitor_port}", &ports.monitors.to_string());
        let output = tempfile::Builder::new().append(true).tempfile()?.into_file();
        let mut groups = groups();
        let shell = Command::new("sh")
            .args(["-c", &command])
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot start `{command}`"))?;
        let group = Pid::from_raw(shell.id().try_into()?);
        groups.push(group);
        Ok(Self { command, shell, group, output })
    }

    /// Fails if the command has. A start script may well end while its players go on.
    pub fn check(&mut self) -> Result<()> {
        match self.shell.try_wait()? {
            Some(status) if !status.success() => {
                bail!("`{}` ended with {status}{}", self.command, self.last_words())
            }
            _ => Ok(()),
        }
    }

    /// Whether anything that the command started still runs.
    pub fn is_alive(&self) -> bool {
        killpg(self.group, None).is_ok()
    }

    /// The end of its output, on lines of their own.
    pub fn last_words(&self) -> String {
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
        let mut groups = groups();
        end(self.group);
        groups.retain(|&group| group != self.group);
        self.shell.wait().ok();
    }
}

/// rcssserver3d ignores SIGTERM.
fn end(group: Pid) {
    killpg(group, Signal::SIGKILL).ok();
}
