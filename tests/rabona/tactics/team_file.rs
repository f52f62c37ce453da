//! Team files, as users write and inspect them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::Left;
use rabona::{Behaviour, Duty, Scenario, Skills, Tactics, Team, World};
use serde_json::{Value, json};

use super::staging::{Staging, idle, stock, team_file};
use crate::command::{self, Scratch, fails, succeeds};

fn show(path: &str) -> Value {
    command::json("team show", &[path])
}

/// Where a lone player and the ball are after some seconds.
fn outcome(team: &Team) -> String {
    let mut scenario = Scenario::new(1);
    scenario.add(team, 9, Pose::new(-6.0, 2.0, 0.0));
    scenario.run(6.0);
    format!("{:?} {:?}", scenario.torso(0), scenario.ball())
}

#[test]
fn the_starting_point_plays_exactly_like_the_stock_team_and_is_never_overwritten() {
    let scratch = Scratch::new();
    let folder = scratch.path("Mine");
    succeeds("team new", &[&folder]);
    let report = show(&scratch.path("Mine/team.toml"));
    assert_eq!((&report["name"], &report["same_as_stock"]), (&json!("Mine"), &json!(true)));
    assert_eq!(outcome(&stock(Left).with_file(&folder).unwrap()), outcome(&stock(Left)));
    fails("team new", &[&folder], &["team.toml exists already"]);
}

#[test]
fn every_parameter_is_explained_and_can_be_set_to_either_of_its_bounds() {
    let scratch = Scratch::new();
    succeeds("team new", &[&scratch.path("")]);
    let text = scratch.read("team.toml");
    // Each default is a comment under its help, in a paragraph of their own.
    let paragraphs = text.split("\n\n").map(|it| match it.lines().count() {
        2 => it.replace(")\n# ", ")\n"),
        _ => it.to_owned(),
    });
    let text = Vec::from_iter(paragraphs).join("\n\n");
    let lines: Vec<_> = text.lines().skip_while(|line| *line != "[tactics]").collect();
    for end in 0..2 {
        let mut changed = String::from("[tactics]\n");
        for pair in lines.windows(2).filter(|pair| !pair[1].starts_with('#')) {
            changed += &match pair[1].split_once(" = ") {
                Some((name, _)) => {
                    let (_, bounds) = pair[0].rsplit_once("; ").expect("help, unit and bounds");
                    let bound = bounds.trim_end_matches(')').split(" to ").nth(end).unwrap();
                    format!("{name} = {bound}\n")
                }
                None => format!("{}\n", pair[1]),
            };
        }
        let path = scratch.write("bounds.toml", changed);
        assert!(show(&path)["parameters"].as_array().unwrap().len() > 110);
        let mut scenario = Scenario::new(1);
        let team = stock(Left).with_file(path).unwrap();
        for number in [1, 4, 9] {
            scenario.add(&team, number, Pose::new(-6.0, f64::from(number), 0.0));
        }
        scenario.run(6.0);
        assert!((0..3).all(|player| scenario.position(player).is_finite()));
    }
}

#[test]
fn a_file_sets_types_motions_gait_and_parameters_with_paths_relative_to_itself() {
    let scratch = Scratch::new();
    scratch.write("club/slow/type4/walk.toml", "[limits]\nforward = 0.5\n");
    let text = "name = 'Club'\ntypes = [1, 1, 3, 3, 4, 4, 4, 4, 4, 0, 0]\nmotions = 'slow'\n\
                [tactics]\ncaution = 2\nkeeper.territory = 4\n[skills.gait]\nbraking = 3\n";
    let report = show(&scratch.write("club/team.toml", text));
    assert_eq!(
        report["summary"],
        "types 1 1 3 3 4 4 4 4 4 0 0, learned gait, but IK for type 4, 1 own motion file, \
         3 changed parameters"
    );
    let walks = [0, 4, 10].map(|index| report["players"][index]["walk"].clone());
    assert_eq!(walks, ["learned", "IK", "learned"]);
    assert_eq!(report["parameters"][1]["name"], "tactics.keeper.territory");

    let ik = show(&scratch.write("ik.toml", "gait = 'IK'"));
    assert!(ik["players"].as_array().unwrap().iter().all(|player| player["kick"] == "keyframes"));
    assert_eq!(ik["same_as_stock"], false);
}

#[test]
fn a_skill_parameter_reaches_the_robot() {
    let reach = |team: &Team| {
        let mut scenario = Scenario::new(1);
        scenario.add(team, 9, Pose::new(-12.0, 0.0, 0.0));
        scenario.run(4.0);
        scenario.position(0).distance(Vec2::new(-12.0, 0.0))
    };
    assert!(reach(&team_file("[skills.gait]\nroute_pace = 1")) < 0.6 * reach(&stock(Left)));
}

