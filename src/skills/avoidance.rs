//! Steers round other robots and the posts, and keeps to a speed from which we can brake before
//! them. Running into a robot is a charging foul.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Vec2, wrap_angle};

use super::parameters::AvoidanceParameters;
use super::route::{Route, SHORTEST_ROUTE};
use crate::motion::size;
use crate::soccer::{Play, Player, World};

/// The arms of two robots that are nearer than this may touch, in metres.
const TOUCHING_DISTANCE: f64 = 0.42;
/// The distance covered before braking takes effect, in metres.
const REACTION_DISTANCE: f64 = 0.15;
/// The usual speed at which two robots close in, in m/s.
const CLOSING_SPEED: f64 = 2.2;
/// A robot that moves away more slowly may be at rest by the time we are there, in m/s.
const SLOWEST_RUNNER: f64 = 0.5;
const POST_CLEARANCE: f64 = 0.3;
/// The referee excuses a robot that heads for the ball within this angle, and is the nearer to it.
const TOWARDS_BALL: f64 = 0.45;
/// Within this distance a robot to the side may step into our route, in metres.
const NEAR: f64 = 1.0;
const LEAST_CLEARANCE: f64 = 0.4;
/// Two positions for each other robot, and the posts.
const MAX_OBSTACLES: usize = 46;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// Not contesting the ball, so keep a wide clearance.
    Place,
    Ball,
}

/// The parameters that depend on the destination.
struct Margins {
    clearance: f64,
    braking_width: f64,
    angle: f64,
    speed_per_gap: f64,
    touching_speed: f64,
}

impl Destination {
    fn margins(self, world: &World, parameters: &AvoidanceParameters) -> Margins {
        let share = if world.game().play() == Play::On { parameters.open_play_share } else { 1.0 };
        match self {
            Self::Place => Margins {
                clearance: parameters.clearance,
                braking_width: parameters.braking_width,
                angle: share * parameters.angle_margin,
                speed_per_gap: parameters.speed_per_gap,
                touching_speed: parameters.touching_speed.min(parameters.touching_speed_off_ball),
            },
            Self::Ball => Margins {
                clearance: parameters.clearance_to_ball,
                braking_width: parameters.braking_width_to_ball,
                angle: parameters.angle_margin_to_ball,
                speed_per_gap: parameters.speed_per_gap_to_ball,
                touching_speed: parameters.touching_speed,
            },
        }
    }
}

/// The directions that an obstacle blocks, as angles from the route.
struct Sector {
    centre: f64,
    half_width: f64,
}

impl Route {
    /// [`Self::past_obstacles`], except close to the ball.
    pub fn past_obstacles_to(
        self,
        ball: Vec2<Field>,
        world: &World,
        parameters: &AvoidanceParameters,
    ) -> Self {
        let is_far = world.pose().position.distance(ball) > parameters.contest_distance;
        if is_far { self.past_obstacles(world, Destination::Ball, parameters) } else { self }
    }

    /// Leads round a goal's net, and past all robots and posts.
    pub fn past_obstacles(
        self,
        world: &World,
        destination: Destination,
        parameters: &AvoidanceParameters,
    ) -> Self {
        self.round_net(world).past_robots_and_posts(world, destination, parameters)
    }

    /// Bends the route by the smallest angle that clears them all.
    fn past_robots_and_posts(
        self,
        world: &World,
        destination: Destination,
        parameters: &AvoidanceParameters,
    ) -> Self {
        let (here, velocity, length) = (world.pose(), world.velocity(), self.travel.length());
        if length < SHORTEST_ROUTE {
            return self;
        }
        let range =
            (length + 0.2).min(parameters.range.max(parameters.look_ahead * velocity.length()));
        let (least, size) =
            (destination.margins(world, parameters).clearance, size(world.robot_type().robot()));
        let mut players = ArrayVec::<_, MAX_OBSTACLES>::new();
        for_near_players(world, range, parameters, |_, place| players.push(place));
        let clearance_of = |place: Vec2<Ground>| {
            let from_end = place.distance(self.travel);
            // A wide pass needs no braking, which pays where the ball is not contested.
            let grown = least + parameters.clearance_growth * (from_end - NEAR).max(0.0);
            let widest = grown.min(parameters.clearance).max(least);
            // With more clearance than the end of the route has, we would never arrive.
            from_end.max(LEAST_CLEARANCE * size).min(widest)
        };
        let (x, y) = (world.pitch().length / 2.0, world.pitch().goal_width / 2.0);
        let posts = [y, -y].map(|y| Vec2::new(x.copysign(here.position.x()), y)).into_iter();
        let posts = posts.filter(|post| post.distance(here.position) < range);
        let posts = posts.map(|post| (here.to_local(post), POST_CLEARANCE * size));
        let is_in_the_way = |(place, clearance): (Vec2<Ground>, f64)| {
            place.dot(self.travel) > 0.0
                && place.dot(self.travel.perpendicular()).abs() < clearance * length
        };
        // Most players are clear by the widest margin, which is quick to test.
        let widest = parameters.clearance.max(least);
        let is_blocking = |&place: &_| {
            is_in_the_way((place, widest)) && is_in_the_way((place, clearance_of(place)))
        };
        if !(players.iter().any(is_blocking) || posts.clone().any(is_in_the_way)) {
            return self;
        }
        let obstacles = players.iter().map(|&place| (place, clearance_of(place))).chain(posts);
        let bearing = self.travel.angle();
        let sector = |(place, clearance): (Vec2<Ground>, f64)| Sector {
            centre: place.angle() - bearing,
            half_width: (clearance / place.length()).min(1.0).asin(),
        };
        let blocked: ArrayVec<_, MAX_OBSTACLES> = obstacles.map(sector).collect();
        let is_clear = |bend: &f64| {
            blocked.iter().all(|it| wrap_angle(bend - it.centre).abs() > it.half_width - 1e-6)
        };
        let drift = velocity.angle() - bearing;
        let steadiness = parameters.steadiness * velocity.length().min(1.0);
        let cost =
            |bend: &f64| wrap_angle(*bend).abs() + steadiness * wrap_angle(bend - drift).abs();
        let edges =
            blocked.iter().flat_map(|it| [it.centre - it.half_width, it.centre + it.half_width]);
        let bend = edges.filter(is_clear).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        // A surrounded robot keeps its route, and `safe_speed` slows it down.
        bend.map_or(self, |bend| Self { travel: self.travel.rotated(bend), ..self })
    }
}

