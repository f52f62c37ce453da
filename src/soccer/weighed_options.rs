//! The options that a behaviour has evaluated, kept for the viewer.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

pub const MAX_OPTIONS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeighedOption {
    /// "shot", "pass", "kick" or "dribble".
    pub label: &'static str,
    /// Where the ball would go.
    pub target: Vec2<Field>,
    /// In expected goals.
    pub value: f64,
    pub is_chosen: bool,
}

/// The best few, best first. The first is the chosen one, unless that has been overruled.
#[derive(Clone, Debug, Default)]
pub struct WeighedOptions(pub ArrayVec<WeighedOption, MAX_OPTIONS>);

impl WeighedOptions {
    pub fn add(&mut self, option: WeighedOption) {
        let rank = self.0.partition_point(|better| better.value > option.value);
        if rank == MAX_OPTIONS || self.0.iter().any(|known| known.target == option.target) {
            return;
        }
        self.0.truncate(MAX_OPTIONS - 1);
        self.0.insert(rank, option);
        self.0.iter_mut().enumerate().for_each(|(rank, option)| option.is_chosen = rank == 0);
    }

    pub fn overrule(&mut self) {
        self.0.iter_mut().for_each(|option| option.is_chosen = false);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
