//! CMA-ES with active updates and diagonal decoding (Akimoto and Hansen, "Diagonal Acceleration
//! for Covariance Matrix Adaptation Evolution Strategies", 2020).
//!
//! The distribution is `mean + step · scales ∘ √correlation · N(0, I)`. Learning the scales apart
//! from the correlation takes few generations even for a hundred parameters.

use nalgebra::{DMatrix, DVector};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

/// A search for the point with the highest score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cma {
    mean: DVector<f64>,
    step: f64,
    scales: DVector<f64>,
    correlation: DMatrix<f64>,
    step_path: Path,
    scale_path: Path,
    correlation_path: Path,
}

/// Points that wait for their scores.
#[derive(Clone, Debug)]
pub struct Generation {
    /// One standard normal sample a column.
    normals: DMatrix<f64>,
    points: DMatrix<f64>,
    root: DMatrix<f64>,
    inverse_root: DMatrix<f64>,
    /// Of `root`.
    condition: f64,
}

impl Generation {
    /// One of the points.
    pub fn point(&self, index: usize) -> &[f64] {
        let dimensions = self.points.nrows();
        &self.points.as_slice()[index * dimensions..][..dimensions]
    }
}

/// A fading sum of the mean's moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Path {
    sum: DVector<f64>,
    /// The variance that each entry would have if selection were random.
    variance: f64,
}

impl Path {
    fn extend(&mut self, shift: &DVector<f64>, rate: f64, is_counted: bool) {
        let weight = if is_counted { rate * (2.0 - rate) } else { 0.0 };
        self.sum = &self.sum * (1.0 - rate) + shift * weight.sqrt();
        self.variance = self.variance * (1.0 - rate).powi(2) + weight;
    }
}

/// What each rank counts for. The better half's weights sum to 1, and the worse half's to -1.
struct Ranks {
    weights: DVector<f64>,
    /// The effective number of points in each half.
    better: f64,
    worse: f64,
}

impl Ranks {
    fn new(population: usize) -> Self {
        let raw = DVector::from_fn(population, |rank, _| {
            ((population + 1) as f64 / 2.0 / (rank + 1) as f64).ln()
        });
        let half = |sign: f64| raw.map(|weight| (sign * weight).max(0.0));
        let [better, worse] = [half(1.0), half(-1.0)].map(|half| &half / half.sum());
        Self {
            better: 1.0 / better.norm_squared(),
            worse: 1.0 / worse.norm_squared(),
            weights: better - worse,
        }
    }
}

/// How fast a part of the distribution learns.
struct Rates {
    from_path: f64,
    path: f64,
    /// By rank, with the learning rate in them.
    from_points: DVector<f64>,
}

impl Rates {
    fn new(ranks: &Ranks, dimensions: f64, degrees_of_freedom: f64) -> Self {
        let (effective, population) = (ranks.better, ranks.weights.len() as f64);
        let from_path = 1.0
            / (2.0 * (degrees_of_freedom / dimensions + 1.0) * (dimensions + 1.0).powf(0.75)
                + effective / 2.0);
        let gain = effective + 1.0 / effective - 2.0 + population / (2.0 * (population + 5.0));
        let rate = (gain * from_path).min(1.0 - from_path);
        let active = f64::min(1.0 + from_path / rate, 1.0 + 2.0 * ranks.worse / (effective + 2.0));
        let from_points =
            ranks.weights.map(|weight| rate * weight * if weight < 0.0 { active } else { 1.0 });
        Self { from_path, path: (effective * from_path).sqrt() / 2.0, from_points }
    }
}

impl Cma {
    /// A search that starts at the origin, with a standard deviation of one along every axis.
    ///
    /// # Panics
    /// Without dimensions.
    pub fn new(dimensions: usize) -> Self {
        assert!(dimensions > 0, "there must be something to search");
        let path = Path { sum: DVector::zeros(dimensions), variance: 0.0 };
        Self {
            mean: DVector::zeros(dimensions),
            step: 1.0,
            scales: DVector::repeat(dimensions, 1.0),
            correlation: DMatrix::identity(dimensions, dimensions),
            step_path: path.clone(),
            scale_path: path.clone(),
            correlation_path: path,
        }
    }

