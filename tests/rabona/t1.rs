//! The T1's beliefs, radio and team file, and our tactics under its referee.

mod beliefs;
mod interception;
mod rolling_ball;
mod runs;
mod team_file;

use rabona::kinematics::{Pose, Robot, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{Phase, PlayMode, Side, TrainerCommand};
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

#[test]
fn our_free_kick_is_taken_in_time_and_touched_only_once() {
    let (mut scenario, spot) = (scenario(), Vec2::new(-5.0, 4.0));
    scenario.add(&team(Left), 7, Pose::new(-9.0, 2.0, 0.0));
    scenario.add(&team(Left), 4, Pose::new(-20.0, -8.0, 0.0));
    scenario.place_ball(spot);
    scenario.set_mode(PlayMode::For(Left, Phase::FreeKick));
    assert!(scenario.run_until(14.0, |scenario| scenario.twin().mode() == PlayMode::PlayOn));
    scenario.run(10.0);
    assert!(scenario.fouls().is_empty(), "{:?}", scenario.fouls());
}

#[test]
fn at_their_free_kick_we_close_in_and_stay_outside_the_circle() {
    let (mut scenario, spot) = (scenario(), Vec2::new(-5.0, 4.0));
    scenario.add(&team(Left), 7, Pose::new(-17.0, 0.0, 0.0));
    scenario.add(&team(Left), 4, Pose::new(-20.0, -8.0, 0.0));
    scenario.place_ball(spot);
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    let nearest = |scenario: &Scenario<T1>| {
        let [a, b] = [0, 1].map(|player| scenario.torso(player).origin().xy().distance(spot));
        a.min(b)
    };
    // The referee would put an intruder beside the pitch.
    let is_off =
        |scenario: &Scenario<T1>| (0..2).any(|it| scenario.torso(it).origin().y().abs() > 18.0);
    assert!(!scenario.run_until(12.0, is_off));
    assert!((5.5..7.0).contains(&nearest(&scenario)), "{}", nearest(&scenario));
}
