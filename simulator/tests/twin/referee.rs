//! One scenario for each rule.

use rabona_kinematics::{Joint, Pose, RobotType, Vec3};
use rabona_protocol::Phase::*;
use rabona_protocol::PlayMode::*;
use rabona_protocol::Side::*;
use rabona_protocol::{FoulKind, Phase, TrainerCommand, Unum};
use rabona_simulator::simspark::Twin;
use rabona_simulator::{BallHolding, Refusal, RobotId, Settings};

use crate::scene::{Scene, assert_near};

fn shoot_at_right_goal(scene: &mut Scene) {
    scene.ball([14.5, 0.0], [4.0, 0.0]);
    scene.run(0.4);
}

/// A left player who has just taken a restart, a team mate, and an opponent.
fn after_restart(phase: Phase) -> (Scene, [RobotId; 3]) {
    let mut scene = Scene::new();
    let robots = [
        scene.player(Left, 9, -1.0, 0.0),
        scene.player(Left, 2, -5.0, 3.0),
        scene.player(Right, 2, 5.0, 5.0),
    ];
    scene.mode(For(Left, phase));
    scene.run(1.2);
    scene.touch(robots[0]);
    scene.run(0.2);
    assert_eq!(scene.twin.mode(), PlayOn);
    (scene, robots)
}

#[test]
fn the_clock_ends_each_half_and_waits_for_the_trainer() {
    let mut scene = Scene::new();
    scene.twin.apply(TrainerCommand::SetClock(299.9));
    scene.run(1.0);
    assert_eq!((scene.twin.mode(), scene.twin.snapshot().clock), (BeforeKickOff, 300.0));
    scene.twin.apply(TrainerCommand::KickOff(Some(Right)));
    assert_eq!(scene.twin.mode(), For(Right, KickOff));
    scene.twin.apply(TrainerCommand::SetClock(599.9));
    scene.run(1.0);
    assert_eq!(scene.twin.mode(), GameOver);
}

#[test]
fn at_a_kick_off_only_takers_may_be_in_the_circle_and_nobody_across_halfway() {
    let mut scene = Scene::new();
    let (taker, early, defender) = (
        scene.player(Left, 9, 0.5, 0.8),
        scene.player(Left, 7, 1.0, 6.0),
        scene.player(Right, 9, 1.0, -0.8),
    );
    scene.mode(For(Left, KickOff));
    scene.run(0.1);
    assert_near(scene.position(taker), [0.5, 0.8], 0.02);
    assert_near(scene.position(early), [-2.5, 6.0], 0.02);
    assert_near(scene.position(defender), [2.5, -0.8], 0.02);
}

#[test]
fn a_goal_is_followed_by_the_other_teams_kick_off_after_three_seconds() {
    let mut scene = Scene::new();
    shoot_at_right_goal(&mut scene);
    assert_eq!((scene.twin.mode(), scene.twin.snapshot().score), (For(Left, Goal), [1, 0]));
    scene.run(3.0);
    assert_eq!(scene.twin.mode(), For(Right, KickOff));
    assert_near(scene.twin.ball().xy(), [0.0, 0.0], 0.001);
}

#[test]
fn a_ball_that_goes_out_is_placed_for_the_other_team() {
    let cases = [
        ([3.0, 9.8], [0.0, 3.0], KickIn, [3.0, 9.958]),
        ([14.8, 4.0], [3.0, 0.0], GoalKick, [14.0, 0.0]),
        ([-14.8, -4.0], [-3.0, 0.0], CornerKick, [-14.958, -5.483]),
    ];
    for (start, velocity, phase, spot) in cases {
        let mut scene = Scene::new();
        let player = scene.player(Left, 9, -3.0, 0.0);
        scene.touch(player);
        scene.ball(start, velocity);
        scene.run(1.5);
        assert_eq!(scene.twin.mode(), For(Right, phase));
        assert_near(scene.twin.ball().xy(), spot, 0.002);
    }
}

#[test]
fn a_ball_that_nobody_has_touched_is_never_out() {
    let mut scene = Scene::new();
    scene.ball([3.0, 9.8], [0.0, 3.0]);
    scene.run(1.0);
    assert_eq!(scene.twin.mode(), PlayOn);
}

#[test]
fn a_set_play_pushes_takers_off_the_spot_and_opponents_goalwards() {
    let mut scene = Scene::new();
    let (taker, opponent) = (scene.player(Left, 9, 2.7, 0.0), scene.player(Right, 9, 4.0, 1.0));
    scene.ball([3.0, 0.0], [0.0; 2]);
    scene.run(0.1);
    scene.mode(For(Left, FreeKick));
    scene.run(1.2);
    assert_near(scene.position(taker), [2.5, 0.0], 0.03);
    assert_near(scene.position(opponent), [5.5, 1.0], 0.03);
}

