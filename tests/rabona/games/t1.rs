//! The commands round a game, with the T1.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::command::{
    RABONA, Running, Scratch, eventually, fails, json, rabona, serve_command, succeeds,
};
use crate::shows::outline_of;

/// Seven frames of rcsssmj 0.2.1, which are 0.04 s apart while its game clock stands still.
const SERVERS_LOG: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/protocol/tests/fixtures/mujoco-monitor.txt");

#[test]
fn a_log_of_the_mujoco_server_tells_its_robot_pitch_and_times() {
    let outline = outline_of(SERVERS_LOG);
    assert_eq!((&outline["robot"], &outline["pitch"]["length"]), (&"t1".into(), &55.0.into()));
    assert_eq!(outline["joints"].as_array().unwrap().len(), 23);
    let statistics = json("stats --json", &[SERVERS_LOG]);
    assert_eq!((&statistics["seconds"], &statistics["whole"]), (&0.24.into(), &true.into()));
    fails("stats --robot t1", &[SERVERS_LOG], &["--robot", "tells its robot"]);
}

#[test]
fn an_export_of_a_cut_log_is_marked_as_cut() {
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string(SERVERS_LOG).unwrap());
    let cut = scratch.write("cut.log", &text[..text.len() - 100]);
    succeeds("replay", &[&cut, "--export", &scratch.path("again.log")]);
    let statistics = json("stats --json", &[&scratch.path("again.log")]);
    assert_eq!((&statistics["seconds"], &statistics["whole"]), (&0.2.into(), &false.into()));
}

#[test]
fn a_match_has_seven_a_side_and_the_same_statistics_in_its_recording_and_its_export() {
    let scratch = Scratch::new();
    let (game, log) = (scratch.path("game"), scratch.path("game.log"));
    let played = json("match --robot t1 --seconds 1 --record", &[&game]);
    assert_eq!((&played["left"]["players"], &played["right"]["players"]), (&7.into(), &7.into()));
    succeeds("replay", &[&game, "--export", &log]);
    assert!(scratch.read("game.log").starts_with("((RSMP 1 0)"));
    let statistics = json("stats --json", &[&game]);
    assert_eq!(statistics["left"]["set_plays"], played["left"]["set_plays"]);
    assert_eq!(json("stats --json", &[&log]), statistics);
}

#[test]
fn a_team_file_brings_its_robot_to_a_series() {
    let scratch = Scratch::new();
    let (mine, out) = (scratch.path("mine"), scratch.path("out"));
    succeeds("team new --robot t1", &[&mine]);
    let shown = json("team show --json", &[&mine]);
    assert_eq!((&shown["robot"], &shown["same_as_stock"]), (&"t1".into(), &true.into()));
    assert_eq!(shown["players"].as_array().unwrap().len(), 7);

    let short = "--seconds 0.2 --players 2";
    json(&format!("compare {short} --max-games 2"), &[&mine, "stock"]);
    json(&format!("league {short} --games 1 --out"), &[&out, &mine, "stock", "random"]);
    assert!(scratch.read("out/results.jsonl").contains(r#""--robot":"t1""#));
    fails("match --robot nao --left", &[&mine], &["t1", "nao"]);
}

#[test]
fn a_match_plays_on_a_server_and_against_a_command() {
    let server = format!("{} --robot t1", serve_command());
    let team = format!("{RABONA} agent --robot t1 --unum 1 --port {{agent_port}}");
    let line = "match --robot t1 --players 1 --seconds 0.5";
    for arguments in [&["--server", &server, "--right", &team][..], &["--right", &team]] {
        let outcome = json(line, arguments);
        assert_eq!(outcome["faults"], serde_json::json!([]), "{arguments:?}");
    }
    fails("match --server", &[&server], &["--robot t1"]);
    fails("match --robot t1 --seconds 301 --server", &[&server], &["one half", "300"]);
}

#[test]
fn watch_records_a_served_game_without_being_told_the_robot() {
    let (scratch, line) = (Scratch::new(), "serve --robot t1 --agent-port 0 --monitor-port 0");
    let mut server = Running(rabona(line, &[]).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let greeting = log.next().unwrap();
    let (game, port) = (scratch.path("game"), greeting.rsplit(':').next().unwrap());
    let _watch = Running(rabona("watch --port", &[port, "--record", &game]).spawn().unwrap());
    let index = || std::fs::read_to_string(scratch.path("game/index.jsonl")).unwrap_or_default();
    eventually(|| index().lines().count() > 1);
    assert_eq!(outline_of(&game)["robot"], "t1");
}

#[test]
fn what_has_no_meaning_for_the_t1_is_refused_by_name() {
    for (line, words) in [
        ("match --players 8", &["--players", "7"][..]),
        ("match --rules 0.7.3", &["--rules", "rcsssmj"]),
        ("match --penalty-shootout", &["shoot"]),
        ("match --gait ik", &["ik"]),
        ("match --right rabona-ik", &["rabona-ik", "t1"]),
        ("agent --penalty-goalie", &["shoot-out", "t1"]),
        ("agent --type 4", &["--type 4", "t1"]),
        ("agent --fat-proxy --unum 1", &["fat proxy", "t1"]),
        ("motion play kick --rules 0.7.8", &["--rules"]),
    ] {
        fails(line, &["--robot", "t1"], words);
    }
}

#[test]
fn its_keyframes_are_listed_checked_and_played() {
    let scratch = Scratch::new();
    let nod = "[[keyframe]]\nseconds = 0.5\nwaist = 20\nleft_shoulder_roll = -40\n";
    let file = scratch.write("t1/turn.toml", nod);
    assert!(succeeds("motion check", &[&file]).contains("No problems"));
    let played = json("motion play --film", &[&scratch.path("film.png"), &file]);
    assert!(played["posture"] == "upright" && played["height_m"].as_f64() > Some(0.55), "{played}");
    assert!(succeeds("motion list --robot t1 --motions", &[&scratch.path("")]).contains("turn"));
    fails("motion play --type 0", &[&file], &["t1", "nao"]);
    let toes = scratch.write("t1/tiptoe.toml", "[[keyframe]]\nseconds = 1\ntoe = 20\n");
    for command in ["motion check", "motion play", "motion edit"] {
        fails(command, &[&toes], &["tiptoe.toml:3", "toe"]);
    }
}

#[test]
fn a_bundle_keeps_its_robot() {
    let scratch = Scratch::new();
    succeeds("bundle --robot t1 --out", &[&scratch.path("t1.tgz")]);
    let tar =
        Command::new("tar").args(["-xzOf", &scratch.path("t1.tgz"), "Rabona/team.toml"]).output();
    let file = scratch.write("team.toml", tar.unwrap().stdout);
    assert_eq!(succeeds("agent --list-numbers --team-file", &[&file]).lines().count(), 7);
}

#[test]
fn each_seed_gives_another_game_unless_the_noise_is_off() {
    let frames = |flags: &str| {
        let scratch = Scratch::new();
        let line = format!("match --robot t1 --players 1 --seconds 3 {flags} --record");
        succeeds(&line, &[&scratch.path("game")]);
        std::fs::read(scratch.path("game/frames.jsonl.gz")).unwrap()
    };
    assert!(frames("--seed 1") == frames("--seed 1") && frames("--seed 1") != frames("--seed 2"));
    assert!(frames("--seed 1 --no-noise") == frames("--seed 2 --no-noise"));
}
