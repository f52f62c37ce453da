//! The examples, which `cargo test` has built, used as their headers say.

use std::path::Path;
use std::process::Command;

use crate::command::{RABONA, Scratch, figure};

fn run(example: &str, line: &str, more: &[&str]) -> String {
    let program = Path::new(RABONA).with_file_name("examples").join(example);
    let output = Command::new(program).args(line.split(' ')).args(more).output();
    let output = output.expect("`cargo test` builds the examples, unless it is given --test");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(example: &str, line: &str, more: &[&str]) -> serde_json::Value {
    serde_json::from_str(&run(example, line, &[more, &["--json"]].concat())).unwrap()
}

#[test]
fn the_example_teams_score_against_the_random_one() {
    for example in ["chase", "passing", "own_keeper"] {
        let game = json(example, "match --players 2 --right random --seconds 120", &[]);
        assert!(
            figure(&game["left"], "goals") > figure(&game["right"], "goals"),
            "{example}: {game}"
        );
    }
}

#[test]
fn a_new_skill_is_trained_and_then_played() {
    let scratch = Scratch::new();
    let quick = "layers = [32, 16]\nnoise = 0.2\ntwins = 8\ndecisions = 1024\nminibatch = 128\n\
                 horizon = 0.25\ndivergence = 0.08\ncritic_rate = 0.002\n";
    let task = scratch.write("quick.toml", quick);
    let [before, after] = ["1", "50"].map(|updates| {
        let out = scratch.path(updates);
        run("duck", "train duck --type 4 --updates", &[updates, "--task", &task, "--out", &out]);
        json("duck", "eval duck --type 4 --trials 4 --motions", &[&out])
    });
    let out = scratch.path("50");
    assert!(figure(&after, "lowness") > 1.15 * figure(&before, "lowness"), "{before} {after}");
    assert_eq!(json("duck", "match --seconds 10 --motions", &[&out])["left"]["players"], 11);
}

#[test]
fn a_motion_is_tuned_for_a_drill_of_ones_own() {
    let scratch = Scratch::new();
    scratch.write("start/reach.toml", include_str!("../../examples/reach/reach.toml"));
    let (start, out) = (scratch.path("start"), scratch.path("out"));
    run("reach", "tune reach --generations 20 --from", &[&start, "--out", &out]);
    let [before, after] =
        [start, out].map(|folder| json("reach", "eval reach --motions", &[&folder]));
    assert!(figure(&after, "lunge_cm") > figure(&before, "lunge_cm") + 2.0, "{before} {after}");
}
