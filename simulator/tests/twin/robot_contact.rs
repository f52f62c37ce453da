//! Contact between two robots, against recordings of rcssserver3d 0.7.3.
//!
//! A recording's first line holds the two robot types, the cycle in which they first touch, the
//! number of cycles for which the server followed itself after a change of 0.0001 rad/s in one
//! command, and the trainer's set-up. Each cycle is then four lines: a percept and the command that
//! answered it, for each robot. It ends 2 s after the first touch.

use rabona_protocol::TrainerCommand;
use rabona_protocol::simspark::{Percept, Request};
use rabona_simulator::simspark::Twin;
use rabona_simulator::{Settings, Simulator};

use crate::physics::fixture;

const ONE_SECOND: usize = 50;

/// Sends a recording's commands open loop. Both gyros must stay within 1 deg/s of the server's
/// until 1 s after the first touch, or for as long as the server followed itself.
fn assert_follows(name: &str) {
    let text = fixture(name);
    let (header, cycles) = text.split_once('\n').unwrap();
    let [first, second, touch, server_follows, set_up] =
        header.splitn(5, ' ').collect::<Vec<_>>()[..]
    else {
        panic!("{name} has no header")
    };
    let [touch, server_follows] =
        [touch, server_follows].map(|cycle| cycle.parse::<usize>().unwrap());

    let mut twin = Twin::new(Settings::default());
    let robots = [first, second].map(|robot_type| {
        let robot = twin.spawn(robot_type.parse().unwrap());
        twin.enrol(robot, None, "Probe".parse().unwrap()).unwrap();
        (0..100).for_each(|_| twin.step());
        robot
    });
    for command in TrainerCommand::parse(set_up.as_bytes(), Twin::ROBOT).unwrap() {
        twin.apply(command);
    }
    (0..14).for_each(|_| twin.step());

    let lines: Vec<_> = cycles.lines().collect();
    let follows = |cycle: &&[&str]| {
        let mut error = 0.0;
        for (robot, exchange) in robots.into_iter().zip(cycle.chunks(2)) {
            let real = Percept::parse(exchange[0].as_bytes()).unwrap().gyro.unwrap();
            error = real.distance(twin.sense(robot).gyro.unwrap()).to_degrees().max(error);
            let mut request = Request::default();
            request.read(exchange[1].as_bytes()).unwrap();
            twin.act(robot, &request.command);
        }
        twin.step();
        error <= 1.0
    };
    let followed = lines.chunks(4).take_while(follows).count();
    println!("{name}: touch in cycle {touch}, followed for {followed} of {}", lines.len() / 4);
    assert!(followed > (touch + ONE_SECOND).min(server_follows - 1), "{name}");
}

#[test]
fn two_robots_walk_into_each_other_as_on_the_real_server() {
    ["walk-into", "walk-into-toes"].into_iter().for_each(assert_follows);
}

#[test]
fn a_robot_pushes_another_from_behind_as_on_the_real_server() {
    ["push", "push-toes"].into_iter().for_each(assert_follows);
}

#[test]
fn a_robot_falls_onto_another_as_on_the_real_server() {
    ["fall-onto", "fall-onto-toes"].into_iter().for_each(assert_follows);
}

#[test]
fn two_robots_that_start_with_their_arms_overlapping_part_as_on_the_real_server() {
    ["tangle", "tangle-toes"].into_iter().for_each(assert_follows);
}
