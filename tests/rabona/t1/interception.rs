//! A player off the ball steps into an opponent's kick.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Joint, Pose, Vec2};
use rabona::protocol::Side::Left;
use rabona::simulator::Simulator;
use rabona::{Scenario, Skills, T1, Team, World};

use super::{scenario, team};
use crate::command::Scratch;

/// Number 4 stands at `place`, and a ball rolls at our goal from 14 m farther out. The keeper and
/// the player on the ball are far from its path. It is the state after 3 s.
fn kick_past(team: &Team, place: Vec2<Field>) -> Scenario<T1> {
    let (mut scenario, start) = (scenario(), Vec2::new(place.x() + 14.0, 0.0));
    let player = scenario.add(team, 4, Pose::new(place.x(), place.y(), 0.0));
    scenario.add(team, 1, Pose::new(-26.5, 1.5, 0.0));
    scenario.add(team, 2, Pose::new(-25.0, -7.0, 0.0));
    scenario.place_ball(start);
    scenario.run(1.0);
    scenario.place(player, Pose::new(place.x(), place.y(), 0.0));
    scenario.run(0.2);
    scenario.roll_ball(start, Vec2::new(-11.0, 0.0));
    scenario.run(3.0);
    scenario
}

#[test]
fn a_kick_that_would_pass_within_two_metres_is_mostly_stopped_unless_the_file_says_no() {
    let scratch = Scratch::new();
    let file = scratch.write("team.toml", "robot = 't1'\ntactics.interception.running_speed = 0");
    let stopped = |team: &Team| {
        let games = [-2.0, -1.5, -1.0, 1.0, 1.5, 2.0].map(|y| kick_past(team, Vec2::new(-4.0, y)));
        games.iter().filter(|game| game.twin().ball_velocity().x() > -2.0).count()
    };
    let [with, without] = [team(Left), team(Left).with_file(file).unwrap()].map(|it| stopped(&it));
    assert!(with >= 4 && without <= 1, "{with} and {without} of 6");
}

#[test]
fn before_our_goal_it_keeps_its_hands_down() {
    for y in [-0.8, -0.5, 0.5, 0.8] {
        let game = kick_past(&team(Left), Vec2::new(-21.0, y));
        assert!(game.fouls().is_empty(), "{y}: {:?}", game.fouls());
    }
}

#[test]
fn only_number_1_reaches_for_a_shot_even_when_it_is_alone() {
    let saver = team(Left).with_behaviour(|world: &World, skills: &mut Skills| {
        match world.ball().velocity().x() < -1.0 {
            true => assert!(skills.save()),
            false => skills.stand(),
        }
    });
    let [keeper, other] = [1, 4].map(|number| {
        let (mut scenario, start) = (scenario(), Vec2::new(-17.0, 0.6));
        let player = scenario.add(&saver, number, Pose::new(-25.0, 0.0, 0.0));
        scenario.place_ball(start);
        scenario.run(1.0);
        let shoulder = |it: &Scenario<T1>| it.world(player).angles()[Joint::LeftShoulderRoll];
        let at_rest = shoulder(&scenario);
        scenario.roll_ball(start, Vec2::new(-11.0, 0.0));
        let swings = (0..10).map(|_| {
            scenario.run(0.1);
            (shoulder(&scenario) - at_rest).abs()
        });
        swings.fold(0.0, f64::max)
    });
    assert!(keeper > 2.0 * other, "{keeper} and {other} rad");
}
