//! A sure way to the active set: the primal active-set method for a quadratic within bounds.
//!
//! It keeps impulses that obey their bounds, and moves them towards each new solution only until
//! one meets its bound. The quadratic falls with every move, so no set can come up again.

use super::system::Switches;

/// An impulse of the present solution.
#[derive(Clone, Copy, Debug)]
pub struct Bounded {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Bounded {
    fn clamped(self) -> f64 {
        self.value.max(self.low).min(self.high)
    }
}

#[derive(Debug, Default)]
pub struct Descent {
    feasible: Vec<f64>,
}

impl Descent {
    /// Narrows `wrong` to the switches to flip. Each impulse comes with its place and bit there.
    pub fn choose(
        &mut self,
        impulses: impl Iterator<Item = (usize, usize, Bounded)> + Clone,
        wrong: &mut [Switches],
    ) {
        if self.feasible.is_empty() {
            self.feasible.extend(impulses.clone().map(|(.., impulse)| impulse.clamped()));
        }
        // The share of its way that each wrong impulse can go. Those at a bound have no limit.
        let limit = |impulse: Bounded, from: f64| {
            (impulse.clamped() != impulse.value)
                .then(|| (impulse.clamped() - from) / (impulse.value - from))
        };
        let limits =
            impulses.clone().zip(&self.feasible).filter_map(|((group, bit, impulse), &from)| {
                limit(impulse, from).filter(|_| wrong[group] >> bit & 1 == 1)
            });
        let share = limits.reduce(f64::min);
        for ((group, bit, impulse), from) in impulses.zip(&mut self.feasible) {
            // Only a whole move lets bounds be released.
            if share.is_some() && limit(impulse, *from) != share {
                wrong[group] &= !(1 << bit);
            }
            let value = *from + share.unwrap_or(1.0) * (impulse.value - *from);
            *from = Bounded { value, ..impulse }.clamped();
        }
    }
}
