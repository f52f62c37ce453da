//! What our tactics use is open to a behaviour of one's own.

use std::sync::{Arc, Mutex};

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::{Behaviour, Intent, Scenario, Skills, Team, WeighedOptions, World};

use super::staging::{Staging, idle};

#[test]
fn the_learned_save_stops_a_shot_that_passes_a_standing_keeper() {
    let goals = |saves: bool| {
        let keeper = move |world: &World, skills: &mut Skills| match saves
            && world.ball().velocity().x() < -0.6
        {
            true => assert!(skills.save()),
            false => skills.stand(),
        };
        let mut scenario = Scenario::new(1);
        scenario.scripted(Left, 1, Pose::new(-14.1, 0.0, 0.0), keeper);
        scenario.place_ball(Vec2::new(-9.0, 0.0));
        scenario.run(2.0);
        scenario.roll_ball(Vec2::new(-9.0, 0.0), Vec2::new(-11.0, 1.0));
        scenario.run(4.0);
        scenario.goals(Right)
    };
    assert_eq!((goals(false), goals(true)), (1, 0));
}

#[test]
fn the_best_of_the_weighed_options_is_announced_to_a_team_mate() {
    let announcer = |_: &World, skills: &mut Skills| {
        let mut options = WeighedOptions::default();
        options.add("left", Vec2::new(6.0, 4.0), 0.3);
        options.add("right", Vec2::new(6.0, -4.0), 0.1);
        skills.announce_kick(options.best().unwrap().1);
        skills.show_options(&options);
    };
    let mut scenario = Scenario::new(1);
    let receiver = scenario.scripted(Left, 7, Pose::new(4.0, 3.0, 0.0), idle);
    scenario.scripted(Left, 9, Pose::new(-1.0, 0.0, 0.0), announcer);
    scenario.run(2.0);
    let mate = scenario.world(receiver).team_mates().next().unwrap();
    assert_eq!(mate.intent, Intent::OnBall);
    assert!(mate.kick_target.unwrap().distance(Vec2::new(6.0, 4.0)) < 0.5, "{mate:?}");
}

/// What number 2 hears, if numbers 3 and 4 each say these in one cycle, on top of our tactics.
fn heard_beside_the_radio(texts: &'static [&'static str]) -> Vec<String> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    let team = Team::default().with_wrapped_tactics(move |mut tactics| {
        let (log, mut cycle) = (log.clone(), 0);
        move |world: &World, skills: &mut Skills| {
            tactics.think(world, skills);
            cycle += 1;
            match world.unum().map_or(0, |unum| unum.get()) {
                2 => log.lock().unwrap().extend(world.heard().map(str::to_owned)),
                number @ (3 | 4) if cycle == 50 => {
                    texts
                        .iter()
                        .for_each(|it| skills.say(format!("{number}{it}").parse().unwrap()));
                }
                _ => {}
            }
        }
    });
    let mut scenario = Scenario::new(1);
    for number in 1..=11 {
        scenario.add(&team, number, Pose::new(-5.0, f64::from(number) - 6.0, 0.0));
    }
    scenario.run(4.0);
    let mut heard = heard.lock().unwrap().clone();
    heard.sort_by_key(|text| text.as_bytes()[0]);
    heard
}

#[test]
fn messages_arrive_in_their_order_beside_the_radio_and_only_the_oldest_of_too_many_are_dropped() {
    let both = |texts: &[&str]| {
        [3, 4].map(|number| Vec::from_iter(texts.iter().map(|it| format!("{number}{it}")))).concat()
    };
    const MIXED: &[&str] = &["a", "b", "nineteen-characters", "a"];
    assert_eq!(heard_beside_the_radio(MIXED), both(MIXED));
    const TOO_MANY: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    assert_eq!(heard_beside_the_radio(TOO_MANY), both(&TOO_MANY[2..]));
}
