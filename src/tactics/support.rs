//! Off the ball: a place in the formation or in a set play, or an opponent to mark.

use arrayvec::ArrayVec;
use rabona_kinematics::frames::Field;
use rabona_kinematics::{Pose, Vec2};
use rabona_protocol::Unum;

use super::assignment::{MAX_PLAYERS, assign};
use super::formation::Role;
use super::parameters::{SupportParameters, TacticsParameters};
use super::playbook::Playbook;
use super::roaming::{Range, Roaming};
use super::rules::{
    forbidden_radius, legal_place, outside_our_box, round_forbidden_circle, round_our_box,
};
use super::set_plays::SetPlay;
use crate::soccer::{Intent, Skills, World};

/// The radio is enough to track a ball that is more than a tenth of the pitch away and slower than
/// this, in m/s, while its last sighting is younger than this, in seconds.
const SLOW_BALL: f64 = 2.5;
const FRESH_SECONDS: f64 = 0.3;

/// Places keep this far inside the lines, and one that has shifted by less is the same.
fn place_margin(world: &World) -> f64 {
    1.2 * world.reach().touch
}

/// A set play's position counts as taken by a team mate within this distance.
fn in_position(world: &World) -> f64 {
    2.0 * place_margin(world)
}

type Places = ArrayVec<Vec2<Field>, MAX_PLAYERS>;

#[derive(Clone, Debug, Default)]
pub struct Support {
    /// An index into the places: those of the set play, then those of the formation's roles.
    place: usize,
    /// How many of the places were the set play's.
    set_play_places: usize,
    /// Whether the place is the target of a kick that a team mate has announced.
    is_receiver: bool,
    assigned_at: Option<f64>,
    goal: Option<Pose<Field>>,
    roaming: Roaming,
}

impl Support {
    /// Gives the orders, and returns the role's name.
    pub fn play<'a>(
        &mut self,
        world: &World,
        skills: &mut Skills,
        playbook: &'a Playbook,
    ) -> &'a str {
        let TacticsParameters { support, restart, .. } = &playbook.parameters;
        if self.assigned_at.is_none_or(|time| (world.now() - time).abs() > world.report_interval())
        {
            self.reassign(world, playbook);
        }
        if can_look_away_from_ball(world) {
            skills.look_around();
        }
        if let Some(goal) = self.goal {
            let is_near = goal.position.distance(world.pose().position) < support.sprint_distance;
            let is_walk = is_near && !self.is_receiver;
            skills.limit_speed(if is_walk { support.walking_speed } else { support.running_speed });
            let margin = restart.referee_margin;
            let place = allowed_place(world, goal.position, margin);
            let place = round_forbidden_circle(world, place, margin);
            skills.go_to(Pose { position: round_our_box(world, place, margin), ..goal });
        }
        if self.is_receiver {
            return "receiver";
        }
        self.role(playbook).map_or("set play", |role| &role.name)
    }

    /// Its role in the formation, unless its place is a set play's.
    fn role<'a>(&self, playbook: &'a Playbook) -> Option<&'a Role> {
        playbook.formation.roles.get(self.place.checked_sub(self.set_play_places)?)
    }

    fn reassign(&mut self, world: &World, playbook: &Playbook) {
        let here = world.pose().position;
        let players: Places = [here]
            .into_iter()
            .chain(other_supporters(world))
            .take(playbook.formation.roles.len())
            .collect();
        let mut places = Places::new();
        if let Some(play) = playbook.set_plays.current(world) {
            places.extend(set_play_places(world, play, &playbook.parameters).take(players.len()));
        }
        self.set_play_places = places.len();
        places.extend(formation_places(world, playbook, players.len() - places.len()));
        let receiver = receiver(world, playbook, &places).filter(|_| self.set_play_places == 0);
        if let Some((index, target)) = receiver {
            places[index] = target;
        }
        (self.place, self.assigned_at) = (assign(&players, &places)[0], Some(world.now()));
        self.is_receiver = receiver.is_some_and(|(index, _)| index == self.place);

        let roamed = self.roam(world, playbook, places[self.place]);
        let wanted = Pose::facing(roamed.unwrap_or(places[self.place]), world.ball().destination());
        let may_keep = |goal: &Pose<Field>| match self.role(playbook) {
            _ if roamed.is_some() => {
                let (change, support) = (goal.relative(wanted), &playbook.parameters.support);
                change.position.length() < world.reach().half_width
                    && change.heading.abs() < support.heading_tolerance
            }
            Some(role) if !self.is_receiver => {
                is_good_enough(*goal, wanted, role, world, &playbook.parameters)
            }
            _ => goal.position.distance(wanted.position) < in_position(world) / 3.0,
        };
        self.goal = self.goal.filter(may_keep).or(Some(wanted));
    }

    /// The best place by the learned values, if its role roams round its own.
    fn roam(
        &mut self,
        world: &World,
        playbook: &Playbook,
        centre: Vec2<Field>,
    ) -> Option<Vec2<Field>> {
        let role = self.role(playbook).filter(|role| role.roams > 0.0 && !self.is_receiver)?;
        let (values, pitch) = (playbook.values_in(world)?, world.pitch());
        let TacticsParameters { values: parameters, support, restart, .. } = &playbook.parameters;
        let allowed = |place| {
            let place = away_from(world.ball().destination(), support.ball_clearance, place);
            allowed_place(world, pitch.clamp(place, place_margin(world)), restart.referee_margin)
        };
        let radius = role.roams * pitch.length / playbook.formation.pitch().length;
        Some(self.roaming.place(world, values, &Range { centre, radius, allowed }, parameters))
    }
}

