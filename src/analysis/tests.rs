//! Scenarios with known counts. The players stand still on the twin, and the trainer kicks for them.
//! Every scenario is analysed at the monitors' 25 frames a second, and at the 5 of older logs.

use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Phase, PlayMode, Side, Snapshot};

use super::analyser::Analyser;
use super::event::{Event, EventKind, Outcome};
use super::totals::Totals;
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::scenario::Scenario;
use crate::library::Motions;
use crate::soccer::{Skills, World};
use crate::team::Team;

fn statues(name: &str) -> Team {
    Team::new(name.parse().unwrap(), |_: &World, skills: &mut Skills| skills.stand())
}

struct Game {
    scenario: Scenario,
    frames: Vec<Snapshot>,
}

impl Game {
    /// Players are given as number, x and y. The ball lies in front of the left team's first.
    fn new(left: &[(u8, f64, f64)], right: &[(u8, f64, f64)]) -> Self {
        let mut scenario = Scenario::new(1);
        for (name, players, heading) in [("Blue", left, 0.0), ("Red", right, std::f64::consts::PI)]
        {
            for &(number, x, y) in players {
                scenario.add(&statues(name), number, Pose::new(x, y, heading));
            }
        }
        // As on the server, a ball that nobody has ever touched is not called out.
        let spot = Vec2::new(left[0].1 + 0.25, left[0].2);
        scenario.run(0.6);
        scenario.roll_ball(spot + Vec2::new(0.1, 0.055), Vec2::new(-1.0, 0.0));
        scenario.run(0.6);
        scenario.place_ball(spot);
        scenario.run(1.0);
        let mut game = Self { scenario, frames: Vec::new() };
        game.play(0.4);
        game
    }

    fn play(&mut self, seconds: f64) -> &mut Self {
        for _ in 0..(seconds / FRAME_SECONDS).round() as u32 {
            self.scenario.run(FRAME_SECONDS);
            self.frames.push(self.scenario.twin().snapshot());
        }
        self
    }

    fn ball(&self) -> Vec2<rabona_kinematics::frames::Field> {
        self.frames.last().unwrap().ball.xy()
    }

    /// Sends the ball towards a point. It rolls about 0.68 m for every m/s.
    fn kick(&mut self, x: f64, y: f64, speed: f64) -> &mut Self {
        self.scenario.roll_ball(self.ball(), (Vec2::new(x, y) - self.ball()).with_length(speed));
        self
    }

    /// Puts a player beside the ball.
    fn fetch(&mut self, player: usize) -> &mut Self {
        self.scenario.place(player, Pose::new(self.ball().x(), self.ball().y() + 0.3, 0.0));
        self.play(0.4)
    }

    fn check(&self, check: impl Fn(&[Totals; 2], &[Event])) {
        for stride in [1, 5] {
            let mut analyser = Analyser::default();
            for (frame, snapshot) in self.frames.iter().enumerate().step_by(stride) {
                analyser.observe(frame as f64 * FRAME_SECONDS, snapshot);
            }
            analyser.finish();
            println!("every {stride}: {:#?}", analyser.events());
            check(&analyser.totals(), analyser.events());
        }
    }

    /// Of the events that concern the ball: kind, player and outcome.
    fn expect(&self, expected: &[(EventKind, Side, Option<u8>, Option<Outcome>)]) {
        self.check(|_, events| {
            let plays = events
                .iter()
                .filter(|event| !matches!(event.kind, EventKind::Regain | EventKind::Fall));
            let plays: Vec<_> =
                plays.map(|event| (event.kind, event.side, event.unum, event.outcome)).collect();
            assert_eq!(plays, expected);
        });
    }
}

const FAR_KEEPER: (u8, f64, f64) = (1, 14.0, 2.8);

#[test]
fn a_goal_is_a_shot_on_target() {
    let mut game = Game::new(&[(9, 10.0, 0.0)], &[FAR_KEEPER]);
    game.kick(15.0, 0.0, 10.0).play(3.0);
    game.expect(&[
        (EventKind::Shot, Side::Left, Some(9), Some(Outcome::Goal)),
        (EventKind::Goal, Side::Left, Some(9), None),
    ]);
    game.check(|[left, right], _| {
        assert_eq!((left.goals, left.shots, left.shots_on_target, left.passes), (1, 1, 1, 0));
        assert_eq!((left.possession, right.possession, right.saves), (1.0, 0.0, 0));
    });
}

#[test]
fn a_near_miss_is_a_shot_and_a_far_one_is_a_lost_pass() {
    for (y, kind, outcome) in
        [(-1.8, EventKind::Shot, Outcome::OffTarget), (-4.0, EventKind::Pass, Outcome::Out)]
    {
        let mut game = Game::new(&[(9, 10.0, 0.0)], &[FAR_KEEPER]);
        game.kick(15.0, y, 12.0).play(3.0);
        game.expect(&[(kind, Side::Left, Some(9), Some(outcome))]);
    }
}

#[test]
fn the_keeper_saves_a_shot_and_a_defender_blocks_it() {
    let mut game = Game::new(&[(9, 10.0, 0.055)], &[(1, 13.5, 0.0)]);
    game.kick(15.0, 0.055, 10.0).play(4.0);
    game.expect(&[
        (EventKind::Shot, Side::Left, Some(9), Some(Outcome::Saved)),
        (EventKind::Save, Side::Right, Some(1), None),
    ]);
    game.check(|[left, right], _| {
        assert_eq!((left.shots, left.shots_on_target, right.saves), (1, 1, 1))
    });

    let mut game = Game::new(&[(9, 10.0, 0.055)], &[(4, 13.0, 0.0)]);
    game.kick(15.0, 0.055, 10.0).play(4.0);
    game.expect(&[(EventKind::Shot, Side::Left, Some(9), Some(Outcome::Blocked))]);
    game.check(|[left, right], _| {
        assert_eq!((left.shots, left.shots_on_target, right.saves), (1, 0, 0))
    });
}

