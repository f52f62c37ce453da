//! The T1 as a [`Model`].

use nalgebra::{Isometry3, Quaternion, Unit, UnitQuaternion, Vector3, vector};

use super::links::{CAMERA, COLLIDERS, HINGES, MASSES};
use crate::joint::Joint;
use crate::model::{Link, Model, Part, Shape, Sites, Solid};

/// From the ankle's roll axis down to the sole.
const ANKLE_HEIGHT: f64 = 0.03;

/// A joint's place in [`Joint::T1`] and [`HINGES`], if the T1 has that joint.
#[inline]
pub fn hinge_index(joint: Joint) -> Option<usize> {
    const PLACES: [Option<u8>; 32] = {
        let (mut places, mut index) = ([None; 32], 0);
        while index < Joint::T1.len() {
            places[Joint::T1[index] as usize] = Some(index as u8);
            index += 1;
        }
        places
    };
    PLACES[joint as usize].map(usize::from)
}

/// A part's place in [`MASSES`], if the T1 has that part.
#[inline]
pub fn link_index(part: Part) -> Option<usize> {
    match part {
        Part::Torso => Some(0),
        Part::After(joint) => hinge_index(joint).map(|hinge| hinge + 1),
    }
}

/// It leaves out the shoulders' bias, which moves a hand by less than half a millimetre.
pub(crate) fn model() -> Model {
    let links = Joint::T1.into_iter().zip(HINGES).enumerate().map(|(index, (joint, hinge))| {
        let parent = hinge.parent.checked_sub(1).map(|parent| Part::After(Joint::T1[parent]));
        let link = Link {
            parent: parent.unwrap_or(Part::Torso),
            solid: solid(index + 1),
            offset: hinge.offset,
            anchor: Vector3::zeros(),
            axis: Unit::new_normalize(hinge.axis),
            limits: hinge.range[0]..=hinge.range[1],
            max_speed: f64::INFINITY,
        };
        (joint, link)
    });
    let waist = hinge_index(Joint::Waist).expect("the T1 has a waist");
    let below_hip = HINGES[waist + 2..=waist + 6].iter().map(|hinge| -hinge.offset.z);
    let sites = Sites {
        camera: CAMERA.position,
        sole: vector![0.0, 0.0, -ANKLE_HEIGHT],
        left_hip: HINGES[waist].offset + HINGES[waist + 1].offset,
        leg_length: below_hip.sum::<f64>() + ANKLE_HEIGHT,
    };
    Model::new(solid(0), links.collect(), sites)
}

/// A link that touches nothing gets a shape of our own, which closes the gaps in a drawing.
fn solid(link: usize) -> Solid {
    let collider = COLLIDERS.iter().find(|collider| collider.link == link);
    let (shape, placement) = match collider {
        Some(collider) => {
            let [w, x, y, z] = collider.rotation;
            let rotation = UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z));
            (collider.shape, Isometry3::from_parts(collider.centre.into(), rotation))
        }
        None if Joint::T1[link - 1] == Joint::Waist => {
            (Shape::Cuboid(vector![0.055, 0.08, 0.055]), Isometry3::translation(0.0, 0.0, 0.03))
        }
        None => (Shape::Sphere(0.035), Isometry3::identity()),
    };
    let (mass, centre_of_mass) = (MASSES[link].mass, MASSES[link].centre);
    Solid { mass, shape, collides: collider.is_some(), placement, centre_of_mass }
}
