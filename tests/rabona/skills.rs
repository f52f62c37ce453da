//! Each skill, with the shipped motions.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona::kinematics::{BodySide, Pose, RobotType, Vec2, wrap_angle};
use rabona::{Posture, Skills};

use crate::scrimmage::{Scrimmage, idle, once};

fn is_done(scrimmage: &Scrimmage) -> bool {
    scrimmage.members[0].agent.skills().is_done()
}

#[test]
fn every_type_goes_to_a_pose_and_stops_there() {
    let goal = Pose::new(-1.0, 4.0, -2.0);
    for robot_type in RobotType::ALL {
        let mut scrimmage = Scrimmage::solo(
            robot_type,
            Pose::new(-5.0, 0.0, PI),
            once(move |skills| skills.go_to(goal)),
        );
        scrimmage.run(1.0);
        assert!(scrimmage.until(12.0, is_done), "type {robot_type}");
        scrimmage.run(1.0);
        let error = goal.relative(scrimmage.pose(0));
        assert!(
            error.position.length() < 0.1 && error.heading.abs() < 0.12,
            "type {robot_type}: {error:?}"
        );
    }
}

#[test]
fn a_near_pose_behind_or_beside_is_reached_without_turning() {
    for goal in [Pose::new(-5.8, 0.0, 0.0), Pose::new(-5.0, 0.5, 0.0)] {
        let mut scrimmage = Scrimmage::solo(
            RobotType::default(),
            Pose::new(-5.0, 0.0, 0.0),
            once(move |skills| skills.go_to(goal)),
        );
        assert!(!scrimmage.until(5.0, |scrimmage| scrimmage.pose(0).heading.abs() > 0.5));
        assert!(scrimmage.pose(0).position.distance(goal.position) < 0.1);
    }
}

#[test]
fn a_turn_by_an_angle_may_take_the_long_way_and_one_to_a_heading_does_not() {
    type Order = fn(&mut Skills);
    type End = fn(f64) -> f64;
    let orders: [(Order, End); 2] = [
        (|skills| skills.turn_by(1.5 * PI), |start| start + 1.5 * PI),
        (|skills| skills.turn_to(1.5 * PI), |_| -FRAC_PI_2),
    ];
    for (order, expected) in orders {
        let mut scrimmage =
            Scrimmage::solo(RobotType::default(), Pose::new(-5.0, 0.0, 0.0), once(order));
        scrimmage.run(0.8);
        let start = scrimmage.pose(0).heading;
        let mut turned = start;
        scrimmage.until(6.0, |scrimmage| {
            turned += wrap_angle(scrimmage.pose(0).heading - turned);
            false
        });
        assert!((turned - expected(start)).abs() < 0.12 && is_done(&scrimmage), "{turned}");
    }
}

#[test]
fn every_type_gets_up_from_every_direction() {
    for (robot_type, direction) in RobotType::ALL.into_iter().flat_map(|robot_type| {
        [0.0, FRAC_PI_2, PI, -FRAC_PI_2].map(|direction| (robot_type, direction))
    }) {
        let mut scrimmage = Scrimmage::solo(robot_type, Pose::new(-5.0, 0.0, 0.0), idle);
        scrimmage.run(1.0);
        scrimmage.fell(0, direction);
        assert!(
            scrimmage
                .until(2.0, |scrimmage| matches!(scrimmage.world(0).posture(), Posture::Down(_)))
        );
        assert!(scrimmage.until(5.0, is_done), "type {robot_type} towards {direction}");
        let uprightness = scrimmage.twin.torso(scrimmage.members[0].robot).uprightness();
        assert!(uprightness > 0.95, "type {robot_type} towards {direction}");
        assert_eq!(scrimmage.fouls, [], "type {robot_type} towards {direction}");
    }
}

#[test]
fn a_get_up_that_is_spoilt_is_tried_again() {
    let mut scrimmage = Scrimmage::solo(RobotType::default(), Pose::new(-5.0, 0.0, 0.0), idle);
    scrimmage.run(1.0);
    scrimmage.fell(0, 0.0);
    for _ in 0..4 {
        assert!(
            scrimmage
                .until(3.0, |scrimmage| matches!(scrimmage.world(0).posture(), Posture::Down(_)))
        );
        assert!(scrimmage.until(6.0, |scrimmage| scrimmage.world(0).posture() == Posture::Upright));
        scrimmage.fell(0, 2.0);
    }
    assert!(scrimmage.until(10.0, is_done));
}

