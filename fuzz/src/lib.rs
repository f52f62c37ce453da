//! What must hold for any input to each parser. To fuzz one of them for ten minutes:
//!
//! ```sh
//! fuzz/run percept
//! ```
//!
//! The checks of logs and of imported motions are in the main crate's `src/fuzzing.rs`.

use rabona_kinematics::{Joint, Robot};
use rabona_protocol::TrainerCommand;
use rabona_protocol::simspark::{Percept, Request};
use rabona_protocol::{MonitorReader, MonitorWriter, Side, TrainerCommand, mujoco};

/// A percept's readings are finite, and it can be written and read again.
pub fn percept(data: &[u8]) {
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
pub fn agent_message(data: &[u8]) {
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
pub fn trainer_message(data: &[u8]) {
    let mut commands = Vec::new();
    TrainerCommand::read(data, Robot::Nao, &[], &mut commands).ok();
    for command in commands {
        let again = TrainerCommand::parse(command.text(Robot::Nao).as_bytes(), Robot::Nao).unwrap();
        assert_eq!(again.len(), 1, "{command:?}");
        assert!(!format!("{command:?}").contains("inf"), "{command:?}");
    }
}

#[test]
fn the_seeds_pass() {
    let targets = [
        ("percept", percept as fn(&[u8])),
        ("agent_message", agent_message),
        ("trainer_message", trainer_message),
        ("mujoco_percept", mujoco_percept),
        ("mujoco_agent_message", mujoco_agent_message),
        ("monitor", monitor),
    ];
    for (target, check) in targets {
        for seed in std::fs::read_dir(format!("seeds/{target}")).unwrap() {
            check(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
