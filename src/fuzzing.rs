//! What must hold for any input to this crate's private parsers, for the targets in `fuzz/`.

use rabona_protocol::{MonitorReader, MonitorWriter};

use crate::document::Place;
use crate::motion_tools::import::{skl, slot};
use crate::viewer::logs::GameLog;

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

#[test]
fn the_seeds_pass() {
    for (target, check) in [("log", log as fn(&[u8])), ("motion_import", motion_import)] {
        for seed in std::fs::read_dir(format!("fuzz/seeds/{target}")).unwrap() {
            check(&std::fs::read(seed.unwrap().path()).unwrap());
        }
    }
}
