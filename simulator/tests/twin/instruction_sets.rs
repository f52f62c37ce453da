//! The twin plays alike on every CPU.

use fearless_simd::Level;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Joint, RobotType, Vec3};
use rabona_protocol::simspark::Command;
use rabona_protocol::{PlayMode, TrainerCommand};
use rabona_simulator::{Settings, Twin};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Every SIMD instruction set that this CPU has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
    );
    levels
}

/// A robot of each type flails beside the others and the ball for 2 s. Returns where they end
/// up, and the coordinates of all that the first one saw.
fn flail(level: Level) -> (Vec<Vec3<Field>>, Vec<f64>) {
    let mut twin = Twin::with_simd_level(Settings::default(), level);
    twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
    let robots = RobotType::NAO.map(|robot_type| {
        let robot = twin.spawn(robot_type);
        let player = twin.enrol(robot, None, "A".parse().unwrap()).unwrap();
        let position = Vec3::new(0.5 * robot_type.index() as f64 - 0.15, 0.05, 0.45);
        twin.apply(TrainerCommand::MovePlayer { player, position, heading: Some(0.1) });
        robot
    });
    let (mut rng, mut seen, mut contacts) = (Pcg64Mcg::seed_from_u64(1), Vec::new(), 0);
    for cycle in 0..100 {
        if let Some(vision) = twin.sense(robots[0]).vision {
            let points = vision.landmarks.iter().flatten().chain(vision.lines.iter().flatten());
            seen.extend(points.flat_map(|point| [point.distance, point.azimuth, point.elevation]));
        }
        for robot in robots.into_iter().filter(|_| cycle % 10 == 0) {
            let mut command = Command::default();
            for joint in Joint::NAO {
                command.set_speed(joint, rng.random_range(-1.5..1.5));
            }
            twin.act(robot, &command);
        }
        twin.step();
        contacts += twin.contact_count();
    }
    assert!(contacts > 0 && seen.len() > 100);
    let mut positions = robots.map(|robot| twin.torso(robot).origin()).to_vec();
    positions.push(twin.ball());
    (positions, seen)
}

/// They differ by rounding, as only some have fused multiply-add.
#[test]
fn the_simd_back_ends_agree() {
    let (positions, seen) = flail(Level::baseline());
    for level in levels() {
        let (other_positions, other_seen) = flail(level);
        for (a, b) in positions.iter().zip(&other_positions) {
            assert!(a.distance(*b) < 1e-6, "{level:?}: {a:?} and {b:?}");
        }
        assert_eq!(seen.len(), other_seen.len(), "{level:?}");
        let differing = seen.iter().zip(&other_seen).filter(|(a, b)| a != b).count();
        assert!(differing <= seen.len() / 100, "{level:?}: {differing} readings differ");
    }
}
