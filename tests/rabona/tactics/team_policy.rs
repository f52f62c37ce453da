//! Learned tactics in a team file. The fixtures are of the format's first version.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::Left;
use rabona::{Scenario, Team};

use super::staging::{Staging, idle, stock, team_file};
use crate::command::{self, Scratch, fails, figure};

fn fixture(robot: &str) -> String {
    format!("{}/tests/fixtures/team-policy-1/{robot}.safetensors", env!("CARGO_MANIFEST_DIR"))
}

fn naming(robot: &str) -> String {
    format!("robot = {robot:?}\npolicy = {:?}\n", fixture(robot))
}

#[test]
fn a_stored_tactic_scores_with_either_robot() {
    for robot in ["nao", "t1"] {
        let scratch = Scratch::new();
        let file = scratch.write("team.toml", naming(robot));
        let game = command::json("match --right random --players 2 --seconds 120 --left", &[&file]);
        assert!(figure(&game["left"], "goals") >= 1.0, "{robot}: {game}");
    }
}

#[test]
fn it_plays_for_its_number_and_the_behaviour_for_the_others() {
    let scratch = Scratch::new();
    let file = scratch.write("team.toml", naming("nao"));
    let team = stock(Left).with_behaviour(idle).with_file(file).unwrap();
    let mut scenario = Scenario::new(1);
    let other = scenario.add(&team, 10, Pose::new(-2.0, -3.0, 0.0));
    scenario.add(&team, 9, Pose::new(-2.0, 0.0, 0.0));
    assert!(scenario.run_until(10.0, |scenario| scenario.ball().x() > 2.0));
    assert!(scenario.position(other).distance(Vec2::new(-2.0, -3.0)) < 0.2);
}

#[test]
fn its_player_allocates_nothing() {
    let mut scenario = Scenario::new(1);
    let player = scenario.add(&team_file(&naming("nao")), 9, Pose::new(-2.0, 0.0, 0.0));
    scenario.run(1.0);
    let (mut agent, robot) = (scenario.agent(player), scenario.robot(player));
    let twin = scenario.twin_mut();
    for _ in 0..100 {
        let (percept, mut command) = (twin.sense(robot), Default::default());
        let allocations = allocation_counter::measure(|| {
            agent.perceive(&percept);
            command = agent.act();
        });
        drop(percept);
        assert_eq!(allocations.count_total, 0);
        twin.act(robot, &command);
        twin.step();
    }
}

#[test]
fn it_is_shown_as_a_change() {
    let scratch = Scratch::new();
    let file = scratch.write("team.toml", naming("nao"));
    let shown = command::json("team show", &[&file]);
    assert_eq!(shown["same_as_stock"], false);
    assert!(shown["summary"].as_str().unwrap().contains("a learned tactic for number 9"));
}

#[test]
fn a_file_that_cannot_play_is_refused_with_its_cause() {
    let (scratch, nao) = (Scratch::new(), fixture("nao"));
    let bytes = std::fs::read(&nao).unwrap();
    let changed = |name: &str, old: &str, new: &str| {
        let at = bytes.windows(old.len()).position(|it| it == old.as_bytes()).unwrap();
        scratch.write(name, [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat())
    };
    let skill = concat!(env!("CARGO_MANIFEST_DIR"), "/motions/type4/kick.safetensors");
    for (policy, cause) in [
        (format!("{:?}", fixture("t1")), "is for the t1"),
        (format!("[{nao:?}, {nao:?}]"), "number 9, and so is an earlier"),
        (format!("{skill:?}"), "a skill's belongs in a folder of motions"),
        (format!("{:?}", scratch.write("cut", &bytes[..bytes.len() / 2])), "not a whole"),
        (format!("{:?}", changed("newer", r#"version":"1""#, r#"version":"2""#)), "version 2"),
        (format!("{:?}", changed("term", "ball_age", "ball_ago")), "did you mean `ball_age`"),
        (format!("{:?}", changed("size", " heading ", "         ")), "its network maps"),
        (r#""gone.safetensors""#.to_owned(), "gone.safetensors"),
    ] {
        let file = scratch.write("team.toml", format!("policy = {policy}"));
        fails("team show", &[&file], &[cause]);
        assert!(Team::default().with_file(&file).is_err());
    }
}