#[test]
fn a_goal_kick_clears_the_box_and_lasts_until_the_ball_has_left_it() {
    let mut scene = Scene::new();
    let (keeper, opponent) =
        (scene.player(Left, 1, -14.6, 1.8), scene.player(Right, 9, -14.0, -2.5));
    scene.touch(opponent);
    scene.ball([-14.9, -5.0], [-3.0, 0.0]);
    scene.run(1.5);
    assert!(scene.position(opponent).x() > -13.2);
    scene.touch(keeper);
    scene.run(0.2);
    assert_eq!(scene.twin.mode(), For(Left, GoalKick));
    scene.ball([-13.0, 0.0], [0.0; 2]);
    scene.run(0.1);
    assert_eq!(scene.twin.mode(), PlayOn);
}

#[test]
fn an_untaken_restart_is_dropped_after_fifteen_seconds_outside_the_box() {
    let mut scene = Scene::new();
    let taker = scene.player(Left, 9, 12.4, 2.4);
    scene.ball([14.0, 1.5], [0.0; 2]);
    scene.run(0.1);
    scene.mode(For(Left, FreeKick));
    scene.run(14.9);
    assert_eq!(scene.twin.mode(), For(Left, FreeKick));
    scene.run(0.2);
    assert_eq!(scene.twin.mode(), PlayOn);
    assert_near(scene.twin.ball().xy(), [13.2, 3.0], 0.002);
    assert!(scene.position(taker).distance(scene.twin.ball().xy()) > 2.0);
}

#[test]
fn a_second_touch_by_the_taker_concedes_a_free_kick_unless_another_came_between() {
    let (mut scene, [taker, ..]) = after_restart(KickIn);
    scene.touch(taker);
    assert_eq!(scene.twin.mode(), For(Right, FreeKick));

    let (mut scene, [taker, mate, _]) = after_restart(KickIn);
    scene.touch(mate);
    scene.touch(taker);
    assert_eq!(scene.twin.mode(), PlayOn);
}

#[test]
fn only_direct_restarts_score_directly() {
    for (phase, result) in [
        (KickIn, For(Right, GoalKick)),
        (FreeKick, For(Right, GoalKick)),
        (KickOff, For(Right, GoalKick)),
        (DirectFreeKick, For(Left, Goal)),
        (CornerKick, For(Left, Goal)),
    ] {
        let (mut scene, _) = after_restart(phase);
        shoot_at_right_goal(&mut scene);
        assert_eq!(scene.twin.mode(), result, "{phase:?}");
    }
}

#[test]
fn a_restart_straight_into_ones_own_goal_is_a_corner() {
    let (mut scene, _) = after_restart(KickIn);
    scene.ball([-14.5, 0.0], [-4.0, 0.0]);
    scene.run(0.4);
    assert_eq!(scene.twin.mode(), For(Right, CornerKick));
}

#[test]
fn after_a_kick_off_a_touch_outside_the_circle_allows_a_goal() {
    let (mut scene, [_, mate, _]) = after_restart(KickOff);
    scene.touch(mate);
    shoot_at_right_goal(&mut scene);
    assert_eq!(scene.twin.mode(), For(Left, Goal));
}

#[test]
fn a_lone_player_may_score_from_the_kick_off() {
    let mut scene = Scene::new();
    let taker = scene.player(Left, 9, -1.0, 0.0);
    scene.mode(For(Left, KickOff));
    scene.run(0.2);
    scene.touch(taker);
    shoot_at_right_goal(&mut scene);
    assert_eq!(scene.twin.mode(), For(Left, Goal));
}

/// A passer who has asked for pass mode, a team mate, and an opponent at this distance.
fn asking_for_a_pass(opponent_distance: f64) -> (Scene, [RobotId; 3]) {
    let mut scene = Scene::new();
    let robots = [
        scene.player(Left, 9, -0.4, 0.0),
        scene.player(Left, 2, 4.0, 3.0),
        scene.player(Right, 2, opponent_distance, 0.0),
    ];
    scene.run(0.5);
    scene.order(robots[0], |command| command.set_pass());
    scene.run(0.1);
    (scene, robots)
}

