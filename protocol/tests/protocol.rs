//! The wire, from both ends. The fixtures are output of rcssserver3d 0.7.3.

use proptest::prelude::*;
use rabona_kinematics::{Joint, Pose, Robot, RobotType, Vec3};
use rabona_protocol::simspark::*;
use rabona_protocol::*;

const PERCEPTS: &str = include_str!("fixtures/percepts.txt");
const MONITOR_FRAMES: &str = include_str!("fixtures/monitor.txt");

fn parse(text: &str) -> Percept<'_> {
    Percept::parse(text.as_bytes()).unwrap()
}

fn text_of(command: &Command) -> String {
    let mut out = Vec::new();
    command.write(&mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn readings_come_in_radians_with_x_forwards() {
    let percept = parse(
        "(time (now 12.34))(GS (unum 7) (team right) (sl 1) (sr 2) (t 5.50) (pm corner_kick_left))\
         (GYR (n torso) (rt 180.00 0.00 -90.00))(ACC (n torso) (a 1.00 2.00 9.81))(HJ (n llj4) (ax -90.00))\
         (FRP (n rf) (c 0.01 0.02 -0.02) (f 0.00 0.00 22.50))",
    );
    let game = percept.game.unwrap();
    assert_eq!((percept.now, game.clock, game.score), (Some(12.34), Some(5.5), Some([1, 2])));
    assert_eq!((game.unum, game.side), (Unum::new(7), Some(Side::Right)));
    assert_eq!(game.mode, Some(PlayMode::For(Side::Left, Phase::CornerKick)));
    assert_eq!(percept.gyro, Some(Vec3::new(0.0, -180_f64.to_radians(), -90_f64.to_radians())));
    assert_eq!(percept.accelerometer, Some(Vec3::new(2.0, -1.0, 9.81)));
    assert_eq!(percept.angles[Joint::LeftKnee], Some(-90_f64.to_radians()));
    assert_eq!(
        percept.forces[FootPad::RightFoot as usize].unwrap().centre,
        Vec3::new(0.02, -0.01, -0.02)
    );
}

#[test]
fn vision_has_landmarks_ball_players_lines_and_exact_positions() {
    let percept = parse(
        "(See (G1R (pol 10.00 30.00 2.00)) (B (pol 2.00 -90.00 0.00)) \
         (P (team Blue) (id 4) (head (pol 3.00 0.00 0.00)) (lfoot (pol 3.10 1.00 -9.00))) \
         (mypos -1.00 2.00 0.50) (myorien 90.00) (ballpos 0.00 1.00 0.04) (L (pol 1.00 2.00 3.00) (pol 4.00 5.00 6.00)))",
    );
    let vision = percept.vision.unwrap();
    assert_eq!(vision.landmarks[Landmark::G1R as usize].unwrap().azimuth, 30_f64.to_radians());
    assert!(vision.ball.unwrap().point().distance(Vec3::new(0.0, -2.0, 0.0)) < 1e-9);
    let [player] = vision.players[..] else { panic!("{:?}", vision.players) };
    assert_eq!((player.team, player.unum.get()), ("Blue", 4));
    assert_eq!(player.parts.map(|part| part.is_some()), [true, false, false, false, true]);
    assert_eq!(vision.lines[0].map(|end| end.distance), [1.0, 4.0]);
    assert_eq!(
        (vision.exact.head, vision.exact.heading),
        (Some(Vec3::new(-1.0, 2.0, 0.5)), Some(90_f64.to_radians()))
    );
}

#[test]
fn a_reading_with_nan_is_left_out_and_the_rest_is_kept() {
    let percept = parse(
        "(GYR (n torso) (rt nan 0 0))(HJ (n hj1) (ax -nan))(See (L (pol nan nan nan) (pol 1 2 3)) (B (pol 1 2 3)))(time (now 1))",
    );
    assert_eq!(
        (percept.gyro, percept.angles[Joint::HeadYaw], percept.now),
        (None, None, Some(1.0))
    );
    let vision = percept.vision.unwrap();
    assert!(vision.lines.is_empty() && vision.ball.is_some());
}

#[test]
fn unknown_perceptors_are_skipped() {
    let percept = parse(
        "(AgentState (temp 48) (battery 75))(See (Moon (pol 1 2 3)))(HJ (n tail) (ax 1))(time (now 2.5))",
    );
    assert_eq!((percept.now, percept.vision), (Some(2.5), Some(Vision::default())));
}

#[test]
fn a_robot_senses_its_own_fouls() {
    use FoulKind::*;
    let percept = parse("(time (now 1.00))(foul 8)(foul 99)(foul)(foul 6 7)");
    assert_eq!(percept.fouls[..], [BallHolding, Charging, SelfCollision]);
    let mut text = Vec::new();
    percept.write(&mut text);
    assert_eq!(text, b"(time (now 1.00))(foul 8)(foul 6)(foul 7)");
}

#[test]
fn the_older_dialect_has_no_score_and_no_team_in_hear() {
    let percept =
        parse("(GS (t 3.00) (pm PlayOn)) (hear 3.00 self hello) (hear 3.00 -12.50 world)");
    assert_eq!(percept.game.unwrap().score, None);
    let heard: Vec<_> =
        percept.heard.iter().map(|heard| (heard.team, heard.bearing, heard.text)).collect();
    assert_eq!(heard, [(None, None, "hello"), (None, Some(-12.5_f64.to_radians()), "world")]);
}

#[test]
fn heard_text_and_team_names_may_look_like_anything() {
    for (team, text) in
        [("Blue", "1.5"), ("Blue", "self"), ("Blue", "nan"), ("42", "a\\b"), ("self", "0")]
    {
        let message = format!("(hear {team} 7.00 10.00 {text})");
        assert_eq!(
            parse(&message).heard[..],
            [Heard { team: Some(team), clock: 7.0, bearing: Some(10_f64.to_radians()), text }]
        );
    }
    assert_eq!(parse("(hear  0.00 -0.00 text)").heard[0].team, None);
}

#[test]
fn nesting_is_accepted_up_to_the_limit() {
    let nested = |depth: usize| format!("{}{}", "(x ".repeat(depth), ")".repeat(depth));
    assert!(Percept::parse(nested(MAX_DEPTH).as_bytes()).is_ok());
    assert_eq!(Percept::parse(nested(MAX_DEPTH + 1).as_bytes()), Err(SyntaxError::TooDeep));
    assert_eq!(Percept::parse("(".repeat(MAX_FRAME_BYTES).as_bytes()), Err(SyntaxError::TooDeep));
    assert!(matches!(Percept::parse(b"(time (now 1.0)"), Err(SyntaxError::Garbled(_))));
}

#[test]
fn recorded_percepts_read_the_same_after_we_have_written_them() {
    for line in PERCEPTS.lines() {
        let (percept, mut text) = (parse(line), Vec::new());
        assert!(
            percept.gyro.is_some()
                && Joint::NAO.iter().all(|&joint| percept.angles[joint].is_some())
        );
        percept.write(&mut text);
        assert_eq!(Percept::parse(&text), Ok(percept));
    }
}

#[test]
fn a_cycle_on_the_wire_allocates_nothing() {
    let (mut frames, mut out) = (Frames::default(), Vec::new());
    let mut stream = Vec::with_capacity(MAX_FRAME_BYTES);
    let mut exchange = || {
        for line in PERCEPTS.lines() {
            stream.clear();
            push_frame(&mut stream, |out| out.extend(line.as_bytes()));
            frames.buffer().extend_from_slice(&stream);
            let frame = frames.pop().unwrap().unwrap();
            let percept = Percept::parse(&frame).unwrap();
            let mut command = Command::default();
            for joint in Joint::NAO {
                command.set_speed(joint, -percept.angles[joint].unwrap());
            }
            out.clear();
            push_frame(&mut out, |out| command.write(out));
        }
    };
    (0..5).for_each(|_| exchange());
    assert_eq!(allocation_counter::measure(exchange).count_total, 0);
}

#[test]
fn a_frame_is_refused_by_its_prefix_alone() {
    let pop = |length: usize| {
        let mut frames = Frames::default();
        frames.buffer().extend_from_slice(&(length as u32).to_be_bytes());
        frames.pop()
    };
    assert_eq!(pop(MAX_FRAME_BYTES), Ok(None));
    assert_eq!(pop(MAX_FRAME_BYTES + 1), Err(FramingError::TooLarge));
    assert_eq!(pop(u32::MAX as usize), Err(FramingError::TooLarge));
}

#[test]
fn every_effector_has_its_text() {
    let mut command = Command::default();
    command.set_speed(Joint::RightToe, -1.5);
    command.set_speed(Joint::HeadYaw, f64::NAN);
    command.set_beam(Pose::new(-3.0, 1.0, 90_f64.to_radians()));
    command.set_speech("hi".parse().unwrap());
    command.set_pass();
    assert_eq!(
        text_of(&command),
        "(he1 0.0000)(rle7 -1.5000)(beam -3.0000 1.0000 90.0000)(say hi)(pass)"
    );
    assert_eq!(scene_message(RobotType::NAO[3]), "(scene rsg/agent/nao/nao_hetero.rsg 3)");
    assert_eq!(init_message(None, &"Blue".parse().unwrap()), "(init (unum 0) (teamname Blue))");
}

#[test]
fn fat_proxy_commands_are_in_its_units_and_ranges() {
    let text = |proxy| {
        let mut command = Command::default();
        command.set_proxy(proxy);
        text_of(&command)
    };
    assert_eq!(
        text(ProxyCommand::Dash { forward: 0.5, left: -3.0, turn: 2.0 }),
        "(proxy dash 50.0000 -100.0000 60.0000)"
    );
    assert_eq!(
        text(ProxyCommand::Kick {
            power: 12.0,
            direction: 270_f64.to_radians(),
            elevation: f64::NAN
        }),
        "(proxy kick 10.0000 -90.0000 0.0000)"
    );
}

#[test]
fn the_complete_lists_of_a_garbled_message_are_obeyed() {
    for (message, speech, speed, syn) in [
        ("(syn)(say go)on)", Some("go"), None, true),
        ("(syn)(he1 1)(say go(on)", None, Some(1.0), true),
        ("(say g)o(n)(syn)", Some("g"), None, true),
        ("(say go))(he1 1)(syn)", Some("go"), None, false),
    ] {
        let mut request = Request::default();
        let error = request.read(message.as_bytes());
        assert!(matches!(error, Err(RequestError::Syntax(SyntaxError::Garbled(_)))), "{message}");
        let said = request.command.speech();
        assert_eq!(
            (said.as_ref().map(Speech::as_str), request.command.speed(Joint::HeadYaw), request.syn),
            (speech, speed, syn),
            "{message}"
        );
    }
    let mut commands = Vec::new();
    assert!(TrainerCommand::read(b"(dropBall))(killsim)", Robot::Nao, &[], &mut commands).is_err());
    assert_eq!(commands, [TrainerCommand::DropBall]);
}

#[test]
fn an_older_log_has_its_own_pitch_play_modes_and_a_plain_ball() {
    let sphere = |x: f64, radius: f64| {
        format!(
            "(nd TRF (SLT 1 0 0 0 0 1 0 0 0 0 1 0 {x} 0 0 1)\
             (nd SMN (load StdUnitSphere) (sSc {radius} {radius} {radius})))"
        )
    };
    let frame = format!(
        "((FieldLength 21)(FieldWidth 14)(GoalWidth nan)(play_modes PlayOn GameOver)(play_mode 1))\
         (RubySceneGraph 0 1)({}{})",
        sphere(9.0, 0.5),
        sphere(3.0, 0.04)
    );
    let mut reader = MonitorReader::default();
    reader.read(frame.as_bytes()).unwrap();
    let Snapshot { pitch, ball, mode, .. } = *reader.snapshot();
    assert_eq!((pitch.length, pitch.width, pitch.goal_width), (21.0, 14.0, 2.1));
    assert_eq!((ball.x(), mode), (3.0, PlayMode::GameOver));
}

#[test]
fn a_corrupt_matrix_still_gives_a_rotation() {
    let frame = "((time 0))(RSG 0 1)((nd TRF(nd TRF (SLT 1 0 0 0 0 7 0 0 0 0 1 0 -2 0 0.35 1)\
                 (nd StaticMesh (load models/naobody4.obj)(resetMaterials matNum9 matLeft)))))";
    let mut reader = MonitorReader::default();
    reader.read(frame.as_bytes()).unwrap();
    let rotation = reader.snapshot().players[0].torso.rotation();
    assert!((rotation.coords.norm() - 1.0).abs() < 1e-9, "{rotation:?}");
}

#[test]
fn what_would_break_the_wire_cannot_be_made() {
    for text in ["", "a b", "a(", ")", "\"", "it's", ";x", "x\\", "é", "a\n"] {
        assert!(text.parse::<TeamName>().is_err() && text.parse::<Speech>().is_err(), "{text:?}");
    }
    assert!("x".repeat(20).parse::<Speech>().is_ok() && "x".repeat(21).parse::<Speech>().is_err());
    assert!(["12", "-1", "1.5", ""].iter().all(|text| Unum::parse_wish(text).is_err()));
    assert_eq!((Unum::parse_wish("0"), Unum::parse_wish("11")), (Ok(None), Ok(Unum::new(11))));
}

#[test]
fn all_play_modes_have_their_own_name_and_index() {
    assert_eq!(PlayMode::all().count(), 21);
    for (index, mode) in PlayMode::all().enumerate() {
        assert_eq!((PlayMode::from_name(mode.name()), mode.index()), (Some(mode), index));
    }
}

#[test]
fn a_monitor_follows_a_player_through_delta_frames() {
    let mut reader = MonitorReader::default();
    reader.follow_joints();
    let places: Vec<_> = MONITOR_FRAMES
        .lines()
        .map(|frame| {
            reader.read(frame.as_bytes()).unwrap();
            let [player] = reader.snapshot().players[..] else { panic!("one player was recorded") };
            assert_eq!(player.id, PlayerId { side: Side::Left, unum: Unum::new(9).unwrap() });
            // It stands as in the last of the percepts, to within the threshold of delta frames.
            let felt = parse(PERCEPTS.lines().last().unwrap()).angles;
            assert!(
                Joint::NAO[2..]
                    .iter()
                    .all(|&joint| (player.angles[joint] - felt[joint].unwrap()).abs() < 0.1),
                "{:?}",
                player.angles
            );
            assert_eq!(
                (player.robot_type.index(), reader.snapshot().teams[0].as_str()),
                (4, "Rabona")
            );
            player.torso.on_ground()
        })
        .collect();
    // The trainer moved it from its kick-off position, and turned it to the left.
    let last = places.last().unwrap();
    assert!(
        places[0].position.x() < -2.0
            && (last.position.y() - 4.0).abs() < 0.1
            && (last.heading.to_degrees() - 90.0).abs() < 5.0
    );
}

#[test]
fn trainer_commands_read_back_from_their_text() {
    use TrainerCommand::*;
    let (player, position) =
        (PlayerId { side: Side::Right, unum: Unum::KEEPER }, Vec3::new(1.0, -2.0, 0.5));
    for command in [
        MovePlayer { player, position, heading: None },
        MovePlayer { player, position, heading: Some(0.0) },
        MoveBall { position: Some(position), velocity: None },
        SetMode(PlayMode::For(Side::Left, Phase::Pass)),
        KickOff(None),
        KickOff(Some(Side::Right)),
        DropBall,
        SetClock(12.5),
        SetScore([3, 4]),
        Reposition(player),
        Kill(player),
        RequestFullState,
        Quit,
    ] {
        assert_eq!(
            TrainerCommand::parse(command.text(Robot::Nao).as_bytes(), Robot::Nao),
            Ok(vec![command])
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn frames_come_out_whole_however_the_stream_is_split(
        payloads in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..300), 1..8),
        chunk in 1_usize..700,
    ) {
        let (mut stream, mut frames, mut received) = (Vec::new(), Frames::default(), Vec::new());
        payloads.iter().for_each(|payload| push_frame(&mut stream, |out| out.extend(payload)));
        for piece in stream.chunks(chunk) {
            frames.buffer().extend_from_slice(piece);
            while let Some(frame) = frames.pop().unwrap() {
                received.push(frame.to_vec());
            }
        }
        prop_assert_eq!(received, payloads);
        prop_assert!(!frames.is_mid_frame());
    }

    #[test]
    fn rounding_is_to_the_nearest_hundredth_with_ties_to_even(value in prop::num::f64::NORMAL, eighths in -800..800) {
        for value in [value, f64::from(eighths) / 8.0] {
            prop_assert_eq!(wire::rounded(value), (value * 100.0).round_ties_even() / 100.0);
        }
    }

    #[test]
    fn a_damaged_percept_is_refused_or_finite(
        line in prop::sample::select(PERCEPTS.lines().collect::<Vec<_>>()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), "[() 0-9.e-]|nan|inf|1e999|\\PC"), 1..4),
    ) {
        let mut bytes = line.as_bytes().to_vec();
        for (place, text) in damage {
            let at = place.index(bytes.len());
            bytes.splice(at..=at, text.bytes());
        }
        if let Ok(percept) = Percept::parse(&bytes) {
            let text = format!("{percept:?}");
            prop_assert!(!text.contains("NaN") && !text.contains(" inf") && !text.contains("-inf") && !text.contains("(inf"));
        }
    }

    #[test]
    fn a_server_reads_from_any_command_what_the_value_holds(speeds in prop::collection::vec(prop::num::f64::ANY, Joint::NAO.len())) {
        let (mut command, mut request) = (Command::default(), Request::default());
        Joint::NAO.into_iter().zip(speeds).for_each(|(joint, speed)| command.set_speed(joint, speed));
        request.read(text_of(&command).as_bytes()).unwrap();
        prop_assert_eq!(request.command, command);
        prop_assert!(Joint::NAO.into_iter().all(|joint| command.speed(joint).unwrap().is_finite()));
    }
}

