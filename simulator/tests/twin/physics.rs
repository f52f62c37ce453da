//! The dynamics, against recordings of rcssserver3d 0.7.3 and against abuse.
//!
//! A recording's first line holds the robot type and the trainer's set-up, and its last where the
//! ball came to rest. Those between are a percept and the command that answered it, in turns.

use rabona_kinematics::{Joint, RobotType, Vec3};
use rabona_protocol::Side::{Left, Right};
use rabona_protocol::simspark::{Command, Percept, Request};
use rabona_protocol::{PlayMode, TrainerCommand};
use rabona_simulator::simspark::Twin;
use rabona_simulator::{RobotId, Settings, Simulator};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::scene::Scene;

/// The largest errors over the cycles in which the gyro stayed within 1 deg/s.
#[derive(Debug, Default)]
struct Following {
    cycles: usize,
    gyro_deg_s: f64,
    acceleration: f64,
    joint_deg: f64,
    load: f64,
    ball: f64,
}

pub fn fixture(name: &str) -> String {
    let path = format!("{}/tests/fixtures/{name}.txt.gz", env!("CARGO_MANIFEST_DIR"));
    std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap()))
        .unwrap()
}

/// Sends a recording's commands open loop.
fn follow(name: &str) -> Following {
    let text = fixture(name);
    let [set_up, cycles @ .., rest] = &text.lines().collect::<Vec<_>>()[..] else {
        panic!("{name} is empty")
    };
    let (robot_type, set_up) = set_up.split_once(' ').unwrap();

    let mut twin = Twin::new(Settings::default());
    let robot = twin.spawn(robot_type.parse().unwrap());
    twin.enrol(robot, None, "Probe".parse().unwrap()).unwrap();
    (0..12).for_each(|_| twin.step());
    TrainerCommand::parse(set_up.as_bytes(), Twin::ROBOT)
        .unwrap()
        .into_iter()
        .for_each(|order| twin.apply(order));
    for _ in 12..120 {
        // The force sensors keep their last reading when the robot falls asleep.
        twin.sense(robot);
        twin.step();
    }

    let (mut worst, mut is_following) = (Following::default(), true);
    for cycle in cycles.chunks(2) {
        let (real, ours) = (Percept::parse(cycle[0].as_bytes()).unwrap(), twin.sense(robot));
        let gyro = real.gyro.unwrap().distance(ours.gyro.unwrap()).to_degrees();
        is_following &= gyro <= 1.0;
        if is_following {
            let load = |percept: &Percept<'_>| {
                percept.forces.iter().flatten().map(|foot| foot.force.z()).sum::<f64>()
            };
            let joints = Joint::NAO
                .into_iter()
                .filter_map(|joint| Some((real.angles[joint]? - ours.angles[joint]?).abs()));
            worst.cycles += 1;
            worst.gyro_deg_s = worst.gyro_deg_s.max(gyro);
            worst.acceleration = worst
                .acceleration
                .max(real.accelerometer.unwrap().distance(ours.accelerometer.unwrap()));
            worst.joint_deg = joints.map(f64::to_degrees).fold(worst.joint_deg, f64::max);
            worst.load = worst.load.max((load(&real) - load(&ours)).abs());
        }
        drop(ours);
        let mut request = Request::default();
        request.read(cycle[1].as_bytes()).unwrap();
        twin.act(robot, &request.command);
        twin.step();
    }
    let rest: Vec<f64> = rest.split(' ').map(|number| number.parse().unwrap()).collect();
    Following { ball: twin.ball().distance(Vec3::new(rest[0], rest[1], rest[2])), ..worst }
}

#[test]
fn every_type_marches_as_on_the_real_server() {
    for robot_type in RobotType::NAO {
        let worst = follow(&format!("march-{robot_type}"));
        assert_eq!(worst.cycles, 500, "type {robot_type}");
        assert!(
            worst.gyro_deg_s < 0.05
                && worst.acceleration < 0.05
                && worst.joint_deg < 0.011
                && worst.load < 0.1,
            "type {robot_type}: {worst:?}"
        );
    }
}

#[test]
fn a_robot_falls_and_hits_its_stops_as_on_the_real_server() {
    assert_eq!(follow("flail-1").cycles, 250);
}

#[test]
fn a_kicked_and_a_flying_ball_rest_where_they_do_on_the_real_server() {
    for name in ["kick-2", "ball-3"] {
        let worst = follow(name);
        assert!(worst.cycles >= 100 && worst.ball < 0.02, "{name}: {worst:?}");
    }
}