    /// Whether every part of a stored search has this many dimensions.
    pub fn has_dimensions(&self, dimensions: usize) -> bool {
        let vectors = [
            &self.mean,
            &self.scales,
            &self.step_path.sum,
            &self.scale_path.sum,
            &self.correlation_path.sum,
        ];
        vectors.iter().all(|vector| vector.len() == dimensions)
            && self.correlation.shape() == (dimensions, dimensions)
    }

    /// The best guess so far. Under noise it is better than any single point that was tried.
    pub fn mean(&self) -> &[f64] {
        self.mean.as_slice()
    }

    /// The geometric mean of the standard deviations along the axes.
    pub fn spread(&self) -> f64 {
        self.step * self.scales.map(f64::ln).mean().exp()
    }

    /// Draws points to try.
    ///
    /// # Panics
    /// With fewer than four.
    pub fn ask(&self, population: usize, rng: &mut impl Rng) -> Generation {
        assert!(population >= 4, "ranks need at least four points");
        let eigen = self.correlation.clone().symmetric_eigen();
        let roots = eigen.eigenvalues.map(|value| value.max(1e-14).sqrt());
        let compose = |values: &DVector<f64>| {
            &eigen.eigenvectors * DMatrix::from_diagonal(values) * eigen.eigenvectors.transpose()
        };
        let (root, inverse_root) = (compose(&roots), compose(&roots.map(f64::recip)));
        let normals =
            DMatrix::from_fn(self.mean.len(), population, |_, _| rng.sample(StandardNormal));
        let mut points = &root * &normals;
        for mut point in points.column_iter_mut() {
            point.copy_from(&(&self.mean + point.component_mul(&self.scales) * self.step));
        }
        Generation { normals, points, root, inverse_root, condition: roots.max() / roots.min() }
    }

    /// Learns from the score of each point of the last generation. NaN counts as the worst.
    ///
    /// # Panics
    /// Unless there is one score for each point.
    pub fn tell(&mut self, generation: &Generation, scores: &[f64]) {
        assert_eq!(scores.len(), generation.points.ncols(), "each point needs a score");
        let mut order: Vec<usize> = (0..scores.len()).collect();
        order.sort_by(|&a, &b| scores[b].max(f64::MIN).total_cmp(&scores[a].max(f64::MIN)));
        let mut normals = generation.normals.select_columns(&order);
        let (ranks, dimensions) = (Ranks::new(scores.len()), self.mean.len() as f64);

        let normal_shift = &normals * ranks.weights.map(|weight| weight.max(0.0));
        let shift = (&generation.root * &normal_shift).component_mul(&self.scales);
        self.mean += &shift * self.step;
        let is_steady = self.adapt_step(&(normal_shift * ranks.better.sqrt()), &ranks);

        // A bad point counts by its direction alone, or a far one would shrink the search to nothing.
        for (mut normal, _) in
            normals.column_iter_mut().zip(&ranks.weights).filter(|(_, weight)| **weight < 0.0)
        {
            normal *= dimensions.sqrt() / normal.norm();
        }
        let shift = shift * ranks.better.sqrt();
        let full = Rates::new(&ranks, dimensions, dimensions * (dimensions + 1.0) / 2.0);
        let diagonal = Rates::new(&ranks, dimensions, dimensions);
        self.correlation_path.extend(&shift, full.path, is_steady);
        self.scale_path.extend(&shift, diagonal.path, is_steady);
        let correlation_change = self.change(&self.correlation_path, &full, &normals, generation);
        let scale_change =
            self.change(&self.scale_path, &diagonal, &normals, generation).diagonal();

        // Strong correlations make the axes' scales a poor guide.
        let damping = 2.0 * (generation.condition - 1.0).max(1.0);
        self.scales.component_mul_assign(&scale_change.map(|change| (change / damping).exp()));
        self.adapt_correlation(correlation_change, &generation.root);
    }

