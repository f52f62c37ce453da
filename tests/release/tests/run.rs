//! Each example runs as its header says, with the flags of the first release.

use std::process::Command;

fn run(program: &str, line: &str, more: &[&str]) -> String {
    let output = Command::new(program).args(line.split(' ')).args(more).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(program: &str, line: &str, more: &[&str]) -> serde_json::Value {
    serde_json::from_str(&run(program, line, &[more, &["--json"]].concat())).unwrap()
}

#[test]
fn the_teams_score_against_the_random_one() {
    let teams = [
        env!("CARGO_BIN_EXE_first-chase"),
        env!("CARGO_BIN_EXE_first-passing"),
        env!("CARGO_BIN_EXE_first-own-keeper"),
    ];
    for team in teams {
        let game = json(team, "match --players 2 --right random --seconds 120", &[]);
        assert!(game["left"]["goals"].as_u64() > game["right"]["goals"].as_u64(), "{team}: {game}");
    }
}

#[test]
fn the_drills_are_trained_and_tuned() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let (duck, reach) = (env!("CARGO_BIN_EXE_first-duck"), env!("CARGO_BIN_EXE_first-reach"));
    let task = "../fixtures/tasks-1/small-training.toml";
    // Two updates give a policy that is worse than none, which plays only on request.
    run(duck, "train duck --type 4 --updates 2 --keep-worse --task", &[task, "--out", out]);
    let ducked = json(duck, "eval duck --type 4 --trials 2 --motions", &[out]);
    assert!(ducked["lowness"].as_f64() > Some(0.0), "{ducked}");

    run(reach, "tune reach --generations 2 --from examples/reach --out", &[out]);
    let reached = json(reach, "eval reach --trials 2 --motions", &[out]);
    assert!(reached["lunge_cm"].as_f64() > Some(0.0), "{reached}");
}
