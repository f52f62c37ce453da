//! `eval`, `tune` and `train` for the T1.

use crate::command::{Scratch, fails, json, succeeds};

#[test]
fn eval_follows_the_flag_or_the_team_file() {
    let scratch = Scratch::new();
    let by_flag = json("eval get-up --episodes 1 --robot t1", &[]);
    let file = scratch.write("team.toml", "robot = 't1'");
    assert_eq!(by_flag["robot"], "t1");
    assert_eq!(by_flag, json("eval get-up --episodes 1 --team-file", &[&file]));
}

#[test]
fn a_trained_policy_goes_into_its_folder_and_no_nao_plays_it() {
    let scratch = Scratch::new();
    let task = scratch
        .write("task.toml", "start = ''\nnum_envs = 2\nbatch_size = 128\nminibatch_size = 64");
    let more = ["--task", &task, "--out", &scratch.path("out")];
    succeeds("train get-up --robot t1 --updates 1 --keep-worse", &more);
    assert!(scratch.read("out/train-get-up-t1.csv").starts_with("updates,"));
    let policy = std::fs::read(scratch.path("out/t1/get_up.safetensors")).unwrap();
    scratch.write("nao/type0/get_up.safetensors", policy);
    fails("eval get-up --motions", &[&scratch.path("nao")], &["t1", "type 0"]);
}

#[test]
fn a_teams_run_keeps_its_robot_when_it_is_resumed() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", "population = 4\nepisodes = 1\nmirror_episodes = 0");
    let line = "tune team --parameter tactics.caution --seconds 0.1 --resume --keep-worse";
    let more = ["--task", &task, "--out", &scratch.path("out")];
    succeeds(&format!("{line} --generations 1 --robot t1"), &more);
    assert_eq!(json(&format!("{line} --generations 2"), &more)["generations"], 2);
    assert!(scratch.read("out/team.toml").contains("robot = \"t1\""));
}

#[test]
fn what_only_the_nao_has_is_refused_by_name() {
    let scratch = Scratch::new();
    for line in ["eval kick", "tune kick", "train kick"] {
        let out = ["--out", &scratch.path("out")];
        let more = if line == "eval kick" { &[][..] } else { &out };
        fails(&format!("{line} --robot t1 --rules 0.7.3"), more, &["--rules", "t1"]);
        fails(&format!("{line} --robot t1 --type 4"), more, &["--type 4", "t1"]);
        if line != "train kick" {
            fails(&format!("{line} --robot t1 --gait ik"), more, &["no IK gait"]);
        }
    }
    assert!(!std::fs::exists(scratch.path("out")).unwrap());
}
