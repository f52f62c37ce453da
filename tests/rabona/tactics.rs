//! Our team, in short scenarios.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{Phase, PlayMode, TrainerCommand};
use rabona::simulator::Settings;
use rabona::{Intent, Posture, Tactics};

use crate::scrimmage::{Scrimmage, idle, once};

fn has_scored(scrimmage: &Scrimmage) -> bool {
    scrimmage.twin.snapshot().score[Left] > 0
}

#[test]
fn a_player_who_is_alone_goes_for_goal_whatever_its_number() {
    for unum in [9, 1, 3] {
        let mut scrimmage = Scrimmage::new(unum.into());
        scrimmage.player(Left, unum, -3.0, 0.0);
        scrimmage.ball([1.0, 5.0], [0.0; 2]);
        assert!(scrimmage.until(60.0, has_scored), "number {unum}");
    }
}

#[test]
fn the_referee_moves_nobody_at_either_kick_off() {
    for side in [Left, Right] {
        let mut scrimmage = Scrimmage::lined_up(1);
        let before: Vec<_> = (0..22).map(|member| scrimmage.pose(member).position).collect();
        scrimmage.twin.apply(TrainerCommand::KickOff(Some(side)));
        scrimmage.run(0.1);
        assert!(
            before.iter().enumerate().all(|(member, place)| scrimmage
                .pose(member)
                .position
                .distance(*place)
                < 0.1)
        );
        assert!(scrimmage.until(10.0, |scrimmage| scrimmage.twin.mode() == PlayMode::PlayOn));
    }
}

#[test]
fn one_player_goes_to_the_ball_the_rest_spread_out_and_the_keeper_stays() {
    let mut scrimmage = Scrimmage::new(1);
    for unum in 1..=11 {
        let x = match unum {
            1 => -13.0,
            11 => -4.0,
            _ => -6.0,
        };
        scrimmage.player(Left, unum, x, f64::from(unum) - 6.0);
    }
    scrimmage.ball([6.0, 5.0], [0.0; 2]);
    scrimmage.run(3.0);
    let on_ball = scrimmage.world(0).team_mates().filter(|mate| mate.intent == Intent::OnBall);
    assert_eq!(on_ball.map(|mate| mate.unum.get()).collect::<Vec<_>>(), [11]);
    scrimmage.run(5.0);
    assert!(scrimmage.pose(0).position.distance(Vec2::new(-15.0, 0.0)) < 1.2);
    let depths = || (1..11).map(|member| scrimmage.pose(member).position.x());
    assert!(depths().any(|x| x < -7.0) && depths().filter(|&x| x > 0.0).count() >= 4);
}

#[test]
fn a_team_mate_takes_over_from_a_player_who_has_fallen() {
    let mut scrimmage = Scrimmage::new(1);
    let [first, second] =
        [(9, -4.0, 0.0), (10, -4.0, 1.5)].map(|(unum, x, y)| scrimmage.player(Left, unum, x, y));
    scrimmage.run(1.0);
    scrimmage.fell(first, -std::f64::consts::FRAC_PI_2);
    assert!(scrimmage.until(1.0, |scrimmage| scrimmage.world(first).posture() != Posture::Upright));
    assert!(scrimmage.until(10.0, |scrimmage| {
        scrimmage.ball_distance(first).min(scrimmage.ball_distance(second)) < 0.5
    }));
    assert!(scrimmage.ball_distance(second) < 0.5);
}

#[test]
fn every_set_play_is_taken_before_the_drop_ball_without_a_foul() {
    use Phase::*;
    for (phase, spot) in [
        (KickIn, [2.0, 9.95]),
        (CornerKick, [14.9, 5.5]),
        (GoalKick, [-14.0, 0.0]),
        (FreeKick, [-4.0, 3.0]),
        (DirectFreeKick, [5.0, -3.0]),
    ] {
        let mut scrimmage = Scrimmage::lined_up(2);
        scrimmage.mode(PlayMode::PlayOn);
        // Somebody must have touched the ball before the server places it.
        let toes = scrimmage.pose(13).from_local(Vec2::new(0.1, 0.055));
        scrimmage.ball([toes.x(), toes.y()], [0.0; 2]);
        scrimmage.run(0.1);
        scrimmage
            .place(6, Pose::facing(Vec2::new(spot[0], spot[1]) * 0.6, Vec2::new(spot[0], spot[1])));
        scrimmage.ball(spot, [0.0; 2]);
        scrimmage.run(0.04);
        scrimmage.mode(PlayMode::For(Left, phase));
        assert!(
            scrimmage.until(14.5, |scrimmage| scrimmage.twin.mode() == PlayMode::PlayOn),
            "{phase:?}"
        );
        assert_eq!(scrimmage.fouls, [], "{phase:?}");
        let is_double_touch =
            |scrimmage: &Scrimmage| scrimmage.twin.mode() == PlayMode::For(Right, FreeKick);
        assert!(!scrimmage.until(3.0, is_double_touch), "{phase:?}");
    }
}

