//! `rabona stats`.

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