#[test]
fn pass_mode_needs_room_keeps_it_and_ends_after_four_seconds() {
    assert_eq!(asking_for_a_pass(0.8).0.twin.mode(), PlayOn);
    let (mut scene, [passer, _, opponent]) = asking_for_a_pass(1.5);
    assert_eq!(scene.twin.mode(), For(Left, Pass));
    scene.place(opponent, 0.6, 0.0);
    scene.run(0.1);
    assert!(scene.position(opponent).length() >= 1.0);
    scene.run(4.0);
    scene.order(passer, |command| command.set_pass());
    scene.run(0.1);
    assert_eq!(scene.twin.mode(), PlayOn, "the next request must wait three seconds");
}

#[test]
fn after_pass_mode_a_goal_takes_two_players_or_ten_seconds() {
    for (is_received, wait, result) in [
        (false, 1.0, For(Right, GoalKick)),
        (true, 1.0, For(Left, Goal)),
        (false, 10.1, For(Left, Goal)),
    ] {
        let (mut scene, [passer, mate, _]) = asking_for_a_pass(3.0);
        scene.touch(passer);
        scene.run(wait);
        if is_received {
            scene.touch(mate);
        }
        shoot_at_right_goal(&mut scene);
        assert_eq!(scene.twin.mode(), result);
    }
}

#[test]
fn a_fourth_defender_leaves_the_box_unless_he_is_the_keeper() {
    for (unum, is_newcomer_out) in [(5, true), (1, false)] {
        let mut scene = Scene::new();
        let [_, _, farthest] =
            [(2, -1.0), (3, 1.0), (4, 2.5)].map(|(unum, y)| scene.player(Left, unum, -14.0, y));
        scene.run(0.1);
        let newcomer = scene.player(Left, unum, -13.5, 0.0);
        scene.run(0.1);
        let offender = if is_newcomer_out { newcomer } else { farthest };
        assert_eq!(scene.offenders(FoulKind::IllegalDefence), [offender]);
        assert!(!rabona_protocol::Pitch::LEAGUE.in_our_box(scene.position(offender)));
    }
}

#[test]
fn of_three_who_touch_one_of_the_larger_side_is_moved_but_never_the_keeper() {
    let mut scene = Scene::new();
    let [_, _, defender] = [(Right, 9, -0.22), (Left, 1, 0.0), (Left, 2, 0.22)]
        .map(|(side, unum, y)| scene.player(side, unum, if side == Left { 5.0 } else { 5.15 }, y));
    scene.run(0.04);
    assert_eq!(scene.offenders(FoulKind::Touching), [defender]);
}

/// A left player is thrown at an opponent who stands at (5, 0).
fn collision(ball: [f64; 2]) -> (Scene, RobotId) {
    let mut scene = Scene::new();
    let (runner, _) = (scene.player(Left, 3, 4.4, 0.0), scene.player(Right, 3, 5.0, 0.0));
    scene.ball(ball, [0.0; 2]);
    scene.run(1.1);
    scene.twin.push(runner, Vec3::new(1.5, 0.0, 1.5));
    scene.run(0.3);
    (scene, runner)
}

#[test]
fn running_into_an_opponent_far_from_the_ball_is_charging_and_means_removal() {
    let (mut scene, runner) = collision([-5.0, 3.0]);
    assert_eq!(scene.offenders(FoulKind::Charging), [runner]);
    scene.run(0.5);
    assert_near(scene.position(runner), [-2.4, -10.5], 0.2);
}

#[test]
fn a_keeper_may_charge_in_its_box_and_behind_it() {
    for (unum, x, offenders) in [(1, -14.5, 0), (1, -16.2, 0), (1, -12.5, 1), (2, -16.2, 1)] {
        let mut scene = Scene::new();
        let (runner, _) = (scene.player(Left, unum, x, 2.2), scene.player(Right, 3, x + 0.6, 2.2));
        scene.run(1.1);
        scene.twin.push(runner, Vec3::new(1.5, 0.0, 1.5));
        scene.run(0.3);
        assert_eq!(scene.offenders(FoulKind::Charging).len(), offenders, "number {unum} at {x}");
    }
}

#[test]
fn a_robot_that_lies_for_fifteen_seconds_is_removed_and_the_keeper_gets_twice_as_long() {
    let mut scene = Scene::new();
    let [player, keeper] = [(4, -3.0), (1, 3.0)].map(|(unum, y)| scene.player(Left, unum, -5.0, y));
    [player, keeper]
        .into_iter()
        .for_each(|robot| scene.twin.push(robot, Vec3::new(-2.0, 0.0, 0.0)));
    scene.run(14.9);
    assert_eq!(scene.offenders(FoulKind::NotStanding), []);
    scene.run(2.0);
    assert_eq!(scene.offenders(FoulKind::NotStanding), [player]);
    scene.run(15.0);
    assert_eq!(scene.offenders(FoulKind::NotStanding), [player, keeper]);
}

