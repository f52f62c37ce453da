//! What must hold without a recording to compare with.

use fearless_simd::Level;
use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::BodySide;
use rabona_kinematics::t1::{HINGES, MASSES, SPAWN_HEIGHT};
use rabona_simulator::mujoco::physics::{
    BALL_RADIUS, FreeBody, Goals, JOINTS, Motor, Part, Physics, Robot, Touch, Touched,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

fn upright(x: f64, y: f64, z: f64) -> FreeBody {
    FreeBody::at_rest(Vector3::new(x, y, z), UnitQuaternion::identity())
}

/// A robot that holds its joints at zero, a metre behind the ball.
fn standing() -> Physics {
    let mut robot = Robot::new(upright(-1.0, 0.0, SPAWN_HEIGHT));
    for joint in 0..JOINTS {
        robot.set_motor(joint, Motor { kp: 150.0, kd: 2.0, ..Motor::default() });
    }
    let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
    physics.robots.push(robot);
    physics
}

/// Robots that are about to fall onto each other and the ball, around `x`.
fn pile(count: usize, x: f64, rng: &mut Pcg64Mcg) -> Physics {
    let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
    physics.ball.place(upright(x, 1.5, BALL_RADIUS));
    for level in 0..count {
        let mut torso = upright(
            x + rng.random_range(-0.4..0.4),
            rng.random_range(1.1..1.9),
            0.5 + 0.35 * level as f64,
        );
        torso.orientation =
            UnitQuaternion::from_euler_angles(0.0, 1.5, rng.random_range(-3.0..3.0));
        physics.robots.push(Robot::new(torso));
    }
    physics
}

fn set_random_torques(physics: &mut Physics, rng: &mut Pcg64Mcg) {
    for robot in &mut physics.robots {
        for (joint, hinge) in HINGES.iter().enumerate() {
            let torque = hinge.max_torque * rng.random_range(-1.5..1.5);
            robot.set_motor(joint, Motor { torque, ..Motor::default() });
        }
    }
}

/// Checks that every step converges, and leaves all bodies near the pitch.
fn flail(physics: &mut Physics, cycles: usize, rng: &mut Pcg64Mcg) {
    for _ in 0..cycles {
        set_random_torques(physics, rng);
        for _ in 0..4 {
            physics.step();
            assert!(physics.iterations() < 100);
        }
        assert!(physics.ball.state().position.norm() < 200.0);
        for robot in &physics.robots {
            assert!(robot.torso().position.norm() < 100.0 && robot.torso().position.z > -0.3);
            assert!(robot.angles().iter().all(|angle| angle.abs() < 7.0));
        }
    }
}

fn run(physics: &mut Physics, steps: usize) {
    (0..steps).for_each(|_| physics.step());
}

#[test]
fn the_ground_carries_a_standing_robot_by_its_feet() {
    let mut physics = standing();
    run(&mut physics, 1000);
    let robot = &physics.robots[0];
    let weight = 9.81 * MASSES.iter().map(|link| link.mass).sum::<f64>();
    for part in Part::ALL {
        let share = if matches!(part, Part::Foot(_)) { 0.5 } else { 0.0 };
        assert!((robot.ground_force(part).z / weight - share).abs() < 0.02, "{part:?}");
    }
    assert!((robot.sensed().specific_force.norm() - 9.81).abs() < 0.05);
}

#[test]
fn sensors_are_one_step_old() {
    let mut physics = standing();
    physics.robots[0].set_motor(0, Motor { torque: 100.0, ..Motor::default() });
    physics.robots[0].push(Vector3::x());
    physics.ball.place(upright(5.0, 0.0, 1.0));
    run(&mut physics, 3);
    let before = physics.clone();
    physics.step();
    let (robot, earlier) = (&physics.robots[0], &before.robots[0]);
    let sensed = robot.sensed();
    assert_eq!(
        (sensed.torso, sensed.angles, sensed.speeds),
        (earlier.torso(), earlier.angles(), earlier.speeds())
    );
    assert_eq!(robot.link_pose(0), earlier.torso().pose());
    assert_eq!(physics.ball.sensed(), before.ball.state());
    assert!(robot.angles()[0] > sensed.angles[0] && robot.torso().velocity.x > 0.8);
    assert_eq!(robot.torques()[0], HINGES[0].max_torque);
}

#[test]
fn placing_moves_the_links_at_once_and_keeps_the_motors() {
    let mut robot = standing().robots.remove(0);
    let angles = std::array::from_fn(|joint| 0.3 * joint as f64 - 3.5);
    let torso = FreeBody {
        orientation: UnitQuaternion::from_euler_angles(0.1, 0.2, 3.0),
        ..upright(3.0, 4.0, 1.0)
    };
    robot.place(torso, &angles, &[0.0; JOINTS]);
    for (joint, hinge) in HINGES.iter().enumerate() {
        let turn =
            nalgebra::Isometry3::new(hinge.offset, hinge.axis * (angles[joint] + hinge.bias));
        let expected = robot.link_pose(hinge.parent) * turn;
        assert!((robot.link_pose(joint + 1).to_matrix() - expected.to_matrix()).amax() < 1e-12);
    }
    assert_eq!(robot.motor(5).kp, 150.0);
}

#[test]
fn touches_name_the_robots_and_their_parts() {
    let mut physics = standing();
    physics.robots.push(Robot::new(upright(-1.0, 1.1, SPAWN_HEIGHT)));
    physics.ball.place(upright(-0.79, -0.12, BALL_RADIUS + 0.01));
    physics.step();
    let (left, right) = (BodySide::Left, BodySide::Right);
    assert_eq!(
        physics.touches(),
        [
            Touch { robot: 0, part: Part::Foot(right), other: Touched::Ball },
            Touch { robot: 1, part: Part::Hand(right), other: Touched::Robot(0, Part::Hand(left)) },
        ]
    );
}

/// The distances are those measured on the server, to their two digits.
#[test]
fn the_ball_rolls_as_far_as_on_the_server() {
    for (speed, distance) in [(2.0, 2.1), (5.0, 9.7), (10.0, 23.0)] {
        let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
        physics
            .ball
            .place(FreeBody { velocity: Vector3::x() * speed, ..upright(0.0, 0.0, BALL_RADIUS) });
        run(&mut physics, 6000);
        let rolled = physics.ball.state().position.x;
        assert!((rolled / distance - 1.0).abs() < 0.025, "{rolled} m at {speed} m/s");
    }
}

#[test]
fn a_clone_continues_bit_for_bit_whatever_runs_in_between() {
    let rng = &mut Pcg64Mcg::seed_from_u64(1);
    let mut physics = pile(3, 0.0, rng);
    flail(&mut physics, 30, rng);
    let mut clone = physics.clone();
    run(&mut physics, 100);
    flail(&mut pile(5, 27.0, rng), 10, rng);
    run(&mut clone, 100);
    assert_eq!(format!("{physics:?}"), format!("{clone:?}"));
}

#[test]
fn a_step_allocates_nothing() {
    let rng = &mut Pcg64Mcg::seed_from_u64(2);
    let mut physics = pile(5, 27.5, rng);
    physics.step();
    let mut clone = physics.clone();
    assert_eq!(allocation_counter::measure(|| flail(&mut clone, 100, rng)).count_total, 0);
}

#[test]
fn random_torques_do_not_upset_a_robot() {
    let rng = &mut Pcg64Mcg::seed_from_u64(3);
    for _ in 0..5 {
        flail(&mut pile(1, 0.0, rng), 1000, rng);
    }
}

#[test]
fn piles_of_robots_converge_in_the_open_and_in_the_goal() {
    let rng = &mut Pcg64Mcg::seed_from_u64(4);
    for (count, x) in [(14, 0.0), (4, 27.8), (4, -27.3)] {
        flail(&mut pile(count, x, rng), 100, rng);
    }
}

#[test]
fn robots_that_are_placed_into_each_other_come_apart() {
    let mut physics = standing();
    physics.robots = vec![physics.robots[0].clone(); 7];
    run(&mut physics, 300);
    let positions = physics.robots.iter().map(|robot| robot.torso().position).collect::<Vec<_>>();
    assert!(positions.iter().all(|position| position.norm() < 50.0), "{positions:?}");
    assert!(
        positions[1..].iter().all(|position| (position - positions[0]).norm() > 0.1),
        "{positions:?}"
    );
}

#[test]
fn a_body_that_blows_up_stops_and_harms_no_other() {
    let mut physics = standing();
    physics.robots.push(Robot::new(FreeBody {
        angular_velocity: Vector3::repeat(1e200),
        ..upright(5.0, 0.0, 0.6)
    }));
    physics.ball.place(FreeBody { velocity: Vector3::repeat(1e30), ..upright(0.0, 9.0, 0.1) });
    let mut alone = standing();
    run(&mut physics, 10);
    run(&mut alone, 10);
    assert!((physics.robots[1].torso().position.x - 5.0).abs() < 0.1);
    assert!((physics.ball.state().position.y - 9.0).abs() < 0.1);
    assert_eq!(physics.robots[0].torso(), alone.robots[0].torso());
}

#[test]
fn the_baseline_instructions_give_the_same_steps() {
    let mut physics = Physics::new(Goals::SEVEN_A_SIDE);
    for (height, heading) in [(0.35, 0.0), (0.7, 1.0)] {
        let lying = UnitQuaternion::from_euler_angles(0.1, 1.5, heading);
        physics.robots.push(Robot::new(FreeBody::at_rest(Vector3::z() * height, lying)));
    }
    let mut touches = 0;
    for _ in 0..300 {
        let mut plain = physics.clone().with_simd_level(Level::baseline());
        plain.step();
        physics.step();
        touches += physics.touches().len();
        for (a, b) in plain.robots.iter().zip(&physics.robots) {
            assert!(a.speeds().iter().zip(b.speeds()).all(|(a, b)| (a - b).abs() < 1e-8));
        }
    }
    assert!(touches > 100);
}
