//! Round other robots and the posts, and no faster than we can brake: running into one is charging.

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Vec2, wrap_angle};

use super::go_to::Route;
use crate::world::{Player, World};

/// Nearer than this, in metres, arms may touch, which is no foul below this speed in m/s.
const TOUCHING_DISTANCE: f64 = 0.42;
const TOUCHING_SPEED: f64 = 0.25;
/// Beyond the gap that braking uses up, in metres, each metre allows so many m/s more.
const BRAKING_GAP: f64 = 0.15;
const SPEED_PER_GAP: f64 = 1.4;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// With nothing to win by a near miss.
    Aloof,
    AfterBall,
}

impl Manner {
    /// Between two robots' centres, in metres: the distance to pass at, and the one to brake for.
    fn berth(self) -> [f64; 2] {
        match self {
            Self::Aloof => [0.9, 0.6],
            Self::AfterBall => [0.62, TOUCHING_DISTANCE],
        }
    }
}

impl Route {
    /// [`Self::past_obstacles`], except at the ball.
    pub fn past_obstacles_to(self, ball: Vec2<Field>, world: &World) -> Self {
        let is_far = world.pose().position.distance(ball) > CONTEST_DISTANCE;
        if is_far { self.past_obstacles(world, Manner::AfterBall) } else { self }
    }

    /// Bends the way round the nearest robot or goal post that blocks it.
    pub fn past_obstacles(self, world: &World, manner: Manner) -> Self {
        let (here, [passing, _]) = (world.pose(), manner.berth());
        let (x, y) = (world.pitch().length / 2.0, world.pitch().goal_width / 2.0);
        let posts = [y, -y]
            .map(|y| (here.to_local(Vec2::new(x.copysign(here.position.x()), y)), POST_DISTANCE));
        // A wider berth than the end of the way has would never get us there.
        let berth =
            |meeting: Vec2<Ground>| meeting.distance(self.way).clamp(POST_DISTANCE, passing);
        let players = near_players(world).map(|(_, meeting)| (meeting, berth(meeting)));
        let range = (self.way.length() + 0.2)
            .min(AVOIDING_RANGE.max(AVOIDING_SECONDS * world.velocity().length()));
        let near = players.chain(posts).filter(|(blocker, _)| blocker.length() < range);
        let detours = near.filter_map(|(blocker, clearance)| {
            let half_width = (clearance / blocker.length()).min(1.0).asin();
            let off_centre = wrap_angle(self.way.angle() - blocker.angle());
            (off_centre.abs() < half_width)
                .then(|| (blocker.length(), half_width.copysign(off_centre) - off_centre))
        });
        let detour = detours.min_by(|a, b| a.0.total_cmp(&b.0));
        detour.map_or(self, |(_, bend)| Self { way: self.way.rotated(bend), ..self })
    }
}

/// The robots that we could run into, each with about where it will be when we do.
fn near_players(world: &World) -> impl Iterator<Item = (&Player, Vec2<Ground>)> {
    let (here, players) = (world.pose(), world.team_mates().chain(world.opponents()));
    players.filter(|player| player.age < AVOIDING_MEMORY_SECONDS).filter_map(move |player| {
        let distance = player.position.distance(here.position);
        let seconds = (player.age + (distance - TOUCHING_DISTANCE) / CLOSING_SPEED).clamp(0.0, 1.0);
        (distance < 2.0 * AVOIDING_RANGE)
            .then(|| (player, here.to_local(player.position + player.velocity * seconds)))
    })
}

/// The speed at which we can brake before another robot, both as we go now and as we mean to.
pub fn safe_pace(route: &Route, world: &World, manner: Manner) -> f64 {
    let (here, [_, berth]) = (world.pose(), manner.berth());
    let ball = here.to_local(world.ball().position());
    let has_right_of_way = |player: &Player, course: Vec2<Ground>| {
        manner == Manner::AfterBall
            && ball.length() < here.to_local(player.position).distance(ball).min(1.0)
            && wrap_angle(course.angle() - ball.angle()).abs() < TOWARDS_BALL
    };
    let moving = Some(world.velocity()).filter(|velocity| velocity.length() > 2.0 * TOUCHING_SPEED);
    let gaps = moving.into_iter().chain([route.way]).flat_map(|course| {
        let course = course.with_length(1.0);
        near_players(world).filter_map(move |(player, meeting)| {
            let (ahead, aside) = (meeting.dot(course), meeting.dot(course.perpendicular()).abs());
            (ahead > 0.0 && aside < berth && !has_right_of_way(player, course))
                .then(|| meeting.length() - TOUCHING_DISTANCE)
        })
    });
    gaps.fold(f64::INFINITY, |limit, gap| {
        limit.min(TOUCHING_SPEED + SPEED_PER_GAP * (gap - BRAKING_GAP).max(0.0))
    })
}
