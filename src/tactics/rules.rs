//! What the referee forbids: double touches, goals that would not count, and illegal places.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{CYCLE, Phase, Pitch};

use crate::soccer::{Play, Player, World};

/// A taker that has seen no second touch for this long assumes that it missed one.
const DOUBLE_TOUCH_TIMEOUT: f64 = 15.0;
/// A ball this far beyond the centre circle is outside it, whatever the error of its estimate. In metres.
const CIRCLE_MARGIN: f64 = 0.1;
/// An older sighting does not show a touch, in seconds.
const FRESH_SECONDS: f64 = 0.5;
/// Points at which a straight path is tested against our box.
const PATH_SAMPLES: u32 = 24;
/// The referee judges a robot's limbs too, which reach farther in a run. So a long way passes the
/// forbidden circle more widely: by this for each metre of it, and at most by so many metres.
const RUNNING_MARGIN_GROWTH: f64 = 0.1;
const RUNNING_MARGIN: f64 = 0.3;

/// The restrictions on this player that follow from our last set play.
#[derive(Clone, Debug, Default)]
pub struct Restrictions {
    last_play: Option<Play>,
    updated_at: Option<f64>,
    seconds_in_play: f64,
    /// Time left in which our touch would be a double touch.
    no_touch_seconds: f64,
    /// Time left in which our goal would not count.
    no_goal_seconds: f64,
    /// The spot of our set play, while no goal counts until an opponent touches the ball, or one of
    /// us does so outside the circle round it.
    banned_circle: Option<Vec2<Field>>,
}

impl Restrictions {
    pub fn update(&mut self, world: &World, was_on_ball: bool) {
        let (play, ball) = (world.game().play(), world.ball().position());
        let since = self.updated_at.replace(world.now()).map_or(0.0, |time| world.now() - time);
        let seconds = CYCLE * (since / CYCLE).round().max(1.0);
        self.no_touch_seconds -= seconds;
        self.no_goal_seconds -= seconds;
        self.banned_circle = self.next_banned_circle(world);
        self.seconds_in_play =
            if self.last_play == Some(play) { self.seconds_in_play + seconds } else { 0.0 };
        let is_taker =
            was_on_ball && world.pose().position.distance(ball) < 4.0 * world.reach().touch;
        match (self.last_play.replace(play), play) {
            (Some(Play::Ours(Phase::Pass)), Play::On) if is_taker => {
                self.no_goal_seconds = world.rules().pass_mode.map_or(0.0, |it| it.ban_seconds)
            }
            (Some(Play::Ours(Phase::GoalKick)), Play::On)
                if !world.rules().is_goal_kick_one_touch => {}
            // A goal kick ends only when the ball leaves the box, far from its taker.
            (Some(Play::Ours(phase)), Play::On)
                if is_taker || was_on_ball && phase == Phase::GoalKick =>
            {
                self.no_touch_seconds = DOUBLE_TOUCH_TIMEOUT
            }
            (_, Play::On) => {}
            _ => (self.no_touch_seconds, self.no_goal_seconds) = (0.0, 0.0),
        }
        let mut others = world.team_mates().chain(world.opponents());
        if !self.may_touch() && others.any(|other| touches(other, world)) {
            self.no_touch_seconds = 0.0;
        }
    }

    /// A ball that has left the circle can only come back by a touch that lifts the ban.
    fn next_banned_circle(&self, world: &World) -> Option<Vec2<Field>> {
        let ball = world.ball().position();
        match world.game().play() {
            Play::Ours(phase) if world.rules().circle_bans.contains(&phase) => {
                Some(if phase == Phase::KickOff { Vec2::zero() } else { ball })
            }
            // A set play that ends in a drop ball bans nothing.
            Play::On | Play::Ours(Phase::Pass) | Play::Theirs(Phase::Pass) => {
                self.banned_circle.filter(|&spot| {
                    self.seconds_left(world) > 0.0
                        && is_in_circle(world.pitch(), ball - spot)
                        && !world.opponents().any(|opponent| touches(opponent, world))
                })
            }
            _ => None,
        }
    }

    /// Time until the referee ends our set play with a drop ball, or infinity if there is none.
    pub fn seconds_left(&self, world: &World) -> f64 {
        match self.last_play {
            Some(Play::Ours(phase)) if phase != Phase::Pass => {
                world.rules().set_play_seconds - self.seconds_in_play
            }
            _ => f64::INFINITY,
        }
    }

    /// Whether we can touch the ball without a double touch.
    pub fn may_touch(&self) -> bool {
        self.no_touch_seconds <= 0.0
    }

    /// Whether a goal would count, if we played the ball next at `ball`.
    pub fn may_score(&self, world: &World, ball: Vec2<Field>) -> bool {
        self.no_goal_seconds <= 0.0
            && !self.banned_circle.is_some_and(|spot| is_in_circle(world.pitch(), ball - spot))
            && !matches!(world.game().play(), Play::Ours(phase) if world.rules().indirect.contains(&phase))
    }
}