#[test]
fn every_type_kicks_where_it_is_told_with_either_foot() {
    let (mut feet, mut lengths) = (Vec::new(), Vec::new());
    for (robot_type, direction) in
        RobotType::ALL.into_iter().flat_map(|robot_type| [(robot_type, 0.5), (robot_type, -0.5)])
    {
        let mut scrimmage = Scrimmage::solo(
            robot_type,
            Pose::new(-10.0, 0.0, 0.0),
            once(move |skills| skills.kick(direction)),
        );
        scrimmage.ball([-8.0, 0.0], [0.0; 2]);
        assert!(
            scrimmage.until(10.0, |scrimmage| scrimmage.members[0].agent.skills().is_kicking())
        );
        assert!(scrimmage.until(1.0, |scrimmage| scrimmage.twin.ball().x() > -7.95));
        let [left, right] = BodySide::BOTH
            .map(|side| robot_type.model().sole(side, scrimmage.world(0).angles()).origin().x());
        feet.push(if left > right { BodySide::Left } else { BodySide::Right });
        scrimmage.run(6.0);
        let flight = scrimmage.twin.ball().xy() - Vec2::new(-8.0, 0.0);
        assert!((flight.angle() - direction).abs() < 0.2, "type {robot_type}: {flight:?}");
        lengths.push(flight.length());
    }
    lengths.sort_by(f64::total_cmp);
    assert!(lengths[0] > 2.0 && lengths[lengths.len() / 2] > 5.0, "{lengths:?}");
    assert!(BodySide::BOTH.iter().all(|foot| feet.contains(foot)), "{feet:?}");
}

#[test]
fn a_dribble_takes_the_ball_round_and_along() {
    let mut scrimmage = Scrimmage::solo(
        RobotType::default(),
        Pose::new(-2.0, 0.0, 0.0),
        once(|skills| skills.dribble(PI)),
    );
    assert!(scrimmage.until(25.0, |scrimmage| scrimmage.twin.ball().x() < -6.0));
    assert!(scrimmage.twin.ball().y().abs() < 2.0);
}

#[test]
fn the_head_finds_a_ball_behind_the_shoulder_and_keeps_it_in_view() {
    let mut scrimmage = Scrimmage::solo(RobotType::default(), Pose::new(0.0, -3.0, -0.8), idle);
    scrimmage.run(2.0);
    assert!(!scrimmage.until(3.0, |scrimmage| scrimmage.world(0).ball().age() > 0.1));
}

#[test]
fn a_cycle_of_an_agent_allocates_nothing() {
    let mut scrimmage = Scrimmage::lined_up(1);
    scrimmage.mode(rabona::protocol::PlayMode::PlayOn);
    for _ in 0..500 {
        for member in &mut scrimmage.members {
            let (percept, mut command) = (scrimmage.twin.sense(member.robot), Default::default());
            let allocations = allocation_counter::measure(|| {
                member.agent.perceive(&percept);
                command = member.agent.act();
            });
            drop(percept);
            assert_eq!(allocations.count_total, 0);
            scrimmage.twin.act(member.robot, &command);
        }
        scrimmage.twin.step();
    }
}

#[test]
fn a_sprint_ends_short_of_the_ball_that_it_is_to_kick() {
    for direction in [0.0, 1.5, PI] {
        let mut scrimmage = Scrimmage::solo(
            RobotType::ALL[4],
            Pose::new(-8.0, 0.0, 0.0),
            once(move |skills| skills.kick(direction)),
        );
        assert!(scrimmage.until(6.0, |scrimmage| scrimmage.world(0).velocity().x() > 2.5));
        assert!(scrimmage.until(6.0, |scrimmage| {
            assert!(scrimmage.pose(0).position.x() < 0.5, "towards {direction}");
            scrimmage.members[0].agent.skills().is_kicking()
        }));
    }
}

#[test]
fn a_dribble_at_full_speed_gives_way_to_another_order_without_a_fall() {
    let has_fallen = |&last_cycle: &u32| {
        let mut cycles = 0;
        let behaviour = move |_: &rabona::World, skills: &mut Skills| {
            cycles += 1;
            if (40..last_cycle).contains(&cycles) { skills.dribble(0.0) } else { skills.stand() }
        };
        let mut scrimmage =
            Scrimmage::solo(RobotType::ALL[4], Pose::new(-0.6, 0.0, 0.0), behaviour);
        scrimmage.until(5.0, |scrimmage| scrimmage.world(0).posture() != Posture::Upright)
    };
    let falls = (160..180).filter(has_fallen).count();
    assert!(falls <= 1, "{falls} of 20");
}
