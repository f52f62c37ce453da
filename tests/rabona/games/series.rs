//! `rabona match --games`.

use std::io::{BufRead, BufReader};

use super::{crashing_team, interval, lone_striker, parse, run, signal};
use crate::command::{Scratch, fails, json, rabona};

/// A team that runs `second` in its second game, and plays all others.
fn team_that_once(scratch: &Scratch, second: &str) -> String {
    let starts = scratch.path("starts");
    format!(
        "echo >> '{starts}'; if [ $(wc -l < '{starts}') = 2 ]; then {second}; else exec {}; fi",
        lone_striker()
    )
}

/// Too short for a goal.
const SERIES: &str = "match --players 1 --seconds 2 --games 3 --jobs 1 --seed 5 --out";

#[test]
fn a_failed_game_is_reported_with_its_seed_and_the_rest_go_on() {
    let scratch = Scratch::new();
    let arguments = [
        &scratch.path("out"),
        "--json",
        "--right",
        &team_that_once(&scratch, "echo no luck; exit 3"),
    ];
    let (code, report, log) = run(SERIES, &arguments);
    let report = parse(&report);
    assert_eq!(
        (code, &report["draws"], &report["left_out"][0]["seed"]),
        (Some(1), &2.into(), &6.into()),
        "{report}"
    );
    assert!(log.contains("seed 6 failed") && log.contains("no luck"), "{log}");
    assert_eq!(scratch.read("out/results.jsonl").lines().count(), 1 + 3);
}

#[test]
fn ctrl_c_keeps_the_results_so_far_and_the_series_resumes() {
    let scratch = Scratch::new();
    let hung = scratch.path("hung");
    let team = team_that_once(&scratch, &format!(": > '{hung}'; sleep 600"));
    let arguments = [&scratch.path("out"), "--right", &team];
    let mut series = rabona(SERIES, &arguments).spawn().unwrap();
    let mut lines = BufReader::new(series.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().starts_with("seed 5: Rabona (ours) 0:0"));
    assert_eq!(scratch.read("out/results.jsonl").lines().count(), 1 + 1);
    fails(SERIES, &arguments, &["another run"]);
    crate::command::eventually(|| std::path::Path::new(&hung).exists());
    signal("INT", series.id());
    let summary: String = lines.collect();
    assert!(
        summary.contains("Interrupted after 1 of 3") && summary.contains("1 draws"),
        "{summary}"
    );
    assert_eq!(series.wait().unwrap().code(), Some(130));

    fails(SERIES, &arguments, &["--resume"]);
    fails(SERIES, &[&arguments[..], &["--resume", "--seconds", "5"]].concat(), &["--seconds"]);
    assert_eq!(json(SERIES, &[&arguments[..], &["--resume"]].concat())["draws"], 3);
    assert_eq!(scratch.read("starts").lines().count(), 2 + 2);
}

#[test]
fn a_game_with_a_crashed_team_is_no_win() {
    let scratch = Scratch::new();
    let (code, report, log) = run(
        "match --players 1 --seconds 9999 --games 2 --json --right",
        &[&crashing_team(&scratch)],
    );
    let report = parse(&report);
    assert_eq!(
        (code, &report["wins"]["left"], &report["draws"]),
        (Some(1), &0.into(), &0.into()),
        "{report}"
    );
    assert_eq!(report["games"][1]["abandoned"], true);
    assert_eq!(log.matches("does not count: the right team crashed").count(), 2, "{log}");
}

#[test]
fn a_game_with_a_short_handed_team_is_marked() {
    let (code, results, log) =
        run("match --players 2 --seconds 1 --join-timeout 2 --right", &[&lone_striker()]);
    let cause = "the right team had the wrong number of players: 1, not 2";
    assert!(code == Some(0) && results.contains(cause) && log.contains(cause), "{results}{log}");
}

#[test]
fn two_draws_have_an_interval_with_a_width() {
    let series = json("match --players 1 --seconds 1 --games 2", &[]);
    let [low, high] = interval(&series["goal_difference"]);
    assert!(series["draws"] == 2 && low < -1.0 && high > 1.0, "{series}");
}
