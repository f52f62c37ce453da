//! What a T1 believes, beside the truth.

use std::f64::consts::PI;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rabona::kinematics::{Pose, Vec2, wrap_angle};
use rabona::protocol::Side::{Left, Right};
use rabona::simulator::Simulator;
use rabona::{Intent, Skills, World};

use super::{scenario, team};
use crate::tactics::staging::idle;

#[test]
fn either_team_finds_itself_the_ball_and_the_other_in_its_own_frame() {
    let mut scenario = scenario();
    scenario.add(&team(Left).with_behaviour(idle), 3, Pose::new(4.0, 5.0, 0.2));
    scenario.add(&team(Right).with_behaviour(idle), 6, Pose::new(20.0, 7.0, PI));
    scenario.place_ball(Vec2::new(12.0, 8.0));
    scenario.run(1.5);
    for (player, side, number) in [(0, Left, 3), (1, Right, 6)] {
        let (world, truth) = (scenario.world(player), scenario.torso(player).on_ground());
        assert_eq!((world.game().side(), world.unum().unwrap().get()), (side, number));
        assert!(world.pose().position.distance(side.view(truth.position)) < 0.01);
        assert!(wrap_angle(world.pose().heading - side.view_heading(truth.heading)).abs() < 0.01);
        assert!(world.ball().position().distance(side.view(Vec2::new(12.0, 8.0))) < 0.05);
        let (seen, other) = (world.opponents().next().unwrap(), scenario.torso(1 - player));
        assert!(seen.position.distance(side.view(other.origin().xy())) < 0.2 && !seen.is_down);
    }
}

#[test]
fn it_foresees_where_a_ball_will_stop() {
    for speed in [2.0, 5.0, 10.0] {
        let (mut scenario, start) = (scenario(), Vec2::new(-10.0, 0.0));
        scenario.add(&team(Left).with_behaviour(idle), 3, Pose::new(-14.0, 2.0, 0.0));
        scenario.place_ball(start);
        scenario.run(1.0);
        scenario.roll_ball(start, Vec2::new(speed, 0.0));
        scenario.run(1.0);
        let ball = scenario.world(0).ball();
        let (foreseen, end_of_path) = (ball.destination(), ball.path().last().unwrap().xy());
        scenario.run(14.0);
        let end = scenario.twin().ball().xy();
        let tolerance = 0.1 * end.distance(start);
        assert!(foreseen.distance(end) < tolerance, "{speed}: {foreseen:?} for {end:?}");
        assert!(foreseen.distance(end_of_path) < tolerance / 3.0, "{foreseen:?}, {end_of_path:?}");
    }
}

#[test]
fn the_radio_tells_of_an_unseen_team_mate_and_ball_but_not_of_opponents() {
    let reporting = |_: &World, skills: &mut Skills| skills.report(Intent::OnBall);
    let staring = |_: &World, skills: &mut Skills| skills.look_at(Vec2::new(-27.0, 0.0));
    let mut scenario = scenario();
    scenario.add(&team(Left).with_behaviour(staring), 2, Pose::new(-20.0, 0.0, PI));
    scenario.add(&team(Left).with_behaviour(reporting), 7, Pose::new(22.0, 16.0, 0.0));
    scenario.add(&team(Right).with_behaviour(reporting), 5, Pose::new(6.0, 2.0, 0.0));
    scenario.place_ball(Vec2::new(26.0, 17.0));
    scenario.run(2.0);
    let world = scenario.world(0);
    let [mate] = world.team_mates().collect::<Vec<_>>()[..] else { panic!("one has spoken") };
    assert_eq!((mate.unum.get(), mate.intent), (7, Intent::OnBall));
    assert!(mate.position.distance(Vec2::new(22.0, 16.0)) < 0.2 && mate.age < 0.35, "{mate:?}");
    assert!(world.ball().position().distance(Vec2::new(26.0, 17.0)) < 0.1);
    assert_eq!(world.opponents().count(), 0);
}

#[test]
fn twenty_characters_reach_team_mates_and_no_opponent() {
    const TEXT: &str = "here:-12.3,4.5,go!!!";
    let speaker = |_: &World, skills: &mut Skills| skills.say(TEXT.parse().unwrap());
    let counts = [(); 2].map(|()| Arc::new(AtomicU32::new(0)));
    let [mate, opponent] = counts.clone().map(|count| {
        move |world: &World, _: &mut Skills| {
            if let Some(text) = world.heard() {
                assert_eq!(text, TEXT);
                count.fetch_add(1, Relaxed);
            }
        }
    });
    let mut scenario = scenario();
    scenario.add(&team(Left).with_behaviour(speaker), 7, Pose::new(0.0, 3.0, 0.0));
    scenario.add(&team(Left).with_behaviour(mate), 2, Pose::new(-20.0, 0.0, 0.0));
    scenario.add(&team(Right).with_behaviour(opponent), 2, Pose::new(3.0, 3.0, 0.0));
    scenario.run(1.0);
    // Three pieces take three cycles, so a second has room for sixteen.
    let [mate, opponent] = counts.map(|count| count.load(Relaxed));
    assert!((15..=16).contains(&mate) && opponent == 0, "{mate}, {opponent}");
}
