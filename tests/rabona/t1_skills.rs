//! The T1's motions, and their files.

use rabona::Motions;
use serde_json::Value;

use crate::command::{Scratch, fails, figure, json, succeeds};

const BOW: &str = "[[keyframe]]\nseconds = 0.6\nwaist = 20\nshoulder_roll = -40\n";
const NOD: &str = "[[keyframe]]\nseconds = 0.6\nhead_pitch = 10\n";

#[test]
fn it_stands_through_a_motion_of_ones_own_and_falls_in_a_reckless_one() {
    let scratch = Scratch::new();
    scratch.write("t1/bow.toml", BOW);
    scratch.write("t1/lunge.toml", "[[keyframe]]\nseconds = 1.5\nankle_pitch = -48\n");
    let success = |name| {
        let line = format!("eval {name} --robot t1 --episodes 3 --motions");
        figure(&json(&line, &[&scratch.path("")]), "success_rate")
    };
    assert_eq!([success("bow"), success("lunge")], [1.0, 0.0]);
}

#[test]
fn its_keyframes_get_up_from_the_front_and_from_the_back() {
    for side in ["front", "back"] {
        let scratch = Scratch::new();
        scratch.write(
            "t1/rise.toml",
            std::fs::read(format!("motions/t1/get_up_{side}.toml")).unwrap(),
        );
        let rise = json("eval rise --robot t1 --episodes 10 --motions", &[&scratch.path("")]);
        assert!(figure(&rise, "success_rate") >= 0.9, "{side}: {rise}");
    }
}

#[test]
fn a_file_in_the_other_robots_folder_is_refused() {
    let nao_policy = include_bytes!("../../motions/type0/locomotion.safetensors");
    let named = format!("robot = 't1'\n{NOD}");
    let cases: [(&str, &[u8], &str); 6] = [
        ("type0/bow.toml", BOW.as_bytes(), "bow.toml:3: robot `nao` has no joint `waist`"),
        ("bow.toml", BOW.as_bytes(), "robot `nao` has no joint `waist`"),
        ("type0/nod.toml", named.as_bytes(), "it is for robot `t1`, not for `nao`"),
        ("t1/brace.toml", include_bytes!("../../motions/brace.toml"), "robot `t1` has no joint"),
        ("t1/walk.toml", b"", "has no IK gait"),
        ("t1/locomotion.safetensors", nao_policy, "trained for type 0, not for type t1"),
    ];
    for (file, bytes, reason) in cases {
        let scratch = Scratch::new();
        scratch.write(file, bytes);
        let error = Motions::read(scratch.path("")).unwrap_err().to_string();
        assert!(error.contains(reason), "{file}: {error}");
    }
}

#[test]
fn a_team_refuses_the_other_robots_motions_unless_they_lie_beside_its_own() {
    let scratch = Scratch::new();
    let play = |robot| format!("match --robot {robot} --seconds 0.1 --motions");
    let (folder, top) = (scratch.path("both"), scratch.path("top"));
    scratch.write("both/t1/bow.toml", BOW);
    fails(&play("nao"), &[&folder], &["bow.toml", "it is for robot `t1`"]);
    scratch.write("both/type0/nod.toml", NOD);
    for robot in ["nao", "t1"] {
        succeeds(&play(robot), &[&folder]);
    }
    scratch.write("top/t1/bow.toml", BOW);
    scratch.write("top/nod.toml", NOD);
    fails(&play("t1"), &[&top], &["nod.toml", "it is for robot `nao`"]);
}

#[test]
fn keyframes_of_ones_own_take_the_place_of_its_learned_get_up() {
    let scratch = Scratch::new();
    scratch.write("t1/get_up_back.toml", include_str!("../../motions/t1/get_up_back.toml"));
    let get_up = json("eval get-up --robot t1 --episodes 3 --motions", &[&scratch.path("")]);
    assert!(figure(&get_up, "recovery_s") > 2.0, "{get_up}");
}

fn eval(task: &str, episodes: u32) -> Value {
    json(&format!("eval {task} --robot t1 --episodes {episodes}"), &[])
}

#[test]
fn its_learned_skills_run_get_up_and_kick() {
    let (sprint, get_up, kick) = (eval("sprint", 4), eval("get-up", 10), eval("approach", 6));
    assert!(figure(&sprint, "forward_m_s") > 3.2 && figure(&sprint, "falls") == 0.0, "{sprint}");
    assert!(
        figure(&get_up, "success_rate") >= 0.9 && figure(&get_up, "recovery_s") < 1.2,
        "{get_up}"
    );
    assert!(figure(&kick, "distance_m") > 22.0 && figure(&kick, "error_deg") < 8.0, "{kick}");
    assert!(figure(&kick, "strike_s") < 1.3, "{kick}");
}

#[test]
fn it_runs_backwards_and_sideways() {
    let walk = eval("walk", 3);
    assert!(figure(&walk, "backward_m_s") > 1.4 && figure(&walk, "sideways_m_s") > 1.4, "{walk}");
}

#[test]
fn it_dribbles_round_a_corner() {
    let dribble = eval("dribble", 20);
    assert!(figure(&dribble, "forward_m_s") > 2.4, "{dribble}");
    assert!(figure(&dribble, "success_rate") >= 0.9, "{dribble}");
}

#[test]
fn its_keeper_stops_most_shots() {
    let keeper = eval("goalkeeping", 40);
    assert!(figure(&keeper, "success_rate") > 0.7, "{keeper}");
}
