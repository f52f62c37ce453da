//! Whether a robot is on its feet.

use std::fmt;

use rabona_kinematics::frames::Torso;
use rabona_kinematics::{BodySide, Vec3};

/// The cosine of 45°. No step saves a robot whose torso tilts by more, so it is down: in its own
/// beliefs, on the radio, at the end of an episode and in statistics.
pub const DOWN_BELOW: f64 = 0.707;

/// Whether a robot stands, falls or lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Posture {
    /// On its feet.
    #[default]
    Upright,
    /// Tilted too far to recover, and not yet at rest.
    Falling,
    /// On the ground.
    Down(Lying),
}

/// What a fallen robot lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lying {
    /// Its chest.
    Front,
    /// Its back.
    Back,
    /// One of its arms.
    Side(BodySide),
}

impl Lying {
    /// The side that faces down, given the up vector in the torso's frame.
    pub(crate) fn given(up: Vec3<Torso>) -> Self {
        // A robot that is half on its side can still roll either way.
        if up.y().abs() > 0.6 * up.x().abs() {
            Self::Side(if up.y() < 0.0 { BodySide::Left } else { BodySide::Right })
        } else if up.x() < 0.0 {
            Self::Front
        } else {
            Self::Back
        }
    }
}

impl fmt::Display for Posture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Upright => "upright",
            Self::Falling => "falling",
            Self::Down(Lying::Front) => "front",
            Self::Down(Lying::Back) => "back",
            Self::Down(Lying::Side(BodySide::Left)) => "left",
            Self::Down(Lying::Side(BodySide::Right)) => "right",
        })
    }
}
