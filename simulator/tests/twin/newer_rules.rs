//! What differs under the rules of 0.7.8.

use rabona_kinematics::Pose;
use rabona_protocol::Phase::{FreeKick, Goal, KickOff};
use rabona_protocol::PlayMode::{BeforeKickOff, For, GameOver, PlayOn};
use rabona_protocol::Side::{Left, Right};
use rabona_protocol::{CYCLE, FoulKind, Side, TrainerCommand};
use rabona_simulator::{BallHolding, RobotId, Rules, ShootoutRounds};

use crate::scene::{Scene, assert_near};

fn under(rules: Rules) -> Scene {
    Scene::with(|settings| settings.rules = rules)
}

#[test]
fn vision_comes_every_second_cycle() {
    let mut scene = under(Rules::V0_7_8);
    let robot = scene.player(Left, 9, -5.0, 0.0);
    let sees = [(); 6].map(|()| {
        scene.run(CYCLE);
        scene.twin.sense(robot).vision.is_some()
    });
    assert_eq!(sees, [false, true, false, true, false, true]);
}

#[test]
fn a_restart_is_dropped_after_twenty_seconds() {
    let mut scene = under(Rules::V0_7_8);
    scene.mode(For(Left, FreeKick));
    scene.run(19.9);
    assert_eq!(scene.twin.mode(), For(Left, FreeKick));
    scene.run(0.2);
    assert_eq!(scene.twin.mode(), PlayOn);
}

/// What a player who stands over the ball for 6 s senses, and what an opponent senses.
fn hold_ball(scene: &mut Scene, opponent_x: f64) -> [Vec<FoulKind>; 2] {
    let robots = [scene.player(Left, 9, 0.11, 0.0), scene.player(Right, 9, opponent_x, 0.0)];
    let mut sensed = [Vec::new(), Vec::new()];
    for _ in 0..300 {
        scene.run(CYCLE);
        for (robot, fouls) in robots.into_iter().zip(&mut sensed) {
            fouls.extend(scene.twin.sense(robot).fouls);
        }
    }
    sensed
}

#[test]
fn holding_is_called_with_no_opponent_near_and_only_the_offender_senses_it_for_as_long_as_it_is_held()
 {
    assert_eq!(
        hold_ball(&mut under(Rules::V0_7_8), 10.0),
        [vec![FoulKind::BallHolding; 26], vec![]]
    );
}

#[test]
fn under_the_older_rules_a_robot_senses_no_foul() {
    let mut scene = Scene::with(|settings| settings.ball_holding = Some(BallHolding::default()));
    assert_eq!(hold_ball(&mut scene, -0.6), [[], []]);
    assert_eq!(scene.offenders(FoulKind::BallHolding).len(), 1);
}

struct Shootout {
    scene: Scene,
    keepers: [RobotId; 2],
    kickers: [RobotId; 2],
}

impl Shootout {
    /// Four players who have beamed, in the left kicker's first turn.
    fn start(rounds: ShootoutRounds) -> Self {
        let mut scene = Scene::with(|settings| {
            (settings.rules, settings.penalty_shootout) = (Rules::V0_7_8, true);
            (settings.shootout_rounds, settings.noise) = (rounds, false);
        });
        scene.mode(BeforeKickOff);
        let keepers = Side::BOTH.map(|side| scene.player(side, 1, -3.0 * side.attack_sign(), 2.0));
        let kickers = Side::BOTH.map(|side| scene.player(side, 11, -3.0 * side.attack_sign(), 0.0));
        let mut shootout = Self { scene, keepers, kickers };
        shootout.beam(4.9);
        shootout.scene.twin.apply(TrainerCommand::KickOff(None));
        shootout.scene.run(0.1);
        shootout
    }

    fn beam(&mut self, kicker_x: f64) {
        for (robots, x) in [(self.keepers, -14.0), (self.kickers, kicker_x)] {
            for robot in robots {
                self.scene.order(robot, |command| command.set_beam(Pose::new(x, 0.0, 0.0)));
            }
        }
        self.scene.run(0.1);
    }

