//! Each skill, with the shipped motions.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona::kinematics::{BodySide, Pose, RobotType, Vec2, wrap_angle};
use rabona::protocol::{PlayMode, TrainerCommand, Unum};
use rabona::simulator::Settings;
use rabona::simulator::simspark::Twin;
use rabona::{Motions, Posture, Scenario, Skills, Team};

use crate::solo::{fell, idle, once, pose, solo};

fn is_done(scenario: &Scenario) -> bool {
    scenario.skills(0).is_done()
}

#[test]
fn every_type_goes_to_a_pose_and_stops_there() {
    let goal = Pose::new(-1.0, 4.0, -2.0);
    for robot_type in RobotType::NAO {
        let mut scenario =
            solo(robot_type, Pose::new(-5.0, 0.0, PI), once(move |skills| skills.go_to(goal)));
        scenario.run(1.0);
        assert!(scenario.run_until(12.0, is_done), "type {robot_type}");
        scenario.run(1.0);
        let error = goal.relative(pose(&scenario));
        assert!(
            error.position.length() < 0.1 && error.heading.abs() < 0.12,
            "type {robot_type}: {error:?}"
        );
    }
}

#[test]
fn a_near_pose_behind_or_beside_is_reached_without_turning() {
    for goal in [Pose::new(-5.8, 0.0, 0.0), Pose::new(-5.0, 0.5, 0.0)] {
        let mut scenario = solo(
            RobotType::default(),
            Pose::new(-5.0, 0.0, 0.0),
            once(move |skills| skills.go_to(goal)),
        );
        assert!(!scenario.run_until(5.0, |scenario| pose(scenario).heading.abs() > 0.5));
        assert!(pose(&scenario).position.distance(goal.position) < 0.1);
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
        let mut scenario = solo(RobotType::default(), Pose::new(-5.0, 0.0, 0.0), once(order));
        scenario.run(0.8);
        let start = pose(&scenario).heading;
        let mut turned = start;
        scenario.run_until(6.0, |scenario| {
            turned += wrap_angle(pose(scenario).heading - turned);
            false
        });
        assert!((turned - expected(start)).abs() < 0.12 && is_done(&scenario), "{turned}");
    }
}

#[test]
fn every_type_gets_up_from_every_direction() {
    for (robot_type, direction) in RobotType::NAO.into_iter().flat_map(|robot_type| {
        [0.0, FRAC_PI_2, PI, -FRAC_PI_2].map(|direction| (robot_type, direction))
    }) {
        let mut scenario = solo(robot_type, Pose::new(-5.0, 0.0, 0.0), idle);
        scenario.run(1.0);
        fell(&mut scenario, direction);
        assert!(
            scenario
                .run_until(2.0, |scenario| matches!(scenario.world(0).posture(), Posture::Down(_)))
        );
        assert!(scenario.run_until(5.0, is_done), "type {robot_type} towards {direction}");
        let uprightness = scenario.torso(0).uprightness();
        assert!(uprightness > 0.95, "type {robot_type} towards {direction}");
        assert_eq!(scenario.fouls(), [], "type {robot_type} towards {direction}");
    }
}

#[test]
fn a_get_up_that_is_spoilt_is_tried_again() {
    let mut scenario = solo(RobotType::default(), Pose::new(-5.0, 0.0, 0.0), idle);
    scenario.run(1.0);
    fell(&mut scenario, 0.0);
    for _ in 0..4 {
        assert!(
            scenario
                .run_until(3.0, |scenario| matches!(scenario.world(0).posture(), Posture::Down(_)))
        );
        assert!(
            scenario.run_until(6.0, |scenario| scenario.world(0).posture() == Posture::Upright)
        );
        fell(&mut scenario, 2.0);
    }
    assert!(scenario.run_until(10.0, is_done));
}

#[test]
fn every_type_kicks_where_it_is_told_with_either_foot() {
    let mut feet = Vec::new();
    for (robot_type, direction) in
        RobotType::NAO.into_iter().flat_map(|robot_type| [(robot_type, 0.5), (robot_type, -0.5)])
    {
        let mut scenario = solo(
            robot_type,
            Pose::new(-10.0, 0.0, 0.0),
            once(move |skills| skills.kick(direction)),
        );
        scenario.place_ball(Vec2::new(-8.0, 0.0));
        assert!(scenario.run_until(10.0, |scenario| scenario.skills(0).is_kicking()));
        assert!(scenario.run_until(1.0, |scenario| scenario.twin().ball().x() > -7.95));
        let [left, right] = BodySide::BOTH
            .map(|side| robot_type.model().sole(side, scenario.world(0).angles()).origin().x());
        feet.push(if left > right { BodySide::Left } else { BodySide::Right });
        scenario.run(6.0);
        let flight = scenario.twin().ball().xy() - Vec2::new(-8.0, 0.0);
        assert!(
            flight.length() > 5.0 && (flight.angle() - direction).abs() < 0.2,
            "type {robot_type}: {flight:?}"
        );
    }
    assert!(BodySide::BOTH.iter().all(|foot| feet.contains(foot)), "{feet:?}");
}

