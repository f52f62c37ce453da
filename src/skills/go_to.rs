//! From a place to go to, the velocity to walk at.

use std::f64::consts::{FRAC_PI_2, PI};

use rabona_kinematics::frames::{Field, Ground};
use rabona_kinematics::{Pose, Vec2, wrap_angle};

use crate::motion::{GaitParameters, Limits, Twist};
use crate::world::{Player, World};

/// A robot has arrived within these. In metres and radians.
const POSITION_TOLERANCE: f64 = 0.04;
const HEADING_TOLERANCE: f64 = 3_f64.to_radians();
/// Between the centres of two robots that pass each other, in metres.
const PASSING_DISTANCE: f64 = 0.6;
/// Nearer than this, arms may touch, which is no foul below this speed in m/s.
const TOUCHING_DISTANCE: f64 = 0.42;
const TOUCHING_SPEED: f64 = 0.25;
/// Beyond the gap that braking uses up, in metres, each metre allows so many m/s more.
const BRAKING_GAP: f64 = 0.2;
const SPEED_PER_GAP: f64 = 1.1;
/// How fast two robots usually close in, in m/s.
const CLOSING_SPEED: f64 = 2.2;
const POST_DISTANCE: f64 = 0.3;
/// Nearer to the ball than this, a robot gives way to nobody.
const CONTEST_DISTANCE: f64 = 0.8;
/// How far the torso keeps from the ball while it walks round it, in metres.
const ORBIT_RADIUS: f64 = 0.32;
/// How far ahead on that circle it aims, in radians.
const ORBIT_LEAD: f64 = 0.7;
/// Robots farther away, or seen longer ago, will have moved before we get there.
const AVOIDING_RANGE: f64 = 2.2;
/// A fast robot looks so many seconds ahead, if that is farther.
const AVOIDING_SECONDS: f64 = 1.4;
const AVOIDING_MEMORY_SECONDS: f64 = 1.5;

/// The way to a pose, as the robot sees it.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// Points where to walk now, and is as long as the whole way.
    pub way: Vec2<Ground>,
    /// To the final heading.
    pub turn: f64,
}

impl Route {
    pub fn to(here: Pose<Field>, goal: Pose<Field>) -> Self {
        let goal = here.relative(goal);
        Self { way: goal.position, turn: goal.heading }
    }

    pub fn turn(turn: f64) -> Self {
        Self { way: Vec2::zero(), turn }
    }

    /// To a stance at the ball, without touching it.
    pub fn round_ball(world: &World, stance: Pose<Field>, ball: Vec2<Field>) -> Self {
        let here = world.pose();
        let (direct, from_ball) = (Self::to(here, stance), here.position - ball);
        let round = wrap_angle((stance.position - ball).angle() - from_ball.angle());
        let tangent = (ORBIT_RADIUS / from_ball.length()).min(1.0).acos().max(ORBIT_LEAD);
        let route = if round.abs() < tangent {
            direct
        } else {
            let waypoint = here.to_local(
                ball + from_ball.rotated(tangent.copysign(round)).with_length(ORBIT_RADIUS),
            );
            let length = waypoint.length() + ORBIT_RADIUS * (round.abs() - tangent + 0.5);
            Self { way: waypoint.with_length(length), ..direct }
        };
        route.past_obstacles_to(ball, world)
    }

    /// [`Self::past_obstacles`], except at the ball.
    pub fn past_obstacles_to(self, ball: Vec2<Field>, world: &World) -> Self {
        let is_far = world.pose().position.distance(ball) > CONTEST_DISTANCE;
        if is_far { self.past_obstacles(world) } else { self }
    }

    /// Bends the way round the nearest robot or goal post that blocks it.
    pub fn past_obstacles(self, world: &World) -> Self {
        let here = world.pose();
        let (x, y) = (world.pitch().length / 2.0, world.pitch().goal_width / 2.0);
        let posts = [y, -y].map(|y| (Vec2::new(x.copysign(here.position.x()), y), POST_DISTANCE));
        let players = near_players(world).map(|(_, meeting)| (meeting, PASSING_DISTANCE));
        let range = (self.way.length() + 0.2)
            .min(AVOIDING_RANGE.max(AVOIDING_SECONDS * world.velocity().length()));
        let detours = players.chain(posts).filter_map(|(position, clearance)| {
            let blocker =
                Some(here.to_local(position)).filter(|blocker| blocker.length() < range)?;
            let half_width = (clearance / blocker.length()).min(1.0).asin();
            let off_centre = wrap_angle(self.way.angle() - blocker.angle());
            (off_centre.abs() < half_width)
                .then(|| (blocker.length(), half_width.copysign(off_centre) - off_centre))
        });
        let detour = detours.min_by(|a, b| a.0.total_cmp(&b.0));
        detour.map_or(self, |(_, bend)| Self { way: self.way.rotated(bend), ..self })
    }

