//! Off the ball: a place in the formation, or an opponent to mark.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::{Phase, Unum};

use super::assignment::{MOST, assign};
use super::formation::{Formation, ROLES};
use super::race::RADIO_SECONDS;
use super::rules::{legal_place, outside_our_box, round_our_box};
use crate::skills::Skills;
use crate::world::{Intent, Play, World};

/// All in metres. A marker leaves its place by up to the first, and stands goal side by the second.
const MARKING_RANGE: f64 = 3.0;
const MARKING_DISTANCE: f64 = 1.1;
/// The room that the player on the ball gets.
const ELBOW_ROOM: f64 = 1.5;
/// The room that a place leaves to any opponent, and to a shot at their goal.
const OPPONENT_ROOM: f64 = 1.0;
const SHOOTING_LANE: f64 = 0.9;
/// A nearer place is not worth the risks of a sprint. In metres, and m/s.
const SPRINTING_DISTANCE: f64 = 5.0;
const WALKING_SPEED: f64 = 1.4;
/// Standing is never a foul, and never a fall. A player sets off again only for a place that is off
/// by so many metres and this share of its distance from the ball, or to turn by this angle.
const RESTLESS_DISTANCE: f64 = 0.4;
const RESTLESS_SHARE: f64 = 0.15;
const RESTLESS_TURN: f64 = 1.0;
/// The radio tells enough of a ball that is farther and slower than these, in metres and m/s.
const DISTANT_BALL: f64 = 3.0;
const SLOW_BALL: f64 = 2.5;
const FRESH_SECONDS: f64 = 0.3;

#[derive(Clone, Debug, Default)]
pub struct Support {
    role: usize,
    dealt_at: Option<f64>,
    goal: Option<Pose<Field>>,
}

impl Support {
    /// Gives the orders, and returns the role's name.
    pub fn play<'a>(
        &mut self,
        world: &World,
        skills: &mut Skills,
        formation: &'a Formation,
    ) -> &'a str {
        if self.dealt_at.is_none_or(|time| (world.now() - time).abs() > RADIO_SECONDS) {
            self.dealt_at = Some(world.now());
            let players = supporters(world);
            let places = places(world, formation, players.len());
            self.role = assign(&players, &places)[0];
            let wanted = Pose::facing(places[self.role], world.ball().destination());
            self.goal = self.goal.filter(|&goal| will_do(goal, wanted, world)).or(Some(wanted));
        }
        if can_spare_a_look(world) {
            skills.look_around();
        }
        if let Some(goal) = self.goal {
            if goal.position.distance(world.pose().position) < SPRINTING_DISTANCE {
                skills.limit_speed(WALKING_SPEED);
            }
            let place = outside_our_box(world, legal_place(world, goal.position));
            skills.go_to(Pose { position: round_our_box(world, place), ..goal });
        }
        &formation.roles[self.role].name
    }
}

/// Whether to watch for other robots rather than the ball.
fn can_spare_a_look(world: &World) -> bool {
    let ball = world.ball();
    ball.position().distance(world.pose().position) > DISTANT_BALL
        && ball.velocity().length() < SLOW_BALL
        && ball.age() < FRESH_SECONDS
}

/// Whether a player may as well keep its goal.
fn will_do(goal: Pose<Field>, wanted: Pose<Field>, world: &World) -> bool {
    let (change, ball) = (goal.relative(wanted), world.ball().destination());
    let is_there = goal.position.distance(world.pose().position) < RESTLESS_DISTANCE;
    let tolerance = RESTLESS_DISTANCE + RESTLESS_SHARE * wanted.position.distance(ball);
    change.position.length() < tolerance
        && change.heading.abs() < RESTLESS_TURN
        && out_of_shots(world, goal.position, ball).distance(goal.position) < SHOOTING_LANE / 3.0
        && (is_there || apart_from_opponents(world, goal.position).distance(goal.position) < 0.3)
}

fn away_from(centre: Vec2<Field>, distance: f64, place: Vec2<Field>) -> Vec2<Field> {
    centre + (place - centre).with_length(place.distance(centre).max(distance))
}

fn apart_from_opponents(world: &World, place: Vec2<Field>) -> Vec2<Field> {
    let nearest = world.nearest_opponent(place);
    nearest.map_or(place, |opponent| away_from(opponent.position, OPPONENT_ROOM, place))
}

fn out_of_shots(world: &World, place: Vec2<Field>, ball: Vec2<Field>) -> Vec2<Field> {
    let lane = Pose::facing(ball, world.pitch().their_goal());
    let local = lane.to_local(place);
    match local.x() > 0.0 && ball.x() > -world.pitch().circle_radius {
        true => {
            let width = SHOOTING_LANE
                + world.pitch().goal_width / 2.0 * local.x()
                    / ball.distance(world.pitch().their_goal()).max(local.x());
            lane.from_local(Vec2::new(local.x(), local.y().abs().max(width).copysign(local.y())))
        }
        false => place,
    }
}

/// Where those are who need a role. We come first.
fn supporters(world: &World) -> ArrayVec<Vec2<Field>, MOST> {
    let mates = world.team_mates().filter(|mate| {
        mate.is_recent() && mate.unum != Unum::KEEPER && mate.intent != Intent::OnBall
    });
    [world.pose().position].into_iter().chain(mates.map(|mate| mate.position)).take(ROLES).collect()
}

fn places(world: &World, formation: &Formation, count: usize) -> ArrayVec<Vec2<Field>, MOST> {
    let (pitch, ball) = (world.pitch(), world.pitch().clamp(world.ball().destination(), 0.0));
    let is_dangerous =
        |position: Vec2<Field>| position.x() < 0.0 && position.distance(ball) > 2.0 * ELBOW_ROOM;
    // At their set plays, the player on the ball waits at the edge of their circle.
    let room = match world.game().play() {
        Play::Theirs(Phase::Pass) => 1.0 + ELBOW_ROOM,
        Play::Theirs(_) => pitch.circle_radius + ELBOW_ROOM,
        _ => ELBOW_ROOM,
    };
    let mut unmarked: ArrayVec<_, 11> =
        world.opponents_in(is_dangerous).map(|opponent| opponent.position).collect();
    let places = formation.roles[..count].iter().map(|role| {
        let mut place = role.place(ball, pitch);
        let distance = |&index: &usize| unmarked[index].distance(place);
        let nearest = (0..unmarked.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(index) = nearest.filter(|index| role.marks && distance(index) < MARKING_RANGE) {
            let opponent = unmarked.swap_remove(index);
            place = opponent + (pitch.our_goal() - opponent).capped(MARKING_DISTANCE);
        }
        let place = apart_from_opponents(world, out_of_shots(world, place, ball));
        let place = legal_place(world, away_from(ball, room, place));
        outside_our_box(world, pitch.clamp(place, 0.3))
    });
    places.collect()
}
