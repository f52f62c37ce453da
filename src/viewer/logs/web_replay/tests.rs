use proptest::prelude::*;
use rabona_kinematics::{Joint, RobotType};
use rabona_protocol::{FoulKind, PlayMode, Side, Snapshot};

use crate::viewer::logs::GameLog;

type Frames = Vec<(f64, Snapshot)>;

/// The frames, and what is missing.
fn read(text: impl AsRef<[u8]>) -> anyhow::Result<(Frames, Vec<String>)> {
    let mut log = GameLog::new(text.as_ref())?;
    Ok(((&mut log).collect::<anyhow::Result<_>>()?, log.damage.flaws()))
}

/// Each joint's angle is its place in the list, from 1, times `unit`.
fn counting(joints: usize, unit: usize) -> String {
    (1..=joints).map(|place| format!(" {}", place * unit)).collect()
}

fn degrees<const N: usize>(snapshot: &Snapshot, player: usize, joints: [Joint; N]) -> [f64; N] {
    joints.map(|joint| snapshot.players[player].angles[joint].to_degrees().round())
}

const JOINTS: [Joint; 6] = [
    Joint::HeadPitch,
    Joint::RightShoulderPitch,
    Joint::LeftShoulderPitch,
    Joint::RightKnee,
    Joint::LeftKnee,
    Joint::LeftToe,
];

/// Red's number 9 has toes, and faces along y.
fn rpl3d(frames: u32) -> String {
    let frame = |frame| {
        let ([left, right], x) =
            (if frame == 0 { ["L 9 7", "R 1 2"] } else { ["l 9", "r 1"] }, frame);
        format!(
            "S {} PlayOn 2 1\nb 5 -1 0.042 1 0 0 0\n\
             {left} 0 {x} 2 0.38 0.707 0 0 0.707(j{})\n{right} 40 9 0 0.38 1 0 0 0(j{})\n",
            10.0 + 0.04 * f64::from(frame),
            counting(24, 1),
            counting(22, 1),
        )
    };
    "RPL 3D 1\nEP {\"log_step\":40,\"FieldLength\":21}\nPP {}\n\
     PT 7 {\"model\":\"nao_hetero\",\"model_type\":4}\nT Red Blue #f00 #00f\n"
        .to_owned()
        + &String::from_iter((0..frames).map(frame))
}

#[test]
fn an_rpl3d_gives_poses_joints_types_and_fouls() {
    let (frames, flaws) = read(rpl3d(3)).unwrap();
    let (time, last) = &frames[2];
    assert_eq!((frames.len(), *time, flaws.len()), (3, 0.08, 0));
    assert_eq!((last.clock, last.mode, last.score), (10.08, PlayMode::PlayOn, [2, 1]));
    assert_eq!((last.teams[0].as_str(), last.pitch.length, last.ball.y()), ("Red", 21.0, -1.0));
    let [red, blue] = last.players[..] else { panic!("{last:?}") };
    assert_eq!([red.robot_type, blue.robot_type], [RobotType::NAO[4], RobotType::NAO[2]]);
    assert_eq!(
        (red.torso.origin().x(), red.torso.on_ground().heading.to_degrees().round()),
        (2.0, 90.0)
    );
    assert_eq!(degrees(last, 0, JOINTS), [2.0, 3.0, 7.0, 14.0, 21.0, 24.0]);
    assert_eq!(degrees(last, 1, JOINTS), [2.0, 3.0, 7.0, 14.0, 20.0, 0.0]);
    assert_eq!((last.fouls[0].kind, last.fouls[0].player), (FoulKind::Charging, blue.id));
}

