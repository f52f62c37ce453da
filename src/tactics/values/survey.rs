//! Describes points of the pitch by where the ball and both teams are. Stored values depend on every
//! number here.
//!
//! No feature depends on the players' order. Lengths are in thirtieths of the pitch's length, and y
//! is mirrored so that the ball is on the left.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use crate::soccer::{Play, Player, World};

/// The features of a point.
pub const SURVEYED: usize = 14 + 2 * TEAM_FEATURES;
/// The features of a way to play the ball, and of a place off the ball.
pub type KickRow = [f32; KICK_FEATURES];
pub type PlaceRow = [f32; PLACE_FEATURES];
pub const KICK_FEATURES: usize = SURVEYED + 12;
pub const PLACE_FEATURES: usize = SURVEYED + 4;
const TEAM_FEATURES: usize = 7;
/// Points are surveyed in blocks of this many, so that the loops over them are vectorised.
const LANES: usize = 8;
const GOAL_LINE: f32 = 15.0;
/// A fallen robot counts as this far above the ground.
const FALLEN_HANDICAP: f32 = 2.0;
/// Half the width of the shadow that a robot casts on a path at its start, and its growth along it.
const SHADOW_WIDTH: f32 = 0.3;
const SHADOW_GROWTH: f32 = 0.08;
const FAR: f32 = 10.0;

/// A robot's position, and whether it is down.
pub type Runner = (Vec2<Field>, bool);
type Point = [f32; 2];

/// Maps any number into -1 to 1, and keeps small ones as they are.
pub fn squash(value: f32) -> f32 {
    value / (1.0 + value.abs())
}

/// 1 for a robot on a path of this length, falling to 0 beside it.
fn shadow(along: f32, aside: f32, length: f32) -> f32 {
    let width = SHADOW_WIDTH + SHADOW_GROWTH * along;
    let cover = width * width / (width * width + aside * aside + f32::EPSILON);
    if (along > 0.0) & (along < length) { cover } else { 0.0 }
}

/// The unit vector from one point to another, and their distance.
fn way([x, y]: Point, [to_x, to_y]: Point) -> [f32; 3] {
    let length = ((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y) + 1e-6).sqrt();
    [(to_x - x) / length, (to_y - y) / length, length]
}

/// A block of paths, as their [`way`]s.
struct Paths([[f32; LANES]; 3]);

impl Paths {
    fn new(way_of: impl Fn(usize) -> [f32; 3]) -> Self {
        let ways: [_; LANES] = std::array::from_fn(way_of);
        Self([0, 1, 2].map(|part| ways.map(|way| way[part])))
    }

    /// How far along a lane's path an offset from its start lies, and its shadow on that path.
    #[inline(always)]
    fn locate(&self, lane: usize, [x, y]: Point) -> (f32, f32) {
        let [forward_x, forward_y, length] = [0, 1, 2].map(|part| self.0[part][lane]);
        let along = x * forward_x + y * forward_y;
        (along, shadow(along, x * forward_y - y * forward_x, length))
    }
}

#[derive(Clone, Debug)]
struct Squad {
    /// Each with its squared handicap.
    robots: ArrayVec<(Point, f32), 11>,
    /// The one that it defends.
    goal: Point,
}

impl Squad {
    /// For each point: how near the nearest two are, on which side the nearest stands, and how the
    /// team covers the ways from there to its goal and from the ball to there.
    fn describe(&self, points: &[Point; LANES], ball: Point) -> [[f32; TEAM_FEATURES]; LANES] {
        let (shots, passes) = (
            Paths::new(|lane| way(points[lane], self.goal)),
            Paths::new(|lane| way(ball, points[lane])),
        );
        let [xs, ys] = [0, 1].map(|axis| points.map(|point| point[axis]));
        let [mut first, mut second] = [[FAR * FAR; LANES]; 2];
        let [mut first_along, mut shot_cover, mut goal_side, mut pass_cover] = [[0.0; LANES]; 4];
        for &([x, y], handicap) in &self.robots {
            for lane in 0..LANES {
                let offset = [x - xs[lane], y - ys[lane]];
                let square = offset[0] * offset[0] + offset[1] * offset[1] + handicap;
                let (along, cover) = shots.locate(lane, offset);
                let is_first = square < first[lane];
                let other = if is_first { first[lane] } else { square };
                second[lane] = if other < second[lane] { other } else { second[lane] };
                first[lane] = if is_first { square } else { first[lane] };
                first_along[lane] = if is_first { along } else { first_along[lane] };
                shot_cover[lane] += cover;
                goal_side[lane] += if along > 0.0 { 1.0 } else { 0.0 };
                pass_cover[lane] += passes.locate(lane, [x - ball[0], y - ball[1]]).1;
            }
        }
        std::array::from_fn(|lane| {
            let distance = first[lane].sqrt();
            [
                2.0 / (1.0 + distance),
                distance / 3.0 - 1.0,
                second[lane].sqrt() / 3.0 - 1.5,
                first_along[lane] / (distance + 0.2),
                2.0 * squash(shot_cover[lane]),
                goal_side[lane] / 3.0 - 1.5,
                2.0 * squash(pass_cover[lane]),
            ]
        })
    }
}

/// One moment of a game, as one team sees it.
#[derive(Clone, Debug)]
pub struct Survey {
    /// From metres to the features' lengths, along x and y.
    scale: [f64; 2],
    ball: Point,
    /// Ours, then theirs.
    squads: [Squad; 2],
    /// The features that all points share.
    situation: [f32; 7],
    /// How well we cover the way from the ball to our goal.
    own_cover: f32,
}

