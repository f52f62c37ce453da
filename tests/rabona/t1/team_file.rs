//! `robot = "t1"` in a team file.

use rabona::Team;
use rabona::kinematics::Robot;

use crate::command::{Scratch, fails, json, succeeds};

#[test]
fn a_new_team_is_the_stock_one_and_its_lengths_are_in_its_own_metres() {
    let scratch = Scratch::new();
    succeeds("team new --robot t1", &[&scratch.path("mine")]);
    let (path, text) = (scratch.path("mine/team.toml"), scratch.read("mine/team.toml"));
    let shown = json("team show", &[&path]);
    assert!(shown["robot"] == "t1" && shown["same_as_stock"] == true, "{shown}");
    assert!(scratch.read("mine/formation.toml").contains("For numbers 1 to 7"));
    for line in ["# territory = 6\n", "# post_margin = 0.7333\n", "# orbit_radius = 0.52\n"] {
        assert!(text.contains(line), "{line}");
    }
    let edited = text.replace("# territory = 6", "territory = 11");
    scratch.write("mine/team.toml", edited + "[set_plays.corner_kick]\ntarget = [24, 12]\n");
    let summary = json("team show", &[&path])["summary"].to_string();
    assert!(summary.contains("1 set play, 1 changed parameter"), "{summary}");
    fails("team show --robot nao", &[&path], &["team.toml:", "t1", "nao"]);
}

#[test]
fn what_is_for_the_other_robot_is_refused() {
    let scratch = Scratch::new();
    scratch.write("eleven.toml", include_str!("../../../formation.toml"));
    for (key, words) in [
        ("types = [0, 0, 2, 2, 4, 4, 4, 4, 4, 4, 4]", "only one type"),
        ("formation = \"eleven.toml\"", "a list of 7, not of 11"),
        ("gait = \"ik\"", "no IK gait"),
    ] {
        let path = scratch.write("team.toml", format!("{key}\nrobot = \"t1\""));
        let error = Team::default().with_file(path).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let path = scratch.write("team.toml", "robot = \"t1\"");
    assert_eq!(Team::default().with_file(path).unwrap().robot(), Robot::T1);
}

#[test]
fn its_tactics_have_defaults_of_their_own_which_a_file_may_set_to_the_naos() {
    let scratch = Scratch::new();
    let path = scratch.write("team.toml", "robot = 't1'\n[tactics]\ncaution = 0.3");
    let shown = succeeds("team show", &[&path]);
    let row = shown.lines().find(|line| line.starts_with("tactics.")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["tactics.caution", "0.3", "0.2", "factor"]);
    assert!(shown.contains("1 changed parameter"), "{shown}");
}
