//! What agents believe, beside the truth.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona::kinematics::{BodySide, Joint, Joints, Pose, RobotType, Vec2, Vec3, wrap_angle};
use rabona::protocol::simspark::Percept;
use rabona::protocol::{CYCLE, FoulKind, Phase, PlayMode, Side, TrainerCommand};
use rabona::simulator::Rules;
use rabona::{Behaviour, Intent, Lying, Play, Posture, Scenario, Skills, Twist, World};

use crate::tactics::staging::{Staging, idle, settings, stock};

/// A robot of type 0 alone on the pitch.
fn solo(behaviour: impl Behaviour + Clone + Send + Sync + 'static, x: f64) -> Scenario {
    let mut scenario = Scenario::new(1);
    let team = stock(Side::Left).with_behaviour(behaviour).with_line_up([RobotType::default(); 11]);
    scenario.add(&team, 9, Pose::new(x, 0.0, 0.0));
    scenario
}

fn walking_in_circles(_: &World, skills: &mut Skills) {
    skills.walk(Twist::new(0.8, 0.0, 0.6));
}

#[test]
fn a_walking_robot_knows_its_pose_to_a_centimetre_in_its_teams_frame_at_either_vision_rate() {
    for rules in [Rules::V0_7_3, Rules::V0_7_8] {
        let mut scenario = Scenario::with_settings(settings(1, rules));
        scenario.scripted(Side::Left, 2, Pose::new(-9.0, -6.0, 1.0), walking_in_circles);
        scenario.scripted(Side::Right, 9, Pose::new(8.0, 4.0, 2.0), walking_in_circles);
        scenario.run(1.0);
        let mut errors = Vec::new();
        for _ in 0..500 {
            let truths = [0, 1].map(|player| scenario.torso(player));
            scenario.run(CYCLE);
            for (player, truth) in truths.into_iter().enumerate() {
                let (belief, side) = (scenario.world(player).torso(), scenario.id(player).side);
                errors.push(side.view(belief.origin()).distance(truth.origin()));
                let heading = side.view_heading(belief.heading());
                assert!(wrap_angle(heading - truth.heading()).abs() < 0.01);
            }
        }
        errors.sort_by(f64::total_cmp);
        let (median, p95) = (errors[500], errors[950]);
        assert!(median < 0.01 && p95 < 0.03, "{rules:?}: {median} and {p95}");
    }
}

#[test]
fn the_balls_destination_is_the_end_of_its_path() {
    for rise in [0.0, 5.0] {
        let mut scenario = solo(idle, -6.0);
        scenario.run(1.0);
        let (position, velocity) = (Vec3::new(-3.0, 0.0, 0.042), Vec3::new(7.0, 1.0, rise));
        let kick = TrainerCommand::MoveBall { position: Some(position), velocity: Some(velocity) };
        scenario.twin_mut().apply(kick);
        scenario.run_until(8.0, |scenario| {
            let ball = scenario.world(0).ball();
            assert!(ball.destination().distance(ball.path().last().unwrap().xy()) < 0.02);
            false
        });
    }
}

#[test]
fn a_player_is_told_of_its_own_fouls() {
    let mut agent = rabona::Team::default().agent(RobotType::default());
    let mut perceive = |text: &str| {
        agent.perceive(&Percept::parse(text.as_bytes()).unwrap());
        agent.world().game().last_foul().map(|foul| (foul.kind, foul.age))
    };
    assert_eq!(perceive("(time (now 1))"), None);
    assert_eq!(perceive("(time (now 1.02))(foul 8)"), Some((FoulKind::BallHolding, 0.0)));
    // The server repeats a removal's foul in every cycle of it.
    assert_eq!(perceive("(time (now 1.04))(foul 8)"), Some((FoulKind::BallHolding, CYCLE)));
    assert_eq!(perceive("(time (now 1.06))"), Some((FoulKind::BallHolding, 2.0 * CYCLE)));
    assert_eq!(perceive("(time (now 1.08))(foul 8)"), Some((FoulKind::BallHolding, 0.0)));
}

