//! The policies that take direct commands, alone and beside those of format version 1.

use rabona::kinematics::{Pose, RobotType, Vec2};
use rabona::protocol::TrainerCommand;
use rabona::{Motions, Scenario, Team};
use serde_json::Value;

use crate::command::{Scratch, figure, json, rabona};
use crate::solo::{once, pose};

const PREVIEW: &str = "motions-preview";

fn eval(task: &str, robot_type: RobotType) -> Value {
    json(&format!("eval {task} --type {robot_type} --motions"), &[PREVIEW])
}

/// A team file that plays the preview, with this text after it.
fn team_file(scratch: &Scratch, more_motions: &str, text: &str) -> String {
    let preview = std::fs::canonicalize(PREVIEW).unwrap();
    scratch.write("team.toml", format!("motions = [{preview:?}, {more_motions}]\n{text}"))
}

#[test]
fn every_type_sprints_with_the_gait_for_all_speeds() {
    for robot_type in RobotType::ALL {
        let sprint = eval("sprint --episodes 20", robot_type);
        assert!(
            figure(&sprint, "forward_m_s") >= 3.0 && figure(&sprint, "success_rate") >= 0.9,
            "{sprint}"
        );
    }
}

#[test]
fn every_type_strikes_the_ball_out_of_a_run_that_is_off_the_line_of_the_kick() {
    for robot_type in RobotType::ALL {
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
    let team = Team::default().with_motions(Motions::read(PREVIEW).unwrap());
    let team = team.with_behaviour(once(|skills| skills.kick(0.0)));
    for robot_type in RobotType::ALL {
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
        scratch.write(&format!("own/{file}"), std::fs::read(format!("motions/{file}")).unwrap());
        let team = team_file(&scratch, "'own'", "");
        let eval =
            |task| json(&format!("eval {task} --type 4 --episodes 10 --team-file"), &[&team]);
        let (own, striker) = (eval(skill), eval("score"));
        assert!(
            figure(&own, name) >= least && figure(&striker, "goal_s") < 11.0,
            "{own} {striker}"
        );
    }
}

#[test]
fn the_adapters_keys_are_read_where_they_stood_and_warned_of_where_they_have_no_effect() {
    let (scratch, keys) =
        (Scratch::new(), "[skills.gait]\nslow_pace = 1\n[skills.kick]\nhurry_after = 1\n");
    let show = |file: String| {
        let output = rabona("team show", &[&file]).output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let [shown, log] = show(scratch.write("stock.toml", keys));
    assert!(
        shown.contains("adapter.gait.slow_pace") && shown.contains("adapter.kick.hurry_after"),
        "{shown}"
    );
    assert!(!log.contains("no effect"), "{log}");
    let [_, log] = show(team_file(&scratch, "", keys));
    assert!(log.contains("[skills.adapter.kick] have no effect"), "{log}");
}
