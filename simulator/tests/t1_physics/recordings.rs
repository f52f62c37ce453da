//! Single steps from states that MuJoCo 3.5.0 went through, on the model that rcsssmj 0.2.1 compiles.
//!
//! A line is `CONTACTS | BEFORE | AFTER`. `CONTACTS` is `exact`, or names the hardest pair of shapes
//! that touch. The other two list the ball and then each robot, with `;` between them. A body starts
//! with MuJoCo's 7 positions and 6 velocities of a free joint. Before the step a robot goes on with
//! its angles, its speeds, and each motor's five settings; after it, with its speeds and its
//! accelerometer.
//!
//! `RABONA_T1_RECORDINGS` names another folder of such files, and `--nocapture` prints the errors.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use rabona_simulator::mujoco::physics::{FreeBody, Goals, JOINTS, Motor, Physics, Robot};

/// In m/s and rad/s.
const TOLERANCE: f64 = 1e-6;
/// In m/s². The recordings have five decimals of it.
const ACCELEROMETER_TOLERANCE: f64 = 2e-4;
const FREE: usize = 13;

fn bodies(text: &str) -> Vec<Vec<f64>> {
    let numbers = |body: &str| body.split_whitespace().map(|word| word.parse().unwrap()).collect();
    text.split(';').map(numbers).collect()
}

fn free_body(numbers: &[f64]) -> FreeBody {
    let vector = |start: usize| Vector3::from_column_slice(&numbers[start..start + 3]);
    FreeBody {
        position: vector(0),
        orientation: UnitQuaternion::new_normalize(Quaternion::from_parts(numbers[3], vector(4))),
        velocity: vector(7),
        angular_velocity: vector(10),
    }
}

fn scene(bodies: &[Vec<f64>]) -> Physics {
    let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
    physics.ball.place(free_body(&bodies[0]));
    for numbers in &bodies[1..] {
        let (joints, motors) = numbers[FREE..].split_at(2 * JOINTS);
        let ([angles, speeds], []) = joints.as_chunks() else { unreachable!() };
        let mut robot = Robot::new(free_body(numbers));
        robot.place(free_body(numbers), angles, speeds);
        for (joint, &[angle, speed, kp, kd, torque]) in motors.as_chunks().0.iter().enumerate() {
            robot.set_motor(joint, Motor { angle, speed, kp, kd, torque });
        }
        physics.robots.push(robot);
    }
    physics
}

/// The largest error of any velocity, or of a free body's pose.
fn error(physics: &Physics, expected: &[Vec<f64>]) -> f64 {
    let of_body = |found: FreeBody, numbers: &[f64]| {
        let expected = free_body(numbers);
        [
            (found.position - expected.position).amax(),
            (found.orientation.coords - expected.orientation.coords).amax(),
            (found.velocity - expected.velocity).amax(),
            (found.angular_velocity - expected.angular_velocity).amax(),
        ]
    };
    let mut errors = Vec::from(of_body(physics.ball.state(), &expected[0]));
    for (robot, numbers) in physics.robots.iter().zip(&expected[1..]) {
        errors.extend(of_body(robot.torso(), numbers));
        errors.extend(robot.speeds().iter().zip(&numbers[FREE..]).map(|(a, b)| (a - b).abs()));
        let accelerometer = Vector3::from_column_slice(&numbers[FREE + JOINTS..]);
        let miss = (robot.sensed().specific_force - accelerometer).amax();
        if miss > ACCELEROMETER_TOLERANCE {
            errors.push(miss * TOLERANCE / ACCELEROMETER_TOLERANCE);
        }
    }
    errors.into_iter().max_by(f64::total_cmp).unwrap()
}

/// The sorted errors of a recording's steps, by their kind of contacts.
fn errors(name: &str) -> BTreeMap<String, Vec<f64>> {
    let folder = std::env::var_os("RABONA_T1_RECORDINGS")
        .unwrap_or_else(|| concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/t1").into());
    let file = File::open(PathBuf::from(folder).join(format!("{name}.txt.gz"))).unwrap();
    let mut errors = BTreeMap::<_, Vec<_>>::new();
    for line in BufReader::new(GzDecoder::new(file)).lines().map(Result::unwrap) {
        let [kind, before, after] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let mut physics = scene(&bodies(before));
        physics.step();
        errors.entry(kind.trim().to_owned()).or_default().push(error(&physics, &bodies(after)));
    }
    errors.values_mut().for_each(|errors| errors.sort_by(f64::total_cmp));
    errors
}

fn check(name: &str) {
    let errors = errors(name);
    let agreeing = |errors: &[f64]| {
        errors.partition_point(|&error| error <= TOLERANCE) as f64 / errors.len() as f64
    };
    let quantile =
        |errors: &[f64], share: f64| errors[((errors.len() - 1) as f64 * share) as usize];
    for (kind, errors) in &errors {
        let [median, high, worst] = [0.5, 0.99, 1.0].map(|share| quantile(errors, share));
        println!(
            "{name}, {kind}: {} steps, {:.2} % agree; median {median:.0e}, 99 % {high:.0e}, worst {worst:.0e}",
            errors.len(),
            100.0 * agreeing(errors),
        );
    }
    assert_eq!(agreeing(&errors["exact"]), 1.0);
    // The twin chooses a box's points by simpler rules, and takes a bar for a capsule.
    let boxes = ["capsule-box", "box-box"].iter().filter_map(|&kind| errors.get(kind));
    let (agreed, steps) = boxes.fold((0.0, 0.0), |(agreed, steps), errors| {
        (agreed + agreeing(errors) * errors.len() as f64, steps + errors.len() as f64)
    });
    assert!(agreed >= 0.85 * steps);
    assert!(errors.get("cylinder").is_none_or(|errors| quantile(errors, 0.5) < 1e-3));
}

#[test]
fn walking_agrees_with_mujoco() {
    check("walking");
}

#[test]
fn kicking_agrees_with_mujoco() {
    check("kicking");
}

#[test]
fn falling_agrees_with_mujoco() {
    check("falling");
}

#[test]
fn getting_up_agrees_with_mujoco() {
    check("getting-up");
}

#[test]
fn hitting_the_goals_agrees_with_mujoco() {
    check("goals");
}

#[test]
fn tackling_agrees_with_mujoco() {
    check("tackling");
}
