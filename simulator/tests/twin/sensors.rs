//! Timing, noise and limits of what robots perceive.

use rabona_kinematics::{Joint, Part, Vec3};
use rabona_protocol::Polar;
use rabona_protocol::Side::{Left, Right};
use rabona_protocol::TrainerCommand;
use rabona_protocol::simspark::{Command, Landmark};

use crate::scene::Scene;

#[test]
fn the_answer_to_one_percept_shows_in_the_second_after_it() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    let mut yaw = || {
        scene.order(robot, |command| command.set_speed(Joint::HeadYaw, 100.0));
        scene.twin.sense(robot).angles[Joint::HeadYaw].unwrap().to_degrees()
    };
    assert_eq!(yaw(), 0.0);
    assert!((yaw() - 7.04).abs() < 0.02, "a motor turns by 7.04 degrees a cycle at most");
}

#[test]
fn a_standing_robot_feels_gravity_and_its_weight() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    scene.run(2.0);
    let percept = scene.twin.sense(robot);
    let load: f64 = percept.forces.iter().flatten().map(|foot| foot.force.z()).sum();
    assert!(percept.accelerometer.unwrap().distance(Vec3::new(0.0, 0.0, 9.81)) < 0.05);
    assert!(
        (load - 9.81 * rabona_kinematics::RobotType::default().model().mass()).abs() < 0.2,
        "{load}"
    );
}

#[test]
fn a_sleeping_robot_hangs_where_it_is_put_until_a_motor_turns() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    (0..200).for_each(|_| scene.twin.step());
    scene.twin.apply(TrainerCommand::MovePlayer {
        player: scene.id(robot),
        position: Vec3::new(-5.0, 0.0, 2.0),
        heading: None,
    });
    (0..20).for_each(|_| scene.twin.step());
    assert!((scene.twin.torso(robot).origin().z() - 2.0).abs() < 1e-9);
    scene.run(0.4);
    assert!(scene.twin.torso(robot).origin().z() < 1.6);
}

#[test]
fn a_sleeping_robot_stays_whole_however_often_it_is_moved() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    (0..200).for_each(|_| scene.twin.step());
    let (player, position) = (scene.id(robot), Vec3::new(-5.0, 2.0, 0.4));
    for turn in 0..300 {
        let heading = (turn % 3 > 0).then_some(f64::from(turn));
        scene.twin.apply(TrainerCommand::MovePlayer { player, position, heading });
        scene.twin.step();
    }
    assert!(scene.twin.torso(robot).origin().distance(position) < 1e-9);
    // A rotation that drifts from unit length stretches the robot.
    let torso = scene.twin.torso(robot);
    assert!((torso.rotation().into_inner().norm() - 1.0).abs() < 1e-12);
    assert!(torso.uprightness() > 0.9999);
    let head = scene.twin.part(robot, Part::HEAD).origin();
    assert!(head.distance(position + Vec3::new(0.0, 0.0, 0.155)) < 1e-4, "{head:?}");
}

#[test]
fn vision_comes_every_third_cycle_with_the_servers_noise() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    (0..200).for_each(|_| scene.twin.step());
    let sightings: Vec<Polar> = (0..6000)
        .filter_map(|_| {
            scene.twin.step();
            scene.twin.sense(robot).vision?.landmarks[Landmark::G1R as usize]
        })
        .collect();
    assert_eq!(sightings.len(), 2000);
    let deviation = |value: fn(&Polar) -> f64| {
        let mean = sightings.iter().map(value).sum::<f64>() / 2000.0;
        (sightings.iter().map(|seen| (value(seen) - mean).powi(2)).sum::<f64>() / 2000.0).sqrt()
    };
    let found = [
        deviation(|seen| seen.distance) / 20.0,
        deviation(|seen| seen.azimuth.to_degrees()),
        deviation(|seen| seen.elevation.to_degrees()),
    ];
    for (found, expected) in found.into_iter().zip([0.000965, 0.148, 0.1225]) {
        assert!((found / expected - 1.0).abs() < 0.06, "{found} for {expected}");
    }
}

#[test]
fn the_camera_sees_120_degrees_and_clips_lines_to_them() {
    let mut scene =
        Scene::with(|settings| (settings.noise, settings.exact_positions) = (false, true));
    let robot = scene.player(Right, 9, 3.0, 0.5);
    scene.player(Left, 4, 1.0, 0.5);
    scene.player(Left, 5, 5.0, 0.5);
    let vision = scene.twin.sense(robot).vision.unwrap();
    let seen: Vec<_> = Landmark::ALL
        .into_iter()
        .filter(|&landmark| vision.landmarks[landmark as usize].is_some())
        .map(Landmark::name)
        .collect();
    assert_eq!(seen, ["G1L", "G2L", "F1L", "F2L"]);
    let opponents: Vec<_> = vision
        .players
        .iter()
        .filter(|player| player.team == "left")
        .map(|player| player.unum.get())
        .collect();
    assert_eq!(opponents, [4]);
    let widest =
        vision.lines.iter().flatten().map(|end| end.azimuth.abs().to_degrees()).fold(0.0, f64::max);
    assert!((widest - 60.0).abs() < 0.02);
    assert!(
        vision.exact.head.unwrap().xy().distance(rabona_kinematics::Vec2::new(-3.0, -0.5)) < 0.02
    );
}

#[test]
fn each_teams_channel_carries_one_message_every_second_cycle() {
    let mut scene = Scene::new();
    let robots = [(Left, 2, -5.0), (Left, 3, -3.0), (Left, 4, -1.0), (Right, 2, 4.0)]
        .map(|(side, unum, x)| scene.player(side, unum, x, 3.0));
    let mut heard = Vec::new();
    for _ in 0..5 {
        for (robot, word) in robots.into_iter().zip(["own", "mate", "late", "opponent"]) {
            let mut command = Command::default();
            command.set_speech(word.parse().unwrap());
            scene.twin.act(robot, &command);
        }
        scene.twin.step();
        heard.push(
            scene
                .twin
                .sense(robots[0])
                .heard
                .iter()
                .map(|heard| heard.text)
                .collect::<Vec<_>>()
                .join(" "),
        );
    }
    assert_eq!(heard, ["", "own mate opponent", "own", "own mate opponent", "own"]);
}
