//! A search for many numbers at once, when one trial says very little: a sequential response
//! surface (Box and Wilson, 1951), fitted by Bayesian regression.
//!
//! CMA-ES follows each generation's ranks, and so wanders along every axis when those are mostly
//! noise. This keeps the evidence of all trials, as a parabola for each axis. It leaves the start
//! only along the axes whose gain stands out from its error.

use std::ops::RangeInclusive;

use nalgebra::{Matrix2, Vector2};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// Samples are uniform within this distance of the mean, which gives a standard deviation of one.
const SAMPLE_RADIUS: f64 = 1.732;
/// The mean moves by at most `LONGEST_MOVE` in a generation, on a grid of `GRID_STEPS` to each side.
const LONGEST_MOVE: f64 = 0.5;
const GRID_STEPS: i32 = 10;
/// A gain counts less this many of its standard errors.
const CAUTION: f64 = 0.5;
/// The prior's variance of a slope is at least this share of the variance of its estimate.
const LEAST_SIGNAL: f64 = 0.05;
/// The prior's mean and standard deviation of a curvature, over its deviation of a slope. A start
/// that works at all is more likely near a peak than in a trough.
const PRIOR_CURVATURE: f64 = -0.2;
const PRIOR_CURVATURE_DEVIATION: f64 = 0.2;

/// A search for the point with the highest expected score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResponseSurface {
    mean: Vec<f64>,
    axes: Vec<Axis>,
    /// The sum of the scores' squared deviations from the means of their episodes.
    squares: f64,
    degrees_of_freedom: f64,
}

/// The score of a point in one episode.
#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    /// The point that was tried.
    pub point: &'a [f64],
    /// If the episode was a game between two points, the other. The score is then the lead over it.
    pub rival: Option<&'a [f64]>,
    /// Higher is better. A trial whose score is not finite is left out.
    pub score: f64,
}

/// The normal equations of one axis's parabola, `slope · x + curvature · x²`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Axis {
    bounds: RangeInclusive<f64>,
    gram: Matrix2<f64>,
    moments: Vector2<f64>,
}

/// What is believed of a slope and a curvature.
#[derive(Clone, Copy, Default)]
struct Posterior {
    mean: Vector2<f64>,
    covariance: Matrix2<f64>,
}

impl Posterior {
    /// The gain at `x` over the start that is fairly sure.
    fn cautious_gain(&self, x: f64) -> f64 {
        let terms = terms(x);
        terms.dot(&self.mean) - CAUTION * terms.dot(&(self.covariance * terms)).max(0.0).sqrt()
    }
}

fn terms(x: f64) -> Vector2<f64> {
    Vector2::new(x, x * x)
}

impl Axis {
    fn clamp(&self, x: f64) -> f64 {
        x.max(*self.bounds.start()).min(*self.bounds.end())
    }

    /// The square of the slope that a straight line would have, and that estimate's variance.
    fn squared_slope(&self, noise: f64) -> Option<(f64, f64)> {
        let leverage = self.gram[(0, 0)];
        // Until two scores have differed, nothing is known, not even their scale.
        (leverage > 0.0 && noise > 0.0)
            .then(|| ((self.moments[0] / leverage).powi(2), noise / leverage))
    }

    fn posterior(&self, slope_variance: f64, noise: f64) -> Option<Posterior> {
        let prior_mean = Vector2::new(0.0, PRIOR_CURVATURE * slope_variance.sqrt());
        let prior_precision =
            Matrix2::from_diagonal(&Vector2::new(1.0, PRIOR_CURVATURE_DEVIATION.powi(-2)))
                / slope_variance;
        let covariance = (prior_precision + self.gram / noise).try_inverse()?;
        let mean = covariance * (prior_precision * prior_mean + self.moments / noise);
        Some(Posterior { mean, covariance })
    }
}

impl ResponseSurface {
    /// A search that starts at the origin, and samples with a standard deviation of one within
    /// each axis's bounds.
    pub fn new(bounds: impl IntoIterator<Item = RangeInclusive<f64>>) -> Self {
        let axis = |bounds| Axis { bounds, gram: Matrix2::zeros(), moments: Vector2::zeros() };
        let axes: Vec<_> = bounds.into_iter().map(axis).collect();
        Self { mean: vec![0.0; axes.len()], axes, squares: 0.0, degrees_of_freedom: 0.0 }
    }

