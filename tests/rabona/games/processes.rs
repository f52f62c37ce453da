//! The servers and teams that a match starts.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{lone_striker, parse, signal};
use crate::command::{
    RABONA, Running, Scratch, eventually, fails, json, rabona, serve_command, succeeds,
};

/// The first letter of a process's state, as `ps` has it.
fn state(pid: &str) -> Option<u8> {
    let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap().stdout;
    state.trim_ascii().first().copied()
}

fn is_running(pid: &str) -> bool {
    state(pid).is_some_and(|state| state != b'Z')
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
    signal("INT", game.0.id());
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
fn kill_9_leaves_no_server_and_no_team_behind() {
    let scratch = Scratch::new();
    let noted = |name: &str, command: &str| {
        format!("{command} & echo $! > '{}'; wait", scratch.write(name, ""))
    };
    let (server, team) =
        (noted("server", &serve_command()), noted("team", "sleep 600 {agent_port}"));
    let mut game = Running(rabona("match --server", &[&server, "--left", &team]).spawn().unwrap());
    eventually(|| scratch.read("team").ends_with('\n'));
    assert!(is_running(&scratch.read("server")));
    game.0.kill().unwrap();
    eventually(|| !is_running(&scratch.read("server")) && !is_running(&scratch.read("team")));
}

#[test]
fn nohup_protects_a_match_with_an_external_team() {
    let team = format!("kill -HUP $PPID; exec {}", lone_striker());
    let arguments = [RABONA, "match", "--players", "1", "--seconds", "2", "--left", &team];
    let output = Command::new("nohup").args(arguments).stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"Lone 0:0"), "{output:?}");
}

#[test]
fn ctrl_z_costs_no_team_its_players() {
    let scratch = Scratch::new();
    let games =
        [("twin", &[][..]), ("server", &["--server", &serve_command()])].map(|(name, server)| {
            let joined = scratch.path(name);
            let team = format!("{} --joined-file '{joined}'", lone_striker());
            let game = rabona(
                "match --players 1 --seconds 100 --json --right",
                &[&[team.as_str()], server].concat(),
            )
            .spawn()
            .unwrap();
            eventually(|| Path::new(&joined).exists());
            signal("TSTP", game.id());
            eventually(|| state(&game.id().to_string()) == Some(b'T'));
            game
        });
    // A server drops an agent that is silent for 5 s.
    std::thread::sleep(Duration::from_secs(6));
    games.iter().for_each(|game| signal("CONT", game.id()));
    for output in games.map(|game| game.wait_with_output().unwrap()) {
        assert!(output.status.success(), "{output:?}");
        assert_eq!(parse(str::from_utf8(&output.stdout).unwrap())["faults"], parse("[]"));
    }
}

#[test]
fn the_wait_for_a_team_can_be_set_and_is_named() {
    fails(
        "match --join-timeout 0.3 --left",
        &["sleep 600 # {agent_port}"],
        &["left team", "0.3 s", "--join-timeout"],
    );
}

#[test]
fn a_failed_start_does_not_block_its_folder() {
    for games in ["1", "2"] {
        let scratch = Scratch::new();
        let line = format!("match --players 1 --seconds 1 --games {games} --record");
        fails(&line, &[&scratch.path("game"), "--left", "exit 3 # {agent_port}"], &["left team"]);
        succeeds(&line, &[&scratch.path("game")]);
    }
}

#[test]
fn a_team_that_skips_a_reply_keeps_its_player_and_the_game_counts() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/skips-a-reply.py");
    let team = format!("python3 '{script}' {{agent_port}}");
    for server in [&[][..], &["--server", &serve_command()]] {
        let game = json("match --players 1 --seconds 8", &[&["--right", &team], server].concat());
        assert_eq!((&game["faults"], &game["missed_replies"]), (&parse("[]"), &parse("[0, 1]")));
    }
    let text = succeeds("match --players 1 --seconds 8 --left", &[&team]);
    assert!(text.contains("the left team missed 1 reply"), "{text}");
}
