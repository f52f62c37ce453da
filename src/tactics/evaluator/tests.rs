//! The evaluator in staged beliefs, without a robot or a twin.

use std::sync::Arc;

use rabona_kinematics::Pose;
use rabona_protocol::{PlayMode, Side, Unum};

use super::*;
use crate::soccer::{Announcement, AnyDistance, Capabilities, Flight, Sighting, WeighedOption};

/// A player just behind the ball, with one kick of 10 m.
struct Stage {
    world: World,
    flight: Flight,
    restrictions: Restrictions,
    parameters: TacticsParameters,
}

impl Stage {
    fn new(x: f64, y: f64) -> Self {
        let mut world = World::staged(Pose::new(x - 0.3, y, 0.0));
        world.ball.see(Vec2::new(x, y).with_z(0.0), 0.01);
        let flight = Flight { distance: 10.0, spread: 0.05, ..Flight::default() };
        let (restrictions, parameters) = Default::default();
        Self { world, flight, restrictions, parameters }.in_mode(PlayMode::PlayOn)
    }

    fn in_mode(mut self, mode: PlayMode) -> Self {
        self.world.game.update(Announcement { mode: Some(mode), ..Announcement::default() });
        self.restrictions.update(&self.world, true);
        self
    }

    fn with(mut self, team: &str, number: u8, x: f64, y: f64) -> Self {
        let sighting = Sighting { position: Vec2::new(x, y), is_down: Some(false) };
        self.world.see_player(team, Unum::new(number).unwrap(), sighting);
        self
    }

    fn choose(&self, current: Option<Plan>) -> (Plan, WeighedOption) {
        let kick = Kick::new(None, self.flight);
        let skills = Skills::new(Capabilities {
            top_speed: 2.0,
            kicks: vec![kick],
            any_distance: AnyDistance::Always(kick),
            learned: Vec::new(),
            can_save: false,
            dive: None,
            repertoire: Arc::new(()),
        });
        let (opponents, Self { world, restrictions, parameters, .. }) = (Default::default(), self);
        let evaluator = ActionEvaluator::new(world, &skills, restrictions, &opponents, parameters);
        let (plan, options) = evaluator.choose(current, None);
        (plan.unwrap(), options.0[0])
    }

    fn best(&self) -> WeighedOption {
        self.choose(None).1
    }
}

#[test]
fn it_shoots_at_an_open_goal_and_a_keeper_lowers_the_value() {
    let (open, kept) =
        (Stage::new(9.0, 2.0).best(), Stage::new(9.0, 2.0).with("Them", 1, 14.5, 0.0).best());
    assert_eq!((open.label, kept.label), ("shot", "shot"));
    assert!(open.target.y().abs() < 0.4 && open.value > kept.value + 0.3, "{open:?} {kept:?}");
}

#[test]
fn it_aims_at_the_corner_that_a_quick_keeper_leaves_open() {
    for side in [-1.0, 1.0] {
        let mut stage = Stage::new(11.5, 0.0).with("Them", 1, 14.6, 0.25 * side);
        (stage.parameters.model.keeper_speed, stage.parameters.attack.block_chance) = (2.0, 0.0);
        let shot = stage.best();
        assert!(shot.label == "shot" && shot.target.y() * side < -0.3, "{shot:?}");
    }
}

#[test]
fn it_aims_past_a_robot_in_the_way() {
    for side in [-1.0, 1.0] {
        let shot = Stage::new(11.0, 0.0).with("Them", 2, 13.0, 0.1 * side).best();
        assert!(shot.label == "shot" && shot.target.y() * side < -0.2, "{shot:?}");
    }
}

#[test]
fn a_kick_that_is_above_the_bar_at_the_goal_is_worth_little() {
    let mut stage = Stage::new(10.0, 0.0);
    let low = stage.best().value;
    (stage.flight.high_from, stage.flight.high_until) = (2.0, 8.0);
    assert!(low > 1.5 && stage.best().value < 1.0, "{low}, {:?}", stage.best());
}

#[test]
fn a_kick_that_is_hard_enough_to_rise_is_less_sure_of_an_open_goal() {
    let mut stage = Stage::new(11.5, 0.0);
    let soft = stage.best().value;
    (stage.flight.high_from, stage.flight.high_until) = (7.0, 8.0);
    assert!(stage.best().value < soft - 0.05, "{soft}, {:?}", stage.best());
}

#[test]
fn it_kicks_towards_the_team_mate_and_keeps_the_ball_on_the_pitch() {
    for side in [-1.0, 1.0] {
        let stage =
            Stage::new(-8.0, 0.0).with("Us", 5, 1.5, 3.0 * side).with("Them", 5, 2.0, -2.0 * side);
        let pass = stage.best();
        assert!(pass.label == "pass" && pass.target.y() * side > 1.0, "{pass:?}");
        let target = Stage::new(-5.0, 9.8 * side).best().target;
        assert!(target.x() > -5.0 && target.y().abs() < 9.8, "{target:?}");
    }
}

#[test]
fn it_does_not_shoot_from_a_kick_in_and_dribbles_only_as_time_runs_out() {
    let staged = |mode| Stage::new(12.0, 5.0).with("Us", 5, 10.0, 0.0).in_mode(mode);
    assert_eq!(staged(PlayMode::PlayOn).best().label, "shot");
    let mut kick_in = staged(PlayMode::For(Side::Left, Phase::KickIn));
    assert!(["pass", "kick"].contains(&kick_in.best().label), "{:?}", kick_in.best());
    (0..600).for_each(|_| kick_in.restrictions.update(&kick_in.world, true));
    assert_eq!(kick_in.best().label, "dribble");
}

#[test]
fn a_plan_is_kept_until_another_is_clearly_better() {
    let stage = Stage::new(-8.0, 0.0);
    let (best, _) = stage.choose(None);
    let turned = |angle: f64| Plan { direction: best.direction + angle, ..best };
    assert_eq!(stage.choose(Some(turned(0.02))).0, turned(0.02));
    assert_eq!(stage.choose(Some(turned(1.2))).0, best);
}
