//! Fall detection, from the direction of gravity, the gyro and the feet's load.

use std::fmt;

use rabona_kinematics::frames::Torso;
use rabona_kinematics::{BodySide, Vec3};
use rabona_protocol::CYCLE;

use super::body::Body;

/// No step saves a robot that tilts by more than 45°.
const COS_FALLING_TILT: f64 = 0.707;
/// It counts as upright again below 40°.
const COS_UPRIGHT_TILT: f64 = 0.77;
/// Past 65° it is on the ground.
const COS_LYING_TILT: f64 = 0.42;
/// A robot has landed once it has turned slower than this for [`SETTLING_SECONDS`], in rad/s.
const SETTLED_SPIN: f64 = 1.5;
const SETTLING_SECONDS: f64 = 0.05;
/// A fall that lasts longer has ended on hands and knees, or on another robot.
const LONGEST_FALL: f64 = 0.9;
/// An upright robot that is not in free fall, yet has had no load on its feet for this long, sits.
const SITTING_SECONDS: f64 = 1.5;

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

#[derive(Clone, Debug, Default)]
pub struct FallDetector {
    posture: Posture,
    seconds_tilted: f64,
    seconds_still: f64,
    seconds_unloaded: f64,
}

impl FallDetector {
    pub fn posture(&self) -> Posture {
        self.posture
    }

    pub fn update(&mut self, up: Vec3<Torso>, body: &Body) {
        let count =
            |seconds: &mut f64, holds: bool| *seconds = if holds { *seconds + CYCLE } else { 0.0 };
        let threshold =
            if self.posture == Posture::Upright { COS_FALLING_TILT } else { COS_UPRIGHT_TILT };
        let is_tilted = up.z() < threshold;
        let is_still = body.spin.length() < SETTLED_SPIN;
        let is_held_up = body.acceleration.is_some_and(|acceleration| acceleration.length() > 3.0);
        count(&mut self.seconds_tilted, is_tilted);
        count(&mut self.seconds_still, is_still && up.z() < COS_LYING_TILT);
        count(&mut self.seconds_unloaded, !is_tilted && is_held_up && body.loads == [0.0; 2]);

        let has_landed =
            self.seconds_still > SETTLING_SECONDS || self.seconds_tilted > LONGEST_FALL;
        self.posture = match self.posture {
            _ if self.seconds_unloaded > SITTING_SECONDS => Posture::Down(Lying::Back),
            _ if !is_tilted => Posture::Upright,
            Posture::Upright | Posture::Falling if !has_landed => Posture::Falling,
            _ => Posture::Down(Lying::given(up)),
        };
    }
}