    /// Whether every part of a stored search has this many dimensions.
    pub fn has_dimensions(&self, dimensions: usize) -> bool {
        self.mean.len() == dimensions && self.axes.len() == dimensions
    }

    /// The best guess so far.
    pub fn mean(&self) -> &[f64] {
        &self.mean
    }

    /// Draws a point to try.
    pub fn ask(&self, rng: &mut impl Rng) -> Vec<f64> {
        let mut offset = || rng.random_range(-SAMPLE_RADIUS..=SAMPLE_RADIUS);
        self.axes.iter().zip(&self.mean).map(|(axis, mean)| axis.clamp(mean + offset())).collect()
    }

    /// The point opposite this one about the mean, within the bounds. A game between the two shows
    /// every slope twice over, and so is worth four games against a fixed opponent.
    pub fn mirror(&self, point: &[f64]) -> Vec<f64> {
        let axes = self.axes.iter().zip(&self.mean).zip(point);
        axes.map(|((axis, mean), x)| axis.clamp(2.0 * mean - x)).collect()
    }

    /// Learns from the trials of one episode. What they share, such as its difficulty, drops out.
    pub fn tell(&mut self, trials: &[Trial<'_>]) {
        let trials: Vec<_> = trials.iter().filter(|trial| trial.score.is_finite()).collect();
        let count = trials.len() as f64;
        let mean_score = trials.iter().map(|trial| trial.score).sum::<f64>() / count;
        // Axes are sampled independently, so each is fitted alone, with the others' effects as noise.
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let terms_of = |trial: &&Trial<'_>| {
                terms(trial.point[index]) - terms(trial.rival.map_or(0.0, |rival| rival[index]))
            };
            let mean_terms = trials.iter().map(terms_of).sum::<Vector2<f64>>() / count;
            for trial in &trials {
                let terms = terms_of(trial) - mean_terms;
                axis.gram += terms * terms.transpose();
                axis.moments += terms * (trial.score - mean_score);
            }
        }
        self.squares += trials.iter().map(|trial| (trial.score - mean_score).powi(2)).sum::<f64>();
        self.degrees_of_freedom += (count - 1.0).max(0.0);
    }

    /// Moves the mean towards the best point that the trials so far support.
    pub fn advance(&mut self) {
        let posteriors = self.posteriors();
        for ((mean, axis), posterior) in self.mean.iter_mut().zip(&self.axes).zip(posteriors) {
            let offset = |step| LONGEST_MOVE * f64::from(step) / f64::from(GRID_STEPS);
            let grid = (-GRID_STEPS..=GRID_STEPS).map(|step| axis.clamp(*mean + offset(step)));
            // The start is exactly zero and comes last, so that it wins ties.
            let start = (mean.abs() <= LONGEST_MOVE).then_some(0.0);
            let gain = |x: &f64| posterior.cautious_gain(*x) + 0.0;
            *mean = grid.chain(start).max_by(|a, b| gain(a).total_cmp(&gain(b))).unwrap_or(*mean);
        }
    }

    /// The score that the mean is expected to gain over the start.
    pub fn expected_gain(&self) -> f64 {
        self.posteriors().iter().zip(&self.mean).map(|(fit, &x)| terms(x).dot(&fit.mean)).sum()
    }

    /// By empirical Bayes: slopes are expected to be as large as their estimates' spread exceeds
    /// the noise. One that chance could not explain among this many axes is believed as it is.
    fn posteriors(&self) -> Vec<Posterior> {
        let noise = self.squares / self.degrees_of_freedom;
        let (count, slopes) =
            (self.axes.len() as f64, self.axes.iter().filter_map(|it| it.squared_slope(noise)));
        let by_chance = 1.0 + 2.0 * count.ln();
        let (excess, weight) = slopes.fold((0.0, 0.0), |(excess, weight), (square, variance)| {
            (excess + (square / variance).min(by_chance) - 1.0, weight + variance.recip())
        });
        let usual_variance = excess.max(LEAST_SIGNAL * count) / weight;
        let posterior = |axis: &Axis| {
            let (square, variance) = axis.squared_slope(noise)?;
            axis.posterior(usual_variance + (square - by_chance * variance).max(0.0), noise)
        };
        self.axes.iter().map(|axis| posterior(axis).unwrap_or_default()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_distr::StandardNormal;
    use rand_pcg::Pcg64Mcg;

    use super::*;
    use crate::Cma;

    const DIMENSIONS: usize = 60;
    const POPULATION: usize = 12;
    const NOISE: f64 = 3.0;

    /// Ten axes could each gain 0.6 at 2, twenty are at their peak, and the rest do nothing.
    fn strength(point: &[f64]) -> f64 {
        let off_peak: f64 = point[..10].iter().map(|x| 0.6 * x - 0.15 * x * x).sum();
        off_peak - point[10..30].iter().map(|x| 0.15 * x * x).sum::<f64>()
    }

    fn noise(rng: &mut Pcg64Mcg) -> f64 {
        NOISE * rng.sample::<f64, _>(StandardNormal)
    }

    fn search(
        mut surface: ResponseSurface,
        generations: u32,
        is_mirrored: bool,
    ) -> ResponseSurface {
        let rng = &mut Pcg64Mcg::seed_from_u64(1);
        for _ in 0..generations {
            let points = Vec::from_iter((0..POPULATION).map(|_| surface.ask(rng)));
            let mirrors = Vec::from_iter(points.iter().map(|point| surface.mirror(point)));
            let difficulty = 10.0 * noise(rng);
            let trials = points.iter().zip(&mirrors).map(|(point, mirror)| {
                let rival = is_mirrored.then_some(mirror.as_slice());
                let score = strength(point) - rival.map_or(difficulty, strength) + noise(rng);
                Trial { point, rival, score }
            });
            surface.tell(&Vec::from_iter(trials));
            surface.advance();
        }
        surface
    }

    fn unbounded() -> ResponseSurface {
        ResponseSurface::new(vec![-100.0..=100.0; DIMENSIONS])
    }

    #[test]
    fn under_heavy_noise_it_finds_much_of_a_gain_that_cma_es_misses() {
        let (mut cma, rng) = (Cma::new(DIMENSIONS), &mut Pcg64Mcg::seed_from_u64(1));
        for _ in 0..60 {
            let generation = cma.ask(POPULATION, rng);
            let score = |index| strength(generation.point(index)) + noise(rng);
            let scores = Vec::from_iter((0..POPULATION).map(score));
            cma.tell(&generation, &scores);
        }
        let [plain, mirrored] =
            [false, true].map(|it| strength(search(unbounded(), 60, it).mean()));
        let of_cma = strength(cma.mean());
        assert!(
            plain > 5.0 && mirrored > plain && of_cma < plain / 2.0,
            "{plain}, {mirrored}, {of_cma} of 6"
        );
    }

    #[test]
    fn pure_noise_hardly_moves_it_and_promises_little_gain() {
        let (mut surface, rng) = (unbounded(), &mut Pcg64Mcg::seed_from_u64(1));
        for _ in 0..200 {
            let points = Vec::from_iter((0..POPULATION).map(|_| surface.ask(rng)));
            let trials = points.iter().map(|point| Trial { point, rival: None, score: noise(rng) });
            surface.tell(&Vec::from_iter(trials));
            surface.advance();
        }
        let moved = surface.mean().iter().filter(|x| x.abs() > 0.5).count();
        let gain = surface.expected_gain();
        assert!(moved <= DIMENSIONS / 10 && gain < 0.2 * NOISE, "{moved} axes, for {gain}");
    }

    #[test]
    fn it_keeps_within_bounds_and_leaves_one_on_which_it_starts() {
        let surface = search(ResponseSurface::new(vec![0.0..=1.0; DIMENSIONS]), 200, true);
        assert!(surface.mean().iter().all(|x| (0.0..=1.0).contains(x)));
        assert!(surface.mean()[..10].iter().sum::<f64>() > 8.0, "{:?}", surface.mean());
    }

    #[test]
    fn equal_or_missing_scores_leave_it_at_its_start() {
        let (mut surface, rng) = (unbounded(), &mut Pcg64Mcg::seed_from_u64(1));
        let points = [surface.ask(rng), surface.ask(rng)];
        for score in [2.0, f64::NAN] {
            surface.tell(&points.each_ref().map(|point| Trial { point, rival: None, score }));
            surface.advance();
        }
        assert_eq!((surface.mean(), surface.expected_gain()), (&[0.0; DIMENSIONS][..], 0.0));
    }

    #[test]
    fn a_stored_search_goes_on_exactly() {
        let first = search(unbounded(), 5, true);
        let stored = serde_json::from_str(&serde_json::to_string(&first).unwrap()).unwrap();
        assert_eq!(search(stored, 5, true), search(first, 5, true));
    }
}
