//! The CPU time of a step with walking T1s, beside MuJoCo's, on Linux.
//!
//! ```sh
//! RABONA_MUJOCO_PYTHON=$PWD/venv/bin/python cargo bench -p rabona-simulator --bench t1
//! ```
//!
//! That Python must have `rcsssmj` 0.2.1. Without it, only the twin is measured.
//!
//! Both replay the motor targets of a walk at 1.1 m/s that was recorded in MuJoCo. A replay has no
//! feedback, so each stride of half a second starts from its recorded state. The robots are apart,
//! each at another stride, and the ball is at rest.

use std::fs::File;
use std::io::read_to_string;
use std::process::Command;

use flate2::read::GzDecoder;
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use nix::time::ClockId;
use rabona_simulator::mujoco::physics::{FreeBody, Goals, JOINTS, Motor, Physics, Robot};

const WALK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/t1-walk.txt.gz");
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/t1_mujoco.py");
const STEPS_PER_CYCLE: usize = 4;
const GAINS: Motor = Motor { angle: 0.0, speed: 0.0, kp: 25.0, kd: 0.6, torque: 0.0 };
/// The two take turns this often, and the quickest turn of each counts.
const TURNS: usize = 3;

struct Stride {
    /// The torso's 7 positions and 6 velocities as MuJoCo has them, the angles, and the speeds.
    state: Vec<f64>,
    /// For each cycle.
    targets: Vec<Vec<f64>>,
}

fn read_walk() -> Vec<Stride> {
    let text = read_to_string(GzDecoder::new(File::open(WALK).unwrap())).unwrap();
    let numbers = |text: &str| text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let stride = |text: &str| {
        let mut lists = text.split("targets").map(numbers);
        Stride { state: lists.next().unwrap(), targets: lists.collect() }
    };
    text.split("state").skip(1).map(stride).collect()
}

fn place(robot: &mut Robot, index: usize, state: &[f64]) {
    let vector = |start: usize| Vector3::from_column_slice(&state[start..start + 3]);
    let torso = FreeBody {
        position: Vector3::new(3.0 * index as f64 - 20.0, 5.0, state[2]),
        orientation: UnitQuaternion::new_normalize(Quaternion::from_parts(state[3], vector(4))),
        velocity: vector(7),
        angular_velocity: vector(10),
    };
    let joints = state[13..].as_chunks::<JOINTS>().0;
    robot.place(torso, &joints[0], &joints[1]);
}

fn cpu_seconds() -> f64 {
    std::time::Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap()).as_secs_f64()
}

/// The seconds of a step, which include setting the motors, and the solver's mean iterations.
fn twin(walk: &[Stride], robots: usize) -> [f64; 2] {
    let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
    physics.robots = vec![Robot::new(physics.ball.state()); robots];
    let (started, mut steps, mut iterations) = (cpu_seconds(), 0, 0);
    for first in 0..walk.len() * 50 / robots {
        let stride = |robot: usize| &walk[(first + robot) % walk.len()];
        for (index, robot) in physics.robots.iter_mut().enumerate() {
            place(robot, index, &stride(index).state);
        }
        for cycle in 0..stride(0).targets.len() {
            for (index, robot) in physics.robots.iter_mut().enumerate() {
                for (joint, &angle) in stride(index).targets[cycle].iter().enumerate() {
                    robot.set_motor(joint, Motor { angle, ..GAINS });
                }
            }
            for _ in 0..STEPS_PER_CYCLE {
                physics.step();
                (steps, iterations) = (steps + 1, iterations + physics.iterations());
            }
        }
        assert!(physics.robots.iter().all(|robot| robot.torso().position.z > 0.55), "a robot fell");
    }
    [(cpu_seconds() - started) / steps as f64, iterations as f64 / steps as f64]
}

fn mujoco(robots: usize) -> Option<f64> {
    let python = std::env::var_os("RABONA_MUJOCO_PYTHON")?;
    // MuJoCo writes its log into the current folder.
    let output = Command::new(python)
        .args([PEER, WALK, &robots.to_string(), "mj_step"])
        .current_dir(env!("CARGO_TARGET_TMPDIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8(output.stdout).unwrap();
    Some(printed.split_whitespace().last().unwrap().parse().unwrap())
}

fn main() {
    let walk = read_walk();
    for robots in [1, 14] {
        let turns = [(); TURNS].map(|()| (twin(&walk, robots), mujoco(robots)));
        let ours = turns.iter().map(|([seconds, _], _)| *seconds).fold(f64::INFINITY, f64::min);
        print!("{robots:2} T1: twin {:.2} µs a step ({:.2} iterations)", ours * 1e6, turns[0].0[1]);
        match turns.iter().filter_map(|turn| turn.1).reduce(f64::min) {
            Some(theirs) => {
                println!(", MuJoCo {:.1} µs: {:.1} times as fast", theirs * 1e6, theirs / ours)
            }
            None => println!(),
        }
    }
}
