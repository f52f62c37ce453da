//! `rabona match` and the commands and scripts around it.

mod comparing;
mod ends;
mod flags;
mod processes;
mod scripts;
mod series;
mod statistics;
mod t1;

use std::process::Command;

use serde_json::Value;

use crate::command::{RABONA, Scratch, fails, figure, json, rabona, succeeds};

/// The command of an external team with one player.
fn lone_striker() -> String {
    format!("'{RABONA}' agent --port {{agent_port}} --unum 9 --team Lone")
}

/// An external team whose only player is killed once it has joined and the game has begun.
fn crashing_team(scratch: &Scratch) -> String {
    let log = scratch.path("percepts-");
    format!(
        "{} --record '{log}'$$ & until grep -qs KickOff_ '{log}'$$; do sleep 0.01; done; kill -9 $!",
        lone_striker()
    )
}

/// The exit code, standard output and standard error of a command.
fn run(line: &str, more: &[&str]) -> (Option<i32>, String, String) {
    let output = rabona(line, more).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), stdout, stderr)
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn interval(estimate: &Value) -> [f64; 2] {
    serde_json::from_value(estimate["ci95"].clone()).unwrap()
}

fn signal(name: &str, pid: u32) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -{name} {pid}")]).status().unwrap().success()
    );
}

#[test]
fn a_game_depends_on_its_seed_alone_and_has_every_statistic() {
    let game = json("match --seconds 15 --seed 3", &[]);
    assert_eq!(game, json("match --seconds 15 --seed 2 --games 2 --jobs 2", &[])["games"][1]);
    assert_ne!(game["left"], json("match --seconds 15 --seed 4", &[])["left"]);
    assert_eq!((game["cycles"].as_u64(), game["right"]["players"].as_u64()), (Some(900), Some(11)));
    let keys: Vec<_> = game["left"].as_object().unwrap().keys().collect();
    assert_eq!(
        keys,
        [
            "goals",
            "players",
            "top_speed_m_s",
            "chase_m_s",
            "kicks_m",
            "falls",
            "falls_without_contact",
            "recovery_s",
            "fouls",
            "set_plays",
            "set_plays_not_taken",
            "possession",
            "shots",
            "shots_on_target",
            "passes",
            "passes_completed",
            "saves",
            "dives",
            "regain_s"
        ]
    );
}

#[test]
fn we_beat_the_random_team_from_either_side() {
    let series = json("match --right random --seconds 90 --players 5 --games 3", &[]);
    assert_eq!(series["wins"]["left"], 3);
    let leads = series["games"].as_array().unwrap().iter();
    let leads: Vec<_> = leads
        .map(|game| figure(&game["left"], "goals") - figure(&game["right"], "goals"))
        .collect();
    let mean = leads.iter().sum::<f64>() / 3.0;
    let squares = leads.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>().max(1.0);
    // Student's t for two degrees of freedom.
    let margin = 4.303 * (squares / 2.0 / 3.0).sqrt();
    let [low, high] = interval(&series["goal_difference"]);
    assert!((figure(&series["goal_difference"], "mean") - mean).abs() < 0.006, "{series}");
    assert!((low - mean + margin).abs() < 0.02 && (high - mean - margin).abs() < 0.02, "{series}");

    let text = succeeds("match --left random --seconds 90 --players 5", &[]);
    let goals =
        text.strip_prefix("Random 0:").and_then(|rest| rest.split(' ').next()?.parse::<u32>().ok());
    assert!(goals > Some(0), "{text}");
}

#[test]
fn both_halves_are_started() {
    let game = json("match --players 1 --right random", &[]);
    assert!((30_290..30_320).contains(&game["cycles"].as_u64().unwrap()), "{game}");
}

