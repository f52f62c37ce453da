//! The T1's beliefs, radio and team file, and our tactics under its referee.

mod runs;
mod beliefs;
mod team_file;

use rabona::kinematics::{Pose, Robot, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{PlayMode, Side, TrainerCommand};
use rabona::simulator::{Settings, Simulator};
use rabona::{Scenario, T1, Tactics, Team};

use crate::tactics::staging::stock;

fn team(side: Side) -> Team {
    stock(side).with_robot(Robot::T1)
}

fn scenario() -> Scenario<T1> {
    Scenario::for_robot(Settings::default())
}

#[test]
fn seven_line_up_where_the_referee_lets_them_stay() {
    let mut scenario = scenario();
    scenario.set_mode(PlayMode::BeforeKickOff);
    // Tactics that were built without a robot find their formation too.
    let teams = [(Left, team(Left)), (Right, team(Right).with_behaviour(Tactics::default()))];
    for (side, team) in &teams {
        for number in 1..=7 {
            scenario.add(
                team,
                number,
                Pose::new(-2.0 * f64::from(number) * side.attack_sign(), 20.0, 0.0),
            );
        }
    }
    scenario.run(1.5);
    scenario.twin_mut().apply(TrainerCommand::KickOff(Some(Left)));
    scenario.run(0.1);
    for (first, side) in [(0, Left), (7, Right)] {
        for (number, x, y) in [(1, -26.0, 0.0), (5, -1.0, -6.5), (7, -6.0, 0.0)] {
            let position = side.view(scenario.torso(first + number - 1).origin().xy());
            assert!(position.distance(Vec2::new(x, y)) < 0.25, "{side} {number}: {position:?}");
        }
    }
    assert!((0..14).all(|player| scenario.torso(player).origin().y().abs() < 10.0));
}
