//! When a robot can be at a place. Every race and interception is judged by this one model.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

#[derive(Clone, Copy, Debug)]
pub struct ArrivalModel {
    /// In m/s.
    pub speed: f64,
    pub get_up_seconds: f64,
}

impl ArrivalModel {
    /// For a robot that is on its feet.
    pub fn running(speed: f64) -> Self {
        Self { speed, get_up_seconds: 0.0 }
    }

    /// The time to cover a distance in metres.
    pub fn seconds(self, distance: f64, is_down: bool) -> f64 {
        distance / self.speed + if is_down { self.get_up_seconds } else { 0.0 }
    }
}

/// One team's robots.
#[derive(Clone)]
pub struct Runners {
    standing: ArrayVec<Vec2<Field>, 11>,
    fallen: ArrayVec<Vec2<Field>, 11>,
    model: ArrivalModel,
}

impl Runners {
    /// From each robot's position, and whether it is down.
    pub fn new(robots: impl Iterator<Item = (Vec2<Field>, bool)>, model: ArrivalModel) -> Self {
        let mut runners = Self { standing: ArrayVec::new(), fallen: ArrayVec::new(), model };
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

    pub fn nearest(&self, place: Vec2<Field>) -> Option<Vec2<Field>> {
        self.positions().min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
    }

    /// Seconds until the first of them is at `place`.
    pub fn arrival(&self, place: Vec2<Field>) -> f64 {
        let standing = self.model.seconds(nearest(&self.standing, place), false);
        match self.fallen.is_empty() {
            true => standing,
            false => standing.min(self.model.seconds(nearest(&self.fallen, place), true)),
        }
    }
}

/// The distance to the nearest of the positions.
fn nearest(positions: &[Vec2<Field>], place: Vec2<Field>) -> f64 {
    let squares = positions.iter().map(|&position| (position - place).dot(position - place));
    squares.fold(f64::INFINITY, |least, square| if square < least { square } else { least }).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_to_arrive_is_not_always_the_nearest() {
        let robots = [(Vec2::new(1.0, 0.0), true), (Vec2::new(4.0, 0.0), false)];
        let runners =
            Runners::new(robots.into_iter(), ArrivalModel { speed: 2.0, get_up_seconds: 2.0 });
        assert_eq!((runners.distance(Vec2::zero()), runners.arrival(Vec2::zero())), (1.0, 2.0));
        assert_eq!(
            Runners::new(robots[..1].iter().copied(), runners.model).arrival(Vec2::zero()),
            2.5
        );
    }
}