impl Survey {
    /// `ball` is where it will next be played, and `ball_speed` its present one in m/s.
    pub fn new(
        pitch: &Pitch,
        play: Play,
        (ball, ball_speed): (Vec2<Field>, f64),
        ours: impl Iterator<Item = Runner>,
        theirs: impl Iterator<Item = Runner>,
    ) -> Self {
        let unit = 2.0 * f64::from(GOAL_LINE) / pitch.length;
        let scale = [unit, unit.copysign(ball.y())];
        let robot = |(position, is_down): Runner| {
            (scaled(position, scale), if is_down { FALLEN_HANDICAP * FALLEN_HANDICAP } else { 0.0 })
        };
        let squads = [
            Squad { robots: ours.map(robot).collect(), goal: [-GOAL_LINE, 0.0] },
            Squad { robots: theirs.map(robot).collect(), goal: [GOAL_LINE, 0.0] },
        ];
        let ball = scaled(ball, scale);
        let [us, them] = squads.each_ref().map(|squad| squad.describe(&[ball; LANES], ball)[0]);
        let set_play = match play {
            Play::Ours(_) => 1.0,
            Play::Theirs(_) => -1.0,
            _ => 0.0,
        };
        let lead = 2.0 * squash(3.0 * (them[1] - us[1]));
        let speed = 2.0 * squash((ball_speed * unit) as f32 / 3.0);
        let situation = [ball[0] / 8.0, ball[1] / 4.0 - 1.0, us[0], them[0], lead, set_play, speed];
        Self { scale, ball, squads, situation, own_cover: us[4] }
    }

    /// By a player's beliefs. It counts itself only if it is `available`.
    pub fn of(world: &World, ball: Vec2<Field>, is_available: bool) -> Self {
        let runner = |player: &Player| (player.position, player.is_down);
        let own = is_available.then(|| (world.pose().position, world.is_down()));
        Self::new(
            world.pitch(),
            world.game().play(),
            (ball, world.ball().velocity().length()),
            world.team_mates_in(|_| true).map(runner).chain(own).take(11),
            world.opponents_in(|_| true).map(runner),
        )
    }

    /// A length in metres as the features have it.
    pub fn length(&self, metres: f64) -> f32 {
        (metres * self.scale[0]) as f32
    }

    /// Sets the first [`SURVEYED`] features of each point's row.
    pub fn describe<const WIDTH: usize>(&self, points: &[Vec2<Field>], rows: &mut [[f32; WIDTH]]) {
        for (points, rows) in points.chunks(LANES).zip(rows.chunks_mut(LANES)) {
            let block = std::array::from_fn(|lane| scaled(points[lane % points.len()], self.scale));
            let [us, them] = self.squads.each_ref().map(|squad| squad.describe(&block, self.ball));
            for (lane, (row, point)) in rows.iter_mut().zip(block).enumerate() {
                let [our_goal, their_goal, ball] =
                    [self.squads[0].goal, self.squads[1].goal, self.ball]
                        .map(|to| way(point, to)[2]);
                let nearness = |distance: f32| 2.0 / (1.0 + distance * distance / 25.0);
                let place = [
                    point[0] / 8.0,
                    point[1] / 5.0,
                    point[1].abs() / 4.0 - 1.0,
                    nearness(their_goal),
                    nearness(our_goal),
                    ball / 6.0 - 1.5,
                    3.0 / (1.0 + ball),
                ];
                let parts = [place, self.situation, us[lane], them[lane]];
                row[..SURVEYED].copy_from_slice(parts.as_flattened());
            }
        }
    }

    /// Sets the features of each place's row: how it stands to the ways from the ball to both goals too.
    pub fn describe_places(&self, places: &[Vec2<Field>], rows: &mut [PlaceRow]) {
        self.describe(places, rows);
        let shots = self.squads.each_ref().map(|squad| way(self.ball, squad.goal));
        for (&place, row) in places.iter().zip(rows) {
            let [x, y, distance] = way(self.ball, scaled(place, self.scale));
            let [theirs, ours] = shots.map(|[forward_x, forward_y, length]| {
                let (cosine, sine) = (x * forward_x + y * forward_y, x * forward_y - y * forward_x);
                (2.0 * shadow(cosine * distance, sine * distance, length), cosine)
            });
            row[SURVEYED..].copy_from_slice(&[theirs.0, ours.0, theirs.1, self.own_cover]);
        }
    }
}

fn scaled(position: Vec2<Field>, [x, y]: [f64; 2]) -> Point {
    [(position.x() * x) as f32, (position.y() * y) as f32]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn features_ignore_the_order_the_wing_and_the_size_of_the_pitch(
            points in prop::collection::vec((-15.0..15.0, -10.0..10.0), 24),
        ) {
            let features = |size: f64, mirror: f64, is_reversed: bool| {
                let mut pitch = Pitch::LEAGUE;
                pitch.length *= size;
                let points = Vec::from_iter(points.iter().map(|&(x, y)| Vec2::new(x, mirror * y) * size));
                let [ours, theirs] = [&points[2..13], &points[13..]].map(|team| {
                    let mut team = Vec::from_iter(team.iter().map(|&it| (it, it.x() < -12.0 * size)));
                    team.rotate_left(if is_reversed { 4 } else { 0 });
                    team.into_iter()
                });
                let mut rows = [[0.0; PLACE_FEATURES]];
                Survey::new(&pitch, Play::On, (points[0], size), ours, theirs).describe_places(&points[1..2], &mut rows);
                rows[0]
            };
            for (plain, changed) in features(1.0, 1.0, false).into_iter().zip(features(2.0, -1.0, true)) {
                prop_assert!((plain - changed).abs() < 1e-4 && plain.abs() < 5.0, "{plain}, {changed}");
            }
        }
    }
}
