//! When the first robot of a team can be at a place.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

/// One team's robots.
#[derive(Clone, Default)]
pub struct Runners {
    standing: ArrayVec<Vec2<Field>, 11>,
    fallen: ArrayVec<Vec2<Field>, 11>,
    get_up_seconds: f64,
}

impl Runners {
    /// From each robot's position, and whether it is down.
    pub fn new(robots: impl Iterator<Item = (Vec2<Field>, bool)>, get_up_seconds: f64) -> Self {
        let mut runners = Self { get_up_seconds, ..Self::default() };
        for (position, is_down) in robots {
            let group = if is_down { &mut runners.fallen } else { &mut runners.standing };
            group.push(position);
        }
        runners
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec2<Field>> {
        self.standing.iter().chain(&self.fallen).copied()
    }

    /// From `place` to the nearest of them.
    pub fn distance(&self, place: Vec2<Field>) -> f64 {
        nearest(&self.standing, place).min(nearest(&self.fallen, place))
    }

    /// Seconds until the first of them is at `place`.
    pub fn arrival(&self, place: Vec2<Field>, speed: f64) -> f64 {
        let standing = nearest(&self.standing, place) / speed;
        match self.fallen.is_empty() {
            true => standing,
            false => standing.min(self.get_up_seconds + nearest(&self.fallen, place) / speed),
        }
    }
}

/// The distance to the nearest of the positions.
fn nearest(positions: &[Vec2<Field>], place: Vec2<Field>) -> f64 {
    let squares = positions.iter().map(|&position| (position - place).dot(position - place));
    squares.fold(f64::INFINITY, |least, square| if square < least { square } else { least }).sqrt()
}