#[test]
fn an_arm_that_enters_the_torso_is_frozen_for_a_second() {
    let mut scene = Scene::new();
    let robot = scene.player(Left, 9, -5.0, 0.0);
    let mut fold = |speed: f64| {
        scene.order(robot, |command| {
            command.set_speed(Joint::LeftShoulderPitch, -0.8 * speed);
            command.set_speed(Joint::LeftArmRoll, 0.5 * speed);
            command.set_speed(Joint::LeftElbow, -0.8 * speed);
        });
        let elbow = scene.twin.sense(robot).angles[Joint::LeftElbow].unwrap();
        (elbow, scene.offenders(FoulKind::SelfCollision) == [robot])
    };
    assert!((0..100).any(|_| fold(1.0).1));
    let angles: Vec<_> = (0..65).map(|_| fold(-1.0).0).collect();
    assert!((angles[45] - angles[2]).abs() < 0.01 && angles[64] > angles[45] + 0.1, "{angles:?}");
}

#[test]
fn shielding_the_ball_is_a_foul_only_under_that_setting() {
    for (rule, offenders) in [(None, 0), (Some(BallHolding::default()), 1)] {
        let mut scene = Scene::with(|settings| settings.ball_holding = rule);
        scene.player(Left, 9, 0.11, 0.0);
        scene.player(Right, 9, -0.6, 0.0);
        scene.run(5.2);
        assert_eq!(scene.offenders(FoulKind::BallHolding).len(), offenders);
    }
}

#[test]
fn in_a_shoot_out_a_keeper_who_leaves_his_box_concedes() {
    let mut scene = Scene::with(|settings| settings.penalty_shootout = true);
    let keeper = scene.player(Right, 1, 14.5, 0.0);
    scene.run(0.2);
    assert_eq!(scene.twin.snapshot().score, [0, 0]);
    scene.place(keeper, 13.0, 0.0);
    scene.run(0.2);
    assert_eq!(scene.twin.snapshot().score, [1, 0]);
}

#[test]
fn without_a_referee_a_goal_is_not_called() {
    let mut scene = Scene::with(|settings| settings.referee = false);
    shoot_at_right_goal(&mut scene);
    assert!(scene.twin.ball().x() > 15.0 && scene.twin.mode() == PlayOn);
}

#[test]
fn a_beam_works_in_the_teams_frame_and_only_before_a_kick_off() {
    let mut scene = Scene::with(|settings| settings.noise = false);
    let robot = scene.player(Right, 9, 5.0, 0.0);
    for (mode, place) in [(PlayOn, [5.0, 0.0]), (BeforeKickOff, [8.0, -3.0])] {
        scene.mode(mode);
        scene.order(robot, |command| command.set_beam(Pose::new(-8.0, 3.0, 0.0)));
        scene.run(0.1);
        assert_near(scene.position(robot), place, 0.02);
    }
}

#[test]
fn a_line_up_has_two_names_unique_numbers_and_three_types() {
    let mut twin = Twin::new(Settings::default());
    let mut enrol = |robot_type: usize, unum, team: &str| {
        let robot = twin.spawn(RobotType::NAO[robot_type]);
        twin.enrol(robot, Unum::new(unum), team.parse().unwrap())
            .map(|player| (player.side, player.unum.get()))
    };
    assert!((1..=7).all(|unum| enrol(0, 0, "A") == Ok((Left, unum))));
    assert_eq!(enrol(0, 0, "A"), Err(Refusal::TooManyOfType(RobotType::NAO[0])));
    assert!(enrol(1, 0, "A").is_ok() && enrol(1, 0, "A").is_ok());
    assert_eq!(enrol(1, 0, "A"), Err(Refusal::TooManyOfType(RobotType::NAO[1])));
    assert_eq!(enrol(2, 1, "A"), Err(Refusal::NumberTaken(Unum::KEEPER)));
    assert!(enrol(2, 0, "A").is_ok() && enrol(3, 0, "A").is_ok());
    assert_eq!(enrol(4, 0, "A"), Err(Refusal::TeamFull));
    assert_eq!((enrol(0, 5, "a"), enrol(0, 0, "C")), (Ok((Right, 5)), Err(Refusal::ThirdTeam)));
}
