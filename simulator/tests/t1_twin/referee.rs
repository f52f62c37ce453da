//! What the recorded game does not show of the referee.

use rabona_kinematics::Joint;
use rabona_protocol::Phase::{DirectFreeKick, Goal, GoalKick, KickOff};
use rabona_protocol::PlayMode::{BeforeKickOff, For, GameOver, PlayOn};
use rabona_protocol::Side::{Left, Right};
use rabona_protocol::mujoco::Motor;
use rabona_protocol::{FoulKind, TrainerCommand};
use rabona_simulator::mujoco::Twin;
use rabona_simulator::{Settings, Simulator};

use crate::scene::{join, launch, put, run, stand, twin};

fn fouls_within(twin: &mut Twin, cycles: usize) -> Vec<FoulKind> {
    let mut fouls = Vec::new();
    for _ in 0..cycles {
        twin.step();
        fouls.extend(twin.fouls().iter().map(|foul| foul.kind));
    }
    fouls
}

#[test]
fn a_game_has_two_halves_which_the_teams_start_in_turn() {
    let mut twin = twin();
    for (side, end, mode) in [(Left, 300.0, BeforeKickOff), (Right, 600.0, GameOver)] {
        twin.apply(TrainerCommand::KickOff(None));
        assert_eq!(twin.mode(), For(side, KickOff));
        twin.apply(TrainerCommand::SetClock(end - 0.1));
        run(&mut twin, 10);
        assert_eq!((twin.mode(), twin.snapshot().clock), (mode, end));
    }
}

#[test]
fn without_a_referee_a_ball_in_the_net_is_no_goal() {
    for (has_referee, mode) in [(true, For(Left, Goal)), (false, PlayOn)] {
        let mut settings = Settings::default();
        settings.referee = has_referee;
        let mut twin = Twin::new(settings);
        twin.apply(TrainerCommand::DropBall);
        launch(&mut twin, [27.0, 0.0, 0.11], [4.0, 0.0, 0.0]);
        run(&mut twin, 20);
        assert_eq!(twin.mode(), mode);
    }
}

#[test]
fn a_goal_kick_into_the_own_goal_is_a_dropped_ball() {
    let mut twin = twin();
    twin.apply(TrainerCommand::SetMode(For(Right, GoalKick)));
    launch(&mut twin, [27.0, 0.0, 0.11], [4.0, 0.0, 0.0]);
    run(&mut twin, 20);
    assert_eq!((twin.mode(), twin.snapshot().score), (PlayOn, [0, 0]));
    assert!((twin.ball().x() - 23.5).abs() + (twin.ball().y() - 3.65).abs() < 1e-6);
}

#[test]
fn a_ball_against_the_arm_is_a_foul_only_if_the_arm_is_outstretched() {
    for (shoulder_roll, ball, mode) in
        [(0.0, [0.06, 0.9, 1.0], For(Right, DirectFreeKick)), (-1.45, [0.06, 0.9, 0.7], PlayOn)]
    {
        let mut twin = twin();
        let (robot, mut command) = (join(&mut twin, "Blue", 2), stand());
        command.set_motor(
            Joint::LeftShoulderRoll,
            Motor { angle: shoulder_roll, kp: 30.0, kd: 1.0, ..Motor::default() },
        );
        twin.act(robot, &command);
        put(&mut twin, robot, 0.0, 0.0);
        launch(&mut twin, [5.0, 0.0, 0.11], [0.0; 3]);
        twin.apply(TrainerCommand::DropBall);
        run(&mut twin, 30);
        launch(&mut twin, ball, [0.0, -3.0, 0.5]);
        let fouls = fouls_within(&mut twin, 14);
        assert!(twin.ball_velocity().y() > -1.5, "the ball has missed");
        assert_eq!((twin.mode(), fouls.contains(&FoulKind::Handball)), (mode, mode != PlayOn));
    }
}

#[test]
fn a_lone_player_may_touch_the_ball_again_after_its_kick_off() {
    for (team_size, fouls) in [(1, vec![]), (2, vec![FoulKind::DoubleTouch])] {
        let mut twin = twin();
        let robots: Vec<_> = (1..=team_size).map(|unum| join(&mut twin, "Blue", unum)).collect();
        twin.apply(TrainerCommand::KickOff(Some(Left)));
        let mut called = Vec::new();
        for _ in 0..2 {
            put(&mut twin, robots[0], -1.0, 0.0);
            launch(&mut twin, [-0.4, 0.1, 0.11], [-3.0, 0.0, 0.0]);
            called.extend(fouls_within(&mut twin, 70));
        }
        assert_eq!(called, fouls);
    }
}
