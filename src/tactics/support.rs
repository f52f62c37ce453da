//! Off the ball: a place in the formation, or an opponent to mark.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Unum;

use super::assignment::{MOST, assign};
use super::formation::{Formation, ROLES};
use super::rules::{legal_place, outside_our_box};
use crate::{Intent, Skills, World};

/// Roles are dealt anew once everybody has had a turn on the radio.
const DEALING_SECONDS: f64 = 0.44;
/// All in metres. A marker leaves its place by up to the first, and stands goal side by the second.
const MARKING_RANGE: f64 = 3.0;
const MARKING_DISTANCE: f64 = 0.7;
/// The room that the player on the ball gets.
const ELBOW_ROOM: f64 = 1.3;
/// A nearer place is not worth the risks of a sprint. In metres, and m/s.
const SPRINTING_DISTANCE: f64 = 5.0;
const WALKING_SPEED: f64 = 1.4;
/// A player who stands sets off again only for a place this far away, or to turn by this angle.
const RESTLESS_DISTANCE: f64 = 0.4;
const RESTLESS_TURN: f64 = 0.6;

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
        if self.dealt_at.is_none_or(|time| (world.now() - time).abs() > DEALING_SECONDS) {
            self.dealt_at = Some(world.now());
            let players = supporters(world);
            let places = places(world, formation, players.len());
            self.role = assign(&players, &places)[0];
            let wanted = Pose::facing(places[self.role], world.ball().destination());
            let is_near = |goal: &Pose<Field>| {
                let change = goal.relative(wanted);
                change.position.length() < RESTLESS_DISTANCE && change.heading.abs() < RESTLESS_TURN
            };
            self.goal = self.goal.filter(is_near).or(Some(wanted));
        }
        if let Some(goal) = self.goal {
            if goal.position.distance(world.pose().position) < SPRINTING_DISTANCE {
                skills.limit_speed(WALKING_SPEED);
            }
            skills.go_to(Pose { position: legal_place(world, goal.position), ..goal });
        }
        &formation.roles[self.role].name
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
        let clear_of_ball = ball + (place - ball).with_length(place.distance(ball).max(ELBOW_ROOM));
        outside_our_box(world, pitch.clamp(legal_place(world, clear_of_ball), 0.3))
    });
    places.collect()
}
