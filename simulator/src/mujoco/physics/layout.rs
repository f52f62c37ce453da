//! Where each of the T1's 24 links lies in six rows of four SIMD lanes.
//!
//! | Row | Lane 0 | Lane 1 | Lane 2 | Lane 3 |
//! |---|---|---|---|---|
//! | 0 to 3 | left leg | right leg | left arm | right arm |
//! | 4 | left leg | right leg | neck | torso |
//! | 5 | left foot | right foot | head | waist |
//!
//! A sweep along the rows visits all limbs at once. The torso has a hinge without an axis.

use fearless_simd::mask64x4;
use fearless_simd::prelude::*;
use rabona_kinematics::t1::JOINTS;

use crate::algebra::{LANES, Quad};

pub const ROWS: usize = 6;
/// The row in which the arms' lanes start again from the torso.
pub const NECK_ROW: usize = 4;

/// A number for each hinge, in the slot of the link that hangs on it.
pub type PerJoint = [Quad; ROWS];

/// The lanes of the arms, which hang on the torso. The others hang on the waist.
#[inline(always)]
pub fn arm_lanes<S: Simd>(simd: S) -> mask64x4<S> {
    mask64x4::from_bitmask(simd, 0b1100)
}

/// The place of one link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub row: usize,
    pub lane: usize,
}

impl Slot {
    pub const NECK: Self = Self { row: NECK_ROW, lane: 2 };
    /// The torso, or the ball.
    pub const ROOT: Self = Self { row: NECK_ROW, lane: 3 };
    pub const WAIST: Self = Self { row: NECK_ROW + 1, lane: 3 };

    pub const fn of_link(link: usize) -> Self {
        match link {
            0 => Self::ROOT,
            1..=2 => Self { row: NECK_ROW + link - 1, lane: 2 },
            3..=6 => Self { row: link - 3, lane: 2 },
            7..=10 => Self { row: link - 7, lane: 3 },
            11 => Self::WAIST,
            12..=17 => Self { row: link - 12, lane: 0 },
            18..=23 => Self { row: link - 18, lane: 1 },
            _ => panic!("the T1 has 24 links"),
        }
    }

    pub const fn of_joint(joint: usize) -> Self {
        Self::of_link(joint + 1)
    }

    #[inline(always)]
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::ROOT => None,
            Self { row: 0, lane: 0 | 1 } => Some(Self::WAIST),
            Self { row: 0, .. } | Self::NECK => Some(Self::ROOT),
            Self { row, lane } => Some(Self { row: row - 1, lane }),
        }
    }
}

/// Values in the server's order of joints, laid out in slots.
pub fn scatter(values: &[f64; JOINTS]) -> PerJoint {
    let mut slots = [Quad([0.0; LANES]); ROWS];
    for (joint, &value) in values.iter().enumerate() {
        let Slot { row, lane } = Slot::of_joint(joint);
        slots[row][lane] = value;
    }
    slots
}

/// The inverse of [`scatter`].
#[inline]
pub fn gather(slots: &PerJoint) -> [f64; JOINTS] {
    std::array::from_fn(|joint| {
        let Slot { row, lane } = Slot::of_joint(joint);
        slots[row][lane]
    })
}

#[cfg(test)]
mod tests {
    use rabona_kinematics::t1::HINGES;

    use super::*;

    #[test]
    fn the_slots_form_the_robots_tree() {
        for (joint, hinge) in HINGES.iter().enumerate() {
            assert_eq!(Slot::of_joint(joint).parent(), Some(Slot::of_link(hinge.parent)));
        }
        let values = std::array::from_fn(|joint| joint as f64);
        assert_eq!(gather(&scatter(&values)), values);
    }
}
