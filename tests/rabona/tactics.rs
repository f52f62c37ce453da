//! Our team, in short scenarios.

mod interception;
mod kicking;
mod own_behaviours;
mod set_plays;
mod shoot_out;
pub mod staging;
mod team_file;
mod team_policy;
mod values;

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{Phase, PlayMode};
use rabona::simulator::Rules;
use rabona::{Intent, Posture, Scenario, Skills, World};
use staging::{Staging, idle, lined_up, once, settings, stock, team_file};

fn has_scored(scenario: &Scenario) -> bool {
    scenario.goals(Left) > 0
}

#[test]
fn a_player_who_is_alone_goes_for_goal_whatever_its_number() {
    for (number, rules) in
        [(9, Rules::V0_7_3), (1, Rules::V0_7_3), (3, Rules::V0_7_3), (9, Rules::V0_7_8)]
    {
        let mut scenario = Scenario::with_settings(settings(number.into(), rules));
        scenario.player(Left, number, -3.0, 0.0);
        scenario.place_ball(Vec2::new(1.0, 5.0));
        assert!(scenario.run_until(60.0, has_scored), "number {number}, {rules:?}");
    }
}

#[test]
fn the_referee_moves_nobody_at_either_kick_off() {
    for side in [Left, Right] {
        let mut scenario = lined_up(&stock(Left), 1);
        let before: Vec<_> = (0..22).map(|player| scenario.position(player)).collect();
        scenario.kick_off(side);
        scenario.run(0.1);
        assert!(
            before
                .iter()
                .enumerate()
                .all(|(player, place)| scenario.position(player).distance(*place) < 0.1)
        );
        assert!(scenario.run_until(10.0, |scenario| scenario.twin().mode() == PlayMode::PlayOn));
    }
}

#[test]
fn after_our_kick_off_nobody_shoots_from_inside_the_circle() {
    let scores = |&seed: &u64| {
        let mut scenario = Scenario::new(seed);
        let taker = scenario.scripted(Left, 2, Pose::new(-0.5, -1.0, 0.0), idle);
        scenario.player(Left, 9, -2.2, 0.5);
        scenario.scripted(Right, 2, Pose::new(3.0, -8.0, 0.0), idle);
        scenario.kick_off(Left);
        scenario.run(0.5);
        // The taker only taps the ball, which leaves the striker a clear shot at an empty goal.
        let toes = scenario.torso(taker).on_ground().from_local(Vec2::new(0.1, 0.055));
        scenario.place_ball(toes);
        assert!(scenario.run_until(0.1, |it| it.twin().mode() == PlayMode::PlayOn));
        scenario.place_ball(Vec2::new(1.0, 0.5));
        scenario.run_until(20.0, |it| it.twin().mode() != PlayMode::PlayOn);
        let ball = scenario.twin().ball();
        let is_in_goal = ball.x() > 14.9 && ball.y().abs() < 1.05 && ball.z() < 0.8;
        assert!(has_scored(&scenario) || !is_in_goal, "seed {seed}: a goal was disallowed");
        has_scored(&scenario)
    };
    assert!((1..=6).filter(scores).count() >= 4);
}

#[test]
fn one_player_goes_to_the_ball_the_rest_spread_out_and_the_keeper_stays() {
    // From x = -6, numbers 10 and 11 are within 4 cm of the same distance from the ball.
    for (x_of_11, nearest) in [(-6.0, 10..=11), (-4.0, 11..=11)] {
        let (mut scenario, spot) = (Scenario::new(1), Vec2::new(6.0, 5.0));
        for number in 1..=11 {
            let x = match number {
                1 => -13.0,
                11 => x_of_11,
                _ => -6.0,
            };
            scenario.player(Left, number, x, f64::from(number) - 6.0);
        }
        scenario.place_ball(spot);
        scenario.run(3.0);
        let mates = scenario.world(0).team_mates();
        let on_ball: Vec<_> = mates.filter(|mate| mate.intent == Intent::OnBall).collect();
        assert!(matches!(on_ball[..], [only] if nearest.contains(&only.unum.get())), "{on_ball:?}");
        // After a goal, everybody would beam home.
        scenario.run_until(5.0, |scenario| scenario.ball().x() > 14.0);
        assert!(scenario.position(0).distance(Vec2::new(-15.0, 0.0)) < 1.2);
        let depths = || (1..11).map(|player| scenario.position(player).x());
        assert!(depths().any(|x| x < -7.0) && depths().filter(|&x| x > 0.0).count() >= 4);
    }
}

