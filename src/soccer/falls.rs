//! Fall detection, from the direction of gravity and the gyro.

use rabona_kinematics::Vec3;
use rabona_kinematics::frames::Torso;
use rabona_protocol::CYCLE;

use super::posture::{DOWN_BELOW, Lying, Posture};

/// A fallen robot counts as upright again below 40°.
const COS_UPRIGHT_TILT: f64 = 0.77;
/// Past 65° it is on the ground.
const COS_LYING_TILT: f64 = 0.42;
/// A robot has landed once it has turned slower than this for [`SETTLING_SECONDS`], in rad/s.
const SETTLED_SPIN: f64 = 1.5;
const SETTLING_SECONDS: f64 = 0.05;
/// A fall that lasts longer has ended on hands and knees, or on another robot.
const LONGEST_FALL: f64 = 0.9;
/// An upright robot that has been off its feet for this long, sits.
const SITTING_SECONDS: f64 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct FallDetector {
    posture: Posture,
    seconds_tilted: f64,
    seconds_still: f64,
    seconds_off_feet: f64,
}

impl FallDetector {
    pub fn update(&mut self, up: Vec3<Torso>, spin: Vec3<Torso>, is_off_feet: bool) -> Posture {
        let count =
            |seconds: &mut f64, holds: bool| *seconds = if holds { *seconds + CYCLE } else { 0.0 };
        let threshold =
            if self.posture == Posture::Upright { DOWN_BELOW } else { COS_UPRIGHT_TILT };
        let is_tilted = up.z() < threshold;
        let is_still = spin.length() < SETTLED_SPIN;
        count(&mut self.seconds_tilted, is_tilted);
        count(&mut self.seconds_still, is_still && up.z() < COS_LYING_TILT);
        count(&mut self.seconds_off_feet, !is_tilted && is_off_feet);

        let has_landed =
            self.seconds_still > SETTLING_SECONDS || self.seconds_tilted > LONGEST_FALL;
        self.posture = match self.posture {
            _ if self.seconds_off_feet > SITTING_SECONDS => Posture::Down(Lying::Back),
            _ if !is_tilted => Posture::Upright,
            Posture::Upright | Posture::Falling if !has_landed => Posture::Falling,
            _ => Posture::Down(Lying::given(up)),
        };
        self.posture
    }
}