/// The index of the place that is given up for an announced kick, and where its player goes instead.
fn receiver(world: &World, playbook: &Playbook, places: &Places) -> Option<(usize, Vec2<Field>)> {
    let TacticsParameters { support, restart, .. } = &playbook.parameters;
    let kickers = world.team_mates().filter(|mate| mate.intent == Intent::OnBall);
    let target = kickers.filter_map(|mate| mate.kick_target).next()?;
    let distance = |&index: &usize| places[index].distance(target);
    let nearest = (0..places.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    // It waits beside the ball's line, on the side that it comes from.
    let line = Pose::facing(world.ball().position(), target);
    let aside = (world.reach().clearance + world.reach().touch)
        .copysign(line.to_local(places[nearest]).y());
    let place = line.from_local(Vec2::new(line.position.distance(target), aside));
    let place = clear_of_opponents(world, place, support);
    let place = allowed_place(
        world,
        world.pitch().clamp(place, place_margin(world)),
        restart.referee_margin,
    );
    (distance(&nearest) < support.receiving_range).then_some((nearest, place))
}

/// Whether team mates stand at as many of a set play's positions as they can fill.
pub fn is_set_play_ready(world: &World, play: &SetPlay, parameters: &TacticsParameters) -> bool {
    let mut places = set_play_places(world, play, parameters).take(other_supporters(world).count());
    places
        .all(|place| other_supporters(world).any(|mate| mate.distance(place) < in_position(world)))
}

fn set_play_places(
    world: &World,
    play: &SetPlay,
    parameters: &TacticsParameters,
) -> impl Iterator<Item = Vec2<Field>> {
    let (ball, restart) = (world.ball().position(), parameters.restart);
    play.positions(world).map(move |place| {
        let place = away_from(ball, restart.double_touch_clearance, place);
        allowed_place(world, place, restart.referee_margin)
    })
}

fn allowed_place(world: &World, place: Vec2<Field>, margin: f64) -> Vec2<Field> {
    outside_our_box(world.pitch(), legal_place(world, place, margin), margin)
}

fn can_look_away_from_ball(world: &World) -> bool {
    let ball = world.ball();
    ball.position().distance(world.pose().position) > world.pitch().length / 10.0
        && ball.velocity().length() < SLOW_BALL
        && ball.age() < FRESH_SECONDS
}

/// Whether a player may keep its old goal. A standing robot neither fouls nor falls.
fn is_good_enough(
    goal: Pose<Field>,
    wanted: Pose<Field>,
    role: &Role,
    world: &World,
    TacticsParameters { style, support: parameters, .. }: &TacticsParameters,
) -> bool {
    let (change, ball) = (goal.relative(wanted), world.ball().destination());
    let is_there = goal.position.distance(world.pose().position) < parameters.place_tolerance;
    let tolerance = parameters.place_tolerance
        + parameters.place_tolerance_growth * wanted.position.distance(ball);
    let shift = |place: Vec2<Field>| place.distance(goal.position);
    // Farther off than this, a marker would no longer be between its opponent and our goal.
    let reach = parameters.marking_distance / style.pressing;
    let is_marker_off = role.marks
        && change.position.length() > reach
        && world.opponents_in(|it| it.distance(wanted.position) < 1.5 * reach).next().is_some();
    let lane = parameters.shooting_lane;
    change.position.length() < tolerance
        && !is_marker_off
        && change.heading.abs() < parameters.heading_tolerance
        && shift(out_of_shooting_lane(world, goal.position, ball, lane)) < lane / 3.0
        && (is_there
            || shift(clear_of_opponents(world, goal.position, parameters)) < place_margin(world))
}

fn away_from(centre: Vec2<Field>, distance: f64, place: Vec2<Field>) -> Vec2<Field> {
    centre + (place - centre).with_length(place.distance(centre).max(distance))
}

fn clear_of_opponents(
    world: &World,
    place: Vec2<Field>,
    parameters: &SupportParameters,
) -> Vec2<Field> {
    let (nearest, clearance) = (world.nearest_opponent(place), parameters.opponent_clearance);
    nearest.map_or(place, |opponent| away_from(opponent.position, clearance, place))
}

/// The lane has this half width at the ball, and widens by the goal's towards their goal.
fn out_of_shooting_lane(
    world: &World,
    place: Vec2<Field>,
    ball: Vec2<Field>,
    half_width: f64,
) -> Vec2<Field> {
    let pitch = world.pitch();
    if ball.x() <= -pitch.circle_radius {
        return place;
    }
    let lane = Pose::facing(ball, pitch.their_goal());
    let local = lane.to_local(place);
    if local.x() <= 0.0 {
        return place;
    }
    let length = ball.distance(pitch.their_goal()).max(local.x());
    let width = half_width + pitch.goal_width / 2.0 * local.x() / length;
    lane.from_local(Vec2::new(local.x(), local.y().abs().max(width).copysign(local.y())))
}

/// The positions of the team mates who need a place.
fn other_supporters(world: &World) -> impl Iterator<Item = Vec2<Field>> {
    let mates = world.team_mates().filter(|mate| {
        mate.is_recent() && mate.unum != Unum::KEEPER && mate.intent != Intent::OnBall
    });
    mates.map(|mate| mate.position)
}

/// The places of the first `count` roles.
fn formation_places(world: &World, playbook: &Playbook, count: usize) -> Places {
    let TacticsParameters { style, support, restart, .. } = &playbook.parameters;
    let (pitch, ball) = (world.pitch(), world.pitch().clamp(world.ball().destination(), 0.0));
    let is_dangerous = |position: Vec2<Field>| {
        position.x() < 0.0 && position.distance(ball) > 2.0 * support.ball_clearance
    };
    // At their set plays, our player on the ball waits at the edge of the forbidden circle.
    let clearance = forbidden_radius(world) + support.ball_clearance / style.pressing;
    let mut unmarked: ArrayVec<_, 11> =
        world.opponents_in(is_dangerous).map(|opponent| opponent.position).collect();
    let from = playbook.formation.pitch();
    let places = playbook.formation.roles[..count].iter().map(|role| {
        let mut place = role.place(ball, &from, pitch, style);
        let distance = |&index: &usize| unmarked[index].distance(place);
        let nearest = (0..unmarked.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let range = support.marking_range * style.pressing;
        if let Some(index) = nearest.filter(|index| role.marks && distance(index) < range) {
            let opponent = unmarked.swap_remove(index);
            let distance = support.marking_distance / style.pressing;
            place = opponent + (pitch.our_goal() - opponent).capped(distance);
        }
        let place = out_of_shooting_lane(world, place, ball, support.shooting_lane);
        let place = away_from(ball, clearance, clear_of_opponents(world, place, support));
        let place = legal_place(world, place, restart.referee_margin);
        outside_our_box(pitch, pitch.clamp(place, place_margin(world)), restart.referee_margin)
    });
    places.collect()
}