fn touches(player: &Player, world: &World) -> bool {
    let distance = player.position.distance(world.ball().position());
    player.age < FRESH_SECONDS && distance < world.reach().touch
}

fn is_in_circle(pitch: &Pitch, from_spot: Vec2<Field>) -> bool {
    from_spot.length() < pitch.circle_radius + CIRCLE_MARGIN
}

/// The nearest place to `wanted` from which the referee would not move us, with a margin in metres.
pub fn legal_place(world: &World, wanted: Vec2<Field>, margin: f64) -> Vec2<Field> {
    let (pitch, ball) = (world.pitch(), world.ball().position());
    let away_from = |centre: Vec2<Field>, radius: f64, place: Vec2<Field>| match place - centre {
        offset if offset.length() >= radius + margin => place,
        // Leave the circle towards our goal, which also defends it.
        offset => {
            centre
                + (offset + (pitch.our_goal() - centre).with_length(2.0 * world.reach().touch))
                    .with_length(radius + margin)
        }
    };
    let up_to = |x: f64| Vec2::new(wanted.x().min(x - margin), wanted.y());
    match world.game().play() {
        Play::Ours(Phase::KickOff) => up_to(0.0),
        Play::Theirs(Phase::KickOff) => away_from(Vec2::zero(), pitch.circle_radius, up_to(0.0)),
        Play::Theirs(Phase::GoalKick) => {
            away_from(ball, pitch.circle_radius, up_to(pitch.length / 2.0 - pitch.box_length))
        }
        Play::Theirs(_) => away_from(ball, forbidden_radius(world), wanted),
        _ => wanted,
    }
}

/// The radius round the ball that we must keep out of, in metres.
pub fn forbidden_radius(world: &World) -> f64 {
    match world.game().play() {
        Play::Theirs(Phase::Pass) => world.rules().pass_mode.map_or(0.0, |it| it.radius),
        Play::Theirs(_) => world.pitch().circle_radius,
        _ => 0.0,
    }
}

/// The next waypoint to a legal place, on a path that does not cross the forbidden circle.
pub fn round_forbidden_circle(world: &World, place: Vec2<Field>, margin: f64) -> Vec2<Field> {
    let (radius, ball, here) =
        (forbidden_radius(world), world.ball().position(), world.pose().position);
    let (way, to_ball) = (place - here, ball - here);
    let along = to_ball.dot(way) / way.dot(way);
    let passing = radius + margin + (RUNNING_MARGIN_GROWTH * way.length()).min(RUNNING_MARGIN);
    let is_clear = to_ball.distance(way * along) > passing - margin / 4.0;
    if radius == 0.0 || !(0.0..1.0).contains(&along) || is_clear {
        return place;
    }
    // From inside that radius, it also heads outwards.
    let inside = (passing - to_ball.length()).max(0.0);
    let tangent = (passing / to_ball.length()).min(1.0).asin() + inside.atan();
    let side = to_ball.perpendicular().dot(way);
    here + to_ball.rotated(tangent.copysign(side)).with_length(way.length())
}

/// The next waypoint to a place outside our box, on a path that does not cross the box.
pub fn round_our_box(world: &World, place: Vec2<Field>, margin: f64) -> Vec2<Field> {
    let (pitch, here) = (world.pitch(), world.pose().position);
    let corner = Vec2::<Field>::new(pitch.our_goal().x() + pitch.box_length, pitch.box_width / 2.0);
    let front = corner.x() + margin / 2.0;
    if here.x().min(place.x()) >= front {
        return place;
    }
    let is_inside =
        |point: Vec2<Field>| point.x() < front && point.y().abs() < corner.y() + margin / 2.0;
    if is_inside(here) {
        let exit = outside_our_box(pitch, here, margin);
        return exit + (exit - here).with_length(margin);
    }
    let mut path = (1..=PATH_SAMPLES)
        .map(|step| here + (place - here) * (f64::from(step) / f64::from(PATH_SAMPLES)));
    if !path.any(is_inside) {
        return place;
    }
    let flank = if here.x() < front { here.y() } else { place.y() };
    Vec2::new(corner.x() + 2.0 * margin, (corner.y() + 2.0 * margin).copysign(flank))
}

/// The nearest place outside our box, in which too many defenders commit a foul.
pub fn outside_our_box(pitch: &Pitch, place: Vec2<Field>, margin: f64) -> Vec2<Field> {
    let (front, side) =
        (pitch.our_goal().x() + pitch.box_length + margin, pitch.box_width / 2.0 + margin);
    match (front - place.x(), side - place.y().abs()) {
        (deep, inside) if deep <= 0.0 || inside <= 0.0 => place,
        (deep, inside) if deep < inside => Vec2::new(front, place.y()),
        _ => Vec2::new(place.x(), side.copysign(place.y())),
    }
}