#[test]
fn the_older_replay_has_whole_numbers_and_another_order_of_joints() {
    let text = format!(
        "V 0 1 5\r\nT \"Red\" #ff0000 \"Blue\" #0000ff\r\nF 64\r\n\
         S 12 PlayOn 0 3\r\nb 5000 -1000 42 1000 0 0 0\r\nR 9 nao_hetero4 0 0 380 1000 0 0 0{0}\r\n\
         S 14 PlayOn 0 3\r\nr 9 400 2000 380 707 0 0 707{0}",
        counting(24, 100)
    );
    let (frames, flaws) = read(text).unwrap();
    let (time, last) = &frames[1];
    assert_eq!((*time, last.clock, last.pitch.length, flaws.len()), (0.2, 1.4, 21.0, 0));
    assert_eq!((last.teams.clone(), last.ball.x()), (["Red", "Blue"].map(String::from), 5.0));
    let blue = last.players[0];
    assert_eq!((blue.id.side, blue.robot_type.index()), (Side::Right, 4));
    assert_eq!((blue.torso.origin().x(), blue.torso.origin().y()), (0.4, 2.0));
    assert_eq!(degrees(last, 0, JOINTS), [2.0, 14.0, 3.0, 21.0, 10.0, 13.0]);
}

#[test]
fn a_replay_without_a_frame_rate_takes_it_from_its_clock() {
    let (frames, _) = read(rpl3d(3).replace("\"log_step\":40,", "")).unwrap();
    assert!((frames[2].0 - 0.08).abs() < 1e-9);
}

#[test]
fn robots_keep_their_team_and_type_when_the_names_swap() {
    let text = rpl3d(1) + "T Blue Red\nS 300 PlayOn 1 2\nr 9 0 3 0 0.38 1 0 0 0\n";
    let (frames, _) = read(text).unwrap();
    let last = frames[1].1.as_started();
    assert_eq!((&frames[0].1.teams, last.score), (&last.teams, [2, 1]));
    assert_eq!((last.players[0].id.side, last.players[0].robot_type.index()), (Side::Left, 4));
}

#[test]
fn other_leagues_newer_versions_and_settings_past_the_limits_are_refused() {
    let whole = rpl3d(1);
    for (text, cause) in [
        (whole.replace("3D", "2D"), "2D league"),
        ("T \"Red\" \"Blue\"\nS 1 play_on 0 0\n".to_owned(), "2D league"),
        (whole.replace("3D 1", "3D 2"), "version 2"),
        (whole.replace(":40", ":0"), "0.01 to 2 s"),
        (whole.replace(":21", ":1e9"), "FieldLength"),
        (whole.replace("Red", &"x".repeat(70_000)), "64 KiB"),
    ] {
        let error = format!("{:#}", read(text).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_replay_that_is_cut_within_a_frame_is_not_whole() {
    let (whole, start) = (rpl3d(3), rpl3d(2).len());
    for end in start + 1..whole.len() - 1 {
        let (frames, flaws) = read(&whole[..end]).unwrap();
        assert_eq!((frames.len(), flaws), (2, vec!["the log is cut short".to_owned()]), "{end}");
    }
}

proptest! {
    #[test]
    fn any_damage_leaves_finite_poses_and_rising_times(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[ -~\n]{0,3}|nan|1e999|\nS "), 1..6),
    ) {
        let mut text = rpl3d(4);
        for (place, insert) in edits {
            let place = place.index(text.len());
            text.replace_range(place..=place, &insert);
        }
        let Ok((frames, _)) = read(text) else { return Ok(()) };
        prop_assert!(frames.windows(2).all(|pair| pair[0].0 < pair[1].0));
        for (_, snapshot) in frames {
            prop_assert!(snapshot.ball.length().is_finite() && snapshot.players.len() <= 22);
            for player in snapshot.players {
                prop_assert!(player.torso.origin().length().is_finite());
                prop_assert!((player.torso.rotation().coords.norm() - 1.0).abs() < 1e-9);
                prop_assert!(player.angles.iter().all(|(_, angle)| angle.is_finite()));
            }
        }
    }

    #[test]
    fn a_garbled_number_is_never_passed_over_in_silence(place in any::<prop::sample::Index>()) {
        let (mut text, start) = (rpl3d(4), rpl3d(0).len());
        let digits: Vec<_> = text.match_indices(char::is_numeric).map(|(at, _)| at).filter(|&at| at > start).collect();
        let place = *place.get(&digits);
        text.replace_range(place..=place, "?");
        prop_assert!(!read(text).unwrap().1.is_empty());
    }
}
