//! A player off the ball steps into an opponent's kick.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::Left;
use rabona::{Scenario, Team};

use super::staging::{stock, team_file};

/// Whether number 4 stops a kick that would pass it at this distance. The keeper and the player
/// on the ball are far from its path.
fn stops_kick(team: &Team, aside: f64) -> bool {
    let (mut scenario, start) = (Scenario::new(1), Vec2::new(4.0, 0.0));
    let place = Pose::new(-4.0, aside, 0.0);
    let player = scenario.add(team, 4, place);
    scenario.add(team, 1, Pose::new(-14.4, 0.0, 0.0));
    scenario.add(team, 2, Pose::new(-10.5, -4.5, 0.0));
    scenario.place_ball(start);
    scenario.run(0.6);
    scenario.place(player, place);
    scenario.run(0.3);
    scenario.roll_ball(start, Vec2::new(-18.0, 0.0));
    scenario.run(2.0);
    scenario.twin().ball().x() > -5.5
}

#[test]
fn a_kick_that_would_pass_within_a_metre_is_mostly_stopped_unless_the_file_says_no() {
    let teams = [stock(Left), team_file("tactics.interception.running_speed = 0")];
    let [with, without] = teams.map(|team| {
        [-0.9, -0.7, -0.5, 0.5, 0.7, 0.9].into_iter().filter(|&y| stops_kick(&team, y)).count()
    });
    assert!(with >= 4 && without <= 1, "{with} and {without} of 6");
}
