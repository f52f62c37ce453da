//! Two opponents at one ball: the learned duel.

use crate::command::{Scratch, figure, json, succeeds};

#[test]
fn equal_players_win_half_of_their_duels_and_gain_ground_on_a_slow_opponent() {
    // The standard errors are 0.025 and 0.4 m.
    let duel = json("eval duel --type 1 --episodes 400", &[]);
    assert!(
        (0.45..0.6).contains(&figure(&duel, "success_rate"))
            && figure(&duel, "ground_m") > 0.0
            && figure(&duel, "fouls") <= 55.0,
        "{duel}"
    );
}

#[test]
fn the_duels_policy_plays_with_an_opponent_at_the_ball_and_not_otherwise() {
    // The keeper's policy cannot walk up to a ball, so it loses the duels that it plays.
    let scratch = Scratch::new();
    let keeper = include_bytes!("../../motions/type0/goalkeeping.safetensors");
    scratch.write("inept/type0/duel.safetensors", keeper);
    let inept = scratch.write("inept.toml", "motions = 'inept'");
    let benched = scratch.write("benched.toml", "motions = 'inept'\nskills.kick.duel_distance = 0");
    let stock = scratch.write("stock.toml", "");
    let eval = |task, team| json(&format!("eval {task} --team-file"), &[team]);

    let [inept_duels, benched_duels, duels] =
        [&inept, &benched, &stock].map(|team| eval("duel --episodes 100", team));
    assert!(figure(&inept_duels, "ground_m") < figure(&duels, "ground_m") - 2.0, "{inept_duels}");
    assert_eq!(benched_duels, duels);
    assert_eq!(eval("approach --episodes 5", &inept), eval("approach --episodes 5", &stock));
}

#[test]
fn a_duel_is_trained_from_the_approach_and_observes_the_opponent() {
    let scratch = Scratch::new();
    let task = scratch.write("task.toml", "num_envs = 4\nbatch_size = 64\nminibatch_size = 64");
    let out = scratch.path("out");
    succeeds("train duel --updates 80 --keep-worse", &["--task", &task, "--out", &out]);
    let checkpoint: serde_json::Value =
        serde_json::from_str(&scratch.read("out/train-duel-type0.checkpoint.json")).unwrap();
    assert_eq!(checkpoint["pool"].as_array().unwrap().len(), 1);
    let policy = std::fs::read(scratch.path("out/type0/duel.safetensors")).unwrap();
    assert!(String::from_utf8_lossy(&policy).contains("aim:3 opponent:2"));

    // It has kept what the approach knew, and a policy plays with its own inputs under any name.
    scratch.write("renamed/type0/approach.safetensors", policy);
    let kick = json("eval approach --episodes 10 --motions", &[&scratch.path("renamed")]);
    assert!(figure(&kick, "distance_m") >= 10.0 && figure(&kick, "strike_s") <= 2.0, "{kick}");
}
