//! Calibrates the camera's position, which the server shifts by up to 5 mm on every axis.

use nalgebra::UnitQuaternion;
use rabona_kinematics::frames::{Head, Torso};
use rabona_kinematics::{Transform, Vec3};
use rabona_protocol::Unum;
use rabona_protocol::simspark::{SeenPlayer, VisiblePart, Vision};

use super::sensors::Sensors;

/// After this many sightings the shift is known to a fraction of a millimetre.
const ENOUGH_SIGHTINGS: u32 = 200;
/// A limb that is seen farther from where ours is belongs to an opponent with our number.
const LARGEST_SHIFT: f64 = 0.02;
/// So does one that is farther from the camera, in metres.
const FARTHEST_LIMB: f64 = 1.0;

/// Learns the shift from sightings of our own limbs, whose places we know from the joints.
#[derive(Clone, Debug, Default)]
pub struct Camera {
    shift: Vec3<Head>,
    sightings: u32,
}

impl Camera {
    pub fn calibrate(&mut self, vision: &Vision<'_>, unum: Option<Unum>, sensors: &Sensors) {
        if self.sightings >= ENOUGH_SIGHTINGS {
            return;
        }
        let is_near = |player: &&SeenPlayer<'_>| {
            player.parts.iter().flatten().any(|part| part.distance < FARTHEST_LIMB)
        };
        for player in vision.players.iter().filter(|it| Some(it.unum) == unum).filter(is_near) {
            let skeleton = sensors.model.skeleton(&sensors.angles);
            let torso_to_head = sensors.model.head(&sensors.angles).inverse();
            for (part, seen) in VisiblePart::ALL.into_iter().zip(player.parts) {
                let Some(seen) = seen else { continue };
                let shift = seen.point() - torso_to_head.point(skeleton.pose(part.part()).origin());
                if shift.length() < LARGEST_SHIFT {
                    self.sightings += 1;
                    // A running mean, with a prior of zero that weighs as much as two sightings.
                    self.shift += (shift - self.shift) / f64::from(self.sightings + 2);
                }
            }
        }
    }

    /// Maps seen points to the torso.
    pub fn mount(&self, sensors: &Sensors) -> Transform<Head, Torso> {
        let unshift = Transform::<Head, Head>::new(-self.shift, UnitQuaternion::identity());
        sensors.model.head(&sensors.angles) * unshift
    }
}
