//! Every flag of `match`, `compare` and `league` has its effect, or is refused.

use serde_json::Value;

use super::lone_striker;
use crate::command::flags::Effect::{ChangesPlay, Refused, Shows};
use crate::command::flags::{
    Case, Observation, assert_every_flag, contents, free_port, team_flags,
};
use crate::command::{Scratch, fails, rabona, serve_command, succeeds};

const SHORT: &str = "--json --players 1 --seconds 3";
const SHOOT_OUT: &str = "--json --rules 0.7.8 --penalty-shootout --rounds 1";

/// Runs a command in an empty folder. `--team T` among the arguments replaces `TEAM` in the line.
fn observe(line: &str, arguments: &[String]) -> Observation {
    let (scratch, mut arguments) = (Scratch::new(), arguments.to_vec());
    let team = match arguments.iter().position(|word| word == "--team") {
        Some(index) => arguments.drain(index..index + 2).next_back().unwrap(),
        None => "rabona-ik".to_owned(),
    };
    let words = line.split(' ').map(|word| if word == "TEAM" { &team } else { word });
    let mut command = rabona("", &Vec::from_iter(words));
    let output = command.args(arguments).current_dir(scratch.path("")).output().unwrap();
    let report = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Observation {
        has_failed: !output.status.success(),
        text: printed + &contents(scratch.path("").as_ref()),
        play: statistics(&report),
    }
}

/// Those of every game in a report.
fn statistics(report: &Value) -> String {
    match report {
        Value::Object(game) if game.contains_key("cycles") => {
            format!("{} {} {}", game["cycles"], game["left"], game["right"])
        }
        Value::Object(fields) => fields.values().map(statistics).collect(),
        Value::Array(items) => items.iter().map(statistics).collect(),
        _ => String::new(),
    }
}

/// Checks a command's own cases, and those that all three commands share.
fn assert_series_flags(line: &str, own_cases: &[Case<'_>]) {
    let server = format!("--server \"touch served; {}\"", serve_command());
    let on_server = format!("{SHORT} {server}");
    let recording = format!("{SHORT} --team \"{} --record percepts-$$\"", lone_striker());
    let hanging = format!("{SHORT} --join-timeout 0.1 --team 'sleep 600 {{agent_port}}'");
    let portless = format!("{SHORT} --team true");
    let storing = format!("{SHORT} --out here");
    let shared = [
        (SHORT, "--seconds 4", ChangesPlay),
        (SHOOT_OUT, "--seconds 4", Refused),
        (SHORT, "--players 2", ChangesPlay),
        (SHOOT_OUT, "--players 2", Refused),
        ("--penalty-shootout", "--players 2", Refused),
        (SHORT, &server, Shows("served")),
        (&hanging, "--join-timeout 0.2", Shows("within 0.2 s")),
        (SHORT, "--join-timeout 1", Refused),
        (&portless, "--jobs 2", Refused),
        (SHORT, "--out here", Shows("here/results.jsonl")),
        (&storing, "--resume", Shows("resuming")),
        (SHORT, "--resume", Refused),
        ("--players 1 --seconds 1", "--json", Shows("\"goals\":")),
        (SHORT, "--seed 5", ChangesPlay),
        (&on_server, "--seed 5", Refused),
        (SHORT, "--rules 0.7.8", ChangesPlay),
        ("--json --players 1 --seconds 20", "--no-referee", ChangesPlay),
        (SHOOT_OUT, "--no-referee", Refused),
        (SHORT, "--no-noise", ChangesPlay),
        (&recording, "--exact-positions", Shows("(mypos")),
        (SHORT, "--exact-positions", Refused),
        (SHORT, "--penalty-shootout", ChangesPlay),
        (SHOOT_OUT, "--rounds 2", ChangesPlay),
        ("--rules 0.7.3 --penalty-shootout", "--rounds 2", Refused),
        // What it does on the pitch is among the cases of `serve`.
        (&storing, "--ball-holding", Shows("\"--ball-holding\":true")),
        (SHOOT_OUT, "--ball-holding", Refused),
        ("--json --players 1 --seconds 310", "--change-ends", ChangesPlay),
        (SHORT, "--change-ends", Refused),
        (SHOOT_OUT, "--change-ends", Refused),
    ];
    let subcommand = line.split(' ').next().unwrap();
    assert_every_flag(subcommand, &[own_cases, &shared].concat(), |more| observe(line, more));
}

#[test]
fn every_flag_of_match_has_its_effect_or_is_refused() {
    let (scratch, port) = (Scratch::new(), free_port());
    let [team_file, motions, formation] = team_flags(&scratch);
    let (ik, without_ours) = (format!("{SHORT} --gait ik"), format!("{SHORT} --left stock"));
    let (watch_port, address) = (format!("--watch-port {port}"), format!(":{port}"));
    let mut cases = vec![
        (SHORT, "--left random", ChangesPlay),
        (SHORT, "--right random", ChangesPlay),
        (SHORT, "--games 2", ChangesPlay),
        (SHORT, &team_file, ChangesPlay),
        (&ik, &motions, ChangesPlay),
        (SHORT, &formation, ChangesPlay),
        (SHOOT_OUT, &formation, Refused),
        (SHORT, "--gait ik", ChangesPlay),
        ("--players 1 --seconds 0.1", "--watch", Shows("http://")),
        ("--games 2", "--watch", Refused),
        ("--players 1 --seconds 0.1 --watch", &watch_port, Shows(&address)),
        (SHORT, "--record here", Shows("here/frames")),
    ];
    let changes = [&team_file, &motions, &formation, "--gait ik"];
    cases.extend(changes.map(|flag| (without_ours.as_str(), flag, Refused)));
    assert_series_flags("match --right TEAM", &cases);
}

#[test]
fn every_flag_of_compare_has_its_effect_or_is_refused() {
    let four = format!("{SHORT} --max-games 4");
    let cases = [
        (SHORT, "--max-games 4", ChangesPlay),
        (&four, "--against random", ChangesPlay),
        (SHORT, "--ray", Refused),
    ];
    assert_series_flags("compare stock TEAM --max-games 2", &cases);
}

#[test]
fn every_flag_of_league_has_its_effect_or_is_refused() {
    let cases = [(SHORT, "--games 2", ChangesPlay), (SHORT, "--ray", Refused)];
    assert_series_flags("league stock TEAM --games 1", &cases);
}

#[test]
fn a_stored_game_that_would_get_no_recording_or_page_is_refused() {
    for games in [1, 2] {
        let scratch = Scratch::new();
        let line = format!("match --players 1 --seconds 1 --games {games} --resume --out");
        let [out, recorded, unrecorded] = ["out", "recorded", "my film"].map(|it| scratch.path(it));
        for _ in 0..2 {
            succeeds(&line, &[&out, "--record", &recorded]);
        }
        let hint = format!("'{unrecorded}'");
        fails(&line, &[&out, "--record", &unrecorded], &["--record", "seed 0", &hint]);
        fails(&line, &[&out, "--watch"], &["--watch"]);
    }
}