#[test]
fn a_team_file_plays_against_stock_whatever_the_flags_say() {
    let scratch = Scratch::new();
    let mine = scratch.write("my team.toml", "name = 'Mine'\ngait = 'ik'");
    let game = json("match --seconds 6 --players 1 --right stock --left", &[&mine]);
    let teams = &game["teams"];
    assert_eq!(
        (&game["names"][0], &teams["left"]["name"], &teams["same"]),
        (&"Mine".into(), &"Mine".into(), &false.into())
    );
    let plays = |side: &str| teams[side]["plays"].as_str().unwrap();
    assert!(
        plays("left").contains("IK gait") && plays("right").contains("learned gait"),
        "{teams}"
    );

    let by_flag = json("match --seconds 6 --players 1 --gait ik --right stock", &[]);
    assert_eq!(by_flag["teams"]["right"], teams["right"]);
    let mirror = json("match --seconds 6 --players 1", &[]);
    assert_ne!(game["left"]["top_speed_m_s"], mirror["left"]["top_speed_m_s"]);
    fails("match --left", &[&scratch.path("missing.toml")], &["missing.toml"]);
}

#[test]
fn a_flag_that_changes_our_team_makes_the_other_side_stock_unless_that_is_named() {
    for (sides, expected) in [
        ("", ["ours", "stock"]),
        ("--left ours", ["ours", "stock"]),
        ("--right ours", ["stock", "ours"]),
        ("--left random", ["random", "ours"]),
        ("--right random", ["ours", "random"]),
    ] {
        let game = json(&format!("match --seconds 0.1 --players 1 --gait ik {sides}"), &[]);
        let teams = ["left", "right"].map(|side| &game["teams"][side]);
        assert_eq!(teams.map(|team| team["source"].as_str().unwrap()), expected);
        let is_changed = teams.map(|team| team["plays"].as_str().unwrap().contains("IK gait"));
        assert_eq!(is_changed, expected.map(|source| source == "ours"));
    }
    let mirror = succeeds("match --seconds 1 --players 1 --gait ik --left ours --right ours", &[]);
    assert!(mirror.contains("Both sides play the same team") && mirror.contains("IK gait"));
    fails("match --gait ik --left stock --right random", &[], &["--gait", "neither side"]);
}

#[test]
fn a_team_folder_with_a_built_in_name_is_never_passed_over() {
    let scratch = Scratch::new();
    let left_name = |team: &str| {
        let mut game = rabona("match --seconds 0.1 --players 1 --json --left", &[team]);
        let output = game.current_dir(scratch.path("")).output().unwrap();
        match output.status.success() {
            true => parse(str::from_utf8(&output.stdout).unwrap())["names"][0].to_string(),
            false => String::from_utf8(output.stderr).unwrap(),
        }
    };
    for name in ["rabona", "random", "stock", "ours", "Rabona-IK"] {
        scratch.write(&format!("{name}/team.toml"), "name = 'Mine'");
        let refusal = left_name(name);
        assert!(
            refusal.contains(&format!("./{name}")) && refusal.contains("built-in:"),
            "{refusal}"
        );
    }
    assert_eq!([left_name("./random"), left_name("built-in:random")], ["\"Mine\"", "\"Random\""]);
}

#[test]
fn a_motion_file_that_will_not_play_is_warned_of_once() {
    let scratch = Scratch::new();
    scratch.write("motions/type3/wave.toml", "[[keyframe]]\nseconds = 1");
    let motions = scratch.path("motions");
    let (code, _, log) = run("match --seconds 1 --players 1 --games 3 --motions", &[&motions]);
    assert_eq!((code, log.matches("wave.toml").count()), (Some(0), 1), "{log}");
}

#[test]
fn a_shoot_out_is_played_in_turns_to_its_end() {
    let game = json("match --rules 0.7.8 --penalty-shootout --rounds 2", &[]);
    for side in ["left", "right"] {
        assert_eq!(
            (figure(&game[side], "players"), figure(&game[side], "set_plays")),
            (2.0, 2.0),
            "{game}"
        );
        assert_eq!(figure(&game[side], "shots"), 2.0, "{game}");
    }
}

#[test]
fn the_older_shoot_out_is_a_kicker_against_a_keeper_who_stays_in_goal() {
    let game = json("match --penalty-shootout --seconds 2", &[]);
    for side in ["left", "right"] {
        assert_eq!((figure(&game[side], "players"), figure(&game[side], "goals")), (1.0, 0.0));
    }
}
