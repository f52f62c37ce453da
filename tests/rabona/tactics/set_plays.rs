//! Set plays from a team file.

use rabona::Scenario;
use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{Phase, PlayMode};

use super::staging::{Staging, idle, team_file};

const PLAYS: &str = "
[set_plays.kick_off]
target = [5, -6]
positions = [[-0.5, -6.5]]
[set_plays.corner_kick]
target = [10, 1]
positions = [[9, 0], [12, -3]]
[set_plays.kick_in]
target = [4, 6]
positions = [[5, 5]]
[set_plays.goal_kick]
target = [-8, 5]
positions = [[-7, 6]]
";

/// Plays the set play that has just been given, with these players of ours.
fn assert_played(
    mut scenario: Scenario,
    players: usize,
    position: Vec2<Field>,
    target: Vec2<Field>,
) {
    let (spot, mode) = (scenario.ball(), scenario.twin().mode());
    assert!(scenario.run_until(14.0, |it| it.ball().distance(spot) > 0.3), "{mode:?}");
    let is_taken = (0..players).any(|player| scenario.position(player).distance(position) < 0.7);
    assert!(is_taken, "{mode:?}: nobody is at {position:?}");
    assert!(scenario.run_until(4.0, |it| it.ball().distance(target) < 1.5), "{mode:?}");
    assert_eq!(scenario.fouls(), [], "{mode:?}");
}

#[test]
fn a_kick_off_goes_to_its_target_with_a_team_mate_in_position() {
    let (team, mut scenario) = (team_file(PLAYS), Scenario::new(1));
    scenario.set_mode(PlayMode::BeforeKickOff);
    for number in 6..=9 {
        scenario.add(&team, number, Pose::new(-8.0, f64::from(number), 0.0));
    }
    scenario.run(2.0);
    scenario.kick_off(Left);
    assert_played(scenario, 4, Vec2::new(-0.5, -6.5), Vec2::new(5.0, -6.0));
}

#[test]
fn corners_and_kick_ins_are_mirrored_and_a_kick_in_moves_with_the_ball() {
    let team = team_file(PLAYS);
    for (phase, spot, position, target) in [
        (Phase::CornerKick, [14.9, 5.5], [12.0, -3.0], [10.0, 1.0]),
        (Phase::CornerKick, [14.9, -5.5], [12.0, 3.0], [10.0, -1.0]),
        (Phase::KickIn, [2.0, -9.95], [7.0, -5.0], [6.0, -6.0]),
        (Phase::GoalKick, [-14.0, 0.0], [-7.0, 6.0], [-8.0, 5.0]),
    ] {
        let [spot, position, target] = [spot, position, target].map(|[x, y]| Vec2::new(x, y));
        let mut scenario = Scenario::new(1);
        scenario.add(&team, 9, Pose::facing(spot * 0.85, spot));
        for (number, offset) in [(10, Vec2::new(-3.0, 0.0)), (11, Vec2::new(-3.0, 1.5))] {
            let offset = if spot.x() < 0.0 { -offset } else { offset };
            scenario.add(&team, number, Pose::facing(position + offset, spot));
        }
        // Somebody must have touched the ball before the server places it.
        let opponent = scenario.scripted(Right, 2, Pose::new(0.0, 8.0, 0.0), idle);
        scenario.run(0.5);
        scenario.place_ball(scenario.torso(opponent).on_ground().from_local(Vec2::new(0.1, 0.055)));
        scenario.run(0.1);
        scenario.place_ball(spot);
        scenario.run(0.04);
        scenario.set_mode(PlayMode::For(Left, phase));
        scenario.run(1.2);
        assert_played(scenario, 3, position, target);
    }
}
