//! Both formats of the penalty shoot-out.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{PlayMode, Side};
use rabona::simulator::Rules;
use rabona::{Scenario, Tactics};

use super::staging::{Staging, idle, settings, stock};

fn shoot_out(seed: u64, rules: Rules) -> Scenario {
    let mut settings = settings(seed, rules);
    settings.penalty_shootout = true;
    let mut scenario = Scenario::with_settings(settings);
    scenario.set_mode(PlayMode::BeforeKickOff);
    scenario
}

#[test]
fn most_penalties_beat_our_own_keeper_who_never_leaves_the_box() {
    let is_scored = |&seed: &u64| {
        let mut scenario = shoot_out(seed, Rules::V0_7_3);
        scenario.player(Left, 9, -3.0, 0.0);
        let keeper =
            scenario.scripted(Right, 1, Pose::new(14.0, 0.0, 3.0), Tactics::penalty_keeper());
        scenario.run(2.0);
        scenario.kick_off(Left);
        scenario.run_until(40.0, |scenario| {
            assert!(scenario.position(keeper).x() > 13.2);
            scenario.goals(Left) > 0
        })
    };
    assert!([1, 2, 3, 4, 5].iter().filter(|seed| is_scored(seed)).count() >= 3);
}

#[test]
fn a_kicker_who_sprints_to_the_spot_scores_9_in_10_past_a_standing_keeper() {
    let is_scored = |&seed: &u64| {
        let mut scenario = shoot_out(seed, Rules::V0_7_8);
        scenario.player(Left, 9, -3.0, 0.0);
        scenario.scripted(Right, 1, Pose::new(14.2, 0.0, 3.0), idle);
        scenario.run(2.0);
        scenario.kick_off(Left);
        scenario.run_until(12.0, |scenario| scenario.goals(Left) > 0)
    };
    let goals = (0..100).filter(is_scored).count();
    assert!(goals >= 90, "{goals} of 100");
}

/// All four players of the shoot-out since 2023. The keepers are players 0 and 2.
fn four_players(mut add: impl FnMut(&mut Scenario, Side, u8, Pose<Field>)) -> Scenario {
    let mut scenario = shoot_out(1, Rules::V0_7_8);
    for (side, number, x) in [(Left, 1, -14.2), (Left, 9, -3.0), (Right, 1, 14.2), (Right, 9, 3.0)]
    {
        add(&mut scenario, side, number, Pose::new(x, 0.0, side.view_heading(0.0)));
    }
    scenario.run(2.0);
    scenario.kick_off(Left);
    scenario
}

#[test]
fn with_four_players_on_the_pitch_both_kickers_score_every_round_past_a_standing_keeper() {
    let mut scenario = four_players(|scenario, side, number, pose| match number {
        1 => _ = scenario.scripted(side, number, pose, idle),
        _ => _ = scenario.scripted(side, number, pose, Tactics::shoot_out()),
    });
    let mut turns = 1;
    let mut last_mode = scenario.twin().mode();
    scenario.run_until(120.0, |scenario| {
        let mode = scenario.twin().mode();
        turns += u32::from(last_mode.allows_beam() && !mode.allows_beam());
        last_mode = mode;
        turns > 6
    });
    assert_eq!((scenario.goals(Left), scenario.goals(Right)), (3, 3));
}

#[test]
fn our_keepers_stop_8_of_10_rolling_penalties_and_stay_in_their_boxes() {
    let mut scenario = four_players(|scenario, side, number, pose| match number {
        1 => _ = scenario.scripted(side, number, pose, Tactics::shoot_out()),
        _ => _ = scenario.scripted(side, number, pose, idle),
    });
    for (y, side) in [0.8, -0.8, 0.6, -0.6, 0.3].into_iter().flat_map(|y| [(y, Left), (y, Right)]) {
        let (sign, keeper) = (side.attack_sign(), if side == Left { 2 } else { 0 });
        assert!(scenario.run_until(30.0, |it| !it.twin().mode().allows_beam()));
        scenario.run(2.0);
        let (spot, goal) = (Vec2::new(9.0 * sign, 0.0), Vec2::new(15.0 * sign, y));
        assert!(scenario.ball().distance(spot) < 0.1, "it is the turn of {side}");
        scenario.roll_ball(spot, (goal - spot).with_length(11.0));
        assert!(scenario.run_until(30.0, |scenario| {
            assert!(scenario.position(keeper).x() * sign > 13.2);
            scenario.twin().mode().allows_beam()
        }));
    }
    assert!(scenario.goals(Left) + scenario.goals(Right) <= 2);
}

#[test]
fn an_ordinary_player_shoots_a_penalty_even_with_a_team_mate_on_the_pitch() {
    let mut scenario = four_players(|scenario, side, number, pose| match (side, number) {
        (Left, _) => _ = scenario.add(&stock(side), number, pose),
        _ => _ = scenario.scripted(side, number, pose, idle),
    });
    assert!(scenario.run_until(25.0, |scenario| scenario.goals(Left) > 0));
}