#[test]
fn a_robot_that_is_moved_finds_itself_within_a_second() {
    let mut scenario = solo(idle, -5.0);
    for pose in [
        Pose::new(10.0, 7.0, 2.5),
        Pose::new(-2.4, -10.5, -1.0),
        Pose::new(-14.0, 0.0, PI),
        Pose::new(-13.5, 0.3, PI),
    ] {
        scenario.run(1.0);
        scenario.place(0, pose);
        scenario.run(1.0);
        assert!(
            scenario.world(0).pose().position.distance(scenario.position(0)) < 0.05,
            "{pose:?}"
        );
    }
}

#[test]
fn a_rolling_ball_is_predicted_to_where_it_stops_and_can_be_intercepted() {
    let mut scenario = solo(idle, -2.0);
    scenario.place_ball(Vec2::new(2.0, -1.0));
    scenario.run(1.0);
    scenario.roll_ball(Vec2::new(2.0, -1.0), Vec2::new(-6.0, 2.5));
    scenario.run(0.4);
    let world = scenario.world(0).clone();
    assert!(world.ball().velocity().distance(scenario.twin().ball_velocity()) < 0.3);
    let meeting = world.interception(1.0);
    scenario.run(meeting.seconds);
    assert!(
        meeting.position.distance(scenario.ball()) < 0.3
            && meeting.position.distance(world.pose().position) <= meeting.seconds + 0.02
    );
    scenario.run(8.0);
    assert!(world.ball().destination().distance(scenario.ball()) < 0.3);
}

fn stand_to_attention(_: &World, skills: &mut Skills) {
    let is_shoulder = |joint| matches!(joint, Joint::LeftShoulderPitch | Joint::RightShoulderPitch);
    skills.set_joints(Joints::from_fn(|joint| is_shoulder(joint).then_some(-FRAC_PI_2)));
}

#[test]
fn a_fall_goes_from_upright_through_falling_to_the_side_that_is_down() {
    let [left, right] = BodySide::BOTH.map(Lying::Side);
    for (direction, lying) in
        [(0.0, Lying::Front), (PI, Lying::Back), (FRAC_PI_2, left), (-FRAC_PI_2, right)]
    {
        // Its arms are down, as from the gait's stance a sideways fall rolls on to the back.
        let mut scenario = solo(stand_to_attention, -5.0);
        let (robot, mut agent, mut postures) = (scenario.robot(0), scenario.agent(0), Vec::new());
        scenario.run(1.0);
        let twin = scenario.twin_mut();
        for cycle in 0..120 {
            agent.perceive(&twin.sense(robot));
            postures.push(agent.world().posture());
            if (30..34).contains(&cycle) {
                twin.push(robot, (Vec2::from_angle(direction) * 0.5).with_z(0.0));
            }
            twin.step();
        }
        postures.dedup();
        assert_eq!(postures[..3], [Posture::Upright, Posture::Falling, Posture::Down(lying)]);
    }
}

#[test]
fn seen_players_answer_the_questions_of_tactics_until_they_are_too_old() {
    let mut scenario = Scenario::new(1);
    for (side, number, x, y) in [
        (Side::Left, 9, -4.0, 0.0),
        (Side::Left, 2, -1.0, 1.0),
        (Side::Right, 3, 2.0, 1.0),
        (Side::Right, 4, 6.0, -1.0),
    ] {
        scenario.scripted(side, number, Pose::new(x, y, 0.0), idle);
    }
    scenario.run(1.5);
    let world = scenario.world(0);
    assert_eq!((world.team_mates().count(), world.opponents().count()), (1, 2));
    assert!(!world.am_nearest_to_ball() && scenario.world(1).am_nearest_to_ball());
    let nearest = world.nearest_opponent(Vec2::zero()).unwrap();
    assert!(
        nearest.unum.get() == 3
            && nearest.position.distance(scenario.torso(2).origin().xy()) < 0.1
            && nearest.age < 0.1
    );
    assert_eq!(
        world
            .opponents_in(|position| position.x() > 4.0)
            .map(|player| player.unum.get())
            .collect::<Vec<_>>(),
        [4]
    );

    scenario.place(1, Pose::new(-12.0, 0.0, 0.0));
    scenario.run(4.5);
    assert!(
        scenario.world(0).am_nearest_to_ball()
            && scenario.world(0).team_mates().all(|mate| mate.age > 4.0)
    );
}

