//! A change of ends in the monitors' stream.

use nalgebra::Isometry3;
use rabona_kinematics::Transform;
use rabona_protocol::{MonitorReader, MonitorWriter, PlayerId, PlayerPose, Side, Snapshot};

fn robot(side: Side, unum: &str, x: f64) -> PlayerPose {
    let torso = Transform::from_raw(Isometry3::translation(x, 0.0, 0.38));
    let id = PlayerId { side, unum: unum.parse().unwrap() };
    PlayerPose::new(id, Default::default(), torso, Default::default())
}

fn first_half(teams: [&str; 2]) -> Snapshot {
    let mut snapshot = Snapshot::default();
    (snapshot.teams, snapshot.score) = (teams.map(str::to_owned), [1, 1]);
    snapshot.players = vec![robot(Side::Left, "1", -14.0), robot(Side::Right, "1", 14.0)];
    snapshot
}

/// The teams have changed ends, and the robots have gone there.
fn second_half(first: &Snapshot) -> Snapshot {
    let mut second = first.clone();
    second.swap_sides();
    second.is_second_half = true;
    for player in &mut second.players {
        *player = robot(player.id.side, &player.id.unum.to_string(), -player.torso.origin().x());
    }
    second
}

fn frame(writer: &mut MonitorWriter, snapshot: &Snapshot) -> String {
    let mut frame = Vec::new();
    writer.write(snapshot, &mut frame);
    String::from_utf8(frame).unwrap()
}

fn ids(snapshot: &Snapshot) -> Vec<PlayerId> {
    snapshot.players.iter().map(|player| player.id).collect()
}

#[test]
fn robots_follow_their_team_at_a_draw_and_as_others_come_and_go() {
    for teams in [["Red", "Blue"], ["Red", ""]] {
        let first = first_half(teams);
        let second = second_half(&first);
        let mut joined = second.clone();
        joined.players.push(robot(Side::Left, "9", -3.0));
        let mut left = joined.clone();
        left.players.remove(0);
        // Red's keeper is back, in the same jersey as Blue's.
        let mut back = left.clone();
        back.players.push(second.players[0]);
        let mut alone = back.clone();
        alone.players.remove(0);

        let (mut writer, mut reader) = (MonitorWriter::default(), MonitorReader::default());
        for sent in [&first, &second, &second, &joined, &left, &back, &alone] {
            reader.read(frame(&mut writer, sent).as_bytes()).unwrap();
            let got = reader.snapshot();
            assert_eq!((ids(got), &got.teams), (ids(sent), &sent.teams));
            assert_eq!((got.has_changed_ends, reader.is_damaged()), (sent.has_changed_ends, false));
        }
    }
}

#[test]
fn a_monitor_that_joins_after_the_change_sees_it_from_where_the_robots_stand() {
    let first = first_half(["Red", "Blue"]);
    let mut kept = first.clone();
    kept.is_second_half = true;
    for second in [second_half(&first), kept] {
        let (mut writer, mut reader) = (MonitorWriter::default(), MonitorReader::default());
        frame(&mut writer, &first);
        writer.request_full_frame();
        let text = frame(&mut writer, &second);
        assert!(text.find("matLeft") < text.find("matRight"), "they keep their jerseys");
        reader.read(text.as_bytes()).unwrap();
        assert_eq!(ids(reader.snapshot()), ids(&second));
    }
}

#[test]
fn the_game_as_it_started_has_each_team_at_its_first_end() {
    let first = first_half(["Red", "Blue"]);
    let second = second_half(&first);
    let turned = second.as_started();
    assert_eq!((ids(&turned), &turned.teams), (ids(&first), &first.teams));
    assert!((turned.players[0].torso.origin().x() + 14.0).abs() < 1e-9);
}
