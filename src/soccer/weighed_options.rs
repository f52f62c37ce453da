//! The options that a behaviour has evaluated, kept for the viewer.

use arrayvec::ArrayVec;
use rabona_kinematics::Vec2;
use rabona_kinematics::frames::Field;

pub const MAX_OPTIONS: usize = 8;

/// One way to play the ball.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WeighedOption {
    /// Ours are "shot", "pass", "kick" and "dribble".
    pub label: &'static str,
    /// Where the ball would go.
    pub target: Vec2<Field>,
    /// Ours are in expected goals.
    pub value: f64,
    /// Whether it is the best, and no later order has overruled it.
    pub is_chosen: bool,
}

/// The eight best options that a behaviour has weighed, for [`Skills::show_options`](crate::Skills::show_options).
#[derive(Clone, Debug, Default)]
pub struct WeighedOptions(pub(crate) ArrayVec<WeighedOption, MAX_OPTIONS>);

impl WeighedOptions {
    /// Adds a way to play the ball to `target`. The one of the highest value counts as chosen. One
    /// that is not finite, or whose target is already listed, is left out.
    pub fn add(&mut self, label: &'static str, target: Vec2<Field>, value: f64) {
        let option = WeighedOption { label, target, value, is_chosen: false };
        let rank = self.0.partition_point(|better| better.value > option.value);
        let is_known = self.0.iter().any(|known| known.target == target);
        if rank == MAX_OPTIONS || is_known || !(target.is_finite() && value.is_finite()) {
            return;
        }
        self.0.truncate(MAX_OPTIONS - 1);
        self.0.insert(rank, option);
        self.0.iter_mut().enumerate().for_each(|(rank, option)| option.is_chosen = rank == 0);
    }

    /// The label and the target of the best.
    pub fn best(&self) -> Option<(&'static str, Vec2<Field>)> {
        self.0.first().map(|option| (option.label, option.target))
    }

    pub(crate) fn overrule(&mut self) {
        self.0.iter_mut().for_each(|option| option.is_chosen = false);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_eight_are_kept_and_the_first_is_chosen() {
        let mut options = WeighedOptions::default();
        for value in [3.0, 9.0, 0.0, f64::NAN, 5.0, 1.0, 8.0, 2.0, 7.0, 4.0, 9.0] {
            options.add("pass", Vec2::new(value, 0.0), value);
        }
        assert!(options.0.iter().map(|it| it.value).eq([9.0, 8.0, 7.0, 5.0, 4.0, 3.0, 2.0, 1.0]));
        assert!(options.0.iter().all(|it| it.is_chosen == (it.value == 9.0)));
        assert_eq!(options.best(), Some(("pass", Vec2::new(9.0, 0.0))));
    }
}
