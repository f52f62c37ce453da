//! Recordings of matches, drawings for RoboViz, and bundles.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::process::Command;

use crate::command::{RABONA, Running, Scratch, eventually, fails, json, rabona, succeeds};

/// Opens something with `replay --watch`, and returns the page's outline of it.
pub fn outline_of(path: &str) -> serde_json::Value {
    let mut replay = Running(rabona("replay --watch", &[path]).spawn().unwrap());
    let mut log = BufReader::new(replay.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address =
        log.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()));
    let address = address.unwrap();
    let (mut page, mut answer) = (TcpStream::connect(&address).unwrap(), String::new());
    write!(page, "GET /api/outline HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    page.read_to_string(&mut answer).unwrap();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap()
}

fn seconds_of(path: &str) -> f64 {
    outline_of(path)["recording"]["end"].as_f64().unwrap()
}

#[test]
fn a_recording_holds_the_goals_and_is_never_overwritten() {
    let scratch = Scratch::new();
    let line = "match --players 1 --right random --seconds 60 --record";
    let goals = json(line, &[&scratch.path("game")])["left"]["goals"].as_u64().unwrap();
    let index = outline_of(&scratch.path("game")).to_string();
    assert!(goals > 0 && index.matches("Goal for Rabona").count() as u64 == goals);
    fails(line, &[&scratch.path("game")], &["holds a recording already"]);
}

#[test]
fn a_recording_survives_a_kill_and_a_cut() {
    let scratch = Scratch::new();
    let game =
        Running(rabona("match --seconds 6000 --record", &[&scratch.path("game")]).spawn().unwrap());
    let chunks = || {
        std::fs::read_to_string(scratch.path("game/index.jsonl"))
            .unwrap_or_default()
            .lines()
            .count()
    };
    eventually(|| chunks() > 4);
    drop(game);
    let whole = seconds_of(&scratch.path("game"));
    let frames = std::fs::read(scratch.path("game/frames.jsonl.gz")).unwrap();
    scratch.write("game/frames.jsonl.gz", &frames[..frames.len() / 2]);
    assert!(whole > 7.0 && (1.0..whole).contains(&seconds_of(&scratch.path("game"))));
}

#[test]
fn recordings_of_the_first_version_open() {
    assert!(seconds_of("tests/fixtures/match-1") > 3.0);
    assert!(seconds_of("tests/fixtures/recording-1.txt") > 0.5);
}

#[test]
fn a_stalled_page_does_not_hold_the_match() {
    let mut game = Running(rabona("match --players 1 --seconds 1 --watch", &[]).spawn().unwrap());
    let mut log = BufReader::new(game.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let address =
        log.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()));
    let mut page = TcpStream::connect(address.unwrap()).unwrap();
    page.write_all(b"GET /api/frame HTTP/1.1\r\nHo").unwrap();
    assert!(game.0.wait().unwrap().success());
}

#[test]
fn an_agent_draws_for_roboviz() {
    let roboviz = UdpSocket::bind("127.0.0.1:0").unwrap();
    roboviz.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    let address = roboviz.local_addr().unwrap();
    let team = format!("'{RABONA}' agent --port {{agent_port}} --unum 9 --roboviz {address}");
    succeeds("match --players 1 --seconds 1 --left", &[&team]);
    let mut packet = [0; 1000];
    let length = roboviz.recv(&mut packet).unwrap();
    // A circle of four numbers and a colour, and at the end a swap.
    assert!(packet.starts_with(&[1, 0]) && packet[2 + 4 * 6 + 3..].starts_with(b"Rabona.09\0"));
    assert!(packet[..length].ends_with(b"\0\0Rabona.09\0"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_bundle_plays_the_users_motions_from_anywhere_without_cargo() {
    let scratch = Scratch::new();
    scratch.write("mine/walk.toml", "[limits]\nforward = 0.4\nbackward = 0.3\nsideways = 0.3\n");
    succeeds(
        "bundle",
        &["--motions", &scratch.path("mine"), "--out", &scratch.path("team.tar.gz")],
    );
    std::fs::remove_dir_all(scratch.path("mine")).unwrap();
    assert!(
        Command::new("tar")
            .args(["xf", "team.tar.gz"])
            .current_dir(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
    let team = format!(
        "PATH=/usr/bin:/bin '{}' 127.0.0.1 {{agent_port}}",
        scratch.path("Rabona/start_penalty_kicker.sh")
    );
    let game = json("match --players 1 --seconds 10 --left", &[&team]);
    assert!((0.1..0.6).contains(&game["left"]["top_speed_m_s"].as_f64().unwrap()), "{game}");
}

#[test]
fn a_failed_start_leaves_its_folder_free_and_a_running_one_does_not() {
    let scratch = Scratch::new();
    let (line, folder) = ("match --players 1 --seconds 1 --record", scratch.path("game"));
    fails(line, &[&folder, "--right", "false"], &[]);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);

    let waiting = Running(rabona(line, &[&folder, "--right", "sleep 20"]).spawn().unwrap());
    eventually(|| std::fs::exists(scratch.path("game/index.jsonl")).unwrap());
    fails(line, &[&folder], &["another run is recording there"]);
    drop(waiting);
    succeeds(line, &[&folder]);
    assert_eq!(outline_of(&folder)["recording"]["cutShort"], false);
}

#[test]
fn a_recording_of_the_first_version_gets_statistics_and_the_leagues_pitch() {
    let outline = outline_of("tests/fixtures/match-1");
    assert_eq!(outline["pitch"]["length"], 30.0);
    assert_eq!(outline["recording"]["cutShort"], false);
    assert_eq!(outline["recording"]["statistics"][0]["label"], "goals");
}

#[test]
fn a_newer_recording_is_refused_by_name() {
    let scratch = Scratch::new();
    scratch.write("game/frames.jsonl.gz", "");
    scratch.write("game/index.jsonl", "{\"version\":4,\"pitch\":\"round\"}\n");
    fails("replay --watch", &[&scratch.path("game")], &["version 4 is unknown"]);
}

#[test]
fn watching_needs_no_standard_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut game = rabona("match --players 1 --seconds 0.1 --watch", &[]);
    assert!(game.stderr(writer).output().unwrap().status.success());
}