/// Whether a kick to either side starts with the ball before the foot that comes to it first.
fn kicks_with_the_nearer_foot(robot_type: RobotType, motions: &Motions) -> bool {
    [0.5, -0.5].into_iter().all(|direction| {
        let order = once(move |skills| skills.kick(direction));
        let team = Team::default().with_behaviour(order).with_line_up([robot_type; 11]);
        let mut scenario = Scenario::new(1);
        scenario.add(&team.with_motions(motions.clone()), 9, Pose::new(-10.0, 0.0, 0.0));
        scenario.place_ball(Vec2::new(-8.0, 0.0));
        assert!(scenario.run_until(10.0, |scenario| scenario.skills(0).is_kicking()));
        let is_ball_on_left = pose(&scenario).to_local(scenario.twin().ball().xy()).y() > 0.0;
        is_ball_on_left == (direction < 0.0)
    })
}

#[test]
fn a_keyframe_kick_is_taken_with_the_foot_that_comes_to_the_ball_first() {
    let motions = Motions::default().with_ik_gait();
    assert!(
        [1, 3].into_iter().all(|index| kicks_with_the_nearer_foot(RobotType::NAO[index], &motions))
    );
}

#[test]
fn a_learned_kick_has_the_ball_before_the_foot_that_comes_to_it_first() {
    // Either foot may then swing: waiting for that one costs a step, and gives no truer kick.
    assert!(
        RobotType::NAO
            .into_iter()
            .all(|each| kicks_with_the_nearer_foot(each, &Motions::default()))
    );
}

#[test]
fn a_dribble_takes_the_ball_round_and_along() {
    let mut scenario =
        solo(RobotType::default(), Pose::new(-2.0, 0.0, 0.0), once(|skills| skills.dribble(PI)));
    assert!(scenario.run_until(25.0, |scenario| scenario.twin().ball().x() < -6.0));
    assert!(scenario.twin().ball().y().abs() < 2.0);
}

#[test]
fn the_head_finds_a_ball_behind_the_shoulder_and_keeps_it_in_view() {
    let mut scenario = solo(RobotType::default(), Pose::new(0.0, -3.0, -0.8), idle);
    scenario.run(2.0);
    assert!(!scenario.run_until(3.0, |scenario| scenario.world(0).ball().age() > 0.1));
}

#[test]
fn a_cycle_of_an_agent_allocates_nothing() {
    let (mut twin, mut players) = (Twin::new(Settings::default()), Vec::new());
    for (name, unum) in ["A", "B"].into_iter().flat_map(|name| Unum::all().map(move |n| (name, n)))
    {
        let team = Team::default().with_name(name.parse().unwrap());
        let robot = twin.spawn(team.robot_type(unum));
        twin.enrol(robot, Some(unum), team.name()).unwrap();
        players.push((robot, team.agent(team.robot_type(unum))));
    }
    for cycle in 0..600 {
        if cycle == 100 {
            twin.apply(TrainerCommand::SetMode(PlayMode::PlayOn));
        }
        for (robot, agent) in &mut players {
            let (percept, mut command) = (twin.sense(*robot), Default::default());
            let allocations = allocation_counter::measure(|| {
                agent.perceive(&percept);
                command = agent.act();
            });
            drop(percept);
            assert_eq!(allocations.count_total, 0);
            twin.act(*robot, &command);
        }
        twin.step();
    }
}

#[test]
fn a_clone_of_a_scenario_goes_on_as_the_original_does_with_its_behaviours_state() {
    let goal = Pose::new(-2.0, 1.0, 0.0);
    let order = once(move |skills| skills.go_to(goal));
    let mut original = solo(RobotType::NAO[4], Pose::new(-5.0, 0.0, 0.0), order);
    // The behaviour has counted half of the cycles until it gives its order.
    original.run(0.4);
    let mut clone = original.clone();
    original.run(2.0);
    clone.run(2.0);
    assert!(pose(&original).position.x() > -4.0);
    assert_eq!(pose(&clone), pose(&original));
}

#[test]
fn a_sprint_ends_short_of_the_ball_that_it_is_to_kick() {
    for direction in [0.0, 1.5, PI] {
        let mut scenario = solo(
            RobotType::NAO[4],
            Pose::new(-8.0, 0.0, 0.0),
            once(move |skills| skills.kick(direction)),
        );
        assert!(scenario.run_until(6.0, |scenario| scenario.world(0).velocity().x() > 2.5));
        assert!(scenario.run_until(6.0, |scenario| {
            assert!(pose(scenario).position.x() < 0.5, "towards {direction}");
            scenario.skills(0).is_kicking()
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
        let mut scenario = solo(RobotType::NAO[4], Pose::new(-0.6, 0.0, 0.0), behaviour);
        scenario.run_until(5.0, |scenario| scenario.world(0).posture() != Posture::Upright)
    };
    let falls = (160..180).filter(has_fallen).count();
    assert!(falls <= 1, "{falls} of 20");
}
