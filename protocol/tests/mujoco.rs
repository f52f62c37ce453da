//! The MuJoCo server's messages. The fixtures were recorded on `rcsssmj` 0.2.1.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rabona_kinematics::{Joint, Pose, Robot, Transform, Vec3};
use rabona_protocol::mujoco::{
    Command, Init, InitError, LANDMARKS, Mistake, Motor, Percept, Speech, init_message,
};
use rabona_protocol::{
    Foul, FoulKind, MonitorReader, MonitorWriter, Pitch, PlayMode, PlayerId, Side, Snapshot,
    TrainerCommand, Unum,
};

/// Those of the right team's player, the last from the cycle of the stream's last frame.
const PERCEPTS: &str = include_str!("fixtures/mujoco-percepts.txt");
const STREAM: &str = include_str!("fixtures/mujoco-monitor.txt");

fn text(write: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut out = Vec::new();
    write(&mut out);
    String::from_utf8(out).unwrap()
}

fn read_stream<'a>(frames: impl IntoIterator<Item = &'a str>) -> Snapshot {
    let mut reader = MonitorReader::default();
    reader.follow_joints();
    for frame in frames {
        reader.read(frame.as_bytes()).unwrap();
        assert!(!reader.is_damaged());
    }
    reader.snapshot().clone()
}