#[test]
fn a_file_reads_the_same_as_windows_saves_it() {
    let scratch = Scratch::new();
    let clean = show(&scratch.write("a.toml", "name = 'A'\n[tactics]\ncaution = 2.0\n"));
    let saved =
        show(&scratch.write("b.toml", "\u{feff}Name = 'A'\r\n[Tactics]\r\nCaution = 2\r\n"));
    assert_eq!(clean, saved);
}

#[test]
fn every_mistake_is_named_with_its_line() {
    let scratch = Scratch::new();
    for (text, message) in [
        ("types = [4, 4, 4, 4, 4, 4, 4, 4, 0, 1, 2]", ":1: `types` has 8 robots of type 4"),
        ("types = [4, 4, 4, 4, 4, 0, 0, 0, 0, 0, 2]", "10 robots of types 0 and 4"),
        ("types = [0, 2, 4]", "a list of 11, not of 3"),
        ("types = [5, 0, 2, 2, 4, 4, 4, 4, 4, 4, 4]", "between 0 and 4, not 5"),
        ("gait = 'fast'", "`gait` must be \"learned\" or \"ik\""),
        ("name = 'Two words'", "team.toml:1:"),
        ("\nmotions = 'missing'", ":2: `motions` is relative to this file"),
        ("motions = '.'", "must be another folder"),
        ("formaton = 'f.toml'", "did you mean `formation`?"),
        ("name\u{a0}= 'A'", "replace the non-breaking space"),
        ("name = “A”", "replace the curly quotes"),
        ("version = 2", "version 2 is unknown"),
        ("[tactics]\ncuation = 2", ":2: unknown parameter `tactics.cuation`; did you mean"),
        ("[tactics]\nterritory = 2", "`territory` belongs under [tactics.keeper]"),
        ("[tactics.keper]", "did you mean `tactics.keeper`?"),
        ("[tactics]\ncaution = 9", "between 0 and 4, not 9"),
        ("[skills.gait]\nbraking = nan", "a finite number"),
        ("[set_plays.corner]\ntarget = [1, 1]", "did you mean `corner_kick`?"),
        ("[set_plays.kick_off]\npositions = [[3, 0]]", "must be in our half"),
        ("[set_plays.kick_in]\ntarget = [0, 12]", "off the pitch"),
    ] {
        let error = Team::default().with_file(scratch.write("team.toml", text)).unwrap_err();
        assert!(error.to_string().contains(message), "{text}: {error}");
    }
}

#[test]
fn tactics_for_a_behaviour_that_would_ignore_them_are_refused() {
    let scratch = Scratch::new();
    let read =
        |text: &str| stock(Left).with_behaviour(idle).with_file(scratch.write("t.toml", text));
    let error = read("\n[tactics]\ncaution = 2").unwrap_err().to_string();
    assert!(error.contains(":2: `tactics` is for Rabona's tactics"), "{error}");

    let own = outcome(&stock(Left).with_behaviour(idle));
    assert_eq!(outcome(&read("[skills.gait]\nbraking = 3").unwrap()), own);
    assert_eq!(outcome(&read("behaviour = 'rabona'").unwrap()), outcome(&stock(Left)));
}

#[test]
fn a_file_reaches_tactics_that_a_behaviour_wraps() {
    let comes_out = |text: &str| {
        let has_come_out = Arc::new(AtomicBool::new(false));
        let flag = has_come_out.clone();
        let team = stock(Left).with_wrapped_tactics(move |mut tactics: Tactics| {
            let flag = flag.clone();
            move |world: &World, skills: &mut Skills| {
                tactics.think(world, skills);
                flag.store(tactics.duty() == Duty::OnBall, Ordering::Relaxed);
            }
        });
        let team = team.with_file(Scratch::new().write("team.toml", text)).unwrap();
        let mut scenario = Scenario::new(1);
        scenario.add(&team, 1, Pose::new(-14.0, 0.0, 0.0));
        scenario.scripted(Left, 9, Pose::new(5.0, 0.0, 0.0), idle);
        scenario.place_ball(Vec2::new(-9.0, 0.0));
        scenario.run(1.5);
        has_come_out.load(Ordering::Relaxed)
    };
    assert!(comes_out("[tactics.keeper]\nterritory = 7") && !comes_out(""));
}

#[test]
fn a_types_own_skill_parameters_win_with_a_warning() {
    let scratch = Scratch::new();
    scratch.write("tuned/type4/skills.toml", "[gait]\nbraking = 2\n");
    let path = scratch.write("team.toml", "motions = 'tuned'\n[skills.gait]\nbraking = 3\n");
    let changes = show(&path)["parameters"].clone();
    assert_eq!((&changes[0]["value"], &changes[0]["types"]), (&json!(3.0), &json!([0, 2])));
    assert_eq!((&changes[1]["value"], &changes[1]["types"]), (&json!(2.0), &json!([4])));
    let warning = command::rabona("team show", &[&path]).output().unwrap().stderr;
    assert!(
        String::from_utf8_lossy(&warning)
            .contains("overrides the team file's skills.adapter.gait.braking")
    );
}
