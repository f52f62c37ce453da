//! `rabona stats`.

use serde_json::{Value, json};

use crate::command::{Scratch, fails, figure, json, succeeds};

#[test]
fn a_recording_gives_its_games_statistics_events_and_map() {
    let scratch = Scratch::new();
    let (team, recording) = (scratch.write("mine.toml", "name = '=1+1'"), scratch.path("game"));
    let game = json(
        "match --players 3 --seconds 45 --right random --record",
        &[&recording, "--left", &team],
    );
    let stats = json("stats", &[&recording, "--map", &scratch.path("map.png")]);
    for name in [
        "goals",
        "shots",
        "shots_on_target",
        "passes",
        "passes_completed",
        "saves",
        "falls",
        "possession",
    ] {
        assert_eq!(stats["left"][name], game["left"][name], "{name}");
    }
    assert!(std::fs::read(scratch.path("map.png")).unwrap().starts_with(b"\x89PNG"));

    let table = succeeds("stats --csv", &[&recording]);
    assert_eq!(table.lines().count(), 1 + stats["events"].as_array().unwrap().len());
    assert!(table.lines().all(|line| line.split(',').count() == 13), "{table}");
    let goals = table.lines().filter(|line| line.contains(",goal,left,'=1+1,")).count();
    assert!(goals > 0 && goals as f64 == figure(&game["left"], "goals"), "{table}");
}

#[test]
fn a_recording_of_the_first_release_has_statistics_and_other_files_are_refused() {
    let text = succeeds("stats tests/fixtures/match-1", &[]);
    assert!(text.contains("possession") && text.starts_with("Rabona 0:0"), "{text}");
    fails("stats Cargo.toml", &[], &["Cargo.toml"]);
}

const SIDES_CHANGE: &str = "tests/fixtures/logs/sides-change.log";

/// The names, and each team's goals and top speed.
fn summary(stats: &Value) -> Value {
    let team = |side: &str| json!([stats[side]["goals"], stats[side]["top_speed_m_s"]]);
    json!([stats["names"], team("left"), team("right"), stats["events"], stats["whole"]])
}

#[test]
fn statistics_follow_the_teams_through_a_change_of_ends_at_any_score() {
    let (scratch, log) = (Scratch::new(), std::fs::read_to_string(SIDES_CHANGE).unwrap());
    for red in [2, 1, 0] {
        let log = log.replace("_left 2)", &format!("_left {red})"));
        let log = scratch.write("log", log.replace("_right 2)", &format!("_right {red})")));
        let export = scratch.path(&format!("{red}.log"));
        succeeds("replay --export", &[&export, &log]);
        for path in [log, export] {
            let expected = json!([["Red", "Blue"], [red, 3.0], [0, 1.0], [], true]);
            assert_eq!(summary(&json("stats", &[&path])), expected);
        }
    }
}

#[test]
fn a_trainers_score_has_no_events_and_a_web_replay_has_statistics() {
    let stats = json("stats tests/fixtures/logs/score-set.log", &[]);
    assert_eq!(summary(&stats), json!([["Red", "Blue"], [2, 0.0], [1, 0.0], [], true]));
    let stats = json("stats tests/fixtures/logs/short.rpl3d", &[]);
    assert_eq!(summary(&stats), json!([["Red", "Blue"], [1, 2.0], [0, 0.0], [], true]));
}

#[test]
fn an_exported_log_has_the_statistics_of_its_recording_and_a_damaged_index_shows() {
    let scratch = Scratch::new();
    let (game, log) = (scratch.path("game"), scratch.path("game.log"));
    succeeds("match --players 3 --seconds 40 --record", &[&game]);
    succeeds("replay --export", &[&log, &game]);
    let stats = json("stats", &[&game]);
    assert!(stats["whole"] == true && stats["events"][0].is_object());
    assert_eq!(json("stats", &[&log]), stats);

    let index = scratch.read("game/index.jsonl");
    let lines: Vec<_> = index.split_inclusive('\n').collect();
    for missing in [1, 5, lines.len() - 2, lines.len() - 1] {
        scratch.write("game/index.jsonl", index.replace(lines[missing], ""));
        assert_eq!(json("stats", &[&game])["whole"], false, "without line {missing}");
    }
}

#[test]
fn a_series_has_the_same_means_from_its_recordings_and_from_its_results() {
    let scratch = Scratch::new();
    let (series, results) = (scratch.path("series"), scratch.path("results"));
    succeeds("match --players 1 --seconds 25 --right random --games 2 --record", &[&series]);
    scratch.write("results/results.jsonl", scratch.read("series/results.jsonl"));
    let stats = json("stats", &[&series, "--map", &scratch.path("map.png")]);
    let games = [0, 1].map(|game| stats["games"][game]["game"].as_str().unwrap());
    let alone = games.map(|game| json("stats", &[&format!("{series}/{game}")]));
    let goals = alone.iter().map(|game| figure(&game["left"], "goals")).sum::<f64>();
    for stats in [&stats, &json("stats", &[&results])] {
        let ours = &stats["teams"][0];
        assert_eq!((ours["name"].as_str(), &stats["whole"]), (Some("Rabona"), &json!(true)));
        assert!(goals > 0.0 && figure(&ours["means"], "goals") == goals / 2.0, "{stats}");
    }
    let table = succeeds("stats --csv", &[&series]);
    let events = alone.iter().map(|game| game["events"].as_array().unwrap().len()).sum::<usize>();
    assert!(table.lines().count() == 1 + events && table.ends_with(&format!(",{}\n", games[1])));
    assert!(
        std::fs::exists(scratch.path("map.png")).unwrap()
            && succeeds("stats", &[&series]).contains("wins")
    );
    fails("stats --csv", &[&results], &["only results"]);
    fails("stats --map", &[&scratch.path("other.png"), &results], &["only results"]);
    fails("stats --map", &[&scratch.path("map.jpg"), &series], &[".png"]);
    fails("stats --csv --json", &[&series], &["cannot be used with"]);
}

#[test]
fn a_folder_of_logs_is_summed_by_team_without_those_that_are_not_whole() {
    let scratch = Scratch::new();
    let replay = std::fs::read_to_string("tests/fixtures/logs/short.rpl3d").unwrap();
    scratch.write("cup/a.rpl3d", &replay);
    scratch.write("cup/b.rpl3d", replay.replace("Red Blue", "Blue Red").replace("On 1", "On 3"));
    scratch.write("cup/c.rpl3d", &replay[..replay.len() - 9]);
    scratch.write("cup/notes.txt", "Second round");
    let stats = json("stats", &[&scratch.path("cup")]);
    let means = |team: usize| figure(&stats["teams"][team]["means"], "goals");
    assert_eq!((means(0), means(1), &stats["whole"]), (0.5, 1.5, &json!(false)));
    assert_eq!((&stats["teams"][0]["wins"], &stats["teams"][0]["losses"]), (&json!(1), &json!(1)));
    assert_eq!(stats["games"][2]["left_out"], "the log is cut short");
}