#[test]
fn a_team_mate_takes_over_from_a_player_who_has_fallen() {
    let mut scenario = Scenario::new(1);
    let [first, second] =
        [(9, -4.0, 0.0), (10, -4.0, 1.5)].map(|(number, x, y)| scenario.player(Left, number, x, y));
    scenario.run(1.0);
    scenario.knock_over(first, -std::f64::consts::FRAC_PI_2);
    assert!(
        scenario.run_until(1.0, |scenario| scenario.world(first).posture() != Posture::Upright)
    );
    assert!(scenario.run_until(10.0, |scenario| {
        scenario.ball_distance(first).min(scenario.ball_distance(second)) < 0.5
    }));
    assert!(scenario.ball_distance(second) < 0.5);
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
        let mut scenario = lined_up(&stock(Left), 2);
        scenario.set_mode(PlayMode::PlayOn);
        // Somebody must have touched the ball before the server places it.
        let toes = scenario.torso(13).on_ground().from_local(Vec2::new(0.1, 0.055));
        scenario.place_ball(toes);
        scenario.run(0.1);
        scenario
            .place(6, Pose::facing(Vec2::new(spot[0], spot[1]) * 0.6, Vec2::new(spot[0], spot[1])));
        scenario.place_ball(Vec2::new(spot[0], spot[1]));
        scenario.run(0.04);
        scenario.set_mode(PlayMode::For(Left, phase));
        assert!(
            scenario.run_until(14.5, |scenario| scenario.twin().mode() == PlayMode::PlayOn),
            "{phase:?}"
        );
        assert_eq!(scenario.fouls(), [], "{phase:?}");
        let is_double_touch =
            |scenario: &Scenario| scenario.twin().mode() == PlayMode::For(Right, FreeKick);
        assert!(!scenario.run_until(3.0, is_double_touch), "{phase:?}");
    }
}

#[test]
fn a_keeper_behind_or_inside_the_net_comes_round_in_time_for_its_goal_kick() {
    for [x, y] in [[-15.85, 0.1], [-15.85, -0.7], [-16.8, 0.8], [-15.3, -1.35], [-15.3, 0.7]] {
        let mut scenario = Scenario::new(1);
        let keeper = scenario.player(Left, 1, x, y);
        scenario.place_ball(Vec2::new(-14.0, 0.0));
        scenario.set_mode(PlayMode::For(Left, Phase::GoalKick));
        assert!(
            scenario.run_until(7.0, |scenario| scenario.ball_distance(keeper) < 0.4),
            "{x} {y}"
        );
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
        let (mut scenario, place) = (Scenario::new(1), Vec2::new(to_x, to_y));
        let walker = once(move |skills| skills.go_to(Pose::facing(place, Vec2::zero())));
        let player = scenario.scripted(Left, 9, Pose::new(x, y, 0.0), walker);
        let is_there = |scenario: &Scenario| scenario.position(player).distance(place) < 0.3;
        assert!(scenario.run_until(9.0, is_there), "{x} {y}");
    }
}

#[test]
fn at_their_set_play_we_keep_our_distance() {
    let mut scenario = Scenario::new(1);
    let defender = scenario.player(Left, 4, -6.0, 1.0);
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    assert!(!scenario.run_until(10.0, |scenario| scenario.ball_distance(defender) < 2.15));
    assert!(scenario.position(defender).distance(Vec2::new(-2.35, 0.0)) < 0.3);
}

#[test]
fn at_their_set_play_a_forward_goes_round_the_circle_to_its_place() {
    let mut scenario = Scenario::new(1);
    scenario.player(Left, 2, -3.0, 0.0);
    scenario.player(Left, 3, -4.0, 1.0);
    scenario.player(Left, 4, -5.0, -0.5);
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    assert!(scenario.run_until(10.0, |scenario| {
        assert!((0..3).all(|player| scenario.ball_distance(player) > 2.0));
        (0..3).any(|player| scenario.position(player).x() > 6.0)
    }));
}

