//! The cost of a sample in training, training on two cores, and the time to learn a sprint.

use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use rabona::kinematics::Robot;
use serde_json::Value;

use crate::process::{Program, Usage, run, shell};
use crate::scripts::mujoco_cycle;
use crate::table::{SIZES, Table};

/// Scaling is the median of many short rounds, as a shared machine's speed drifts within seconds.
const SCALING_ROUNDS: usize = 15;
/// In m/s.
const SPRINT_SPEED: f64 = 2.3;
/// A run that has not reached it after this many CPU seconds takes infinitely long.
const PATIENCE_SECONDS: f64 = 1800.0;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The checkpoint of the one run in a folder.
fn checkpoint(out: &Path) -> Value {
    let mut files = out.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let file = files.find(|path| path.to_string_lossy().ends_with(".checkpoint.json")).unwrap();
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

/// A time from a run's checkpoint. It is that of the updates alone, without the final evaluation.
fn stored_seconds(out: &Path, key: &str) -> f64 {
    checkpoint(out)[key].as_f64().unwrap()
}

/// A sample of a sprint that is learned from nothing, the learner included.
pub fn time_samples(table: &Table, robot: Robot, programs: &[Program]) {
    for (size, factor) in SIZES {
        let updates = 4 * factor;
        let time = |program: &Program| {
            let (folder, rabona) = (tempfile::tempdir().unwrap(), program.with_robot(robot));
            let line = format!("{rabona} train sprint --updates {updates} --jobs 1 --out .");
            let usage = run(shell(&line), folder.path())?;
            let stored = checkpoint(folder.path());
            let samples = updates as f64 * stored["config"]["batch_size"].as_f64()?;
            Some(Usage { cpu_seconds: stored["cpu_seconds"].as_f64()? / samples, ..usage })
        };
        table.row(robot, &format!("{size} train sprint, a sample of {updates} updates"), || {
            [time(&programs[0]), programs.get(1).and_then(time), mujoco_cycle(robot, 1, "mj_step")]
        });
    }
}

fn median<const N: usize>(mut values: [f64; N]) -> f64 {
    values.sort_by(f64::total_cmp);
    values[N / 2]
}

/// How much more work two cores do than one: with `--jobs 2`, and with two separate runs, which is
/// the most that the machine allows.
pub fn scaling(program: &Program) {
    let seconds = |jobs: u32| {
        let folder = tempfile::tempdir().unwrap();
        let line = format!("train sprint --type 4 --updates 6 --jobs {jobs} --out .");
        assert!(program.command(&line).current_dir(&folder).status().unwrap().success());
        stored_seconds(folder.path(), "seconds")
    };
    let rounds = [(); SCALING_ROUNDS].map(|()| {
        let (alone, together) = (seconds(1), seconds(2));
        let apart = std::thread::scope(|scope| {
            let other = scope.spawn(|| seconds(1));
            alone / seconds(1) + alone / other.join().unwrap()
        });
        [alone / together, apart]
    });
    let [together, apart] = [0, 1].map(|kind| median(rounds.map(|round| round[kind])));
    println!("train sprint: {together:.2} times as fast with --jobs 2, and {apart:.2} in two runs");
}

/// The CPU seconds after which a run with the build's own defaults has first saved a sprint that
/// is fast enough.
fn seconds_to_sprint(program: &Program, seed: u32) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("train sprint --type 4 --updates 5000 --jobs 1 --seed {seed} --out .");
    let mut training = program.command(&line).current_dir(&folder).spawn().unwrap();
    let (policy, mut judged) = (folder.path().join("type4/sprint.safetensors"), None);
    let seconds = loop {
        std::thread::sleep(POLL_INTERVAL);
        let saved = policy.metadata().and_then(|file| file.modified()).ok();
        if std::mem::replace(&mut judged, saved) == saved {
            continue;
        }
        let seconds = stored_seconds(folder.path(), "cpu_seconds");
        let mut eval =
            program.command("eval sprint --type 4 --episodes 12 --jobs 1 --json --motions .");
        let report = eval.current_dir(&folder).stdout(Stdio::piped()).output().unwrap().stdout;
        let speed = serde_json::from_slice::<Value>(&report).unwrap()["forward_m_s"].as_f64();
        match (speed >= Some(SPRINT_SPEED), seconds > PATIENCE_SECONDS) {
            (true, _) => break seconds,
            (false, true) => break f64::INFINITY,
            (false, false) => {}
        }
    };
    training.kill().and_then(|()| training.wait()).unwrap();
    seconds
}

/// The time from nothing to a sprint. Each build learns on a core of its own.
pub fn sprints(programs: &[Program]) {
    std::thread::scope(|scope| {
        for (name, program) in ["this build", "the other build"].into_iter().zip(programs) {
            scope.spawn(move || {
                let seconds = [1, 2, 3].map(|seed| seconds_to_sprint(program, seed));
                let median = median(seconds);
                println!("{name}: {SPRINT_SPEED} m/s after {seconds:.0?} CPU s, with a median of {median:.0}");
            });
        }
    });
}
