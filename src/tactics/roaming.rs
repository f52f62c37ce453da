//! Off the ball: the place near a role's own that has the highest learned value.

use std::f64::consts::TAU;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

use super::parameters::ValueParameters;
use super::values::{Decision, Explorer, PLACE_FEATURES, PLACE_UNIT, Survey, Values};
use crate::soccer::World;

/// Besides the last choice and the role's place, it weighs so many places all over its range, and
/// so many at this share of the pitch's length from the last choice.
const SPREAD: usize = 10;
const NEARBY: usize = 4;
const NEARBY_SHARE: f64 = 0.02;
const CANDIDATES: usize = 2 + SPREAD + NEARBY;
/// Each place of the spread is turned by this from the one before, which covers a disc evenly. In radians.
const GOLDEN_ANGLE: f64 = 2.399_963;
/// A detour in training lasts long enough for the player to be there for most of it, in seconds.
const DETOUR_SECONDS: f64 = 6.0;
/// At the ball, where centimetres matter, it has this share of its length. Each third of the pitch
/// from there adds the whole length.
const LEAST_DETOUR_SHARE: f64 = 0.2;

/// Where a role may stand.
pub struct Range<F> {
    pub centre: Vec2<Field>,
    pub radius: f64,
    /// Moves a place to where the referee allows it.
    pub allowed: F,
}

#[derive(Clone, Debug, Default)]
pub struct Roaming {
    best: Option<Vec2<Field>>,
    chosen_at: f64,
    /// The candidates turn from choice to choice, so that they miss no place for long.
    rotation: f64,
    /// Training's offset from the best place, and when it ends.
    detour: (Vec2<Field>, f64),
}

impl Roaming {
    pub fn place(
        &mut self,
        world: &World,
        values: &Values,
        range: &Range<impl Fn(Vec2<Field>) -> Vec2<Field>>,
        parameters: &ValueParameters,
    ) -> Vec2<Field> {
        let ball = world.pitch().clamp(world.ball().destination(), 0.0);
        let (survey, places) = (Survey::of(world, ball, false), self.candidates(world, range));
        let (mut rows, mut outputs) = ([[0.0; PLACE_FEATURES]; CANDIDATES], [0.0; CANDIDATES]);
        survey.describe_places(&places, &mut rows);
        values.places.evaluate(&rows, &mut outputs);

        let reach = |place: Vec2<Field>| {
            LEAST_DETOUR_SHARE + place.distance(ball) / (world.pitch().length / 3.0)
        };
        let here = world.pose().position - self.detour.0 * reach(places[0]);
        let value = |index: usize| {
            let kilometres = |from| places[index].distance(from) / 1000.0;
            f64::from(outputs[index] * PLACE_UNIT)
                - parameters.running_cost * kilometres(here)
                - parameters.straying_cost * kilometres(range.centre)
                + if index == 0 { parameters.place_hysteresis } else { 0.0 }
        };
        let best =
            (0..CANDIDATES).map(|index| (value(index), index)).max_by(|a, b| a.0.total_cmp(&b.0));
        let best = places[best.map_or(0, |(_, index)| index)];
        let seconds = world.now() - std::mem::replace(&mut self.chosen_at, world.now());
        self.best = Some(best);
        match &values.explorer {
            Some(explorer) => self.explore(world, explorer, &survey, seconds, |it| {
                (range.allowed)(best + it * reach(best))
            }),
            None => best,
        }
    }

    fn candidates(
        &mut self,
        world: &World,
        range: &Range<impl Fn(Vec2<Field>) -> Vec2<Field>>,
    ) -> [Vec2<Field>; CANDIDATES] {
        self.rotation = (self.rotation + 1.0) % TAU;
        let (last, turn) = (
            self.best.unwrap_or(range.centre) - range.centre,
            Vec2::<Field>::from_angle(GOLDEN_ANGLE),
        );
        let mut course = Vec2::from_angle(self.rotation);
        std::array::from_fn(|index| {
            course = course * turn.x() + course.perpendicular() * turn.y();
            let offset = match index {
                0 => last,
                1 => Vec2::zero(),
                _ if index < 2 + SPREAD => {
                    course * (range.radius * ((index - 1) as f64 / SPREAD as f64).sqrt())
                }
                _ => last + course * (NEARBY_SHARE * world.pitch().length),
            };
            (range.allowed)(range.centre + offset.capped(range.radius))
        })
    }

    /// `place_at` turns an offset from the best place into a place.
    fn explore(
        &mut self,
        world: &World,
        explorer: &Explorer,
        survey: &Survey,
        seconds: f64,
        place_at: impl Fn(Vec2<Field>) -> Vec2<Field>,
    ) -> Vec2<Field> {
        let length = world.pitch().length;
        if world.now() > self.detour.1 {
            self.detour = (explorer.detour(length), world.now() + DETOUR_SECONDS);
        }
        let place = place_at(self.detour.0);
        if explorer.records_place(seconds) {
            let mut rows = [[0.0; PLACE_FEATURES]; 2];
            survey.describe_places(&[place, place_at(explorer.detour(length))], &mut rows);
            explorer.record(world.now(), Decision::Place(rows[0], rows[1]));
        }
        place
    }
}
