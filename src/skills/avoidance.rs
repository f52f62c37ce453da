//! Round other robots and the posts, and no faster than we can brake: running into one is charging.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Vec2, wrap_angle};

use super::go_to::Route;
use crate::world::{Player, World};

/// Nearer than this, in metres, arms may touch, which is no foul below this speed in m/s.
const TOUCHING_DISTANCE: f64 = 0.42;
const TOUCHING_SPEED: f64 = 0.2;
/// The gap that it takes to begin braking, in metres.
const BRAKING_GAP: f64 = 0.15;
/// How fast two robots usually close in, in m/s.
const CLOSING_SPEED: f64 = 2.2;
const POST_DISTANCE: f64 = 0.3;
/// Nearer to the ball than this, in metres, a robot makes no detour.
const CONTEST_DISTANCE: f64 = 0.5;
/// The referee excuses a robot that heads for the ball within this angle, and is the nearer to it.
const TOWARDS_BALL: f64 = 0.45;
/// Robots farther away, or seen longer ago, will have moved before we get there.
const AVOIDING_RANGE: f64 = 2.2;
/// A fast robot looks so many seconds ahead, if that is farther.
const AVOIDING_SECONDS: f64 = 1.4;
const AVOIDING_MEMORY_SECONDS: f64 = 3.0;

/// Within this many metres, a robot to the side may come into the way, and no berth is narrower.
const NEAR: f64 = 1.0;
const NARROWEST_BERTH: f64 = 0.4;
/// What a detour's angle from the present velocity counts against its angle from the way.
const STEADINESS: f64 = 0.3;
/// Two for each other robot, and the posts.
const MOST_BLOCKERS: usize = 46;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// With nothing to win by a near miss.
    Aloof,
    AfterBall,
}

/// The room that a robot gives to others.
struct Berth {
    /// Between their centres, in metres: the distance to pass at, and the one to brake for.
    passing: f64,
    braking: f64,
    /// A near robot counts as being this many radians more ahead than it is.
    swerve: f64,
    /// Each metre of room to brake in allows so many m/s.
    haste: f64,
}

impl Manner {
    fn berth(self) -> Berth {
        match self {
            Self::Aloof => Berth { passing: 0.85, braking: 0.6, swerve: 0.7, haste: 1.4 },
            Self::AfterBall => {
                Berth { passing: 0.62, braking: TOUCHING_DISTANCE, swerve: 0.4, haste: 1.8 }
            }
        }
    }
}

impl Route {
    /// [`Self::past_obstacles`], except at the ball.
    pub fn past_obstacles_to(self, ball: Vec2<Field>, world: &World) -> Self {
        let is_far = world.pose().position.distance(ball) > CONTEST_DISTANCE;
        if is_far { self.past_obstacles(world, Manner::AfterBall) } else { self }
    }

    /// Leads round a goal's net, and past all robots and posts.
    pub fn past_obstacles(self, world: &World, manner: Manner) -> Self {
        self.round_net(world).past_robots_and_posts(world, manner)
    }

    /// Bends the way by as little as clears them all.
    fn past_robots_and_posts(self, world: &World, manner: Manner) -> Self {
        let (here, velocity) = (world.pose(), world.velocity());
        let (x, y) = (world.pitch().length / 2.0, world.pitch().goal_width / 2.0);
        let posts = [y, -y]
            .map(|y| (here.to_local(Vec2::new(x.copysign(here.position.x()), y)), POST_DISTANCE));
        // A wider berth than the end of the way has would never get us there.
        let berth = |place: Vec2<Ground>| {
            place.distance(self.way).clamp(NARROWEST_BERTH, manner.berth().passing)
        };
        let range =
            (self.way.length() + 0.2).min(AVOIDING_RANGE.max(AVOIDING_SECONDS * velocity.length()));
        // Each blocks the bends within some angle of the one that would lead straight at it.
        let blocked: ArrayVec<_, MOST_BLOCKERS> = near_players(world)
            .map(|(_, place)| (place, berth(place)))
            .chain(posts)
            .filter(|(place, _)| place.length() < range)
            .map(|(place, berth)| {
                (place.angle() - self.way.angle(), (berth / place.length()).min(1.0).asin())
            })
            .collect();
        let is_clear = |bend: &f64| {
            blocked.iter().all(|(centre, width)| wrap_angle(bend - centre).abs() > width - 1e-6)
        };
        if is_clear(&0.0) {
            return self;
        }
        let drift = velocity.angle() - self.way.angle();
        let cost = |bend: &f64| {
            wrap_angle(*bend).abs()
                + STEADINESS * velocity.length().min(1.0) * wrap_angle(bend - drift).abs()
        };
        let edges = blocked.iter().flat_map(|(centre, width)| [centre - width, centre + width]);
        let bend = edges.filter(is_clear).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        // A robot that is hemmed in goes on, as slowly as `safe_pace` then has it.
        bend.map_or(self, |bend| Self { way: self.way.rotated(bend), ..self })
    }
}

/// The robots that we could run into, each with about where it will be when we do. A near one is
/// also given where it was seen, as it may as well have stopped.
fn near_players(world: &World) -> impl Iterator<Item = (&Player, Vec2<Ground>)> {
    let (here, players) = (world.pose(), world.team_mates().chain(world.opponents()));
    players.filter(|player| player.age < AVOIDING_MEMORY_SECONDS).flat_map(move |player| {
        let distance = player.position.distance(here.position);
        let seconds = (player.age + (distance - TOUCHING_DISTANCE) / CLOSING_SPEED).clamp(0.0, 1.0);
        let places = [
            (distance < 2.0 * AVOIDING_RANGE).then(|| player.position + player.velocity * seconds),
            (distance < 1.5 * NEAR).then_some(player.position),
        ];
        places.into_iter().flatten().map(move |place| (player, here.to_local(place)))
    })
}

/// The speed at which we can brake before another robot, both as we go now and as we mean to.
pub fn safe_pace(route: &Route, world: &World, manner: Manner) -> f64 {
    let (here, berth) = (world.pose(), manner.berth());
    let ball = here.to_local(world.ball().position());
    let has_right_of_way = |player: &Player, course: f64| {
        manner == Manner::AfterBall
            && ball.length() < here.to_local(player.position).distance(ball).min(NEAR)
            && wrap_angle(course - ball.angle()).abs() < TOWARDS_BALL
    };
    let limit = |place: Vec2<Ground>, course: f64| {
        let (distance, off_course) = (place.length(), wrap_angle(place.angle() - course).abs());
        let closing = (off_course - berth.swerve).max(0.0).cos();
        let is_ahead = off_course.cos() > 0.0 && distance * off_course.sin() < berth.braking;
        let gap = (distance - TOUCHING_DISTANCE - BRAKING_GAP).max(0.0);
        (is_ahead || distance < NEAR && closing > 0.0)
            .then(|| (TOUCHING_SPEED + berth.haste * gap) / closing)
    };
    let moving = Some(world.velocity()).filter(|velocity| velocity.length() > 0.5);
    let courses = moving.into_iter().chain([route.way]).map(Vec2::angle);
    let courses: ArrayVec<_, 2> = courses.collect();
    let limits = near_players(world).flat_map(|(player, place)| {
        let risky = courses.iter().filter(move |&&course| !has_right_of_way(player, course));
        risky.filter_map(move |&course| limit(place, course))
    });
    limits.fold(f64::INFINITY, f64::min)
}
