//! What our tactics use is open to a behaviour of one's own.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::{Intent, Scenario, Skills, WeighedOptions, World};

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
