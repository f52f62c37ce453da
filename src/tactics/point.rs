//! A point on the pitch as files give it.

use std::fmt;
use std::ops::RangeInclusive;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use crate::document::{Entry, FileError};
use crate::parameter::written;

pub fn x_range(pitch: &Pitch) -> RangeInclusive<f64> {
    -pitch.length / 2.0..=pitch.length / 2.0
}

pub fn y_range(pitch: &Pitch) -> RangeInclusive<f64> {
    -pitch.width / 2.0..=pitch.width / 2.0
}

/// In metres on a league's pitch, with our goal at negative x and y to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    /// Reads `[x, y]`, with both in the range.
    pub fn read(entry: &Entry, range: &RangeInclusive<f64>) -> Result<Self, FileError> {
        entry.pair_in(range).map(|[x, y]| Self { x, y })
    }

    /// The point of the pitch `from`, scaled to one of any size.
    pub fn on(self, from: &Pitch, pitch: &Pitch) -> Vec2<Field> {
        Vec2::new(self.x * pitch.length / from.length, self.y * pitch.width / from.width)
    }

    pub fn distance_from_centre(self) -> f64 {
        Vec2::<Field>::new(self.x, self.y).length()
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", written(self.x), written(self.y))
    }
}

/// A TOML list of points.
pub fn list(points: &[Point]) -> String {
    let points: Vec<_> = points.iter().map(Point::to_string).collect();
    format!("[{}]", points.join(", "))
}
