//! Matches over random seeds, line-ups, team sizes, rules and parameters. None may panic, hang or
//! hold a NaN.
//!
//! ```sh
//! RABONA_SOAK_SEEDS=0..2000 RABONA_SOAK_SECONDS=30 cargo test --test rabona soak -- --ignored
//! ```

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use flate2::read::MultiGzDecoder;
use rabona::kinematics::Robot;
use rabona::protocol::League;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::command::{Running, Scratch, rabona, succeeds};

/// A match that takes longer than this hangs. The longest take seconds.
const PATIENCE: Duration = Duration::from_secs(600);
const HALF_SECONDS: f64 = 300.0;
const NAO_FLAGS: [&str; 4] =
    ["--rules=0.7.8", "--penalty-shootout", "--ball-holding", "--change-ends"];

/// The bounds at the end of a parameter's help in `team new`, as in `(m; 0 to 8)`.
fn bounds(help: &str) -> Option<[f64; 2]> {
    let (low, high) = help.strip_suffix(')')?.rsplit(['(', ';']).next()?.split_once(" to ")?;
    Some([low.trim().parse().ok()?, high.parse().ok()?])
}

/// Eleven types, with at most 9 of any two and 7 of one.
fn random_line_up(types: usize, rng: &mut Pcg64) -> [usize; 11] {
    loop {
        let line_up = [(); 11].map(|()| rng.random_range(0..types));
        let count = |each| line_up.iter().filter(|&&it| it == each).count();
        let mut counts = Vec::from_iter((0..types).map(count));
        counts.sort_by(|a, b| b.cmp(a));
        if counts[0] <= 7 && counts[0] + counts[1] <= 9 {
            return line_up;
        }
    }
}

/// Sets few, many or all of a template's parameters, often to a bound.
fn random_team(robot: Robot, template: &str, rng: &mut Pcg64) -> String {
    let mut text = String::new();
    if robot.types().len() > 1 {
        text += &format!("types = {:?}\n", random_line_up(robot.types().len(), rng));
    }
    if template.contains("\n# gait = ") && rng.random_bool(0.2) {
        text += "gait = \"ik\"\n";
    }
    let (share, mut parameters) = (*[0.05, 0.3, 1.0].choose(rng).unwrap(), 0);
    for (previous, line) in [""].into_iter().chain(template.lines()).zip(template.lines()) {
        let key = line.strip_prefix("# ").and_then(|line| line.split_once(" = "));
        text += &format!("{line}\n");
        let Some(((key, _), [low, high])) = key.zip(bounds(previous)) else { continue };
        let value = *[low, high, rng.random_range(low..=high)].choose(rng).unwrap();
        text.extend(rng.random_bool(share).then(|| format!("{key} = {value}\n")));
        parameters += 1;
    }
    assert!(parameters > 100, "`team new` shows the bounds of only {parameters} parameters");
    text
}

fn random_flags(robot: Robot, seconds: f64, rng: &mut Pcg64) -> String {
    let mut flags = Vec::from_iter(rng.random_bool(0.1).then_some("--no-referee"));
    flags.extend(rng.random_bool(0.15).then_some("--no-noise"));
    flags.extend(NAO_FLAGS.into_iter().filter(|_| robot == Robot::Nao && rng.random_bool(0.15)));
    // These two would be refused, as they could have no effect.
    let has_referee = !flags.contains(&"--no-referee");
    flags.retain(|&flag| match flag {
        "--ball-holding" => has_referee,
        "--change-ends" => has_referee && seconds > HALF_SECONDS,
        _ => true,
    });
    let players = rng.random_range(1..=League::of(robot).team_size);
    match (flags.contains(&"--penalty-shootout"), flags.contains(&"--rules=0.7.8")) {
        (true, true) => "--penalty-shootout --rules=0.7.8 --rounds 1".to_owned(),
        (true, false) => format!("--penalty-shootout --seconds {seconds}"),
        (false, _) => format!("--players {players} --seconds {seconds} {}", flags.join(" ")),
    }
}

/// Plays in a folder that holds `left.toml` and `right.toml`.
fn play(line: &str, folder: &Path) -> Result<()> {
    let (mut command, log) = (rabona(line, &[]), folder.join("log"));
    let mut game = Running(command.current_dir(folder).stderr(File::create(&log)?).spawn()?);
    let started = Instant::now();
    while game.0.try_wait()?.is_none() {
        ensure!(started.elapsed() < PATIENCE, "it hangs");
        std::thread::sleep(Duration::from_millis(20));
    }
    ensure!(game.0.wait()?.success(), "{}", std::fs::read_to_string(log)?);
    let frames = MultiGzDecoder::new(File::open(folder.join("game/frames.jsonl.gz"))?);
    // JSON has null for a number that is not finite. Otherwise only a target can be null.
    let frames = std::io::read_to_string(frames)?.replace("\"target\":null", "");
    let faulty = frames.lines().position(|frame| frame.contains("null"));
    faulty.map_or(Ok(()), |frame| anyhow::bail!("frame {frame} holds a number that is not finite"))
}

/// The folder of each match that fails is kept, with the command that repeats it.
fn soak(seeds: Range<u64>, seconds: f64) {
    let failures = Robot::ALL.into_iter().flat_map(|robot| {
        let scratch = Scratch::new();
        succeeds(&format!("team new --robot {robot}"), &[&scratch.path("team")]);
        let template = scratch.read("team/team.toml").replace("\nformation =", "\n# formation =");
        let failure = |seed| {
            let (folder, rng) = (tempfile::tempdir().unwrap(), &mut Pcg64::seed_from_u64(seed));
            for name in ["left.toml", "right.toml"] {
                std::fs::write(folder.path().join(name), random_team(robot, &template, rng))
                    .unwrap();
            }
            let flags = random_flags(robot, seconds, rng);
            let line = format!("match --left left.toml --right right.toml --seed {seed} {flags}");
            let error = play(&format!("{line} --record game"), folder.path()).err()?;
            Some(format!("cd {}; rabona {line}\n{error:#}", folder.keep().display()))
        };
        seeds.clone().into_par_iter().filter_map(failure).collect::<Vec<_>>()
    });
    let failures = Vec::from_iter(failures);
    assert!(failures.is_empty(), "{} matches failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_few_random_matches_end_well() {
    soak(0..3, 2.0);
}

#[test]
#[ignore = "takes half an hour"]
fn many_random_matches_end_well() {
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let seeds = setting("RABONA_SOAK_SEEDS", "0..2000");
    let (first, end) = seeds.split_once("..").expect("the seeds are a range, such as 0..2000");
    let seconds = setting("RABONA_SOAK_SECONDS", "30").parse().unwrap();
    soak(first.parse().unwrap()..end.parse().unwrap(), seconds);
}