#[test]
fn written_monitor_frames_have_goals_and_read_back_as_the_same_snapshot() {
    let mut recorded = MonitorReader::default();
    recorded.follow_joints();
    recorded.read(MONITOR_FRAMES.lines().next().unwrap().as_bytes()).unwrap();
    let mut snapshot = recorded.snapshot().clone();
    snapshot.teams[1] = "a)b c".into();
    snapshot.fouls.push(Foul { kind: FoulKind::Charging, player: snapshot.players[0].id });
    (snapshot.pitch.length, snapshot.is_second_half, snapshot.scoring_ban) =
        (21.0, true, [2.5, 0.0]);

    let (mut writer, mut reader) = (MonitorWriter::default(), MonitorReader::default());
    reader.follow_joints();
    let mut exchange = |snapshot: &Snapshot| {
        let mut frame = Vec::new();
        writer.write(snapshot, &mut frame);
        reader.read(&frame).unwrap();
        (String::from_utf8(frame).unwrap(), reader.snapshot().clone())
    };
    let (full, _) = exchange(&snapshot);
    for (mesh, x) in [("leftgoal.obj", "-10.5"), ("rightgoal.obj", "10.5")] {
        let node = format!(
            " {x} 0 0 1)(nd StaticMesh (setVisible 1) (setTransparent) (load models/{mesh})"
        );
        assert!(full.contains(&node), "{full}");
    }

    // The fat proxy takes the ball from the same top-level node as in rcssserver3d's frames.
    let nodes_before_ball = |frame: &str| {
        let graph = frame.split_once("(RSG 0 1)(").unwrap().1.split_once("soccerball").unwrap().0;
        let depths = graph.bytes().scan(0, |depth, byte| {
            *depth += i32::from(byte == b'(') - i32::from(byte == b')');
            Some(*depth)
        });
        depths.filter(|&depth| depth == 0).count()
    };
    assert_eq!(nodes_before_ball(&full), nodes_before_ball(MONITOR_FRAMES));

    snapshot.ball = Vec3::new(3.0, -1.0, 0.5);
    snapshot.players[0].angles[Joint::LeftKnee] = -1.5;
    let (delta, mut read) = exchange(&snapshot);
    assert!(delta.contains("(RDS 0 1)") && delta.len() < full.len() / 3);
    let (sent, got) = (snapshot.players[0], read.players[0]);
    assert!(got.torso.origin().distance(sent.torso.origin()) < 1e-4);
    assert!(sent.angles.iter().all(|(joint, angle)| (got.angles[joint] - angle).abs() < 1e-3));
    assert_eq!(std::mem::replace(&mut read.teams[1], "a)b c".into()), "a_b_c");
    read.players = snapshot.players.clone();
    assert_eq!(read, snapshot);

    snapshot.players.clear();
    assert_eq!(exchange(&snapshot).1.players, []);
}
