//! The examples, which `cargo test` has built, used as their headers say.

use std::path::Path;
use std::process::Command;

use crate::command::{RABONA, Scratch, figure, serve_command};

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
    let out = scratch.path("ducks");
    let quick = "layers = [32, 16]\naction_std = 0.2\nnum_envs = 8\nbatch_size = 1024\n\
                 minibatch_size = 128\nhorizon = 0.25\ntarget_kl = 0.08\n\
                 critic_learning_rate = 0.002\n";
    let task = scratch.write("quick.toml", quick);
    run("duck", "train duck --type 4 --updates 150 --task", &[&task, "--out", &out]);
    let [before, after] =
        [&[][..], &["--motions", &out]].map(|more| json("duck", "eval duck --type 4", more));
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

#[test]
fn a_task_for_two_robots_is_trained_and_evaluated_on_the_twin_and_over_tcp() {
    let scratch = Scratch::new();
    let quick = "layers = [32, 16]\naction_std = 0.2\nnum_envs = 4\nbatch_size = 1024\n\
                 minibatch_size = 128\ntarget_kl = 0.08\ncritic_learning_rate = 0.002\n";
    let (task, out) = (scratch.write("quick.toml", quick), scratch.path("out"));
    let line = "train side_by_side --type 4 --updates 60";
    let report = json("side_by_side", line, &["--task", &task, "--out", &out]);
    assert!(report["gain_over_before"]["ci95"][0].as_f64() > Some(0.0), "{report}");

    // Without the policy, both just walk to their poses.
    let line = "eval side_by_side --type 4 --episodes 2";
    let [twin, server] =
        [&[][..], &["--server", &serve_command()]].map(|more| json("side_by_side", line, more));
    for walked in [twin, server] {
        assert!(figure(&walked, "progress") > 6.0 && figure(&walked, "falls") == 0.0, "{walked}");
    }
}