#[test]
fn a_keeper_behind_or_inside_the_net_comes_round_in_time_for_its_goal_kick() {
    for [x, y] in [[-15.85, 0.1], [-15.85, -0.7], [-16.8, 0.8], [-15.3, -1.35], [-15.3, 0.7]] {
        let mut scrimmage = Scrimmage::new(1);
        let keeper = scrimmage.player(Left, 1, x, y);
        scrimmage.ball([-14.0, 0.0], [0.0; 2]);
        scrimmage.mode(PlayMode::For(Left, Phase::GoalKick));
        assert!(scrimmage.until(7.0, |scrimmage| scrimmage.ball_distance(keeper) < 0.4), "{x} {y}");
    }
}

#[test]
fn a_player_walks_round_either_goal_and_out_of_its_mouth() {
    for ([x, y], [to_x, to_y]) in [
        ([15.9, 0.2], [13.0, -1.0]),
        ([-15.9, -0.2], [-14.0, 3.0]),
        ([15.3, 1.4], [14.5, -3.0]),
        ([15.35, 0.6], [14.7, 4.0]),
    ] {
        let (mut scrimmage, place) = (Scrimmage::new(1), Vec2::new(to_x, to_y));
        let walker = once(move |skills| skills.go_to(Pose::facing(place, Vec2::zero())));
        let player = scrimmage.enter(Left, 9, None, Pose::new(x, y, 0.0), walker);
        let is_there =
            |scrimmage: &Scrimmage| scrimmage.pose(player).position.distance(place) < 0.3;
        assert!(scrimmage.until(9.0, is_there), "{x} {y}");
    }
}

#[test]
fn at_their_set_play_we_keep_our_distance() {
    let mut scrimmage = Scrimmage::new(1);
    let defender = scrimmage.player(Left, 4, -6.0, 1.0);
    scrimmage.mode(PlayMode::For(Right, Phase::FreeKick));
    assert!(!scrimmage.until(10.0, |scrimmage| scrimmage.ball_distance(defender) < 2.15));
    assert!(scrimmage.pose(defender).position.distance(Vec2::new(-2.35, 0.0)) < 0.3);
}

#[test]
fn every_play_mode_leaves_the_team_on_its_feet_and_game_over_stops_it() {
    let mut scrimmage = Scrimmage::new(1);
    (1..=4).for_each(|unum| _ = scrimmage.player(Left, unum, -6.0, 2.0 * f64::from(unum)));
    for mode in PlayMode::all().chain([PlayMode::GameOver]) {
        scrimmage.mode(mode);
        scrimmage.run(1.0);
    }
    scrimmage.run(4.0);
    assert!(scrimmage.members.iter().all(|member| member.agent.skills().is_done()
        && member.agent.world().posture() == Posture::Upright));
}

#[test]
fn a_player_walks_round_an_opponent_in_its_way() {
    let mut scrimmage = Scrimmage::new(1);
    let runner = scrimmage.player(Left, 9, -6.0, 0.0);
    let obstacle = scrimmage.enter(Right, 2, None, Pose::new(-3.0, 0.0, 0.0), idle);
    assert!(scrimmage.until(10.0, |scrimmage| {
        assert!(scrimmage.pose(runner).position.distance(scrimmage.pose(obstacle).position) > 0.3);
        scrimmage.ball_distance(runner) < 0.5
    }));
}

#[test]
fn the_keeper_stops_most_ground_shots() {
    let is_saved = |shot: &u32| {
        let mut scrimmage = Scrimmage::new((*shot).into());
        scrimmage.player(Left, 1, -14.3, 0.0);
        scrimmage.enter(
            Left,
            9,
            None,
            Pose::new(10.0, 8.0, 0.0),
            |_: &rabona::World, skills: &mut rabona::Skills| skills.report(Intent::Available),
        );
        let start = Vec2::<()>::new(-15.0, 0.0)
            + Vec2::from_angle(0.3 * f64::from(shot % 5) - 0.6) * (6.0 + f64::from(shot % 3) * 2.0);
        scrimmage.ball([start.x(), start.y()], [0.0; 2]);
        scrimmage.run(4.0);
        let way = Vec2::new(-15.0, 0.1 * f64::from(*shot) - 0.95) - start;
        // A rolling ball goes 0.7 m for each m/s, and this one would go 2 m past the line.
        let velocity = way.with_length((way.length() + 2.0) / 0.7);
        scrimmage.ball([start.x(), start.y()], [velocity.x(), velocity.y()]);
        !scrimmage.until(5.0, |scrimmage| scrimmage.twin.snapshot().score[Right] > 0)
    };
    let saves = (0..20).filter(is_saved).count();
    assert!(saves >= 14, "{saves} of 20");
}