#[test]
fn every_play_mode_leaves_the_team_on_its_feet_and_game_over_stops_it() {
    let mut scenario = Scenario::new(1);
    (1..=4).for_each(|number| _ = scenario.player(Left, number, -6.0, 2.0 * f64::from(number)));
    let has_fallen = |scenario: &Scenario| (0..4).any(|player| !scenario.is_on_its_feet(player));
    for mode in PlayMode::all().chain([PlayMode::GameOver]) {
        scenario.set_mode(mode);
        assert!(!scenario.run_until(1.0, has_fallen), "{mode:?}");
    }
    assert!(!scenario.run_until(4.0, has_fallen));
    assert!((0..4).all(|player| scenario.skills(player).is_done()));
}

#[test]
fn a_player_walks_round_an_opponent_in_its_way() {
    let mut scenario = Scenario::new(1);
    let runner = scenario.player(Left, 9, -6.0, 0.0);
    let obstacle = scenario.scripted(Right, 2, Pose::new(-3.0, 0.0, 0.0), idle);
    assert!(scenario.run_until(10.0, |scenario| {
        assert!(scenario.position(runner).distance(scenario.position(obstacle)) > 0.3);
        scenario.ball_distance(runner) < 0.5
    }));
}

#[test]
fn a_player_who_backs_off_sees_an_opponent_right_behind_it() {
    for seed in 1..=5 {
        let mut scenario = Scenario::new(seed);
        let place = Pose::new(-5.2, 0.0, 0.0);
        let back_off = move |_: &World, skills: &mut Skills| skills.go_to(place);
        let player = scenario.scripted(Left, 9, Pose::new(-3.0, 0.0, 0.0), back_off);
        let obstacle = scenario.scripted(Right, 2, Pose::new(-4.3, 0.0, 0.0), idle);
        assert!(scenario.run_until(8.0, |scenario| {
            assert!(scenario.position(player).distance(scenario.position(obstacle)) > 0.35);
            scenario.position(player).distance(place.position) < 0.2
        }));
    }
}

#[test]
fn the_keeper_stops_most_ground_shots() {
    let is_saved = |shot: &u32| {
        let mut scenario = Scenario::new((*shot).into());
        scenario.player(Left, 1, -14.3, 0.0);
        scenario.scripted(
            Left,
            9,
            Pose::new(10.0, 8.0, 0.0),
            |_: &rabona::World, skills: &mut rabona::Skills| skills.report(Intent::Available),
        );
        let start = Vec2::<Field>::new(-15.0, 0.0)
            + Vec2::from_angle(0.3 * f64::from(shot % 5) - 0.6) * (6.0 + f64::from(shot % 3) * 2.0);
        scenario.place_ball(start);
        scenario.run(4.0);
        let way = Vec2::new(-15.0, 0.1 * f64::from(*shot) - 0.95) - start;
        // A rolling ball goes 0.7 m for each m/s, and this one would go 2 m past the line.
        let velocity = way.with_length((way.length() + 2.0) / 0.7);
        scenario.roll_ball(start, velocity);
        !scenario.run_until(5.0, |scenario| scenario.goals(Right) > 0)
    };
    let saves = (0..20).filter(is_saved).count();
    assert!(saves >= 14, "{saves} of 20");
}

#[test]
fn a_ball_beside_the_post_is_dug_out() {
    let is_dug_out = |&y: &f64| {
        let mut scenario = Scenario::new(1);
        scenario.player(Left, 9, 13.0, 0.0);
        scenario.place_ball(Vec2::new(14.85, y));
        scenario.run_until(10.0, |scenario| scenario.ball().distance(Vec2::new(14.85, y)) > 0.25)
    };
    assert!([-1.4, -1.25, 1.2, 1.3].iter().all(is_dug_out));
}

