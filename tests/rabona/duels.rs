//! Two opponents at one ball: the block, and the learned duel.

use rabona::Scenario;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::Right;

use crate::command::{Scratch, fails, figure, json, succeeds};
use crate::tactics::staging::{Staging, idle, team_file};

#[test]
fn a_player_blocks_an_opponent_who_is_at_the_ball_until_its_patience_ends() {
    let team = team_file("[tactics.block]\nrange = 2\ndistance = 0.8\npatience = 4");
    let mut scenario = Scenario::new(1);
    let player = scenario.add(&team, 9, Pose::new(-2.5, 1.0, 0.0));
    scenario.scripted(Right, 9, Pose::new(0.35, 0.0, 3.1), idle);
    scenario.run(3.8);
    assert!(scenario.position(player).distance(Vec2::new(-0.8, 0.0)) < 0.2);
    let mut has_kicked = false;
    assert!(scenario.run_until(6.0, |scenario| {
        has_kicked |= scenario.skills(player).is_kicking() && scenario.ball().length() > 0.1;
        has_kicked && scenario.ball().length() > 0.3
    }));
    assert_eq!(scenario.fouls(), []);
}

#[test]
fn equal_players_win_about_half_of_their_duels() {
    let duel = json("eval duel --type 1 --episodes 60", &[]);
    assert!((0.25..0.75).contains(&figure(&duel, "success_rate")), "{duel}");
}

#[test]
fn a_duel_is_trained_from_the_approach_and_plays_under_no_other_name() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", "num_envs = 4\nbatch_size = 64\nminibatch_size = 64");
    let out = scratch.path("out");
    succeeds("train duel --updates 80 --keep-worse", &["--task", &task, "--out", &out]);
    let checkpoint: serde_json::Value =
        serde_json::from_str(&scratch.read("out/train-duel-type0.checkpoint.json")).unwrap();
    assert_eq!(checkpoint["pool"].as_array().unwrap().len(), 1);
    let eval = |more: &[&str]| json("eval duel --episodes 20", more)["ground_m"].clone();
    assert_ne!(eval(&["--motions", &out]), eval(&[]));

    let policy = scratch.path("out/type0/duel.safetensors");
    scratch.write("renamed/type0/approach.safetensors", std::fs::read(&policy).unwrap());
    fails("eval approach --motions", &[&scratch.path("renamed")], &["must be named `duel`"]);
    let more = ["--from", &policy, "--out", &scratch.path("other")];
    fails("train approach", &more, &["observes an opponent"]);
}
