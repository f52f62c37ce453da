//! The kicks of a game, each with what came of it. All positions are in the kicking team's frame.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2, Vec3};
use rabona_protocol::{Pitch, Side, Snapshot};
use serde::{Deserialize, Serialize};

use crate::analysis::analyser::Analyser;
use crate::analysis::event::{Event, EventKind, Outcome};
use crate::analysis::torso_tracker::FRAME_SECONDS;
use crate::env::measures::frames;
use crate::robots::profile;
use crate::soccer::DOWN_BELOW;
use crate::util::statistics::rounded;

/// A goal that comes this many seconds after a kick counts 37 % towards its value.
const HORIZON_SECONDS: f64 = 30.0;
/// By this many frames after the touch, the ball has left the foot.
const LAUNCH_FRAMES: usize = 2;
/// A shorter one is a touch in a dribble or a tackle, in metres.
const SHORTEST_KICK: f64 = 3.0;
/// The robots of each team that are kept: the nearest to the last part of the ball's path.
const RUNNERS: usize = 4;

/// A position, and whether the robot is down.
pub type Runner = ([f64; 2], bool);

/// A kick that stayed in play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    pub from: [f64; 2],
    /// Where the ball would have come to rest.
    pub to: [f64; 2],
    pub ours: Vec<Runner>,
    pub theirs: Vec<Runner>,
    pub is_completed: bool,
    /// The next goal, 1 for and -1 against, discounted by the time until it came.
    pub value: f64,
}

/// A shot on target that no field player blocked.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub distance: f64,
    pub is_goal: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Samples {
    pub passes: Vec<Pass>,
    pub shots: Vec<Shot>,
}

impl Samples {
    pub fn add(&mut self, other: Self) {
        self.passes.extend(other.passes);
        self.shots.extend(other.shots);
    }
}

struct Frame {
    ball: Vec3<Field>,
    robots: Vec<(Side, Vec2<Field>, bool)>,
}

/// Follows one game.
#[derive(Default)]
pub struct Recorder {
    analyser: Analyser,
    frames: Vec<Frame>,
    /// Known from the first frame on.
    game: Option<(Robot, Pitch)>,
}

impl Recorder {
    pub fn observe(&mut self, snapshot: &Snapshot) {
        self.game = Some((snapshot.robot, snapshot.pitch));
        self.analyser.observe(self.frames.len() as f64 * FRAME_SECONDS, snapshot);
        let robots = snapshot.players.iter().map(|player| {
            (player.id.side, player.torso.origin().xy(), player.torso.uprightness() < DOWN_BELOW)
        });
        self.frames.push(Frame { ball: snapshot.ball, robots: robots.collect() });
    }

    pub fn samples(&self) -> Samples {
        let events = || self.analyser.events().iter();
        let shot = |event: &Event| {
            let is_on_target = event.kind == EventKind::Shot && event.outcome?.is_on_target();
            let from = event.side.view(Vec2::new(event.from[0], event.from[1]));
            let distance = rounded(from.distance(self.game?.1.their_goal()), 2);
            is_on_target.then_some(Shot { distance, is_goal: event.outcome == Some(Outcome::Goal) })
        };
        Samples {
            passes: events().filter_map(|event| self.pass(event)).collect(),
            shots: events().filter_map(shot).collect(),
        }
    }

    fn pass(&self, event: &Event) -> Option<Pass> {
        let is_completed = match event.outcome? {
            Outcome::Completed => true,
            Outcome::Intercepted => false,
            _ => return None,
        };
        let (start, side, (robot, pitch)) = (frames(event.time), event.side, self.game?);
        // Near the end of the game, the next goal is not known.
        self.frames.get(start + frames(HORIZON_SECONDS))?;
        let [before, after] = [0, 1].map(|later| self.frames[start + LAUNCH_FRAMES + later].ball);
        let rest = profile(robot).ball.rest_point(
            pitch.ball_radius,
            after,
            (after - before) / FRAME_SECONDS,
        );
        let [from, to] = [self.frames[start].ball.xy(), rest].map(|point| side.view(point));
        let stored = |point: Vec2<Field>| [point.x(), point.y()].map(|it| rounded(it, 2));
        let runners = |team: Side| {
            let robots = self.frames[start].robots.iter().filter(|robot| robot.0 == team);
            let mut robots =
                Vec::from_iter(robots.map(|&(_, place, down)| (side.view(place), down)));
            let near_end = from + (to - from) * 0.8;
            robots.sort_by(|a, b| a.0.distance(near_end).total_cmp(&b.0.distance(near_end)));
            robots.iter().take(RUNNERS).map(|&(place, is_down)| (stored(place), is_down)).collect()
        };
        (from.distance(to) > SHORTEST_KICK && pitch.clamp(to, 0.0) == to).then(|| Pass {
            from: stored(from),
            to: stored(to),
            ours: runners(side),
            theirs: runners(side.opponent()),
            is_completed,
            value: rounded(self.next_goal(event), 3),
        })
    }

    fn next_goal(&self, kick: &Event) -> f64 {
        let mut events = self.analyser.events().iter();
        let goal = events.find(|event| event.kind == EventKind::Goal && event.time > kick.time);
        goal.map_or(0.0, |goal| {
            let sign = if goal.side == kick.side { 1.0 } else { -1.0 };
            sign * ((kick.time - goal.time) / HORIZON_SECONDS).exp()
        })
    }
}