#[test]
fn percepts_are_read_without_allocation_and_written_as_the_server_does() {
    for line in PERCEPTS.lines() {
        let allocations = allocation_counter::measure(|| drop(Percept::parse(line.as_bytes())));
        assert_eq!(allocations.count_total, 0);
        assert_eq!(text(|out| Percept::parse(line.as_bytes()).unwrap().write(out)), line);
    }
    let mut percepts = PERCEPTS.lines().map(|line| Percept::parse(line.as_bytes()).unwrap());
    let heard = percepts.find_map(|percept| percept.heard.first().copied()).unwrap();
    assert_eq!(heard.speech.as_bytes(), [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
}

#[test]
fn pose_joints_and_vision_put_the_landmarks_where_they_are() {
    let mut seen = 0;
    for percept in PERCEPTS.lines().map(|line| Percept::parse(line.as_bytes()).unwrap()) {
        let angles =
            rabona_kinematics::Joints::from_fn(|joint| percept.angles[joint].unwrap_or(0.0));
        let camera = percept.torso().unwrap() * Robot::T1.types()[0].model().head(&angles);
        for (landmark, polar) in
            percept.vision.iter().flat_map(|it| LANDMARKS.iter().zip(it.landmarks))
        {
            let Some(polar) = polar else { continue };
            assert!(
                camera.point(polar.point()).distance(landmark.position) < 0.12,
                "{}",
                landmark.name
            );
            seen += 1;
        }
    }
    assert!(seen > 10);
}

#[test]
fn the_stream_agrees_with_the_percepts() {
    let snapshot = read_stream(STREAM.lines());
    assert_eq!((snapshot.robot, snapshot.pitch), (Robot::T1, Pitch::SEVEN_A_SIDE));
    assert_eq!(snapshot.teams, ["Blue", "Red"]);
    let percept = Percept::parse(PERCEPTS.lines().last().unwrap().as_bytes()).unwrap();
    let (player, torso) = (snapshot.players[1], percept.torso().unwrap());
    assert_eq!((player.id.side, player.id.unum.get()), (Side::Right, 3));
    assert!(player.torso.origin().distance(torso.origin()) < 0.01);
    assert!(player.torso.rotation().angle_to(&torso.rotation()) < 0.01);
    assert!(player.angles[Joint::HeadYaw].abs() > 0.1);
    for joint in Joint::T1 {
        assert!((player.angles[joint] - percept.angles[joint].unwrap()).abs() < 0.01, "{joint:?}");
    }
}

#[test]
fn a_written_stream_reads_the_same() {
    let (mut snapshot, mut writer) = (read_stream(STREAM.lines()), MonitorWriter::exact());
    let full = text(|out| writer.write(&snapshot, out));
    snapshot.players[0].angles[Joint::LeftShoulderPitch] = -3.3;
    (snapshot.ball, snapshot.mode, snapshot.score) =
        (Vec3::new(1.0, 2.0, 3.0), PlayMode::PlayOn, [1, 2]);
    snapshot.fouls.push(Foul { kind: FoulKind::Handball, player: snapshot.players[1].id });
    let delta = text(|out| writer.write(&snapshot, out));
    assert!(delta.len() < full.len() / 5);
    let mut read = read_stream([full.as_str(), &delta]);
    for (got, sent) in read.players.iter().zip(&snapshot.players) {
        assert!(got.id == sent.id && got.torso.origin().distance(sent.torso.origin()) < 1e-3);
        assert!(
            Joint::T1.iter().all(|&joint| (got.angles[joint] - sent.angles[joint]).abs() < 1e-3)
        );
    }
    read.players = snapshot.players.clone();
    assert_eq!(read, snapshot);
}

#[test]
fn a_command_is_written_in_the_servers_units_and_is_never_empty() {
    let mut command = Command::default();
    assert_eq!(text(|out| command.write(out)), "(syn)");
    command.set_motor(
        Joint::Waist,
        Motor { angle: 0.5, speed: f64::NAN, kp: 200.0, kd: 2.5, torque: -1.0 },
    );
    command.set_beam(Pose::new(-3.0, 1.0, 90_f64.to_radians()), Side::Right);
    command.set_speech(Speech::new(b"hi").unwrap());
    assert_eq!(
        text(|out| command.write(out)),
        "(te1 28.6479 0.0 200.0 2.5 -1.0)(beam -3.0 -1.0 90.0)(SPK say 100.0 aGk=)"
    );
    assert_eq!((Speech::new(&[]), Speech::new(&[0; 11])), (None, None));
}

#[test]
fn what_a_server_cannot_obey_has_a_cause() {
    let (team, unum) = ("Blue".parse().unwrap(), Unum::KEEPER);
    assert_eq!(Init::parse(init_message(unum, &team).as_bytes()), Ok(Init { team, unum }));
    assert_eq!(Init::parse(b"(init K1 Blue 1)"), Err(InitError::Model("K1".into())));
    assert_eq!(Init::parse(b"(scene rsg/agent/nao/nao.rsg)"), Err(InitError::OtherServer));
    let to_simspark = rabona_protocol::simspark::Request::default().read(b"(init T1 Blue 1)");
    assert!(to_simspark.unwrap_err().to_string().contains("MuJoCo"));

    let (mut command, mut mistakes) = (Command::default(), Vec::new());
    let message = b"(lle7 0 0 0 0 0)(he1 inf 0 0 0 0)(SPK say 100 AQIDBAUGBwgJCgs=)(syn)";
    command.read(message, |mistake| mistakes.push(mistake)).unwrap();
    assert_eq!(command, Command::default());
    assert_eq!(
        mistakes,
        [Mistake::UnknownMotor("lle7".into()), Mistake::Numbers("he1".into(), 5), Mistake::Speech]
    );
}

#[test]
fn trainer_commands_have_this_servers_form() {
    let (player, position) =
        (PlayerId { side: Side::Right, unum: Unum::KEEPER }, Vec3::new(1.0, 2.0, 3.0));
    let moved = TrainerCommand::MovePlayer { player, position, heading: Some(0.0) };
    assert_eq!(moved.message(Robot::T1).unwrap(), "(agent (unum 1) (team Right) (move 1 2 3 0))");
    assert_eq!(TrainerCommand::Quit.message(Robot::T1), None);
    let placed =
        TrainerCommand::PlacePlayer { player, torso: Transform::new(position, Default::default()) };
    let (message, mut read) = (placed.text(Robot::T1).replace("Right", "Red"), Vec::new());
    TrainerCommand::read(message.as_bytes(), Robot::T1, &["Blue".into(), "Red".into()], &mut read)
        .unwrap();
    assert_eq!(read, [placed]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_server_reads_from_any_command_what_the_value_holds(
        numbers in prop::array::uniform5(prop_oneof![prop::num::f64::ANY, -300.0..300.0]),
        bytes in prop::collection::vec(any::<u8>(), 1..=10),
        hinge in 0..23_usize,
    ) {
        let ([angle, speed, kp, kd, torque], mut command) = (numbers, Command::default());
        command.set_motor(Joint::T1[hinge], Motor { angle, speed, kp, kd, torque });
        command.set_speech(Speech::new(&bytes).unwrap());
        let mut read = Command::default();
        read.read(text(|out| command.write(out)).as_bytes(), |mistake| panic!("{mistake}")).unwrap();
        prop_assert_eq!(read, command);
    }
}
