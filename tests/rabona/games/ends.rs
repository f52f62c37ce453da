//! A change of ends at half time, for agents and for results.

use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::{Phase, PlayMode, Score, Side, TrainerCommand};
use rabona::simulator::{Rules, Settings};
use rabona::{Scenario, Skills, Team, World};

use crate::command::{Scratch, figure, json, serve_command, succeeds};

/// Percepts of a left player whose team leads 2:0, and then changes ends.
const PERCEPTS: &str = include_str!("../../fixtures/sides-change.txt");

#[test]
fn a_recorded_change_of_ends_is_followed_at_any_score() {
    let scratch = Scratch::new();
    for [before, after] in
        [["(sl 2) (sr 0)", "(sl 0) (sr 2)"], ["(sl 0) (sr 0)"; 2], ["(sl 3) (sr 3)"; 2], [""; 2]]
    {
        let (first_half, second_half) = PERCEPTS.split_at(PERCEPTS.find("(sl 0)").unwrap());
        let percepts = first_half.replace("(sl 2) (sr 0)", before)
            + &second_half.replace("(sl 0) (sr 2)", after);
        let rows = succeeds("replay --csv", &[&scratch.write("percepts.txt", percepts)]);
        let last = rows.lines().last().unwrap();
        let cells: Vec<f64> = last.split(',').filter_map(|cell| cell.parse().ok()).collect();
        assert!((cells[1] + 2.3).abs() < 0.02 && cells[4].abs() < 1.0, "{before}: {last}");
    }
}

/// Two teams of a player in each half, just before half time. The first two began on the left.
fn before_half_time(team: &Team, changes_ends: bool, score: Score) -> Scenario {
    let mut settings = Settings::default();
    settings.changes_ends = changes_ends;
    let mut scenario = Scenario::with_settings(settings);
    for (name, y) in [("A", 4.0), ("B", -4.0)] {
        let team = team.clone().with_name(name.parse().unwrap());
        scenario.add(&team, 4, Pose::new(-6.0, y, 0.0));
        scenario.add(&team, 9, Pose::new(6.0, y, 3.0));
    }
    scenario.twin_mut().apply(TrainerCommand::SetScore(score));
    scenario.twin_mut().apply(TrainerCommand::SetClock(299.0));
    scenario
}

#[test]
fn players_know_their_end_in_the_second_half_whether_they_beam_or_not() {
    let never_beams = |_: &World, skills: &mut Skills| skills.look_around();
    let teams = [Team::default(), Team::default().with_behaviour(never_beams)];
    for (team, changes_ends) in teams.iter().flat_map(|team| [(team, true), (team, false)]) {
        for score in [[0, 0], [1, 1], [2, 0]] {
            let mut scenario = before_half_time(team, changes_ends, score);
            scenario.run(4.0);
            scenario.twin_mut().apply(TrainerCommand::KickOff(None));
            scenario.run(0.5);
            for (player, began) in
                [Side::Left, Side::Left, Side::Right, Side::Right].into_iter().enumerate()
            {
                let (world, case) = (scenario.world(player), (player, changes_ends, score));
                let end = if changes_ends { began.opponent() } else { began };
                assert_eq!((scenario.id(player).side, world.game().side()), (end, end), "{case:?}");
                assert_eq!(world.game().our_goals(), score[began], "{case:?}");
                let truth = end.view(scenario.torso(player).origin().xy());
                assert!(world.pose().position.distance(truth) < 0.3, "{case:?}");
            }
        }
    }
}

#[test]
fn a_player_scores_at_the_new_end_even_if_it_joins_in_the_second_half() {
    for joins_late in [false, true] {
        let (mut settings, team) = (Settings::default(), Team::default());
        settings.changes_ends = true;
        let mut scenario = Scenario::with_settings(settings);
        scenario.add(&team, 9, Pose::new(-6.0, 0.0, 0.0));
        scenario.twin_mut().apply(TrainerCommand::SetClock(299.5));
        scenario.run(2.0);
        if joins_late {
            let first = scenario.id(0);
            scenario.twin_mut().apply(TrainerCommand::Kill(first));
            scenario.add(&team, 10, Pose::new(6.0, 0.0, 3.0));
            scenario.run(2.0);
        }
        scenario.set_mode(PlayMode::PlayOn);
        let goal = PlayMode::For(Side::Right, Phase::Goal);
        assert!(scenario.run_until(30.0, |scenario| scenario.twin().mode() == goal));
    }
}

#[test]
fn a_kicker_in_the_other_half_between_two_penalties_has_not_changed_ends() {
    let mut settings = Settings::default();
    (settings.rules, settings.penalty_shootout) = (Rules::V0_7_8, true);
    let waits = |world: &World, skills: &mut Skills| {
        if world.game().mode().allows_beam() {
            // It looks away from the ball.
            skills.beam(Pose::facing(Vec2::new(4.9, 0.0), Vec2::new(4.9, 9.0)));
        }
    };
    let mut scenario = Scenario::with_settings(settings);
    scenario.add(&Team::default().with_behaviour(waits), 11, Pose::new(4.9, 0.0, 1.5));
    scenario.twin_mut().apply(TrainerCommand::KickOff(Some(Side::Left)));
    scenario.run(27.5);
    assert_eq!(scenario.twin().mode(), PlayMode::BeforeKickOff);
    assert_eq!(scenario.world(0).game().side(), Side::Left);
}

#[test]
fn a_match_with_a_change_of_ends_gives_each_team_its_own_results() {
    let line = "match --players 1 --right random --seconds 340";
    let first_half = json("match --players 1 --right random --seconds 300", &[]);
    let server = serve_command() + " --change-ends";
    for ends in [&["--change-ends"][..], &["--server", &server]] {
        let game = json(line, ends);
        assert_eq!(game["names"], first_half["names"]);
        assert!(game["faults"].as_array().unwrap().is_empty(), "{game}");
        assert!(figure(&game["left"], "goals") > 5.0, "{game}");
        assert_eq!(figure(&game["right"], "goals"), 0.0, "{game}");
        if ends.len() == 1 {
            assert!(
                figure(&game["left"], "goals") > figure(&first_half["left"], "goals"),
                "{game}"
            );
        }
    }
}