#[test]
fn the_radio_tells_of_an_unseen_team_mate_and_ball_but_not_of_opponents() {
    let reporting = |_: &World, skills: &mut Skills| skills.report(Intent::OnBall);
    let staring = |_: &World, skills: &mut Skills| skills.look_at(Vec2::new(-15.0, 0.0));
    let mut scenario = Scenario::new(1);
    scenario.scripted(Side::Left, 2, Pose::new(-8.0, 0.0, PI), staring);
    scenario.scripted(Side::Left, 7, Pose::new(1.0, 2.0, 0.0), reporting);
    scenario.scripted(Side::Right, 8, Pose::new(6.0, 2.0, PI), reporting);
    scenario.place_ball(Vec2::new(3.0, 2.5));
    scenario.run(2.0);
    let world = scenario.world(0);
    let [mate] = world.team_mates().collect::<Vec<_>>()[..] else {
        panic!("one team mate has spoken")
    };
    assert!(
        mate.unum.get() == 7
            && mate.intent == Intent::OnBall
            && mate.position.distance(scenario.position(1)) < 0.05
    );
    assert!(
        world.ball().position().distance(Vec2::new(3.0, 2.5)) < 0.05
            && world.opponents().count() == 0
    );
}

#[test]
fn goals_are_counted_from_the_play_modes_where_the_server_sends_no_score() {
    let mut agent = rabona::Team::default().agent(RobotType::default());
    agent
        .perceive(&Percept::parse(b"(GS (unum 3) (team right) (t 0) (pm BeforeKickOff))").unwrap());
    for mode in [
        "PlayOn",
        "Goal_Right",
        "Goal_Right",
        "KickOff_Left",
        "Goal_Left",
        "PlayOn",
        "Goal_Right",
        "KickIn_Right",
    ] {
        agent.perceive(&Percept::parse(format!("(GS (t 1) (pm {mode}))").as_bytes()).unwrap());
    }
    let game = agent.world().game();
    assert_eq!(
        (game.our_goals(), game.their_goals(), game.play()),
        (2, 1, Play::Ours(Phase::KickIn))
    );
    assert_eq!(game.mode(), PlayMode::For(Side::Right, Phase::KickIn));
}

#[test]
fn absurd_readings_never_reach_a_joint_as_nan() {
    let mut agent = rabona::Team::default().agent(RobotType::default());
    for value in ["1e308", "-1e308", "0", "1e-320", "nan", "1e19", "1"].repeat(30) {
        let pol = format!("(pol {value} {value} {value})");
        let message = format!(
            "(time (now {value}))(GS (unum 9) (team left) (t {value}) (pm PlayOn))(GYR (n torso) (rt {value} 0 0))(ACC (n torso) (a {value} 0 {value}))\
             (HJ (n llj4) (ax {value}))(FRP (n lf) (c 0 0 0) (f {value} 0 {value}))\
             (See (F1L {pol}) (G1R {pol}) (G2R (pol 9 1 1)) (B {pol}) (P (team X) (id 1) (head {pol})) (L {pol} (pol 1 2 3)))"
        );
        agent.perceive(&Percept::parse(message.as_bytes()).unwrap());
        let command = agent.act();
        assert!(
            rabona::kinematics::Joint::NAO
                .into_iter()
                .filter_map(|joint| command.speed(joint))
                .all(|speed| speed.abs() < 10.0)
        );
        assert!(
            agent.world().pose().position.is_finite()
                && agent.world().ball().position().is_finite()
        );
    }
}

#[test]
fn asking_the_world_changes_nothing_in_it() {
    let mut asked = Scenario::new(1);
    asked.scripted(Side::Left, 9, Pose::new(-4.0, 0.0, 0.0), idle);
    asked.run(1.0);
    asked.roll_ball(Vec2::zero(), Vec2::new(3.0, 1.0));
    let mut unasked = asked.clone();
    for _ in 0..50 {
        asked.run(0.02);
        unasked.run(0.02);
        let answer = unasked.world(0).clone().ball().destination();
        assert_eq!(asked.world(0).ball().destination(), answer);
    }
}
