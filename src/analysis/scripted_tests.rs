//! What a trainer, a referee or a sparse log does to the frames, which the twin would not.

use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::{Transform, Vec2};
use rabona_protocol::{Phase, PlayMode, PlayerId, PlayerPose, Score, Side, Snapshot};

use super::analyser::Analyser;
use super::event::{Event, EventKind, Outcome};
use crate::analysis::torso_tracker::FRAME_SECONDS;

/// Frames that are made up, 25 a second, with Red's number 9 on the left and Blue's number 4.
#[derive(Default)]
struct Script {
    now: Snapshot,
    analyser: Analyser,
    frames: u32,
}

impl Script {
    fn new(mode: PlayMode, ball: [f64; 2], players: [[f64; 2]; 2]) -> Self {
        let mut script = Self::default();
        for (side, unum) in [(Side::Left, "9"), (Side::Right, "4")] {
            let id = PlayerId { side, unum: unum.parse().unwrap() };
            let torso = Transform::from_raw(Isometry3::identity());
            let pose = PlayerPose::new(id, Default::default(), torso, Default::default());
            script.now.players.push(pose);
            script.put(side, players[side], 0.0);
        }
        script.now.mode = mode;
        script.ball_to(ball).hold(10);
        script
    }

    fn put(&mut self, side: Side, [x, y]: [f64; 2], tilt: f64) -> &mut Self {
        let torso =
            Isometry3::new(Vector3::new(x, y, 0.06 + 0.3 * tilt.cos()), Vector3::y() * tilt);
        self.now.players[side as usize].torso = Transform::from_raw(torso);
        self
    }

    fn ball_to(&mut self, [x, y]: [f64; 2]) -> &mut Self {
        self.now.ball = Vec2::new(x, y).with_z(0.042);
        self
    }

    fn hold(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.analyser.observe(f64::from(self.frames) * FRAME_SECONDS, &self.now);
            self.frames += 1;
        }
        self
    }

    /// Rolls the ball along x, at first at this speed, until it has gone this far.
    fn roll(&mut self, mut speed: f64, distance: f64) -> &mut Self {
        let start = self.now.ball;
        while self.now.ball.distance(start) < distance - 1e-6 {
            self.ball_to([self.now.ball.x() + speed * FRAME_SECONDS, start.y()]).hold(1);
            speed *= (-FRAME_SECONDS).exp();
        }
        self
    }

    fn call(&mut self, mode: PlayMode, score: Score) -> &mut Self {
        (self.now.mode, self.now.score) = (mode, score);
        self.hold(5)
    }

    fn events(&mut self, kind: EventKind) -> Vec<Event> {
        self.analyser.finish();
        self.analyser.events().iter().filter(|event| event.kind == kind).cloned().collect()
    }
}

const APART: [[f64; 2]; 2] = [[-5.0, 5.0], [5.0, 5.0]];

#[test]
fn a_score_that_a_trainer_sets_is_no_goal() {
    let pause = PlayMode::For(Side::Left, Phase::Goal);
    for mode in [PlayMode::BeforeKickOff, PlayMode::PlayOn, PlayMode::GameOver] {
        for score in [[1, 0], [0, 1], [2, 1], [1, 1]] {
            let mut script = Script::new(mode, [3.0, 0.0], APART);
            assert_eq!(script.call(mode, score).events(EventKind::Goal), []);
            assert_eq!(script.analyser.totals().map(|team| team.goals), score);
        }
    }
    let mut script = Script::new(PlayMode::PlayOn, [11.0, 0.0], [[10.8, 0.0], [5.0, 5.0]]);
    script.roll(8.0, 4.1).call(pause, [1, 0]).call(pause, [2, 0]);
    assert_eq!(script.events(EventKind::Goal).len(), 1);
}

#[test]
fn a_goal_counts_although_no_frame_shows_its_play_mode() {
    let kick_off = PlayMode::For(Side::Right, Phase::KickOff);
    for mode in [kick_off, PlayMode::PlayOn, PlayMode::BeforeKickOff, PlayMode::GameOver] {
        // The last frame before the ball is put back has it in the goal, or just short of it.
        for (distance, frames_in_goal) in [(4.1, 70), (3.5, 0)] {
            let mut script = Script::new(PlayMode::PlayOn, [11.0, 0.0], [[10.8, 0.0], [5.0, 5.0]]);
            script.roll(8.0, distance).hold(frames_in_goal).ball_to([0.0, 0.0]).call(mode, [1, 0]);
            let [goal] = &script.events(EventKind::Goal)[..] else { panic!("{mode:?}") };
            assert!(goal.unum == Some(9) && goal.from[0] > 14.0, "{goal:?}");
        }
    }
}

#[test]
fn an_own_goal_names_who_made_it() {
    let mut script = Script::new(PlayMode::PlayOn, [11.0, 0.0], [[-5.0, 5.0], [10.8, 0.0]]);
    script.roll(8.0, 4.1).call(PlayMode::For(Side::Left, Phase::Goal), [1, 0]);
    let goal = &script.events(EventKind::Goal)[0];
    assert_eq!((goal.side, goal.unum, goal.own_goal_by), (Side::Left, None, Some(4)));
}

#[test]
fn a_ball_that_stops_at_once_is_no_shot() {
    for y in [0.0, 1.6] {
        // It stops at an opponent's feet, or with nobody near and until the whistle.
        for (x, opponent) in [(10.0, [10.5, y]), (10.0, [5.0, 5.0]), (13.0, [5.0, 5.0])] {
            let mut script = Script::new(PlayMode::PlayOn, [x, y], [[x - 0.4, y], opponent]);
            script.roll(6.5, 0.26).hold(50);
            assert_eq!(script.events(EventKind::Shot), [], "from {x}, {y}");
        }
    }
    let mut script = Script::new(PlayMode::PlayOn, [13.0, 0.0], [[12.8, 0.0], [13.7, 0.0]]);
    let shots = script.roll(6.5, 0.5).hold(50).events(EventKind::Shot);
    assert_eq!(shots[0].outcome, Some(Outcome::Blocked), "at point-blank range");
}

#[test]
fn a_fallen_robot_that_the_referee_moves_falls_once() {
    // It is put down lying, half risen or upright, and is on the ground again before it stands.
    for (tilt, recoveries) in [(1.5, 1), (1.0, 1), (0.0, 0)] {
        let mut script = Script::new(PlayMode::PlayOn, [0.0, 0.0], APART);
        script.put(Side::Left, [-5.0, 5.0], 1.0).hold(5).put(Side::Left, [-5.0, 5.0], 1.5).hold(20);
        script.put(Side::Left, [-5.0, 11.0], tilt).hold(5);
        script
            .put(Side::Left, [-5.0, 11.0], 1.5)
            .hold(20)
            .put(Side::Left, [-5.0, 11.0], 0.0)
            .hold(40);
        let [left, _] = script.analyser.totals();
        assert_eq!((left.falls, left.recovery_s.n), (1, recoveries), "{tilt}");
        script.put(Side::Left, [-5.0, 11.0], 1.5).hold(5);
        assert_eq!(script.events(EventKind::Fall).len(), 2);
    }
}
