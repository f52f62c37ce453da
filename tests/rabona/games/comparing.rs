//! `rabona compare` and `rabona league`.

use super::{crashing_team, interval, parse, run};
use crate::command::{Scratch, fails, figure, json, succeeds};

#[test]
fn a_team_compared_with_itself_is_unclear_with_an_interval() {
    for games in ["2", "12"] {
        let report = json("compare stock stock --players 1 --seconds 15 --max-games", &[games]);
        let [low, high] = interval(&report["goal_difference"]);
        assert!(report["verdict"] == "unclear" && low < 0.0 && high > 0.0, "{report}");
        assert_eq!(
            (report["games"].to_string(), &report["teams"]["same"]),
            (games.to_owned(), &true.into())
        );
    }
}

#[test]
fn a_weaker_team_is_found_worse_early_and_resuming_plays_no_more() {
    let scratch = Scratch::new();
    let line = "compare random stock --players 1 --seconds 60 --max-games 40 --out";
    let report = json(line, &[&scratch.path("out")]);
    assert!(report["verdict"] == "worse" && figure(&report, "games") <= 16.0, "{report}");
    assert!(interval(&report["goal_difference"])[1] < 0.0);

    let stored = scratch.read("out/results.jsonl");
    let text = succeeds(line, &[&scratch.path("out"), "--resume"]);
    assert!(text.contains("Verdict: worse. Random is worse than Rabona (stock)."), "{text}");
    assert_eq!(scratch.read("out/results.jsonl"), stored);
}

#[test]
fn two_teams_are_compared_on_a_third_and_a_changed_file_is_not_resumed() {
    let scratch = Scratch::new();
    let arguments =
        [&scratch.write("mine.toml", "gait = 'ik'"), "stock", "--out", &scratch.path("out")];
    let line = "compare --against random --players 1 --seconds 40 --max-games 4 --resume";
    let report = json(line, &arguments);
    let games = report["results"].as_array().unwrap();
    let pairings: Vec<_> = games.iter().map(|game| game["teams"].to_string()).collect();
    assert_eq!(pairings, ["[0,2]", "[2,0]", "[1,2]", "[2,1]"]);
    assert!(
        report["verdict"] == "unclear" && games.iter().all(|game| game["seed"] == 0),
        "{report}"
    );
    scratch.write("mine.toml", "gait = 'learned'");
    fails(line, &arguments, &["teams", "checksum"]);
}

#[test]
fn a_comparison_with_a_team_that_never_starts_is_given_up() {
    let (code, report, log) = run("compare stock --players 1 --json", &["exit 3 # {agent_port}"]);
    assert!(code == Some(1) && log.contains("given up"), "{log}");
    assert_eq!(parse(&report)["games"], 0);
}

#[test]
fn a_league_ranks_its_teams_survives_a_crash_and_resumes() {
    let scratch = Scratch::new();
    let line = "league random stock --players 1 --seconds 120 --out";
    let arguments = [&scratch.path("out"), &*crashing_team(&scratch), "--resume"];
    let report = json(line, &arguments);
    let column = |name: &str| {
        report["standings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| figure(row, name))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [column("team"), column("points"), column("left_out")],
        [[1.0, 0.0, 2.0], [6.0, 0.0, 0.0], [2.0, 2.0, 4.0]]
    );
    let best = &report["standings"][0];
    let lead = (figure(best, "goals_for") - figure(best, "goals_against")) / 2.0;
    assert_eq!(figure(&best["rating"], "goals"), lead / 2.0);
    assert_eq!(report["cross_table"][1][0][0], best["goals_for"]);

    let text = succeeds(line, &arguments);
    assert_eq!(text.lines().filter(|line| line.starts_with("seed ")).count(), 4, "{text}");
    assert!(text.contains("Points") && text.contains("crashed"), "{text}");
}