    /// Returns whether the step is about right, and not still growing.
    fn adapt_step(&mut self, shift: &DVector<f64>, ranks: &Ranks) -> bool {
        let dimensions = self.mean.len() as f64;
        let rate = (ranks.better + 2.0) / (dimensions + ranks.better + 5.0);
        let damping =
            1.0 + rate + 2.0 * (((ranks.better - 1.0) / (dimensions + 1.0)).sqrt() - 1.0).max(0.0);
        let random_length = dimensions.sqrt()
            * (1.0 - 1.0 / (4.0 * dimensions) + 1.0 / (21.0 * dimensions * dimensions));
        self.step_path.extend(shift, rate, true);
        let Path { sum, variance } = &self.step_path;
        self.step *= (rate / damping * (sum.norm() / random_length - variance.sqrt())).exp();
        sum.norm_squared() / variance < (2.0 + 4.0 / (dimensions + 1.0)) * dimensions
    }

    /// How the covariance should change, in the coordinates in which it is the identity.
    fn change(
        &self,
        path: &Path,
        rates: &Rates,
        normals: &DMatrix<f64>,
        generation: &Generation,
    ) -> DMatrix<f64> {
        let trend = &generation.inverse_root * path.sum.component_div(&self.scales);
        let mut change = normals * DMatrix::from_diagonal(&rates.from_points) * normals.transpose();
        change.ger(rates.from_path, &trend, &trend, 1.0);
        let expected = rates.from_points.sum() + rates.from_path * path.variance;
        change.set_diagonal(&change.diagonal().add_scalar(-expected));
        change
    }

    fn adapt_correlation(&mut self, change: DMatrix<f64>, root: &DMatrix<f64>) {
        // No variance may fall to less than a quarter, which keeps the matrix positive definite.
        let caution = (0.75 / change.symmetric_eigenvalues().min().abs()).min(1.0);
        let covariance = (&self.correlation + root * change * root * caution).symmetric_part();
        let deviations = covariance.diagonal().map(f64::sqrt);
        self.correlation = covariance.component_div(&(&deviations * deviations.transpose()));
        self.scales.component_mul_assign(&deviations);
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64Mcg;

    use super::*;

    fn search(
        mut cma: Cma,
        generations: std::ops::Range<u64>,
        cost: impl Fn(&[f64]) -> f64,
    ) -> Cma {
        for seed in generations {
            let generation = cma.ask(12, &mut Pcg64Mcg::seed_from_u64(seed));
            let scores: Vec<_> = (0..12).map(|index| -cost(generation.point(index))).collect();
            cma.tell(&generation, &scores);
        }
        cma
    }

    fn rosenbrock(x: &[f64]) -> f64 {
        x.windows(2)
            .map(|pair| 100.0 * (pair[1] - pair[0] * pair[0]).powi(2) + (1.0 - pair[0]).powi(2))
            .sum()
    }

    #[test]
    fn follows_a_bent_valley() {
        assert!(rosenbrock(search(Cma::new(8), 0..500, rosenbrock).mean()) < 1e-8);
    }

    #[test]
    fn learns_scales_that_differ_a_thousandfold() {
        let ellipsoid = |x: &[f64]| {
            x.iter()
                .zip(0..)
                .map(|(x, axis)| 1e6_f64.powf(f64::from(axis) / 29.0) * (x - 1.0).powi(2))
                .sum()
        };
        assert!(ellipsoid(search(Cma::new(30), 0..700, ellipsoid).mean()) < 1e-8);
    }

    #[test]
    fn keeps_away_from_nan() {
        let cost = |x: &[f64]| if x[0] < -0.5 { f64::NAN } else { (x[0] - 2.0).powi(2) };
        assert!(cost(search(Cma::new(1), 0..60, cost).mean()) < 1e-8);
    }

    #[test]
    fn a_stored_search_goes_on_exactly() {
        let stored = serde_json::to_string(&search(Cma::new(5), 0..20, rosenbrock)).unwrap();
        let resumed = search(serde_json::from_str(&stored).unwrap(), 20..40, rosenbrock);
        assert_eq!(resumed, search(Cma::new(5), 0..40, rosenbrock));
    }
}