    pub fn is_at_end(&self, slack: f64) -> bool {
        self.way.length() < slack * POSITION_TOLERANCE
            && self.turn.abs() < slack * HEADING_TOLERANCE
    }

    /// The velocity to ask for, of a gait that now walks at `present`.
    pub fn twist(&self, gait: &GaitParameters, present: Twist) -> Twist {
        let steering = &gait.steering;
        let way = self.way - present.linear * steering.anticipation;
        let speed =
            f64::min(steering.gain * way.length(), (2.0 * steering.braking * way.length()).sqrt());
        let turn = self.travelling_turn(&gait.limits) - present.turn * steering.turn_anticipation;
        let stoppable = (2.0 * gait.limits.turn_change * turn.abs()).sqrt();
        let turn = (steering.turn_gain * turn).clamp(-stoppable, stoppable);
        Twist { linear: way.with_length(speed), turn }
    }

    /// The turn to the heading in which to travel: the one that gets to the end soonest.
    pub fn travelling_turn(&self, limits: &Limits) -> f64 {
        if self.way.length() < 2.0 * POSITION_TOLERANCE {
            return self.turn;
        }
        let seconds = |turn: f64| {
            let turning = turn.abs() + wrap_angle(self.turn - turn).abs();
            turning / limits.turn + limits.effort(self.way.rotated(-turn))
        };
        let bearing = self.way.angle();
        let along_the_way =
            [0.0, PI, FRAC_PI_2, -FRAC_PI_2].map(|offset| wrap_angle(bearing + offset));
        let plans = along_the_way.into_iter().map(|turn| (seconds(turn), turn));
        let (quickest, turn) = plans.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        // The last turn can be made while braking, so it begins before the end is reached.
        let walking = limits.effort(self.way.rotated(-turn));
        let last_turn = wrap_angle(self.turn - turn).abs() / limits.turn;
        if seconds(self.turn) < quickest || walking < 0.6 * last_turn + 0.15 {
            self.turn
        } else {
            turn
        }
    }
}

/// The robots that we could run into, each with about where it will be when we do.
fn near_players(world: &World) -> impl Iterator<Item = (&Player, Vec2<Field>)> {
    let (here, players) = (world.pose().position, world.team_mates().chain(world.opponents()));
    players.filter(|player| player.age < AVOIDING_MEMORY_SECONDS).filter_map(move |player| {
        let distance = player.position.distance(here);
        let seconds = (player.age + distance / CLOSING_SPEED).min(1.0);
        (distance < 2.0 * AVOIDING_RANGE)
            .then(|| (player, player.position + player.velocity * seconds))
    })
}

/// The speed at which we can brake before another robot, as running into an opponent is charging.
/// Whoever is nearer to the ball may go on towards it.
pub fn safe_pace(route: &Route, world: &World, is_after_ball: bool) -> f64 {
    let (here, ball) = (world.pose(), world.ball().position());
    let has_right_of_way = |player: &Player| {
        is_after_ball && here.position.distance(ball) < player.position.distance(ball).min(1.5)
    };
    let course =
        if world.velocity().length() > TOUCHING_SPEED { world.velocity() } else { route.way }
            .with_length(1.0);
    let gaps = near_players(world).filter(|(player, _)| !has_right_of_way(player)).filter_map(
        |(_, meeting)| {
            let blocker = here.to_local(meeting);
            let (ahead, aside) = (blocker.dot(course), blocker.dot(course.perpendicular()).abs());
            (ahead > 0.0 && aside < TOUCHING_DISTANCE).then_some(ahead - TOUCHING_DISTANCE)
        },
    );
    gaps.fold(f64::INFINITY, |limit, gap| {
        limit.min(TOUCHING_SPEED + SPEED_PER_GAP * (gap - BRAKING_GAP).max(0.0))
    })
}