    /// Plays a turn in which the ball rolls over the goal line at `y`, and the pause after it.
    fn kick(&mut self, side: Side, y: f64) {
        assert_eq!(self.scene.twin.mode(), For(side, KickOff));
        self.scene.touch(self.kickers[side]);
        assert_eq!(self.scene.twin.mode(), PlayOn);
        self.scene.ball([14.7 * side.attack_sign(), y], [4.0 * side.attack_sign(), 0.0]);
        self.scene.run(0.3);
        let result = if y.abs() < 1.0 { For(side, Goal) } else { BeforeKickOff };
        assert_eq!(self.scene.twin.mode(), result);
        self.beam(4.9);
        self.scene.run(3.0);
    }
}

const IN: f64 = 0.7;
const WIDE: f64 = 2.0;

#[test]
fn a_turn_places_the_ball_and_holds_the_other_two_at_the_centre_circle() {
    let Shootout { mut scene, keepers, kickers } = Shootout::start(ShootoutRounds::default());
    assert_eq!(scene.twin.mode(), For(Left, KickOff));
    assert_near(scene.twin.ball().xy(), [9.0, 0.0], 0.001);
    assert_near(scene.position(kickers[Left]), [4.9, 0.0], 0.02);
    assert_near(scene.position(keepers[Right]), [14.0, 0.0], 0.02);
    scene.place(kickers[Right], 8.0, 0.0);
    scene.run(0.1);
    assert!(
        [keepers[Left], kickers[Right]].iter().all(|&robot| scene.position(robot).length() < 2.0)
    );
}

#[test]
fn a_turn_ends_after_25_seconds_and_a_kicker_too_near_is_moved_back() {
    let mut shootout = Shootout::start(ShootoutRounds::default());
    shootout.scene.run(24.8);
    assert_eq!(shootout.scene.twin.mode(), For(Left, KickOff));
    shootout.scene.run(0.2);
    assert_eq!(shootout.scene.twin.mode(), BeforeKickOff);
    shootout.beam(8.7);
    shootout.scene.run(3.0);
    assert_eq!(shootout.scene.twin.mode(), For(Right, KickOff));
    assert_near(shootout.scene.twin.ball().xy(), [-9.0, 0.0], 0.001);
    assert_near(shootout.scene.position(shootout.kickers[Right]), [-5.0, 0.0], 0.02);
}

#[test]
fn a_second_touch_or_a_ball_that_stops_ends_the_turn() {
    for touches_again in [true, false] {
        let Shootout { mut scene, kickers, .. } = Shootout::start(ShootoutRounds::default());
        scene.touch(kickers[Left]);
        scene.ball([9.0, 0.0], [1.0, 0.0]);
        scene.run(0.5);
        assert_eq!(scene.twin.mode(), PlayOn);
        match touches_again {
            true => scene.touch(kickers[Left]),
            false => scene.ball([10.0, 0.0], [0.0; 2]),
        }
        scene.run(0.5);
        assert_eq!((scene.twin.mode(), scene.twin.snapshot().score), (BeforeKickOff, [0, 0]));
    }
}

#[test]
fn a_keeper_may_stand_in_its_goal_but_concedes_by_leaving_its_box() {
    let Shootout { mut scene, keepers, .. } = Shootout::start(ShootoutRounds::default());
    for (x, mode) in [(15.2, For(Left, KickOff)), (13.0, For(Left, Goal))] {
        scene.place(keepers[Right], x, 0.0);
        scene.run(0.1);
        assert_eq!(scene.twin.mode(), mode);
    }
}

#[test]
fn a_shootout_ends_with_a_lead_after_its_least_rounds_or_after_its_most() {
    let cases: [(&[[f64; 2]], _); 3] = [
        (&[[IN, WIDE], [IN, IN]], [2, 1]),
        (&[[IN, WIDE], [WIDE, IN], [WIDE, IN]], [1, 2]),
        (&[[WIDE, WIDE]; 4], [0, 0]),
    ];
    for (rounds, score) in cases {
        let mut shootout = Shootout::start(ShootoutRounds { min: 2, max: 4 });
        for &[left, right] in rounds {
            shootout.kick(Left, left);
            shootout.kick(Right, right);
        }
        let twin = &shootout.scene.twin;
        assert_eq!((twin.mode(), twin.snapshot().score), (GameOver, score));
    }
}