#[test]
fn an_own_goal_is_no_shot() {
    let mut game = Game::new(&[(4, -12.0, 0.0)], &[FAR_KEEPER]);
    game.scenario.place(0, Pose::new(-11.75, 0.3, 0.0));
    game.play(0.4).kick(-15.0, 0.0, 8.0).play(3.0);
    game.expect(&[(EventKind::Goal, Side::Right, None, None)]);
}

#[test]
fn a_pass_is_decided_by_the_next_touch() {
    let mut game = Game::new(&[(7, -5.0, 0.0), (9, -5.0, 5.0)], &[(4, 5.0, 5.0)]);
    // Number 7 runs after his own ball, and then finds number 9, who loses it.
    game.kick(0.0, 0.0, 4.0).play(5.0).fetch(0);
    game.kick(5.0, 0.0, 4.0).play(5.0).fetch(1);
    game.kick(5.0, 0.0, 4.0).play(5.0).fetch(2);
    game.kick(-5.0, -5.0, 0.8).play(3.6);
    game.expect(&[
        (EventKind::Pass, Side::Left, Some(7), Some(Outcome::Completed)),
        (EventKind::Pass, Side::Left, Some(9), Some(Outcome::Intercepted)),
    ]);
    game.check(|[left, right], events| {
        assert_eq!(
            (left.passes, left.passes_completed, right.passes, events[0].receiver),
            (2, 1, 0, Some(9))
        );
        // The left team has had the ball for 16.2 of 19.8 seconds.
        assert!(
            (left.possession - 0.82).abs() < 0.015 && (right.possession - 0.18).abs() < 0.015,
            "{left:?}"
        );
        assert_eq!((left.regain_s.n, right.regain_s.n), (0, 1));
        assert!((right.regain_s.median.unwrap() - 16.2).abs() < 0.25, "{right:?}");
    });
}

#[test]
fn a_set_play_is_a_pass_and_placing_the_ball_is_none() {
    let mut game = Game::new(&[(7, 0.0, 8.0)], &[(4, 5.0, 5.0), (5, 8.0, 5.0)]);
    game.kick(2.0, 12.0, 5.0).play(3.0);
    assert_eq!(game.scenario.twin().mode(), PlayMode::For(Side::Right, Phase::KickIn));
    game.fetch(1).play(0.4);
    game.scenario.set_mode(PlayMode::PlayOn);
    game.kick(0.0, 0.0, 5.0).play(5.0).fetch(2).kick(-5.0, 0.0, 0.8).play(1.0);
    game.expect(&[
        (EventKind::Pass, Side::Left, Some(7), Some(Outcome::Out)),
        (EventKind::Pass, Side::Right, Some(4), Some(Outcome::Completed)),
    ]);
    game.check(|[_, right], _| {
        assert_eq!((right.set_plays, right.set_plays_not_taken, right.regain_s.n), (1, 0, 1))
    });
}

#[test]
fn a_set_play_that_the_referee_ends_is_not_taken() {
    let mut game = Game::new(&[(7, 0.0, 8.0)], &[FAR_KEEPER]);
    game.kick(2.0, 12.0, 5.0).play(18.0);
    game.check(|[_, right], _| assert_eq!((right.set_plays, right.set_plays_not_taken), (1, 1)));
}

#[test]
fn a_keepers_dive_is_no_fall() {
    let mut game = Game::new(&[(9, 8.0, 0.0)], &[]);
    // The learned keeper would stop this shot on its feet.
    let red = Team::default().with_motions(Motions::default().with_ik_gait());
    let red = red.with_name("Red".parse().unwrap());
    game.scenario.add(&red, 1, Pose::new(14.1, 0.0, std::f64::consts::PI));
    game.scenario.add(&statues("Red"), 4, Pose::new(12.0, 3.0, std::f64::consts::PI));
    game.play(3.0).kick(15.0, 0.7, 12.5).play(4.0);
    game.check(|[_, right], _| {
        assert_eq!(
            (right.dives, right.falls, right.falls_without_contact, right.recovery_s.n),
            (1, 0, 0, 0)
        )
    });

    // The same movement is a fall for any other number.
    for player in game
        .frames
        .iter_mut()
        .flat_map(|frame| &mut frame.players)
        .filter(|player| player.id.unum.get() == 1)
    {
        player.id.unum = "2".parse().unwrap();
    }
    game.check(|[_, right], _| {
        assert_eq!((right.dives, right.falls, right.falls_without_contact), (0, 1, 1))
    });
}

#[test]
fn the_chase_is_the_speed_of_the_nearest_outfield_player_while_the_ball_is_far() {
    let mut game = Game::new(&[(9, 0.0, 0.0), (10, -9.0, 0.0)], &[FAR_KEEPER]);
    game.scenario.place_ball(Vec2::new(9.0, 0.0));
    game.frames.clear();
    for frame in 0..100 {
        let position = Vec2::new(2.5 * FRAME_SECONDS * f64::from(frame), 0.0);
        game.scenario.place(0, Pose { position, heading: 0.0 });
        game.play(FRAME_SECONDS);
    }
    game.check(|[left, right], _| {
        assert!((left.chase_m_s.median.unwrap() - 2.5).abs() < 0.05, "{left:?}");
        assert_eq!(right.chase_m_s.n, 0);
    });
}
