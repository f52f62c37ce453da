//! Runs the binary.

pub mod flags;

use std::process::{Child, Command, Output, Stdio};

pub const RABONA: &str = env!("CARGO_BIN_EXE_rabona");

/// The twin as an outside server.
pub fn serve_command() -> String {
    format!("'{RABONA}' serve --sync --agent-port {{agent_port}} --monitor-port {{monitor_port}}")
}

/// The words of `line`, and then `more`, which may hold spaces.
pub fn rabona(line: &str, more: &[&str]) -> Command {
    let mut command = Command::new(RABONA);
    command.args(line.split_whitespace()).args(more).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn succeeds(line: &str, more: &[&str]) -> String {
    let Output { status, stdout, stderr } = rabona(line, more).output().unwrap();
    assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn json(line: &str, more: &[&str]) -> serde_json::Value {
    serde_json::from_str(&succeeds(line, &[more, &["--json"]].concat())).unwrap()
}

#[track_caller]
pub fn figure(report: &serde_json::Value, name: &str) -> f64 {
    report[name].as_f64().unwrap_or_else(|| panic!("no {name} in {report}"))
}

/// Asserts a failure without a panic, whose message holds all of these words.
#[track_caller]
pub fn assert_failure(Output { status, stderr, .. }: Output, words: &[&str]) {
    let message = String::from_utf8_lossy(&stderr);
    assert!(matches!(status.code(), Some(1 | 2)), "{status}: {message}");
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} in {message}");
}

#[track_caller]
pub fn fails(line: &str, more: &[&str], words: &[&str]) {
    assert_failure(rabona(line, more).output().unwrap(), words);
}

/// A process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// A folder that ends with the test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::create_dir_all(self.0.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// Waits for something that another process brings about.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let has_held = (0..6000).any(|_| {
        holds() || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            false
        }
    });
    assert!(has_held, "it did not come about within a minute");
}
