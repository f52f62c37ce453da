//! Named arrays with the same number of rows.

/// Each array's name and its numbers, row after row.
#[derive(Debug, Default)]
pub struct Columns {
    pub arrays: Vec<(&'static str, Vec<f64>)>,
}

impl Columns {
    /// Appends to an array's last row.
    pub(super) fn push(&mut self, name: &'static str, values: impl IntoIterator<Item = f64>) {
        match self.arrays.iter_mut().find(|(known, _)| *known == name) {
            Some((_, array)) => array.extend(values),
            None => self.arrays.push((name, values.into_iter().collect())),
        }
    }
}

/// A vector's coordinates.
pub(super) fn coordinates<F, const D: usize>(vector: rabona_kinematics::Vector<F, D>) -> [f64; D] {
    vector.raw().into()
}
