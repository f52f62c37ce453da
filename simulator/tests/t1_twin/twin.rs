//! Joining, latency, speech and cloning.

use rabona_kinematics::{Joint, Pose, Robot, RobotType};
use rabona_protocol::Side;
use rabona_protocol::mujoco::{Command, Motor, Percept, Speech};
use rabona_simulator::{Refusal, Settings, Simulator};

use crate::scene::{join, put, run, stand, twin};

#[test]
fn a_reply_shows_in_the_second_percept_after_it() {
    let mut twin = twin();
    let robot = join(&mut twin, "Blue", 1);
    run(&mut twin, 50);
    let mut command = Command::default();
    command.set_motor(Joint::HeadYaw, Motor { torque: 5.0, ..Motor::default() });
    twin.act(robot, &command);
    for is_turning in [false, true] {
        twin.step();
        assert_eq!(twin.sense(robot).speeds[Joint::HeadYaw] > Some(1.0), is_turning);
    }
}

#[test]
fn a_beam_is_in_the_teams_frame_on_either_side() {
    let mut twin = twin();
    for (team, side) in [("Blue", Side::Left), ("Red", Side::Right)] {
        let (robot, mut command, wanted) =
            (join(&mut twin, team, 1), stand(), Pose::new(-4.0, 2.0, 0.5));
        command.set_beam(wanted, side);
        twin.act(robot, &command);
        run(&mut twin, 2);
        let pose = twin.sense(robot).torso().unwrap().on_ground();
        assert!(side.view(pose.position).distance(wanted.position) < 0.01);
        assert!((side.view_heading(pose.heading) - wanted.heading).abs() < 0.01);
    }
}

#[test]
fn an_eighth_player_is_refused() {
    let mut twin = twin();
    (1..=7).for_each(|unum| _ = join(&mut twin, "Blue", unum));
    let eighth = twin.spawn(RobotType::T1);
    assert_eq!(twin.enrol(eighth, None, "Blue".parse().unwrap()), Err(Refusal::TeamFull));
}

#[test]
fn the_three_loudest_are_always_heard_and_a_fourth_by_chance() {
    let mut twin = twin();
    let robots = [1, 2, 3, 4, 5].map(|unum| join(&mut twin, "Blue", unum));
    for (robot, x) in robots.into_iter().zip([-1.0, -3.0, -4.0, -5.0, -13.0]) {
        put(&mut twin, robot, x, 3.0);
    }
    run(&mut twin, 2);
    let mut counts = [0; 5];
    for _ in 0..401 {
        for (number, &robot) in robots.iter().enumerate().skip(1) {
            let mut command = Command::default();
            command.set_speech(Speech::new(&[number as u8]).unwrap());
            twin.act(robot, &command);
        }
        twin.step();
        twin.sense(robots[0])
            .heard
            .iter()
            .for_each(|it| counts[usize::from(it.speech.as_bytes()[0])] += 1);
    }
    assert_eq!(counts[..4], [0, 400, 400, 400]);
    // At a third of the loudness, the chance is ln(1 + (e - 1) / 3) = 0.45.
    assert!((150..210).contains(&counts[4]), "{counts:?}");
}

#[test]
fn a_cycle_allocates_nothing_and_reads_the_same_as_over_the_wire_and_in_a_clone() {
    let mut twin = twin();
    let robots = [("Blue", 1), ("Red", 1)].map(|(team, unum)| join(&mut twin, team, unum));
    put(&mut twin, robots[1], -1.0, 18.0);
    let mut command = stand();
    command.set_speech(Speech::new(b"hello").unwrap());
    let (mut clone, mut text) = (twin.clone(), Vec::with_capacity(1 << 14));
    for cycle in 0..20 {
        let allocations = allocation_counter::measure(|| {
            for twin in [&mut twin, &mut clone] {
                twin.act(robots[1], &command);
                twin.step();
            }
            let percept = twin.sense(robots[0]);
            text.clear();
            percept.write(&mut text);
            assert_eq!(Percept::parse(&text).unwrap(), percept);
            assert_eq!(clone.sense(robots[0]), percept);
        });
        assert!(cycle < 2 || allocations.count_total == 0);
    }
}

#[test]
fn the_wildest_motors_leave_the_game_finite() {
    let mut twin = twin();
    let (robot, mut command) = (join(&mut twin, "Blue", 1), Command::default());
    let wild = Motor { angle: f64::INFINITY, speed: -1e300, kp: -1e9, kd: -1e9, torque: f64::NAN };
    Joint::T1.into_iter().for_each(|joint| command.set_motor(joint, wild));
    twin.act(robot, &command);
    run(&mut twin, 300);
    assert!(twin.torso(robot).origin().is_finite() && twin.ball().length() < 1.0);
}

#[test]
fn a_setting_of_the_naos_twin_is_refused_by_name() {
    let mut settings = Settings::default();
    settings.changes_ends = true;
    assert!(settings.check(Robot::Nao).is_ok());
    assert!(settings.check(Robot::T1).unwrap_err().to_string().contains("--change-ends"));
}
