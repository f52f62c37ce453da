//! Parts of one robot pass through each other. The referee only looks whether they do.

use arrayvec::ArrayVec;
use nalgebra::Isometry3;
use rabona_kinematics::{Joint, Joints, Limb, Part, RobotType, Shape};

use super::cuboids::overlap_by;
use super::multibody::Multibody;

/// How deep two boxes may overlap, in metres.
const TOLERANCE: f64 = 0.04;

/// The pairs of parts that the referee would punish in a robot with these joint angles.
pub fn self_collisions(robot_type: RobotType, angles: &Joints<f64>) -> Vec<[Part; 2]> {
    let mut pairs = Vec::new();
    Multibody::robot(robot_type, &Isometry3::identity(), angles)
        .self_collisions(|pair| pairs.push(pair));
    pairs
}

impl Multibody {
    /// Reports every pair of parts that the referee would punish.
    pub fn self_collisions(&self, mut report: impl FnMut([Part; 2])) {
        let mut cuboids = ArrayVec::<_, 13>::new();
        for geom in &self.model.geoms {
            if let Shape::Cuboid(half) = geom.shape {
                cuboids.push((geom.part, self.collider(geom), half));
            }
        }
        for (index, (inner, first, first_half)) in cuboids.iter().enumerate() {
            for (outer, second, second_half) in &cuboids[index + 1..] {
                let is_near = (first.centre - second.centre).norm_squared()
                    < (first.bounding_radius + second.bounding_radius - TOLERANCE).powi(2);
                if is_near
                    && !are_neighbours(*inner, *outer)
                    && overlap_by([first, second], [*first_half, *second_half], TOLERANCE)
                {
                    report([*inner, *outer]);
                }
            }
        }
    }
}

/// Torso and thigh, and boxes that follow each other in one leg, are not tested.
fn are_neighbours(inner: Part, outer: Part) -> bool {
    let Part::After(joint) = outer else { return false };
    let Limb::Leg(side) = joint.limb() else { return false };
    let left = [Joint::LeftHipPitch, Joint::LeftKnee, Joint::LeftAnkleRoll, Joint::LeftToe];
    let before =
        left.into_iter().map(|joint| joint.on(side)).take_while(|&before| before != joint).last();
    inner == before.map_or(Part::Torso, Part::After)
}
