//! The rows that a script times: the Python package, the page, and MuJoCo as a peer.

use std::process::Stdio;

use rabona::kinematics::Robot;

use crate::process::{Program, Usage, robot_flag, run, shell};
use crate::table::{SIZES, Table};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// MuJoCo's steps in one cycle of its server.
const STEPS_PER_CYCLE: f64 = 4.0;

/// A label, the job in `calls.py`, its small size `{n}`, and whether its unit is one robot's cycle.
const PYTHON_JOBS: [(&str, &str, usize, bool); 5] = [
    ("SkillEnv, a step of {n}", "skill_env", 2000, true),
    ("SkillVectorEnv, a sample of {n} robots", "skill_vector_env", 16, true),
    ("SoccerEnv, {n} s", "soccer_env", 20, false),
    ("play with a Python team, {n} s", "play", 10, false),
    ("read_game, {n} s", "read_game", 20, false),
];

/// The seconds that a line prints last. `None` if it fails.
fn printed_seconds(line: &str) -> Option<Usage> {
    // MuJoCo writes its log into the current folder.
    let mut command = shell(line);
    let output = command.current_dir(env!("CARGO_TARGET_TMPDIR")).stdout(Stdio::piped()).output();
    let text = String::from_utf8(output.ok().filter(|it| it.status.success())?.stdout).ok()?;
    Some(Usage::of_seconds(text.split_whitespace().last()?.parse().ok()?))
}

/// A cycle with walking T1s on the server's own model, by `mj_step` or by `rollout`.
pub fn mujoco_cycle(robot: Robot, robots: usize, call: &str) -> Option<Usage> {
    let python = std::env::var("RABONA_MUJOCO_PYTHON").ok().filter(|_| robot == Robot::T1)?;
    let peer = format!("'{ROOT}/simulator/benches'");
    let line = format!("'{python}' {peer}/t1_mujoco.py {peer}/t1-walk.txt.gz {robots} {call}");
    Some(Usage::of_seconds(STEPS_PER_CYCLE * printed_seconds(&line)?.cpu_seconds))
}

pub fn time_python(table: &Table, robot: Robot) {
    let [Some(ours), other] =
        ["RABONA_PYTHON", "RABONA_RELEASE_PYTHON"].map(|name| std::env::var(name).ok())
    else {
        return;
    };
    for (label, job, small, is_cycle) in PYTHON_JOBS {
        for (size, factor) in SIZES {
            let count = small * factor;
            let label = format!("{size} Python {}", label.replace("{n}", &count.to_string()));
            let script = format!("'{ROOT}/python/benchmarks/calls.py' {job} {count}");
            let time =
                |python| printed_seconds(&format!("'{python}' {script}{}", robot_flag(robot)));
            table.row(robot, &label, || {
                let peer = is_cycle.then(|| mujoco_cycle(robot, 1, "rollout")).flatten();
                [time(&ours), other.as_ref().and_then(time), peer]
            });
        }
    }
}

/// On the clock, in headless Chromium. It needs `npm --prefix viewer ci`.
pub fn time_page(table: &Table, robot: Robot, programs: &[Program]) {
    if !std::path::Path::new(ROOT).join("viewer/node_modules").exists() {
        return;
    }
    for (size, factor) in SIZES {
        let seconds = 30 * factor;
        let time = |program: &Program| {
            let folder = tempfile::tempdir().unwrap();
            let record = format!("match --seconds {seconds} --record game");
            run(shell(&format!("{} {record}", program.with_robot(robot))), folder.path())?;
            let (rabona, game) = (program.with_robot(Robot::default()), folder.path().join("game"));
            let script = format!("'{ROOT}/viewer/bench/open-recording.js' '{}'", game.display());
            printed_seconds(&format!("env RABONA={rabona} node {script}"))
        };
        table.row(robot, &format!("{size} page opens a recording, {seconds} s"), || {
            [time(&programs[0]), programs.get(1).and_then(time), None]
        });
    }
}
