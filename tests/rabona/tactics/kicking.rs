//! The walk-up to a kick, and its result.

use rabona::kinematics::{BodySide, Pose, RobotType, Vec2};
use rabona::protocol::Side::Left;
use rabona::{Motions, Scenario};

use super::staging::{Staging, once, stock};

/// Asserts that the ball goes at least 5 m, within 0.2 rad, to either side. Says for each whether
/// the foot that comes to the ball first has kicked it.
fn assert_kicks(robot_type: RobotType, motions: &Motions) -> [bool; 2] {
    [0.5, -0.5].map(|direction| {
        let team = stock(Left).with_line_up([robot_type; 11]).with_motions(motions.clone());
        let team = team.with_behaviour(once(move |skills| skills.kick(direction)));
        let (mut scenario, spot) = (Scenario::new(1), Vec2::new(-8.0, 0.0));
        scenario.add(&team, 9, Pose::new(-10.0, 0.0, 0.0));
        scenario.place_ball(spot);
        assert!(scenario.run_until(10.0, |scenario| scenario.skills(0).is_kicking()));
        // The walk-up may have nudged the ball, which is not yet the strike.
        let lying = scenario.ball();
        assert!(scenario.run_until(1.0, |scenario| scenario.ball().distance(lying) > 0.05));
        let [left, right] = BodySide::BOTH
            .map(|side| robot_type.model().sole(side, scenario.world(0).angles()).origin().x());
        scenario.run(6.0);
        let flight = scenario.ball() - spot;
        assert!(
            flight.length() > 5.0 && (flight.angle() - direction).abs() < 0.2,
            "type {robot_type}: {flight:?}"
        );
        (left > right) == (direction < 0.0)
    })
}

#[test]
fn every_kick_in_stride_goes_5_m_where_it_is_told() {
    for robot_type in RobotType::NAO {
        assert_kicks(robot_type, &Motions::default());
    }
}

#[test]
fn a_learned_kick_from_a_stance_does_so_with_the_nearer_foot() {
    let motions = Motions::read("tests/fixtures/policies-1").unwrap();
    assert_eq!(assert_kicks(RobotType::NAO[4], &motions), [true; 2]);
}

#[test]
fn every_keyframe_kick_does_too() {
    for robot_type in RobotType::NAO {
        assert_eq!(assert_kicks(robot_type, &Motions::default().with_ik_gait()), [true; 2]);
    }
}