#[test]
fn under_pressure_in_our_half_we_ask_for_pass_mode_and_clear_the_ball() {
    let mut scenario = Scenario::new(1);
    scenario.player(Left, 9, -9.0, 0.0);
    scenario.player(Left, 10, 2.0, 3.0);
    scenario.scripted(Right, 2, Pose::new(-6.6, -0.6, 0.0), idle);
    scenario.place_ball(Vec2::new(-8.0, 0.0));
    let is_granted =
        |scenario: &Scenario| scenario.twin().mode() == PlayMode::For(Left, Phase::Pass);
    assert!(scenario.run_until(5.0, is_granted));
    assert!(scenario.run_until(7.0, |scenario| scenario.ball().x() > -3.0));
}

#[test]
fn a_receiver_runs_to_meet_a_pass() {
    let mut scenario = Scenario::new(1);
    let receiver = scenario.player(Left, 10, 2.0, 4.0);
    scenario.place_ball(Vec2::new(-6.0, 0.0));
    scenario.run(0.6);
    scenario.roll_ball(Vec2::new(-6.0, 0.0), Vec2::new(12.0, 0.0));
    assert!(scenario.run_until(4.5, |scenario| scenario.ball_distance(receiver) < 0.5));
    assert!(scenario.ball().x() > 0.0, "it has not run after the ball's first place");
}

#[test]
fn a_ball_that_still_rolls_is_shot_at_the_first_touch() {
    let is_first_time_shot = |&seed: &u64| {
        let mut scenario = Scenario::new(seed);
        let striker = scenario.player(Left, 9, 6.5, 0.0);
        scenario.scripted(Right, 1, Pose::new(14.6, 3.0, 3.0), idle);
        scenario.place_ball(Vec2::new(8.5, 3.0));
        scenario.run(0.7);
        scenario.roll_ball(Vec2::new(8.5, 3.0), Vec2::new(0.0, -4.5));
        scenario.run_until(4.0, |scenario| scenario.skills(striker).is_kicking())
            && scenario.twin().ball_velocity().y() < -0.2
            && scenario.run_until(3.0, has_scored)
    };
    let goals = (0..10).filter(is_first_time_shot).count();
    assert!(goals >= 7, "{goals} of 10");
    let goals = goals + (10..30).filter(is_first_time_shot).count();
    assert!(goals >= 21, "{goals} of 30");
}

#[test]
fn a_receiver_sets_off_for_an_announced_pass_before_it_is_kicked() {
    // Both teams announce their kicks, as that also changes which kick is chosen.
    let distance_to_go = |receiving_range: f64| {
        // With no opponent on the pitch, it would rather dribble. A forward who always sprints would
        // be on its way there anyway.
        let team = team_file(&format!(
            "[tactics.attack]\ndribble_cost = 0.2\nannouncing_distance = 4\n\
             [tactics.support]\nsprint_distance = 6\nreceiving_range = {receiving_range}"
        ));
        let mut scenario = Scenario::new(1);
        for (number, x, y) in [(9, -14.0, 3.0), (10, -12.0, -1.0), (11, 2.0, 0.0)] {
            scenario.add(&team, number, Pose::new(x, y, 0.0));
        }
        scenario.place_ball(Vec2::new(-11.0, 4.0));
        assert!(scenario.run_until(8.0, |scenario| scenario.twin().ball_velocity().x() > 5.0));
        let start = scenario.position(2);
        scenario.run(0.3);
        start.distance(scenario.world(0).ball().destination())
    };
    let (told, untold) = (distance_to_go(12.0), distance_to_go(0.0));
    assert!(told < untold, "{told} m from the end of the pass, and else {untold}");
}

#[test]
fn nobody_chases_a_ball_that_will_be_out_before_it_can_be_reached() {
    let mut settings = settings(1, Rules::default());
    settings.referee = false;
    let mut scenario = Scenario::with_settings(settings);
    let player = scenario.player(Left, 9, -2.0, 5.0);
    scenario.place_ball(Vec2::new(1.0, 7.0));
    scenario.run(0.7);
    scenario.roll_ball(Vec2::new(1.0, 7.0), Vec2::new(1.0, 6.5));
    assert!(!scenario.run_until(6.0, |scenario| scenario.position(player).y() > 9.7));
    assert!(scenario.ball().y() > 10.5 && scenario.position(player).y() > 8.0);
}

