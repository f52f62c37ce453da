//! What the referee would not let us do.

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::{CYCLE, Phase};

use crate::world::{Play, World};

/// For so long after pass mode, the passer alone cannot score.
const PASS_BAN_SECONDS: f64 = 10.0;
const DROP_BALL_SECONDS: f64 = 15.0;
/// A taker who has seen nobody else at the ball for this long has missed it.
const LONGEST_BAR_SECONDS: f64 = 15.0;
/// Somebody this near to the ball has probably touched it, in metres.
const TOUCHING_DISTANCE: f64 = 0.25;
/// Added to the distances that the referee enforces, in metres.
const MARGIN: f64 = 0.35;
const PASS_CIRCLE: f64 = 1.0;
const WAY_SAMPLES: u32 = 24;

/// The limits that follow from our own last set play.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    last_play: Option<Play>,
    seconds_in_play: f64,
    /// Seconds for which a second touch would be a foul, and for which a goal would not count.
    bar: f64,
    ban: f64,
}

impl Rules {
    pub fn follow(&mut self, world: &World, was_on_ball: bool) {
        let (play, ball) = (world.game().play(), world.ball().position());
        (self.bar, self.ban) = (self.bar - CYCLE, self.ban - CYCLE);
        self.seconds_in_play =
            if self.last_play == Some(play) { self.seconds_in_play + CYCLE } else { 0.0 };
        let is_taker = was_on_ball && world.pose().position.distance(ball) < 1.0;
        match (self.last_play.replace(play), play) {
            (Some(Play::Ours(Phase::Pass)), Play::On) if is_taker => self.ban = PASS_BAN_SECONDS,
            (Some(Play::Ours(Phase::GoalKick)), Play::On) if was_on_ball => {
                self.bar = LONGEST_BAR_SECONDS
            }
            (Some(Play::Ours(_)), Play::On) if is_taker => self.bar = LONGEST_BAR_SECONDS,
            (_, Play::On) => {}
            _ => (self.bar, self.ban) = (0.0, 0.0),
        }
        let mut others = world.team_mates().chain(world.opponents());
        if self.bar > 0.0
            && others
                .any(|other| other.age < 0.5 && other.position.distance(ball) < TOUCHING_DISTANCE)
        {
            self.bar = 0.0;
        }
    }

    /// Until the referee takes a set play of ours away, and drops the ball. Otherwise infinite.
    pub fn seconds_left(&self) -> f64 {
        match self.last_play {
            Some(Play::Ours(phase)) if phase != Phase::Pass => {
                DROP_BALL_SECONDS - self.seconds_in_play
            }
            _ => f64::INFINITY,
        }
    }

    /// Whether our next touch would be a double touch.
    pub fn is_barred(&self) -> bool {
        self.bar > 0.0
    }

    /// Whether a goal from our next touch would count.
    pub fn may_score(&self, play: Play) -> bool {
        use Phase::{FreeKick, KickIn, KickOff, Pass};
        self.ban <= 0.0 && !matches!(play, Play::Ours(KickOff | KickIn | FreeKick | Pass))
    }
}

/// The nearest place to `wanted` from which the referee would not move us.
pub fn legal_place(world: &World, wanted: Vec2<Field>) -> Vec2<Field> {
    let (pitch, ball) = (world.pitch(), world.ball().position());
    let away_from = |centre: Vec2<Field>, radius: f64, place: Vec2<Field>| match place - centre {
        offset if offset.length() >= radius + MARGIN => place,
        // Of the ways out, the one towards our goal also defends.
        offset => {
            centre
                + (offset + (pitch.our_goal() - centre).with_length(0.5))
                    .with_length(radius + MARGIN)
        }
    };
    let up_to = |x: f64| Vec2::new(wanted.x().min(x - MARGIN), wanted.y());
    match world.game().play() {
        Play::Ours(Phase::KickOff) => up_to(0.0),
        Play::Theirs(Phase::KickOff) => away_from(Vec2::zero(), pitch.circle_radius, up_to(0.0)),
        Play::Theirs(Phase::GoalKick) => {
            away_from(ball, pitch.circle_radius, up_to(pitch.length / 2.0 - pitch.box_length))
        }
        Play::Theirs(Phase::Pass) => away_from(ball, PASS_CIRCLE, wanted),
        Play::Theirs(_) => away_from(ball, pitch.circle_radius, wanted),
        _ => wanted,
    }
}

/// Where to head now for a place outside our box, so as not to cross it.
pub fn round_our_box(world: &World, place: Vec2<Field>) -> Vec2<Field> {
    let (pitch, here) = (world.pitch(), world.pose().position);
    let corner = Vec2::<Field>::new(pitch.our_goal().x() + pitch.box_length, pitch.box_width / 2.0);
    let is_inside = |point: Vec2<Field>| {
        point.x() < corner.x() + MARGIN / 2.0 && point.y().abs() < corner.y() + MARGIN / 2.0
    };
    if is_inside(here) {
        let exit = outside_our_box(world, here);
        return exit + (exit - here).with_length(MARGIN);
    }
    let mut way = (1..=WAY_SAMPLES)
        .map(|step| here + (place - here) * (f64::from(step) / f64::from(WAY_SAMPLES)));
    if !way.any(is_inside) {
        return place;
    }
    let flank = if here.x() < corner.x() + MARGIN / 2.0 { here.y() } else { place.y() };
    Vec2::new(corner.x() + 2.0 * MARGIN, (corner.y() + 2.0 * MARGIN).copysign(flank))
}

/// The nearest place outside our box, in which a fourth player commits a foul.
pub fn outside_our_box(world: &World, place: Vec2<Field>) -> Vec2<Field> {
    let pitch = world.pitch();
    let (front, side) =
        (pitch.our_goal().x() + pitch.box_length + MARGIN, pitch.box_width / 2.0 + MARGIN);
    match (front - place.x(), side - place.y().abs()) {
        (deep, inside) if deep <= 0.0 || inside <= 0.0 => place,
        (deep, inside) if deep < inside => Vec2::new(front, place.y()),
        _ => Vec2::new(place.x(), side.copysign(place.y())),
    }
}