#[test]
fn a_ball_bounces_off_a_post_and_stays_within_the_walls() {
    let mut scene = Scene::with(|settings| settings.referee = false);
    scene.ball([14.0, 1.07], [5.0, 0.0]);
    scene.run(1.0);
    assert!(scene.twin.ball().x() < 15.0);
    for _ in 0..30 {
        let (position, velocity) = (None, Some(Vec3::new(0.0, 8.0, 0.0)));
        scene.twin.apply(TrainerCommand::MoveBall { position, velocity });
        scene.run(0.5);
    }
    assert!(scene.twin.ball().y() < 25.0, "{:?}", scene.twin.ball());
}

#[test]
fn a_heap_of_thrashing_robots_stays_finite_and_leaves_a_bystander_alone() {
    let mut scene = Scene::with(|settings| settings.referee = false);
    let heap: Vec<_> =
        (1..=6).map(|unum| scene.player(Left, unum, 0.01 * f64::from(unum), 0.0)).collect();
    let bystander = scene.player(Right, 1, 12.0, 8.0);
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..150 {
        for &robot in &heap {
            let mut command = Command::default();
            Joint::NAO
                .into_iter()
                .for_each(|joint| command.set_speed(joint, rng.random_range(-10.0..10.0)));
            scene.twin.act(robot, &command);
        }
        scene.twin.step();
        assert!(
            heap.iter().all(|&robot| scene.twin.torso(robot).origin().is_finite())
                && scene.twin.ball().is_finite()
        );
    }
    assert!(scene.twin.torso(bystander).uprightness() > 0.999);
}

#[test]
fn a_robot_that_is_torn_apart_is_put_together_again() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    scene.run(0.2);
    scene.twin.push(robot, Vec3::new(1e200, 0.0, -1e200));
    scene.run(1.0);
    assert!(
        scene.twin.sense(robot).gyro.unwrap().is_finite() && scene.position(robot).length() < 30.0
    );
}

#[test]
fn no_number_in_a_beam_or_a_speed_disables_a_robot() {
    for number in ["1e200", "-1e308", "1e999", "inf", "nan"] {
        for message in ["(beam -5 0 #)", "(beam # 0 0)", "(beam -5 # 0)", "(he2 #)"] {
            let mut scene = Scene::new();
            let robot = scene.player(Right, 9, 5.0, 0.0);
            scene.mode(PlayMode::BeforeKickOff);
            let mut request = Request::default();
            request.read(message.replace('#', number).as_bytes()).unwrap();
            scene.order(robot, |command| *command = request.command);
            scene.run(0.1);
            assert_responds(&mut scene, robot, &format!("{message} with {number}"));
        }
    }
}

#[test]
fn no_number_in_a_trainer_command_disables_a_robot_the_ball_or_the_clock() {
    for number in [1e200, -1e308, f64::INFINITY, f64::NAN] {
        let mut scene = Scene::new();
        let robot = scene.player(Left, 9, -5.0, 0.0);
        let (player, wild) = (scene.id(robot), Vec3::new(1.0, number, 1.0));
        let position = Vec3::new(-5.0, 0.0, 0.385);
        for command in [
            TrainerCommand::MovePlayer { player, position: wild, heading: None },
            TrainerCommand::MovePlayer { player, position, heading: Some(number) },
            TrainerCommand::MoveBall { position: Some(wild), velocity: None },
            TrainerCommand::MoveBall { position: None, velocity: Some(wild) },
            TrainerCommand::SetClock(number),
        ] {
            scene.twin.apply(command);
            assert_responds(&mut scene, robot, &format!("{command:?}"));
            assert!(scene.twin.ball().length() < 0.1, "{command:?}");
            assert!((0.0..10.0).contains(&scene.twin.snapshot().clock), "{command:?}");
        }
    }
}

/// Checks that a robot stands on the pitch and that its motors still turn.
#[track_caller]
fn assert_responds(scene: &mut Scene, robot: RobotId, after: &str) {
    let yaw = |scene: &mut Scene| scene.twin.sense(robot).angles[Joint::HeadYaw].unwrap();
    let before = yaw(scene);
    (0..5).for_each(|_| scene.order(robot, |command| command.set_speed(Joint::HeadYaw, 1.0)));
    assert!(yaw(scene) > before + 0.05, "after {after}");
    let torso = scene.twin.torso(robot).origin();
    assert!(torso.length() < 19.0 && (0.3..0.45).contains(&torso.z()), "{torso:?} after {after}");
}