#[test]
fn a_back_marks_an_opponent_from_the_goal_side_and_nobody_crowds_the_box() {
    let mut scenario = Scenario::new(1);
    (1..=8).for_each(|number| {
        _ = scenario.player(
            Left,
            number,
            if number == 1 { -14.0 } else { -8.0 },
            f64::from(number) - 5.0,
        )
    });
    let forward = Vec2::new(-10.0, 2.5);
    scenario.scripted(Right, 9, Pose { position: forward, heading: 0.0 }, idle);
    scenario.place_ball(Vec2::new(-4.0, -6.0));
    scenario.set_mode(PlayMode::For(Right, Phase::Offside));
    scenario.run(9.0);
    let marks = |player| {
        let place = scenario.position(player);
        place.distance(forward) < 1.9 && place.x() < forward.x()
    };
    assert!((1..8).any(marks));
    assert_eq!(scenario.fouls(), []);
}

#[test]
fn a_back_goes_round_our_box_to_its_place() {
    let mut scenario = Scenario::new(1);
    scenario.player(Left, 9, -13.0, 8.0);
    let back = scenario.player(Left, 5, -14.6, -4.0);
    scenario.place_ball(Vec2::new(-14.0, 9.0));
    scenario.set_mode(PlayMode::For(Right, Phase::Offside));
    assert!(scenario.run_until(12.0, |scenario| {
        let place = scenario.position(back);
        assert!(!scenario.world(back).pitch().in_our_box(place), "{place:?}");
        place.y() > 3.5
    }));
}

/// Where numbers 2 to 8 stand while the opponents have a free kick at the centre spot.
fn places_at_their_free_kick(tactics: &str) -> Vec<Vec2<Field>> {
    let (team, mut scenario) = (team_file(&format!("[tactics]\n{tactics}")), Scenario::new(1));
    for number in 2..=8 {
        scenario.add(&team, number, Pose::new(-7.0, 1.5 * f64::from(number - 2) - 4.5, 0.0));
    }
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    scenario.run(12.0);
    (0..7).map(|player| scenario.position(player)).collect()
}

#[test]
fn a_coach_can_have_the_team_defend_deeper_or_press_harder() {
    let [usual, deep, pressing] =
        ["", "defence_depth = 2", "pressing = 2"].map(places_at_their_free_kick);
    let last_line = |places: &[Vec2<Field>]| places.iter().map(|it| it.x()).fold(0.0, f64::min);
    assert!(last_line(&deep) < last_line(&usual) - 1.5, "{usual:?} {deep:?}");
    let near_ball = |places: &[Vec2<Field>]| {
        places.iter().filter(|place| place.x() < 0.0 && place.length() < 5.0).count()
    };
    assert!(near_ball(&pressing) > near_ball(&usual), "{usual:?} {pressing:?}");
}

#[test]
fn a_coach_can_have_the_team_shoot_earlier() {
    let shots = |tactics: &str| {
        let team = team_file(&format!("[tactics]\n{tactics}"));
        let shoots = |&y: &f64| {
            let mut scenario = Scenario::new(1);
            scenario.add(&team, 9, Pose::new(0.0, y, 0.0));
            scenario.add(&team.clone().with_behaviour(idle), 10, Pose::new(9.0, 2.0 * y, 0.0));
            // A shot at an empty goal is worth taking with any bonus.
            scenario.scripted(Right, 1, Pose::new(14.6, 2.0, 3.0), idle);
            scenario.place_ball(Vec2::new(1.5, y));
            let is_kicking = |scenario: &Scenario| scenario.skills(0).is_kicking();
            assert!(scenario.run_until(3.0, is_kicking));
            assert!(scenario.run_until(1.0, |scenario| !is_kicking(scenario)));
            // A goal from a second kick is no early shot.
            scenario.run_until(3.0, |scenario| is_kicking(scenario) || scenario.ball().x() > 14.9);
            scenario.ball().x() > 14.9
        };
        [-3.0, 2.0, 4.0].iter().filter(|y| shoots(y)).count()
    };
    assert!(shots("shot_bonus = 1") > shots("shot_bonus = -0.5"));
}
