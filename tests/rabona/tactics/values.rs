//! The learned values: their file, and what the user's choices do to full teams that play them.

use rabona::kinematics::frames::Field;
use rabona::kinematics::{Pose, Vec2};
use rabona::protocol::Side::{Left, Right};
use rabona::protocol::{Phase, PlayMode};
use rabona::{Scenario, Team, WeighedOption};

use super::staging::{Staging, idle, team_file};
use crate::command::{self, Scratch};

/// Number 9 is player 8, and stands behind the ball. The opponents stand still, with a keeper.
fn full_teams(team: &Team, ball: Vec2<Field>) -> Scenario {
    let mut scenario = Scenario::new(1);
    for number in 1..=11 {
        let spread = Pose::new(f64::from(number) - 13.0, 6.0 * f64::from(number % 3) - 6.0, 0.0);
        let pose = match number {
            1 => Pose::new(-14.0, 0.0, 0.0),
            9 => Pose::facing(ball - Vec2::new(2.5, 0.0), ball),
            _ => spread,
        };
        scenario.add(team, number, pose);
    }
    for number in 1..=11 {
        let (x, y) = (15.6 - f64::from(number), 3.0 * f64::from(number % 4) - 3.3);
        scenario.scripted(Right, number, Pose::new(x, y, 3.1), idle);
    }
    scenario.place_ball(ball);
    scenario
}

fn options(text: &str, ball: Vec2<Field>) -> Vec<WeighedOption> {
    let mut scenario = full_teams(&team_file(text), ball);
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    scenario.run(1.5);
    scenario.set_mode(PlayMode::PlayOn);
    scenario.run(0.2);
    let mut weighed = (0..11).map(|player| scenario.skills(player).options());
    weighed.find(|options| !options.is_empty()).unwrap().to_vec()
}

/// Where the field players stand after a while of the opponents' free kick.
fn places(text: &str) -> Vec<Vec2<Field>> {
    let mut scenario = full_teams(&team_file(text), Vec2::zero());
    scenario.set_mode(PlayMode::For(Right, Phase::FreeKick));
    scenario.run(13.0);
    (1..11).map(|player| scenario.position(player)).collect()
}

#[test]
fn the_options_carry_learned_values_which_the_style_moves() {
    let best = |text, x| options(text, Vec2::new(x, 1.0))[0];
    let (usual, written) = (best("", 3.0), best("values = 'hand-written'", 3.0));
    assert!(usual.is_chosen && (usual.value - written.value).abs() > 0.05, "{usual:?} {written:?}");

    let [eager, shy] =
        ["tactics.shot_bonus = 2", "tactics.shot_bonus = -0.5"].map(|it| best(it, -1.0));
    assert!(eager.label == "shot" && shy.value < eager.value - 0.2, "{eager:?} {shy:?}");
    let (bold, careful) = (best("", -9.0), best("tactics.caution = 4", -9.0));
    assert!(careful.value < bold.value - 0.05, "{bold:?} {careful:?}");
}

#[test]
fn a_roaming_team_still_defends_deeper_and_presses_harder() {
    let [usual, deep, pressing] =
        ["", "tactics.defence_depth = 3", "tactics.pressing = 2.5"].map(places);
    let depth = |places: &[Vec2<Field>]| places.iter().map(|it| it.x().min(0.0)).sum::<f64>();
    assert!(depth(&deep) < depth(&usual) - 4.0, "{usual:?} {deep:?}");
    assert!(depth(&pressing) > depth(&usual) + 3.0, "{usual:?} {pressing:?}");
}

/// Has a role that does not roam go right to its place.
const EXACT: &str = "tactics.support = { place_tolerance = 0.1, place_tolerance_growth = 0 }";

#[test]
fn a_role_keeps_within_its_roaming_range() {
    let home = |index: u32| {
        Vec2::<Field>::new(-10.0 + 2.5 * f64::from(index % 3), 4.0 * f64::from(index / 3) - 4.0)
    };
    let farthest = |roams: f64| {
        let scratch = Scratch::new();
        let role = |index| {
            format!(
                "[[role]]\nhome = [{}, {}]\nroams = {roams}\n",
                home(index).x(),
                home(index).y()
            )
        };
        let formation = scratch.write("formation.toml", String::from_iter((0..9).map(role)));
        let places = places(&format!("formation = '{formation}'\n{EXACT}"));
        let gap = |index| places.iter().map(|it| it.distance(home(index))).fold(f64::MAX, f64::min);
        (0..9).map(gap).fold(0.0, f64::max)
    };
    let [pinned, roaming] = [0.0, 1.5].map(farthest);
    assert!(pinned < 0.4 && (0.8..1.9).contains(&roaming), "{pinned}, {roaming}");
}

#[test]
fn a_set_play_of_full_teams_goes_to_its_target() {
    let team = team_file("[set_plays.kick_off]\ntarget = [5, -6]\npositions = [[-0.5, -6.5]]");
    let mut scenario = full_teams(&team, Vec2::zero());
    // The referee moves whoever stands in the wrong half.
    scenario.set_mode(PlayMode::BeforeKickOff);
    scenario.run(2.0);
    scenario.kick_off(Left);
    assert!(scenario.run_until(14.0, |it| it.ball().length() > 0.5));
    assert!((0..11).any(|player| scenario.position(player).distance(Vec2::new(-0.5, -6.5)) < 0.7));
    assert!(scenario.run_until(4.0, |it| it.ball().distance(Vec2::new(5.0, -6.0)) < 1.5));
}

#[test]
fn stored_values_open_and_other_files_are_refused_by_their_cause() {
    let scratch = Scratch::new();
    let stored = include_bytes!("../../fixtures/values-1/nao.safetensors");
    let version = stored.windows(20).position(|it| it == b"\"values_version\":\"1\"").unwrap() + 18;
    let mut newer = stored.to_vec();
    newer[version] = b'2';
    let show = |content: &[u8]| {
        scratch.write("mine.safetensors", content);
        scratch.write("team.toml", "values = 'mine.safetensors'")
    };
    assert!(command::succeeds("team show", &[&show(stored)]).contains("own values"));
    for (content, cause) in [
        (&stored[..stored.len() / 2], "not a whole safetensors file"),
        (&newer[..], "version 2 is unknown"),
        (include_bytes!("../../fixtures/values-1/t1.safetensors"), "is for the t1"),
        (include_bytes!("../../../motions/type0/kick.safetensors"), "no values of tactics"),
    ] {
        command::fails("team show", &[&show(content)], &[cause]);
    }
}

#[test]
fn a_file_with_the_former_block_opens_and_its_changed_numbers_are_named() {
    let scratch = Scratch::new();
    let path = scratch
        .write("team.toml", "[tactics.block]\nrange = 2\nmargin = 0.1\n[tactics.race]\nspeed = 2");
    let output = command::rabona("team show", &[&path]).output().unwrap();
    let [shown, warning] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(shown.contains("tactics.race.speed"), "{shown}{warning}");
    assert!(
        warning.contains("team.toml:2: `tactics.block.range`") && !warning.contains("margin"),
        "{warning}"
    );
}
