//! The flags, posts and lines that a Nao's camera reports.

use std::f64::consts::TAU;

use rabona_kinematics::frames::Field;
use rabona_kinematics::{Vec2, Vec3};

use crate::pitch::Pitch;

/// A corner flag or the top of a goal post, by its name on the wire.
///
/// `1` lies at positive y and `L` at negative x, in the server's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are the server's, and explained above")]
pub enum Landmark {
    G2R,
    G1R,
    G1L,
    G2L,
    F1L,
    F2L,
    F1R,
    F2R,
}

impl Landmark {
    /// Every landmark.
    pub const ALL: [Self; 8] =
        [Self::G2R, Self::G1R, Self::G1L, Self::G2L, Self::F1L, Self::F2L, Self::F1R, Self::F2R];

    /// The name on the wire.
    pub fn name(self) -> &'static str {
        ["G2R", "G1R", "G1L", "G2L", "F1L", "F2L", "F1R", "F2R"][self as usize]
    }
}

impl Pitch {
    /// The number of straight segments that the lines consist of.
    pub const LINES: usize = 21;

    /// Where a landmark is, in the server's frame.
    pub fn landmark(&self, landmark: Landmark) -> Vec3<Field> {
        use Landmark::*;
        let (y, z) = match landmark {
            F1L | F1R => (self.width / 2.0, 0.0),
            F2L | F2R => (-self.width / 2.0, 0.0),
            G1L | G1R => (self.goal_width / 2.0, self.goal_height),
            G2L | G2R => (-self.goal_width / 2.0, self.goal_height),
        };
        let end = if matches!(landmark, F1L | F2L | G1L | G2L) { -0.5 } else { 0.5 };
        Vec3::new(end * self.length, y, z)
    }

    /// The ends of every line. The centre circle is a decagon.
    pub fn lines(&self) -> [[Vec2<Field>; 2]; Self::LINES] {
        let (x, y) = (self.length / 2.0, self.width / 2.0);
        let (front, side) = (x - self.box_length, self.box_width / 2.0);
        let straight = [
            [0.0, -y, 0.0, y],
            [-x, -y, -x, y],
            [x, -y, x, y],
            [-x, y, x, y],
            [-x, -y, x, -y],
            [-front, side, -front, -side],
            [-front, side, -x, side],
            [-front, -side, -x, -side],
            [front, side, front, -side],
            [front, side, x, side],
            [front, -side, x, -side],
        ];
        let vertex =
            |index: usize| Vec2::from_angle(index as f64 * TAU / 10.0) * self.circle_radius;
        std::array::from_fn(|index| match straight.get(index) {
            Some(&[x0, y0, x1, y1]) => [Vec2::new(x0, y0), Vec2::new(x1, y1)],
            None => [vertex(index - straight.len()), vertex(index - straight.len() + 1)],
        })
    }
}
