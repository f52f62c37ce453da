//! What must hold for any input to each parser. To fuzz one of them for ten minutes:
//!
//! ```sh
//! fuzz/run percept
//! ```
//!
//! The main crate's parsers are private, so their source files are included here by path.
#![allow(dead_code, unused_imports, reason = "the included files hold more than their parsers")]

#[path = "../../src/document.rs"]
mod document;
mod logs;
mod motion;
mod motion_tools;
mod net;

use document::Place;
use logs::game_log::GameLog;
use motion_tools::import::{skl, slot};
use rabona_kinematics::Joint;
use rabona_protocol::{MonitorReader, MonitorWriter, Percept, Request, TrainerCommand};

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
    assert!(!Joint::ALL.into_iter().filter_map(|joint| command.speed(joint)).any(f64::is_nan));
    assert!(command.beam().is_none_or(|pose| !(pose.position.length() + pose.heading).is_nan()));
    let mut text = Vec::new();
    command.write(&mut text);
    Request::default().read(&text).unwrap();
}

/// Each command can be written and read again, which it cannot with a number that is not finite.
pub fn trainer_message(data: &[u8]) {
    let mut commands = Vec::new();
    TrainerCommand::parse_into(data, &mut commands).ok();
    for command in commands {
        let again = TrainerCommand::parse(command.to_string().as_bytes()).unwrap();
        assert_eq!(again.len(), 1, "{command:?}");
        assert!(!format!("{command:?}").contains("inf"), "{command:?}");
    }
}

/// The times of a server's log or a web replay never go back, its poses are finite, and it can be
/// exported and read again.
pub fn log(data: &[u8]) {
    let Ok(log) = GameLog::new(data) else { return };
    let (mut writer, mut reader) = (MonitorWriter::default(), MonitorReader::default());
    let mut previous = 0.0;
    for (time, snapshot) in log.map_while(Result::ok) {
        assert!(time.is_finite() && time >= previous);
        previous = time;
        assert!(snapshot.ball.length().is_finite());
        for player in &snapshot.players {
            assert!(player.torso.origin().length().is_finite());
            assert!((player.torso.rotation().coords.norm() - 1.0).abs() < 1e-3);
            assert!(player.angles.iter().all(|(_, angle)| angle.is_finite()));
        }
        let mut frame = Vec::new();
        writer.write(&snapshot, &mut frame);
        reader.read(&frame).unwrap();
        assert_eq!(reader.snapshot().players.len(), snapshot.players.len());
    }
}

/// The input is slot XML, or a `.skl` file with its parameter file after a `~`.
pub fn motion_import(data: &[u8]) {
    let (file, text) = (Place::file("input"), String::from_utf8_lossy(data));
    let (skill, values) = text.split_once('~').unwrap_or((&text, ""));
    let mut parameters = skl::Parameters::default();
    parameters.read(values);
    let conversions = [
        slot::convert(&file, &text),
        skl::convert(&file, skill, None, &parameters),
        skl::convert(&file, skill, Some("RIGHT"), &parameters),
    ];
    for converted in conversions.into_iter().flatten() {
        let targets = converted.motion.keyframes.iter().flat_map(|keyframe| &keyframe.targets);
        assert!(targets.map(|target| target.angle).all(f64::is_finite));
        // It may be out of range, but must be refused without a panic.
        converted.motion.reread(&file).ok();
    }
}
