//! This checkout's speed and memory beside those of another build, in one run on Linux.
//!
//! ```sh
//! export RABONA_RELEASE=../earlier/target/release/rabona
//! cargo bench --bench release            # a few minutes
//! cargo bench --bench release -- sprint  # also learns sprints; a quarter of an hour
//! ```

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::Value;

const OURS: &str = env!("CARGO_BIN_EXE_rabona");
/// Both builds train with the same settings, whatever their defaults.
const SETTINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tasks-1/sprint.toml");
const UPDATES: f64 = 30.0;
/// Scaling is the median of many short rounds, as a shared machine's speed drifts within seconds.
const SCALING_ROUNDS: usize = 15;
const SCALING_UPDATES: f64 = 6.0;
const SAMPLES_PER_UPDATE: f64 = 16384.0;
const SPRINT_SPEED: f64 = 2.3;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// What a finished command has used.
struct Usage {
    cpu_seconds: f64,
    wall_seconds: f64,
    /// Its resident memory in MB, half way through and at the most.
    halfway_memory: f64,
    peak_memory: f64,
}

fn spawn(binary: &Path, line: &str) -> Child {
    let mut command = Command::new(binary);
    command.args(line.split(' ')).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn children_cpu_seconds() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

/// The highest resident memory so far, in MB.
fn peak_memory(process: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn run(binary: &Path, line: &str) -> Usage {
    let (started, cpu_before) = (Instant::now(), children_cpu_seconds());
    let (mut process, mut memory) = (spawn(binary, line), Vec::new());
    while process.try_wait().unwrap().is_none() {
        memory.extend(peak_memory(&process));
        std::thread::sleep(POLL_INTERVAL / 10);
    }
    assert!(process.wait().unwrap().success(), "{line}");
    Usage {
        cpu_seconds: children_cpu_seconds() - cpu_before,
        wall_seconds: started.elapsed().as_secs_f64(),
        halfway_memory: memory[memory.len() / 2],
        peak_memory: memory[memory.len() - 1],
    }
}

fn checkpoint(out: &Path) -> Option<Value> {
    let bytes = std::fs::read(out.join("train-sprint-type4.checkpoint.json")).ok()?;
    serde_json::from_slice(&bytes).ok()
}

/// A short training run. The times are those of the updates alone, without the final evaluation.
fn train(binary: &Path, updates: f64, jobs: u32) -> Usage {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().display();
    let line = format!("train sprint --type 4 --updates {updates} --task {SETTINGS}");
    let usage = run(binary, &format!("{line} --jobs {jobs} --out {out}"));
    let state = checkpoint(folder.path()).unwrap();
    let [cpu_seconds, wall_seconds] =
        ["cpu_seconds", "seconds"].map(|key| state[key].as_f64().unwrap());
    Usage { cpu_seconds, wall_seconds, ..usage }
}

/// The CPU seconds after which a run with the binary's own defaults has first saved a sprint that
/// is fast enough. It gives up after `patience`, and then returns infinity.
fn seconds_to_sprint(binary: &Path, seed: u32, patience: f64) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (out, policy) = (folder.path().display(), folder.path().join("type4/sprint.safetensors"));
    let line = format!("train sprint --type 4 --updates 5000 --jobs 1 --seed {seed} --out {out}");
    let (mut training, mut judged) = (spawn(binary, &line), None);
    let seconds = loop {
        std::thread::sleep(POLL_INTERVAL);
        let saved = policy.metadata().and_then(|file| file.modified()).ok();
        if std::mem::replace(&mut judged, saved) == saved {
            continue;
        }
        let seconds = checkpoint(folder.path()).unwrap()["cpu_seconds"].as_f64().unwrap();
        let eval = format!("eval sprint --type 4 --episodes 12 --jobs 1 --json --motions {out}");
        let report = Command::new(binary).args(eval.split(' ')).output().unwrap().stdout;
        let speed = serde_json::from_slice::<Value>(&report).unwrap()["forward_m_s"].as_f64();
        match (speed >= Some(SPRINT_SPEED), seconds > patience) {
            (true, _) => break seconds,
            (false, true) => break f64::INFINITY,
            (false, false) => {}
        }
    };
    training.kill().and_then(|()| training.wait()).unwrap();
    seconds
}

/// How much more work two cores do than one: with `--jobs 2`, and with two separate runs, which is
/// the most that the machine allows.
fn scaling(binary: &Path) -> [f64; 2] {
    let seconds = |jobs| train(binary, SCALING_UPDATES, jobs).wall_seconds;
    let rounds = [(); SCALING_ROUNDS].map(|()| {
        let (alone, together) = (seconds(1), seconds(2));
        let apart = std::thread::scope(|scope| {
            let other = scope.spawn(|| seconds(1));
            alone / seconds(1) + alone / other.join().unwrap()
        });
        [alone / together, apart]
    });
    [0, 1].map(|kind| {
        let mut ratios = rounds.map(|round| round[kind]);
        ratios.sort_by(f64::total_cmp);
        ratios[SCALING_ROUNDS / 2]
    })
}

fn row(what: &str, [ours, theirs]: [f64; 2]) {
    println!("{what:<52}{ours:>10.2}{theirs:>10.2}{:>8.2}", theirs / ours);
}

fn main() {
    let Some(theirs) = std::env::var_os("RABONA_RELEASE").map(PathBuf::from) else {
        return println!("Set RABONA_RELEASE to the binary to compare with.");
    };
    let binaries = [OURS.into(), theirs];
    println!("{:<52}{:>10}{:>10}{:>8}", "", "ours", "release", "ratio");

    let matches = binaries.each_ref().map(|binary| run(binary, "match --seconds 600 --jobs 1"));
    row("a match of eleven a side, CPU s", matches.each_ref().map(|usage| usage.cpu_seconds));
    row("  its memory half way, MB", matches.each_ref().map(|usage| usage.halfway_memory));
    row("  its peak memory, MB", matches.each_ref().map(|usage| usage.peak_memory));

    let runs = binaries.each_ref().map(|binary| train(binary, UPDATES, 1));
    let per_sample = |usage: &Usage| 1e6 * usage.cpu_seconds / UPDATES / SAMPLES_PER_UPDATE;
    row("a sample of `train sprint`, CPU us", runs.each_ref().map(per_sample));
    row("  its memory half way, MB", runs.each_ref().map(|usage| usage.halfway_memory));
    row("  its peak memory, MB", runs.each_ref().map(|usage| usage.peak_memory));
    let [together, apart] = scaling(&binaries[0]);
    println!("{:<52}{together:>10.2}", "  its speed with --jobs 2, over --jobs 1");
    println!("{:<52}{apart:>10.2}", "  the same for two separate runs");

    if std::env::args().any(|argument| argument == "sprint") {
        compare_learning(&binaries);
    }
}

/// The time from nothing to a sprint. Each binary learns on a core of its own.
fn compare_learning(binaries: &[PathBuf; 2]) {
    let patience = std::env::var("RABONA_PATIENCE").map_or(1800.0, |text| text.parse().unwrap());
    let mut times = std::thread::scope(|scope| {
        let learn =
            |binary| move || [1, 2, 3].map(|seed| seconds_to_sprint(binary, seed, patience));
        binaries.each_ref().map(|binary| scope.spawn(learn(binary))).map(|run| run.join().unwrap())
    });
    for seed in 1..=3 {
        let what = format!("from nothing to {SPRINT_SPEED} m/s with seed {seed}, CPU s");
        row(&what, times.map(|seconds| seconds[seed - 1]));
    }
    times.iter_mut().for_each(|seconds| seconds.sort_by(f64::total_cmp));
    row("  their median", times.map(|seconds| seconds[1]));
}
