//! Summaries of measurements.

/// The value below which this share of them lies, interpolated.
pub fn quantile(values: &[f64], share: f64) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    Some(below + (above - below) * place.fract())
}

pub fn median(values: &[f64]) -> Option<f64> {
    quantile(values, 0.5)
}

/// Zero for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

pub fn rounded(value: f64, decimals: i32) -> f64 {
    (value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals) + 0.0
}

/// The seed of an independent random stream, which `purpose` numbers.
pub fn derive_seed(seed: u64, purpose: u64) -> u64 {
    use rand::{Rng, SeedableRng};
    let stream = rand_pcg::Pcg64Mcg::seed_from_u64(seed).next_u64();
    rand_pcg::Pcg64Mcg::seed_from_u64(stream ^ purpose).next_u64()
}