#[test]
fn a_ball_beside_the_post_is_dug_out() {
    let is_dug_out = |&y: &f64| {
        let mut scrimmage = Scrimmage::new(1);
        scrimmage.player(Left, 9, 13.0, 0.0);
        scrimmage.ball([14.85, y], [0.0; 2]);
        scrimmage.until(10.0, |scrimmage| {
            scrimmage.twin.ball().xy().distance(Vec2::new(14.85, y)) > 0.25
        })
    };
    assert!([-1.4, -1.25, 1.2, 1.3].iter().all(is_dug_out));
}

#[test]
fn under_pressure_in_our_half_we_ask_for_pass_mode_and_clear_the_ball() {
    let mut scrimmage = Scrimmage::new(1);
    scrimmage.player(Left, 9, -9.0, 0.0);
    scrimmage.player(Left, 10, 2.0, 3.0);
    scrimmage.enter(Right, 2, None, Pose::new(-6.6, -0.6, 0.0), idle);
    scrimmage.ball([-8.0, 0.0], [0.0; 2]);
    let is_granted =
        |scrimmage: &Scrimmage| scrimmage.twin.mode() == PlayMode::For(Left, Phase::Pass);
    assert!(scrimmage.until(5.0, is_granted));
    assert!(scrimmage.until(7.0, |scrimmage| scrimmage.twin.ball().x() > -3.0));
}

#[test]
fn a_receiver_runs_to_meet_a_pass() {
    let mut scrimmage = Scrimmage::new(1);
    let receiver = scrimmage.player(Left, 10, 2.0, 4.0);
    scrimmage.ball([-6.0, 0.0], [0.0; 2]);
    scrimmage.run(0.6);
    scrimmage.ball([-6.0, 0.0], [12.0, 0.0]);
    assert!(scrimmage.until(4.5, |scrimmage| scrimmage.ball_distance(receiver) < 0.5));
    assert!(scrimmage.twin.ball().x() > 0.0, "it has not run after the ball's first place");
}

#[test]
fn a_back_marks_an_opponent_from_the_goal_side_and_nobody_crowds_the_box() {
    let mut scrimmage = Scrimmage::new(1);
    (1..=8).for_each(|unum| {
        _ = scrimmage.player(
            Left,
            unum,
            if unum == 1 { -14.0 } else { -8.0 },
            f64::from(unum) - 5.0,
        )
    });
    let forward = Vec2::new(-10.0, 2.5);
    scrimmage.enter(Right, 9, None, Pose { position: forward, heading: 0.0 }, idle);
    scrimmage.ball([-4.0, -6.0], [0.0; 2]);
    scrimmage.mode(PlayMode::For(Right, Phase::Offside));
    scrimmage.run(9.0);
    let marks = |member| {
        let place = scrimmage.pose(member).position;
        place.distance(forward) < 1.9 && place.x() < forward.x()
    };
    assert!((1..8).any(marks));
    assert_eq!(scrimmage.fouls, []);
}

#[test]
fn a_back_goes_round_our_box_to_its_place() {
    let mut scrimmage = Scrimmage::new(1);
    scrimmage.player(Left, 9, -13.0, 8.0);
    let back = scrimmage.player(Left, 5, -14.6, -4.0);
    scrimmage.ball([-14.0, 9.0], [0.0; 2]);
    scrimmage.mode(PlayMode::For(Right, Phase::Offside));
    assert!(scrimmage.until(12.0, |scrimmage| {
        let place = scrimmage.pose(back).position;
        assert!(!scrimmage.world(back).pitch().in_our_box(place), "{place:?}");
        place.y() > 3.5
    }));
}

#[test]
fn most_penalties_beat_our_own_keeper_who_never_leaves_the_box() {
    let is_scored = |&seed: &u64| {
        let mut settings = Settings::default();
        (settings.seed, settings.penalty_shootout) = (seed, true);
        let mut scrimmage = Scrimmage::with(settings);
        scrimmage.mode(PlayMode::BeforeKickOff);
        scrimmage.player(Left, 9, -3.0, 0.0);
        let keeper =
            scrimmage.enter(Right, 1, None, Pose::new(14.0, 0.0, 3.0), Tactics::penalty_keeper());
        scrimmage.run(2.0);
        scrimmage.twin.apply(TrainerCommand::KickOff(Some(Left)));
        scrimmage.until(40.0, |scrimmage| {
            assert!(scrimmage.pose(keeper).position.x() > 13.2);
            has_scored(scrimmage)
        })
    };
    assert!([1, 2, 3, 4, 5].iter().filter(|seed| is_scored(seed)).count() >= 3);
}