fn touching_distance(world: &World) -> f64 {
    TOUCHING_DISTANCE * size(world.robot_type().robot())
}

/// Visits the robots that we could run into, each at its predicted position when we would, if that
/// is within `range`. A near one is also visited where it was last seen, as it may have stopped.
fn for_near_players(
    world: &World,
    range: f64,
    parameters: &AvoidanceParameters,
    mut visit: impl FnMut(&Player, Vec2<Ground>),
) {
    let (here, farthest) = (world.pose(), (2.0 * parameters.range).max(1.5 * NEAR));
    let is_near = |player: &&Player| {
        let offset = player.position - here.position;
        offset.dot(offset) < farthest * farthest && player.age < parameters.memory_seconds
    };
    let mut near = ArrayVec::<_, MAX_OBSTACLES>::new();
    world.team_mates().chain(world.opponents()).filter(is_near).for_each(|it| near.push(it));
    let touching = touching_distance(world);
    for &player in &near {
        let offset = player.position - here.position;
        let distance = offset.length();
        let seconds = (player.age + (distance - touching) / CLOSING_SPEED).clamp(0.0, 1.0);
        let offsets = [offset + player.velocity * seconds, offset];
        for &offset in &offsets[..if distance < 1.5 * NEAR { 2 } else { 1 }] {
            if offset.dot(offset) < range * range {
                visit(player, world.to_local(offset));
            }
        }
    }
}

/// The highest speed up to `limit` from which we can brake before any robot, along both our
/// velocity and our route.
pub fn safe_speed(
    route: &Route,
    limit: f64,
    world: &World,
    destination: Destination,
    parameters: &AvoidanceParameters,
) -> f64 {
    let (here, margins) = (world.pose().position, destination.margins(world, parameters));
    let to_ball = world.ball().position() - here;
    let has_right_of_way = |player: &Player, course: Vec2<Ground>| {
        destination == Destination::Ball
            && to_ball.length() < player.position.distance(here + to_ball).min(NEAR)
            && course.dot(world.to_local(to_ball)) > to_ball.length() * TOWARDS_BALL.cos()
    };
    let moving = Some(world.velocity()).filter(|velocity| velocity.length() > 0.5);
    let ahead = if route.travel == Vec2::zero() { Vec2::new(1.0, 0.0) } else { route.travel };
    let courses = [moving, Some(ahead)].map(|course| course.map(|it| it.with_length(1.0)));
    let no_gap = touching_distance(world) + REACTION_DISTANCE;
    // A robot that is farther away allows more than the limit, even straight ahead.
    let per_gap_at_ball = margins.speed_per_gap.min(parameters.speed_per_gap_at_ball);
    let range = no_gap + (limit - margins.touching_speed).max(0.0) / per_gap_at_ball;
    let (mut max_speed, margin) = (limit, Vec2::<Ground>::from_angle(margins.angle));
    let is_ahead = |place: Vec2<Ground>, course: Vec2<Ground>| {
        place.dot(course) > 0.0 && place.dot(course.perpendicular()).abs() < margins.braking_width
    };
    for_near_players(world, range, parameters, |player, place| {
        let is_far = place.dot(place) > NEAR * NEAR;
        if is_far && !courses.iter().flatten().any(|&course| is_ahead(place, course)) {
            return;
        }
        let distance = place.length();
        let receding = world.to_local(player.velocity).dot(place.with_length(1.0));
        let is_at_ball = player.position.distance(here + to_ball) < NEAR;
        let per_gap = if is_at_ball { per_gap_at_ball } else { margins.speed_per_gap };
        let head_on = margins.touching_speed
            + per_gap * (distance - no_gap).max(0.0)
            + parameters.following_share * (receding - SLOWEST_RUNNER).max(0.0);
        for &course in courses.iter().flatten().filter(|it| !has_right_of_way(player, **it)) {
            let offset = Vec2::new(place.dot(course), place.dot(course.perpendicular()).abs());
            // The cosine of the robot's angle from the course, less the margin.
            let is_within_margin = offset.x() >= margin.x() * distance;
            let closing = if is_within_margin { 1.0 } else { offset.dot(margin) / distance };
            if is_ahead(place, course) || distance < NEAR && closing > 0.0 {
                max_speed = max_speed.min(head_on / closing);
            }
        }
    });
    max_speed
}
