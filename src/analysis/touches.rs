//! Who touches the ball: the nearest player, whenever the ball moves as a free ball would not.

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Robot, Vec2, Vec3};
use rabona_protocol::{League, Phase, PlayMode, PlayerId, Side, Snapshot};

use super::event::Moment;
use super::stature::stature;

/// A bounce leaves the ball at least this share of its speed over the ground.
const KEPT_IN_A_BOUNCE: f64 = 0.6;
/// Changes of velocity are noise below this many m/s, plus this share of the speed.
const VELOCITY_NOISE: f64 = 0.12;
const RELATIVE_VELOCITY_NOISE: f64 = 0.04;
/// A faster ball has been moved by the referee or the trainer, in m/s.
const TELEPORT_SPEED: f64 = 25.0;
/// How far from its torso a robot can touch the ball, over the ground and up from it, in statures.
const REACH: f64 = 1.375;
const REACH_HEIGHT: f64 = 1.875;
/// The cosine of the angle within which a ball keeps its course: 15°.
const SAME_COURSE: f64 = 0.966;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub player: PlayerId,
    pub moment: Moment,
    pub place: Vec2<Field>,
    /// Of the ball before the touch, in m/s.
    pub arrival_speed: f64,
}

/// What has happened to the ball since the previous frame.
#[derive(Clone, Copy, Debug)]
pub enum BallMotion {
    /// It was out of play, or has been moved.
    Placed,
    /// It has rolled, flown or lain untouched.
    Free,
    Touched(Touch),
    /// It has changed course with nobody near, as off a post.
    Deflected,
}

#[derive(Clone, Debug, Default)]
pub struct TouchDetector {
    robot: Robot,
    previous: Option<Positions>,
    /// The mean since the previous frame, or zero for a ball that was placed.
    velocity: Vec3<Field>,
    was_touched: bool,
    /// Who stood nearest when the ball last lay on the spot of a set play.
    taker: Option<Touch>,
}

#[derive(Clone, Debug)]
struct Positions {
    moment: Moment,
    mode: PlayMode,
    ball: Vec3<Field>,
    players: Vec<(PlayerId, Vec2<Field>)>,
}

/// Whether anybody may play the ball.
pub fn is_open_play(mode: PlayMode) -> bool {
    matches!(mode, PlayMode::PlayOn | PlayMode::For(_, Phase::Pass))
}

/// The team that is to restart play.
pub fn set_play_taker(mode: PlayMode) -> Option<Side> {
    match mode {
        PlayMode::For(side, phase) if !matches!(phase, Phase::Goal | Phase::Pass) => Some(side),
        _ => None,
    }
}

impl TouchDetector {
    pub fn velocity(&self) -> Vec3<Field> {
        self.velocity
    }

    /// `seconds` have passed since the previous frame.
    pub fn observe(&mut self, moment: Moment, seconds: f64, snapshot: &Snapshot) -> BallMotion {
        self.robot = snapshot.robot;
        let players = snapshot.players.iter().map(|player| (player.id, player.torso.origin().xy()));
        let current = Positions {
            moment,
            mode: snapshot.mode,
            ball: snapshot.ball,
            players: players.collect(),
        };
        let motion = match self.previous.take() {
            Some(previous) => self.compare(&previous, &current, seconds),
            None => BallMotion::Placed,
        };
        self.previous = Some(current);
        self.was_touched = matches!(motion, BallMotion::Touched(_));
        motion
    }

    fn compare(&mut self, previous: &Positions, current: &Positions, seconds: f64) -> BallMotion {
        let velocity = (current.ball - previous.ball) * (1.0 / seconds);
        let before = std::mem::take(&mut self.velocity).xy();
        if velocity.length() > TELEPORT_SPEED || current.mode == PlayMode::BeforeKickOff {
            self.taker = None;
            return BallMotion::Placed;
        }
        if !is_open_play(previous.mode) {
            return self.follow_set_play(current, velocity);
        }
        self.velocity = velocity;
        // A kick between two frames shows in the mean velocity of two intervals.
        let is_same_kick = self.was_touched
            && velocity.xy().dot(before) > SAME_COURSE * velocity.xy().length() * before.length()
            && velocity.xy().length() > before.length();
        if is_same_kick || is_free(&League::of(self.robot), before, velocity.xy(), seconds) {
            return BallMotion::Free;
        }
        let path = [previous.ball.xy(), previous.ball.xy() + before * seconds];
        let players = previous.players.iter().chain(&current.players);
        let is_low = previous.ball.z().min(current.ball.z()) < REACH_HEIGHT * stature(self.robot);
        match nearest(self.robot, players, path).filter(|_| is_low) {
            Some(player) => BallMotion::Touched(Touch {
                player,
                moment: previous.moment,
                place: previous.ball.xy(),
                arrival_speed: before.length(),
            }),
            None if self.was_touched => BallMotion::Free,
            None => BallMotion::Deflected,
        }
    }

    /// The referee moves the ball about in a set play, and opens play only after the kick: in a
    /// goal kick, once the ball has left the box. So the kick is dated back to the ball's last rest.
    fn follow_set_play(&mut self, current: &Positions, velocity: Vec3<Field>) -> BallMotion {
        let ball = current.ball.xy();
        if !is_open_play(current.mode) {
            if velocity.length() < VELOCITY_NOISE {
                let side = set_play_taker(current.mode);
                let takers = current.players.iter().filter(|(player, _)| Some(player.side) == side);
                self.taker = nearest(self.robot, takers, [ball; 2]).map(|player| Touch {
                    player,
                    moment: current.moment,
                    place: ball,
                    arrival_speed: 0.0,
                });
            }
            return BallMotion::Placed;
        }
        match self.taker.take().filter(|_| velocity.length() >= VELOCITY_NOISE) {
            Some(touch) => {
                self.velocity = velocity;
                BallMotion::Touched(touch)
            }
            None => BallMotion::Placed,
        }
    }
}

/// Whether drag and bounces explain the change of the ball's velocity over the ground.
fn is_free(league: &League, before: Vec2<Field>, after: Vec2<Field>, seconds: f64) -> bool {
    let slowest = before * (KEPT_IN_A_BOUNCE * (-league.ball_rolling_decay * seconds).exp());
    let fastest = before * (-league.ball_air_decay * seconds).exp();
    distance_to_segment(after, [slowest, fastest])
        < VELOCITY_NOISE + RELATIVE_VELOCITY_NOISE * before.length()
}

/// The player who is nearest to the ball's path, if that is within reach.
fn nearest<'a>(
    robot: Robot,
    players: impl Iterator<Item = &'a (PlayerId, Vec2<Field>)>,
    path: [Vec2<Field>; 2],
) -> Option<PlayerId> {
    players
        .map(|&(player, place)| (player, distance_to_segment(place, path)))
        .filter(|&(_, distance)| distance < REACH * stature(robot))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(player, _)| player)
}

fn distance_to_segment(point: Vec2<Field>, [start, end]: [Vec2<Field>; 2]) -> f64 {
    let along = end - start;
    let share = (point - start).dot(along) / along.dot(along).max(f64::MIN_POSITIVE);
    point.distance(start + along * share.clamp(0.0, 1.0))
}
