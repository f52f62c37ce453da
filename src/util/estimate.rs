//! A mean, with intervals for a fixed number of samples and for a sequential test.

use super::statistics::rounded;

/// The chance that an interval misses the true mean.
const ERROR_RATE: f64 = 0.05;
/// The precision of the sequential test's normal prior on the effect size. Any value is valid. This
/// one lets a clear lead show in four or five samples, and costs a slight one little.
const PRIOR_PRECISION: f64 = 0.5;
/// A few whole numbers, such as goal differences, can agree exactly by chance. Their sum of squared
/// deviations counts as at least this, which only ever widens an interval.
pub const LEAST_SQUARES_OF_COUNTS: f64 = 1.0;
/// Forecasts look no further ahead.
const MOST_SAMPLES: u32 = 1_000_000;

/// A running mean and spread, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    count: u32,
    mean: f64,
    /// The sum of squared deviations from the mean.
    squares: f64,
    least_squares: f64,
}

impl Estimate {
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let mut estimate = Self::default();
        samples.into_iter().for_each(|sample| estimate.add(sample));
        estimate
    }

    /// The same for samples that are whole numbers, or means of a few.
    pub fn of_counts(samples: impl IntoIterator<Item = f64>) -> Self {
        Self { least_squares: LEAST_SQUARES_OF_COUNTS, ..Self::of(samples) }
    }

    pub fn add(&mut self, sample: f64) {
        self.count += 1;
        let deviation = sample - self.mean;
        self.mean += deviation / f64::from(self.count);
        self.squares += deviation * (sample - self.mean);
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then_some(self.mean)
    }

    /// Student's 95 % interval. It holds only if the number of samples was fixed beforehand.
    pub fn fixed_interval(&self) -> Option<[f64; 2]> {
        let count = f64::from(self.count);
        let margin = t_margin(self.squares.max(self.least_squares), count - 1.0, 1.0 / count)?;
        Some([self.mean - margin, self.mean + margin])
    }

    /// A 95 % confidence sequence: it holds after every sample at once, so one may stop whenever it
    /// suits. It is unbounded for the first few.
    pub fn sequential_interval(&self) -> [f64; 2] {
        let margin = sequential_margin(self.count, self.variance());
        [self.mean - margin, self.mean + margin]
    }

    /// How many more samples would take the sequential interval off zero, if the mean and the
    /// spread stayed as they are.
    pub fn samples_to_settle(&self) -> Option<u32> {
        let mut totals =
            std::iter::successors(Some(self.count), |total| Some(total + 1 + total / 50))
                .take_while(|&total| total <= MOST_SAMPLES);
        let total =
            totals.find(|&total| sequential_margin(total, self.variance()) < self.mean.abs())?;
        Some(total - self.count)
    }

    fn variance(&self) -> f64 {
        self.squares.max(self.least_squares) / f64::from(self.count)
    }
}

/// Half the width of Student's 95 % interval, for an estimate whose variance is `leverage` times
/// that of one sample. `squares` is the sum of squared residuals.
pub fn t_margin(squares: f64, degrees_of_freedom: f64, leverage: f64) -> Option<f64> {
    (degrees_of_freedom >= 1.0).then(|| {
        let variance = squares / degrees_of_freedom;
        distrs::StudentsT::ppf(1.0 - ERROR_RATE / 2.0, degrees_of_freedom)
            * (variance * leverage).sqrt()
    })
}

/// The mixture t-test: Lai's confidence sequence for a normal mean with unknown variance.
///
/// For n samples with mean m and variance v (divided by n), and the prior's precision c, the ratio
/// of the likelihoods under "the mean is not 0" and "it is 0", both free of scale, is
///
/// ```text
/// sqrt(c / (n + c)) * (1 - n m² / ((n + c) (v + m²))) ^ (-n / 2)
/// ```
///
/// Under a true mean of 0 that is a martingale, so by Ville's inequality it ever reaches 1 / α with
/// a chance of at most α. This solves for the m at which it does.
fn sequential_margin(count: u32, variance: f64) -> f64 {
    let (n, c) = (f64::from(count), PRIOR_PRECISION);
    let threshold = (ERROR_RATE.powi(2) * c / (n + c)).powf(1.0 / n);
    let room = (n + c) * threshold - c;
    if room > 0.0 { ((n + c) * (1.0 - threshold) / room * variance).sqrt() } else { f64::INFINITY }
}

/// To hundredths, and outwards, so that it keeps a width.
pub fn rounded_interval([low, high]: [f64; 2]) -> [f64; 2] {
    let [down, up] = [(100.0 * low).floor(), (100.0 * high).ceil()];
    [down, up].map(|hundredths| rounded(hundredths / 100.0, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fixed_interval_is_students() {
        // Mean 3, standard error 0.707, and t = 2.776 for four degrees of freedom.
        let interval = Estimate::of_counts([1.0, 2.0, 3.0, 4.0, 5.0]).fixed_interval();
        assert_eq!(interval.map(rounded_interval), Some([1.03, 4.97]));
        assert_eq!(Estimate::of_counts([1.0]).fixed_interval(), None);
        assert_eq!(Estimate::of([0.5; 3]).fixed_interval(), Some([0.5; 2]));
    }

    #[test]
    fn equal_results_leave_an_interval_with_a_width() {
        for count in [2, 10, 50_000] {
            let draws = Estimate::of_counts(vec![0.0; count]);
            for [low, high] in
                [draws.fixed_interval().unwrap(), draws.sequential_interval()].map(rounded_interval)
            {
                assert!(low < 0.0 && high > 0.0, "{low} to {high} after {count} draws");
            }
            assert_eq!(draws.samples_to_settle(), None);
        }
    }

    #[test]
    fn the_likelihood_ratio_is_twenty_at_the_sequential_margin() {
        for count in [4, 10, 1000] {
            let (n, c, v) = (f64::from(count), PRIOR_PRECISION, 3.0);
            let m = sequential_margin(count, v);
            let ratio =
                (c / (n + c)).sqrt() * (1.0 - n * m * m / ((n + c) * (v + m * m))).powf(-n / 2.0);
            assert!((ratio - 20.0).abs() < 1e-6, "{ratio} after {count}");
        }
    }

    #[test]
    fn the_forecast_is_met_if_the_results_go_on_alike() {
        let samples = || [3.0, -1.0].into_iter().cycle();
        let more = Estimate::of_counts(samples().take(10)).samples_to_settle().unwrap() as usize;
        let low = |count| Estimate::of_counts(samples().take(count)).sequential_interval()[0];
        assert!(low(10 + more + 2) > 0.0 && low(10 + more - 4) < 0.0, "{more}");
    }
}
