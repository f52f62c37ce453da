//! Finds the accelerations of an island: the minimum of MuJoCo's convex, piecewise quadratic cost.
//!
//! Each iteration solves the rows' linear model exactly. If the model is true at its own solution,
//! that is the minimum. At first the next model is simply guessed from that solution, which is
//! quick but can cycle. After that it is Newton's method with a line search, which converges.

use std::cmp::Ordering;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};

use super::coupling::Couplings;
use super::rows::Rows;
use super::system::System;
use crate::algebra::Quad;

/// How many models are guessed before Newton's method takes over.
const GUESSES: usize = 4;
/// MuJoCo's limit too. It ends the search even if rounding errors keep it from converging.
const MAX_ITERATIONS: usize = 100;
const MAX_LINE_SEARCH_STEPS: usize = 30;
/// The line search ends when the cost's slope has shrunk by this factor.
const LINE_SEARCH_TOLERANCE: f64 = 1e-3;

/// Bodies that touch each other, directly or through others.
pub struct Island<'a> {
    pub level: Level,
    pub systems: &'a mut [System],
    /// Which of `systems` belong to it.
    pub members: &'a [usize],
    pub couplings: &'a mut Couplings,
}

impl Island<'_> {
    /// Leaves the solution in each member's tree, and returns the number of iterations.
    pub fn solve(&mut self) -> usize {
        for iteration in 1..MAX_ITERATIONS {
            if self.solve_model() {
                return iteration;
            }
            let fraction = match iteration.cmp(&(GUESSES + 1)) {
                Ordering::Less => None,
                // The first line starts from the last guess's solution.
                Ordering::Equal => Some(1.0),
                Ordering::Greater => Some(self.search_line()),
            };
            self.update(fraction);
        }
        self.solve_model();
        MAX_ITERATIONS
    }

    /// Returns whether the model is true at its solution.
    fn solve_model(&mut self) -> bool {
        let is_coupled = !self.couplings.rows.is_empty();
        for &member in self.members {
            self.systems[member].eliminate(self.level);
        }
        if is_coupled {
            self.couplings.apply(self.level, self.systems);
        }
        let mut is_true = true;
        for &member in self.members {
            is_true &= self.systems[member].substitute(self.level);
        }
        is_true & (!is_coupled || self.couplings.measure(self.level, self.systems))
    }

    fn for_each_list(&mut self, mut visit: impl FnMut(&mut [Rows<Quad>])) {
        self.members.iter().for_each(|&member| visit(&mut self.systems[member].rows));
        visit(&mut self.couplings.rows);
    }

    /// Chooses the next model: at a `fraction` of the line, or else by a guess.
    fn update(&mut self, fraction: Option<f64>) {
        let level = self.level;
        self.for_each_list(|list| {
            dispatch!(level, simd => {
                for stored in list {
                    let rows = stored.load(simd);
                    *stored = match fraction {
                        Some(fraction) => rows.moved(fraction),
                        None => rows.pivoted(rows.shortfall, rows.model_force()),
                    }
                    .store();
                }
            });
        });
    }

    /// The fraction of the way to the model's solution at which the cost is least.
    fn search_line(&mut self) -> f64 {
        let [initial_slope, _] = self.derivatives(0.0);
        let (mut low, mut high, mut fraction) = (0.0, 1.0, 1.0);
        for _ in 0..MAX_LINE_SEARCH_STEPS {
            let [slope, curvature] = self.derivatives(fraction);
            *if slope < 0.0 { &mut low } else { &mut high } = fraction;
            if low == high || slope.abs() <= LINE_SEARCH_TOLERANCE * initial_slope.abs() {
                break;
            }
            let newton = fraction - slope / curvature;
            fraction =
                if low < newton && newton < high { newton } else { f64::midpoint(low, high) };
        }
        fraction
    }

    fn derivatives(&mut self, fraction: f64) -> [f64; 2] {
        let (level, mut sums) = (self.level, [0.0; 2]);
        self.for_each_list(|list| {
            dispatch!(level, simd => {
                let (mut slopes, mut curvatures) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
                for rows in list {
                    let [slope, curvature] = rows.load(simd).derivatives(fraction);
                    (slopes, curvatures) = (slopes + slope, curvatures + curvature);
                }
                sums = [sums[0] + slopes.reduce_sum(), sums[1] + curvatures.reduce_sum()];
            });
        });
        sums
    }
}
