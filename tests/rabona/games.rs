//! `rabona match`, `rabona serve` and the scripts.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::command::{
    RABONA, Running, Scratch, eventually, fails, json, rabona, serve_command, succeeds,
};

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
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
    let difference = &series["goal_difference"];
    assert!(
        difference["ci95"][0].as_f64() <= difference["mean"].as_f64()
            && difference["mean"].as_f64() <= difference["ci95"][1].as_f64()
    );
    assert!(succeeds("match --left random --seconds 90 --players 5", &[]).starts_with("Random 0:"));
}

#[test]
fn both_halves_are_started() {
    let game = json("match --players 1 --right random", &[]);
    assert!((30_290..30_320).contains(&game["cycles"].as_u64().unwrap()), "{game}");
}

#[test]
fn an_outside_team_plays_on_the_twin_and_on_an_outside_server_and_is_ended() {
    let scratch = Scratch::new();
    let team = format!(
        "echo $$ > '{}'; exec '{RABONA}' agent --port {{agent_port}} --unum 9",
        scratch.path("pid")
    );
    for server in [&[][..], &["--server", &serve_command()]] {
        let game = json("match --players 1 --seconds 8", &[&["--right", &team], server].concat());
        assert!(
            game["left"]["top_speed_m_s"].as_f64() > Some(0.3) && game["right"]["players"] == 1,
            "{game}"
        );
        assert!(!is_running(&scratch.read("pid")));
    }
}

#[test]
fn ctrl_c_ends_all_that_a_match_has_started() {
    let scratch = Scratch::new();
    let team =
        format!("sleep 600 & echo $! > '{}'; wait # {{agent_port}}", scratch.write("pid", ""));
    let mut game = Running(rabona("match --left", &[&team]).spawn().unwrap());
    eventually(|| scratch.read("pid").ends_with('\n'));
    Command::new("sh").args(["-c", &format!("kill -INT {}", game.0.id())]).status().unwrap();
    assert_eq!(game.0.wait().unwrap().code(), Some(130));
    eventually(|| !is_running(&scratch.read("pid")));
}

#[test]
fn a_team_or_server_that_does_not_start_is_named_with_its_last_words() {
    fails(
        "match --left",
        &["echo no such team >&2; exit 3 # {agent_port}"],
        &["left team", "no such team"],
    );
    fails(
        "match --server",
        &["echo no such server; exit 3 # {agent_port} {monitor_port}"],
        &["no such server"],
    );
}

#[test]
fn the_start_script_fields_eleven_and_the_kill_script_ends_just_those() {
    let mut server = Running(rabona("serve --agent-port 0 --monitor-port 0", &[]).spawn().unwrap());
    let mut log = BufReader::new(server.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let port = log
        .next()
        .unwrap()
        .split([':', ' '])
        .find(|word| word.parse::<u16>().is_ok())
        .unwrap()
        .to_owned();
    let scratch = Scratch::new();
    let [start, kill] =
        [("start.sh", include_str!("../../start.sh")), ("kill.sh", include_str!("../../kill.sh"))]
            .map(|(name, text)| scratch.write(name, text));
    let mut bystander = Running(rabona("agent --team Other --port", &[&port]).spawn().unwrap());
    // A stale entry whose pid has gone to another process.
    scratch.write(&format!(".agents/{}", bystander.0.id()), "Thu Jan  1 00:00:00 1970\n");

    let started = Command::new("sh")
        .args([&start, "127.0.0.1", &port, "--team", "Blue"])
        .env("RABONA", RABONA)
        .stderr(Stdio::null())
        .status();
    assert!(started.unwrap().success());
    assert_eq!(
        log.by_ref()
            .filter(|line| line.contains("Blue") && line.contains("has joined"))
            .take(11)
            .count(),
        11
    );
    assert!(Command::new("sh").arg(kill).status().unwrap().success());
    assert_eq!(log.filter(|line| line.contains("dropped the agent")).take(11).count(), 11);
    assert!(bystander.0.try_wait().unwrap().is_none());
}
