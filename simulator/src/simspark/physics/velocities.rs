//! A velocity or an impulse for each part of a multibody.

use rabona_kinematics::Part;

use super::model::{MAX_ROWS, place};
use crate::algebra::{Quad, Spatial};

/// A spatial vector for each part, about its reference point.
#[derive(Clone, Debug, Default)]
pub struct Velocities {
    pub root: Spatial<f64>,
    pub limbs: [Spatial<Quad>; MAX_ROWS],
}

pub type Impulses = Velocities;

impl Velocities {
    #[inline(always)]
    pub fn of(&self, part: Part) -> Spatial<f64> {
        match part {
            Part::Torso => self.root,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.limbs[row].lane(lane)
            }
        }
    }

    #[inline(always)]
    pub fn add(&mut self, part: Part, term: Spatial<f64>) {
        match part {
            Part::Torso => self.root = self.root + term,
            Part::After(joint) => {
                let (row, lane) = place(joint);
                self.limbs[row].add_to_lane(lane, &term);
            }
        }
    }
}
