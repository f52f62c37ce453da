//! What must hold for any input to each parser. To fuzz those of one server for ten minutes:
//!
//! ```sh
//! fuzz/run mujoco
//! ```
//!
//! The checks of logs and of imported motions are in the main crate's `src/fuzzing.rs`.

use rabona_kinematics::{Joint, Robot};
use rabona_protocol::simspark::{Percept, Request};
use rabona_protocol::{MonitorReader, MonitorWriter, Side, TrainerCommand, mujoco};

/// Feeds the input to every parser of rcssserver3d's messages.
pub fn simspark(data: &[u8]) {
    percept(data);
    agent_message(data);
    trainer_message(data, Robot::Nao);
    monitor(data);
}

/// Likewise for the MuJoCo server.
pub fn mujoco(data: &[u8]) {
    mujoco_percept(data);
    mujoco_agent_message(data);
    trainer_message(data, Robot::T1);
    monitor(data);
}

/// A percept's readings are finite, and it can be written and read again.
fn percept(data: &[u8]) {
    let Ok(percept) = Percept::parse(data) else { return };
    let vectors = [percept.gyro, percept.accelerometer].into_iter().flatten();
    assert!(vectors.map(|vector| vector.length()).all(f64::is_finite));
    assert!(percept.angles.iter().filter_map(|(_, angle)| *angle).all(f64::is_finite));
    if let Some(vision) = &percept.vision {
        let players = vision.players.iter().flat_map(|player| player.parts);
        let points = vision.landmarks.into_iter().chain([vision.ball]).chain(players).flatten();
        for polar in points.chain(vision.lines.iter().flatten().copied()) {
            assert!(polar.point().length().is_finite());
        }
    }
    let mut text = Vec::new();
    percept.write(&mut text);
    assert!(text.is_empty() || Percept::parse(&text).is_ok());
}

/// No message puts NaN into the physics, and what a server has read can be sent on.
fn agent_message(data: &[u8]) {
    let mut request = Request::default();
    // A garbled message is still obeyed in part.
    request.read(data).ok();
    let command = request.command;
    assert!(!Joint::NAO.into_iter().filter_map(|joint| command.speed(joint)).any(f64::is_nan));
    assert!(command.beam().is_none_or(|pose| !(pose.position.length() + pose.heading).is_nan()));
    let mut text = Vec::new();
    command.write(&mut text);
    Request::default().read(&text).unwrap();
}

/// Each command can be written and read again, which it cannot with a number that is not finite.
fn trainer_message(data: &[u8], robot: Robot) {
    let teams = ["Blue", "Red"].map(String::from);
    let mut commands = Vec::new();
    TrainerCommand::read(data, robot, &teams, &mut commands).ok();
    for command in commands {
        let mut again = Vec::new();
        TrainerCommand::read(command.text(robot).as_bytes(), robot, &teams, &mut again).unwrap();
        assert_eq!(again.len(), 1, "{command:?}");
        assert!(!format!("{command:?}").contains("inf"), "{command:?}");
    }
}

/// [`percept`] for the MuJoCo server.
fn mujoco_percept(data: &[u8]) {
    let Ok(percept) = mujoco::Percept::parse(data) else { return };
    let vectors = [percept.gyro, percept.accelerometer].into_iter().flatten();
    assert!(vectors.map(|vector| vector.length()).all(f64::is_finite));
    let joints = percept.angles.iter().chain(percept.speeds.iter());
    assert!(joints.filter_map(|(_, value)| *value).all(f64::is_finite));
    if let Some(torso) = percept.torso() {
        assert!(torso.origin().length().is_finite() && torso.uprightness().abs() < 1.001);
    }
    if let Some(vision) = &percept.vision {
        let players = vision.players.iter().flat_map(|player| player.parts);
        let mut points = vision.landmarks.into_iter().chain([vision.ball]).chain(players).flatten();
        assert!(points.all(|polar| polar.point().length().is_finite()));
    }
    let mut text = Vec::new();
    percept.write(&mut text);
    assert!(text.is_empty() || mujoco::Percept::parse(&text).is_ok());
}

/// [`agent_message`] for the MuJoCo server, as a first message and as a reply.
fn mujoco_agent_message(data: &[u8]) {
    if let Ok(init) = mujoco::Init::parse(data) {
        let again = mujoco::init_message(init.unum, &init.team);
        assert_eq!(mujoco::Init::parse(again.as_bytes()), Ok(init));
    }
    let mut command = mujoco::Command::default();
    command.read(data, |_| {}).ok();
    for mujoco::Motor { angle, speed, kp, kd, torque } in
        Joint::T1.into_iter().filter_map(|joint| command.motor(joint))
    {
        assert!((angle * kp + speed * kd + torque).is_finite());
    }
    assert!(
        command
            .beam(Side::Left)
            .is_none_or(|pose| (pose.position.length() + pose.heading).is_finite())
    );
    let (mut text, mut again) = (Vec::new(), mujoco::Command::default());
    command.write(&mut text);
    again.read(&text, |mistake| panic!("{mistake}")).unwrap();
    assert_eq!(again.speech(), command.speech());
}

/// The input is either server's frames, one a line. Poses are finite, and can be sent on.
fn monitor(data: &[u8]) {
    let (mut reader, mut writer, mut again) =
        (MonitorReader::default(), MonitorWriter::default(), MonitorReader::default());
    reader.follow_joints();
    for line in data.split(|&byte| byte == b'\n') {
        if reader.read(line).is_err() {
            continue;
        }
        let (snapshot, mut frame) = (reader.snapshot(), Vec::new());
        assert!(snapshot.ball.length().is_finite());
        for player in &snapshot.players {
            assert!(
                player.torso.origin().length().is_finite()
                    && player.torso.uprightness().abs() < 1.001
            );
            assert!(player.angles.iter().all(|(_, angle)| angle.is_finite()));
        }
        writer.write(snapshot, &mut frame);
        again.read(&frame).unwrap();
        assert_eq!(again.snapshot().players.len(), snapshot.players.len());
    }
}

#[test]
fn the_seeds_pass() {
    for (target, check) in [("simspark", simspark as fn(&[u8])), ("mujoco", mujoco)] {
        for seed in std::fs::read_dir(format!("seeds/{target}")).unwrap() {
            check(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
