//! A point on the pitch as files give it.

use std::fmt;
use std::ops::RangeInclusive;

use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;
use rabona_protocol::Pitch;

use crate::document::{Entry, FileError};
use crate::parameter::written;

pub const X_RANGE: RangeInclusive<f64> = -15.0..=15.0;
pub const Y_RANGE: RangeInclusive<f64> = -10.0..=10.0;

/// In metres on the league's pitch, with our goal at x = -15 and y to the left.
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

    /// The point, scaled to a pitch of any size.
    pub fn on(self, pitch: &Pitch) -> Vec2<Field> {
        Vec2::new(
            self.x * pitch.length / Pitch::LEAGUE.length,
            self.y * pitch.width / Pitch::LEAGUE.width,
        )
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
