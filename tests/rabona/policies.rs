//! The shipped policies, alone and beside those of format version 1.

use rabona::kinematics::{Pose, RobotType, Vec2};
use rabona::protocol::TrainerCommand;
use rabona::{Scenario, Team};
use serde_json::Value;

use crate::command::{Scratch, figure, json, rabona};
use crate::solo::{once, pose};

/// Type 4's skills of the first release.
const VERSION_1: &str = "tests/fixtures/policies-1";

fn eval(task: &str, robot_type: RobotType) -> Value {
    json(&format!("eval {task} --type {robot_type}"), &[])
}

#[test]
fn every_type_sprints_with_the_gait_for_all_speeds() {
    for robot_type in RobotType::NAO {
        let sprint = eval("sprint --episodes 20", robot_type);
        assert!(
            figure(&sprint, "forward_m_s") >= 3.0 && figure(&sprint, "success_rate") >= 0.9,
            "{sprint}"
        );
    }
}

#[test]
fn every_type_strikes_the_ball_out_of_a_run_that_is_off_the_line_of_the_kick() {
    for robot_type in RobotType::NAO {
        let kick = eval("approach --episodes 20", robot_type);
        assert!(
            figure(&kick, "strike_s") <= 1.2
                && figure(&kick, "distance_m") >= 12.5
                && figure(&kick, "error_deg") <= 2.0,
            "{kick}"
        );
    }
}

#[test]
fn a_ball_that_bounces_past_does_not_fell_the_player_who_is_about_to_kick_it() {
    let team = Team::default().with_behaviour(once(|skills| skills.kick(0.0)));
    for robot_type in RobotType::NAO {
        let mut scenario = Scenario::new(1);
        scenario.add(&team.clone().with_line_up([robot_type; 11]), 9, Pose::new(-3.0, 0.0, 0.0));
        assert!(scenario.run_until(5.0, |scenario| pose(scenario).position.x() > -1.2));
        let velocity = Some(Vec2::new(1.0, 3.0).with_z(3.0));
        scenario.twin_mut().apply(TrainerCommand::MoveBall { position: None, velocity });
        let has_fallen = scenario.run_until(1.5, |scenario| scenario.torso(0).uprightness() < 0.7);
        assert!(!has_fallen, "type {robot_type}");
    }
}

#[test]
fn each_policy_of_the_first_version_plays_beside_them() {
    let cases = [
        ("walk", "forward_m_s", 1.6),
        ("sprint", "forward_m_s", 3.0),
        ("dribble", "forward_m_s", 1.8),
        ("kick", "distance_m", 16.0),
    ];
    for (skill, name, least) in cases {
        let (scratch, file) = (Scratch::new(), format!("type4/{skill}.safetensors"));
        scratch
            .write(&format!("own/{file}"), std::fs::read(format!("{VERSION_1}/{file}")).unwrap());
        let team = scratch.write("team.toml", "motions = 'own'");
        let eval =
            |task| json(&format!("eval {task} --type 4 --episodes 40 --team-file"), &[&team]);
        let (own, striker) = (eval(skill), eval("score"));
        assert!(
            figure(&own, name) >= least && figure(&striker, "goal_s") < 11.0,
            "{own} {striker}"
        );
    }
}

#[test]
fn all_policies_of_the_first_version_play_together_as_they_did() {
    let eval = |task| json(&format!("eval {task} --type 4 --episodes 20 --motions"), &[VERSION_1]);
    let (sprint, kick) = (eval("sprint"), eval("kick"));
    assert!(
        figure(&sprint, "forward_m_s") >= 3.1 && figure(&sprint, "success_rate") >= 0.9,
        "{sprint}"
    );
    assert!(
        figure(&kick, "distance_m") >= 16.5 && figure(&kick, "request_error_pct") <= 7.0,
        "{kick}"
    );
}

#[test]
fn the_keeper_stops_lofted_shots_unless_a_dive_of_ones_own_displaces_its_policy() {
    let learned = eval("dive --episodes 200", RobotType::default());
    assert!(
        figure(&learned, "success_rate") >= 0.9 && figure(&learned, "lofted_save_rate") >= 0.85,
        "{learned}"
    );
    let scratch = Scratch::new();
    scratch.write("type0/dive.toml", include_str!("../../motions/type0/dive.toml"));
    let output =
        rabona("eval dive --episodes 200 --json --motions", &[&scratch.path("")]).output().unwrap();
    let keyframed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("learned skills: goalkeeping"));
    assert!(figure(&keyframed, "success_rate") < figure(&learned, "success_rate"), "{keyframed}");
}

#[test]
fn a_team_files_tactics_count_in_the_keepers_and_the_strikers_task() {
    let scratch = Scratch::new();
    let with_and_without = |task: &str, keys: &str, name: &str| {
        let (line, file) = (format!("eval {task}"), scratch.write("team.toml", keys));
        [json(&line, &["--team-file", &file]), json(&line, &[])].map(|it| figure(&it, name))
    };
    let heedless = "[tactics.keeper]\nshot_speed = 3\npost_margin = 0";
    let [saves, usual] = with_and_without("dive --episodes 200", heedless, "success_rate");
    assert!(saves < usual - 0.07, "a keeper who ignores slow shots saves {saves}, not {usual}");

    let shy = "[tactics]\nshot_bonus = -0.5\nmodel = { close_shot_chance = 0.2, shot_decay = 0.3 }\n\
        attack = { dribble_risk = -0.1, dribble_cost = 0, dribble_speed = 3, shooting_range = 0.3 }";
    let [seconds, usual] = with_and_without("score --type 4 --episodes 20", shy, "goal_s");
    assert!(seconds > usual + 2.0, "a striker who shuns shots takes {seconds} s, not {usual}");
}

#[test]
fn a_new_walk_or_sprint_plays_its_part_of_a_route_and_leaves_the_rest_to_the_locomotion() {
    // The approach's policy is a poor gait, so each figure shows which policy has played.
    let speeds = |name: Option<&str>| {
        let scratch = Scratch::new();
        let poor = include_bytes!("../../motions/type0/approach.safetensors");
        scratch.write(&format!("type0/{}.safetensors", name.unwrap_or("unused")), poor);
        [("sprint --episodes 3", "forward_m_s"), ("walk --episodes 1", "backward_m_s")].map(
            |(task, it)| figure(&json(&format!("eval {task} --motions"), &[&scratch.path("")]), it),
        )
    };
    let [usual, with_sprint, with_walk] = [None, Some("sprint"), Some("walk")].map(speeds);
    assert!(with_sprint[0] < 0.7 * usual[0] && with_sprint[1] == usual[1], "{with_sprint:?}");
    assert!(with_walk[0] == usual[0] && with_walk[1] < 0.7 * usual[1], "{with_walk:?}");
}

#[test]
fn the_adapters_keys_are_read_where_they_stood_and_warned_of_where_they_have_no_effect() {
    let (scratch, keys) =
        (Scratch::new(), "[skills.gait]\nslow_pace = 1\n[skills.kick]\nhurry_after = 1\n");
    let old = std::fs::canonicalize(VERSION_1).unwrap();
    let show = |file: String| {
        let output = rabona("team show", &[&file]).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [shown, log] = show(scratch.write("old.toml", format!("motions = {old:?}\n{keys}")));
    assert!(
        shown.contains("adapter.gait.slow_pace") && shown.contains("adapter.kick.hurry_after"),
        "{shown}"
    );
    assert!(!log.contains("no effect"), "{log}");
    let [_, log] = show(scratch.write("stock.toml", keys));
    assert!(log.contains("[skills.adapter.kick] have no effect"), "{log}");
}
