//! Steers round other robots and the posts, and keeps to a speed from which we can brake before
//! them. Running into a robot is a charging foul.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Vec2, wrap_angle};

use super::go_to::Route;
use super::parameters::AvoidanceParameters;
use crate::world::{Player, World};

/// The arms of two robots that are nearer than this may touch, in metres.
const TOUCHING_DISTANCE: f64 = 0.42;
/// The distance covered before braking takes effect, in metres.
const REACTION_DISTANCE: f64 = 0.15;
/// The usual speed at which two robots close in, in m/s.
const CLOSING_SPEED: f64 = 2.2;
const POST_CLEARANCE: f64 = 0.3;
/// The referee excuses a robot that heads for the ball within this angle, and is the nearer to it.
const TOWARDS_BALL: f64 = 0.45;
/// A robot that was seen longer ago will have moved.
const MEMORY_SECONDS: f64 = 3.0;
/// Within this distance a robot to the side may step into our way, in metres.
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
}

impl Destination {
    fn margins(self, parameters: &AvoidanceParameters) -> Margins {
        match self {
            Self::Place => Margins {
                clearance: parameters.clearance,
                braking_width: parameters.braking_width,
                angle: parameters.angle_margin,
                speed_per_gap: parameters.speed_per_gap,
            },
            Self::Ball => Margins {
                clearance: parameters.clearance_to_ball,
                braking_width: parameters.braking_width_to_ball,
                angle: parameters.angle_margin_to_ball,
                speed_per_gap: parameters.speed_per_gap_to_ball,
            },
        }
    }
}

/// The directions that an obstacle blocks, as angles from the way.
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

    /// Bends the way by the smallest angle that clears them all.
    fn past_robots_and_posts(
        self,
        world: &World,
        destination: Destination,
        parameters: &AvoidanceParameters,
    ) -> Self {
        let (here, velocity) = (world.pose(), world.velocity());
        let (x, y) = (world.pitch().length / 2.0, world.pitch().goal_width / 2.0);
        let posts = [y, -y]
            .map(|y| (here.to_local(Vec2::new(x.copysign(here.position.x()), y)), POST_CLEARANCE));
        // With more clearance than the end of the way has, we would never arrive.
        let widest = destination.margins(parameters).clearance;
        let clearance =
            |place: Vec2<Ground>| place.distance(self.way).clamp(LEAST_CLEARANCE, widest);
        let range = (self.way.length() + 0.2)
            .min(parameters.range.max(parameters.look_ahead * velocity.length()));
        let blocked: ArrayVec<_, MAX_OBSTACLES> = near_players(world, parameters)
            .map(|(_, place)| (place, clearance(place)))
            .chain(posts)
            .filter(|(place, _)| place.length() < range)
            .map(|(place, clearance)| Sector {
                centre: place.angle() - self.way.angle(),
                half_width: (clearance / place.length()).min(1.0).asin(),
            })
            .collect();
        let is_clear = |bend: &f64| {
            blocked.iter().all(|it| wrap_angle(bend - it.centre).abs() > it.half_width - 1e-6)
        };
        if is_clear(&0.0) {
            return self;
        }
        let drift = velocity.angle() - self.way.angle();
        let steadiness = parameters.steadiness * velocity.length().min(1.0);
        let cost =
            |bend: &f64| wrap_angle(*bend).abs() + steadiness * wrap_angle(bend - drift).abs();
        let edges =
            blocked.iter().flat_map(|it| [it.centre - it.half_width, it.centre + it.half_width]);
        let bend = edges.filter(is_clear).min_by(|a, b| cost(a).total_cmp(&cost(b)));
        // A surrounded robot keeps its way, and `safe_pace` slows it down.
        bend.map_or(self, |bend| Self { way: self.way.rotated(bend), ..self })
    }
}

/// The robots that we could run into, each at its predicted position when we would. A near one is
/// also listed where it was last seen, as it may have stopped.
fn near_players<'a>(
    world: &'a World,
    parameters: &AvoidanceParameters,
) -> impl Iterator<Item = (&'a Player, Vec2<Ground>)> + use<'a> {
    let (here, players) = (world.pose(), world.team_mates().chain(world.opponents()));
    let range = 2.0 * parameters.range;
    players.filter(|player| player.age < MEMORY_SECONDS).flat_map(move |player| {
        let distance = player.position.distance(here.position);
        let seconds = (player.age + (distance - TOUCHING_DISTANCE) / CLOSING_SPEED).clamp(0.0, 1.0);
        let places = [
            (distance < range).then(|| player.position + player.velocity * seconds),
            (distance < 1.5 * NEAR).then_some(player.position),
        ];
        places.into_iter().flatten().map(move |place| (player, here.to_local(place)))
    })
}

/// The speed from which we can brake before any robot, along both our velocity and our way.
pub fn safe_pace(
    route: &Route,
    world: &World,
    destination: Destination,
    parameters: &AvoidanceParameters,
) -> f64 {
    let (here, margins) = (world.pose(), destination.margins(parameters));
    let ball = here.to_local(world.ball().position());
    let has_right_of_way = |player: &Player, course: f64| {
        destination == Destination::Ball
            && ball.length() < here.to_local(player.position).distance(ball).min(NEAR)
            && wrap_angle(course - ball.angle()).abs() < TOWARDS_BALL
    };
    let limit = |place: Vec2<Ground>, course: f64| {
        let (distance, off_course) = (place.length(), wrap_angle(place.angle() - course).abs());
        let closing = (off_course - margins.angle).max(0.0).cos();
        let is_ahead =
            off_course.cos() > 0.0 && distance * off_course.sin() < margins.braking_width;
        let gap = (distance - TOUCHING_DISTANCE - REACTION_DISTANCE).max(0.0);
        (is_ahead || distance < NEAR && closing > 0.0)
            .then(|| (parameters.touching_speed + margins.speed_per_gap * gap) / closing)
    };
    let moving = Some(world.velocity()).filter(|velocity| velocity.length() > 0.5);
    let courses = moving.into_iter().chain([route.way]).map(Vec2::angle);
    let courses: ArrayVec<_, 2> = courses.collect();
    let limits = near_players(world, parameters).flat_map(|(player, place)| {
        let risky = courses.iter().filter(move |&&course| !has_right_of_way(player, course));
        risky.filter_map(move |&course| limit(place, course))
    });
    limits.fold(f64::INFINITY, f64::min)
}
