//! An error-state Kalman filter over position, rotation and velocity, all in field axes.

use nalgebra::{Matrix3, Quaternion, SMatrix, SVector, UnitQuaternion, Vector3, vector};
use rabona_protocol::{CYCLE, GRAVITY};

/// Where each error starts in the covariance.
const POSITION: usize = 0;
const ROTATION: usize = 3;
const VELOCITY: usize = 6;

/// Process noise, as standard deviations for one cycle. They are tiny, as the inertial sensors have
/// no error but their rounding.
const POSITION_NOISE: f64 = 2e-4;
const ROTATION_NOISE: f64 = 4e-5;
const VELOCITY_NOISE: f64 = 1e-3;
const VELOCITY_NOISE_WITHOUT_ACCELEROMETER: f64 = 0.1;

/// Measurements of the pose, linearised and summed in information form.
#[derive(Clone, Debug, Default)]
pub struct Measurements {
    /// Only the lower triangle is filled.
    information: [[f64; 6]; 6],
    gradient: [f64; 6],
    /// The sum of the squared residuals, each in units of its noise.
    cost: f64,
    pub rows: u32,
    pub matched_lines: u32,
    pub unmatched_lines: u32,
}

impl Measurements {
    /// A point at `arm` from the torso lies `residual` farther along `direction` than predicted.
    #[inline(always)]
    pub fn add(
        &mut self,
        arm: Vector3<f64>,
        direction: Vector3<f64>,
        residual: f64,
        variance: f64,
    ) {
        let lever = arm.cross(&direction);
        let ([[x, y, z]], [[roll, pitch, yaw]]) = (direction.data.0, lever.data.0);
        self.add_row([0, 1, 2, 3, 4, 5], [x, y, z, roll, pitch, yaw], residual, variance);
    }

    /// [`Self::add`] for the direction straight up, whose Jacobian is half zeros.
    pub fn add_height(&mut self, arm: Vector3<f64>, residual: f64, variance: f64) {
        let [[x, y, _]] = arm.data.0;
        self.add_row([2, 3, 4], [1.0, y, -x], residual, variance);
    }

    /// Adds a row of the Jacobian, given by its ascending columns that are not zero.
    #[inline(always)]
    fn add_row<const N: usize>(
        &mut self,
        columns: [usize; N],
        row: [f64; N],
        residual: f64,
        variance: f64,
    ) {
        let weight = variance.recip();
        for i in 0..N {
            let weighted = row[i] * weight;
            self.gradient[columns[i]] += weighted * residual;
            for j in 0..=i {
                self.information[columns[i]][columns[j]] += weighted * row[j];
            }
        }
        self.cost += residual * residual * weight;
        self.rows += 1;
    }

    pub fn explains_the_lines(&self) -> bool {
        4 * self.unmatched_lines <= self.matched_lines
    }

    /// About one if the pose is right.
    pub fn mean_cost(&self) -> f64 {
        self.cost / f64::from(self.rows)
    }
}

#[derive(Clone, Debug)]
pub struct Filter {
    pub position: Vector3<f64>,
    pub rotation: UnitQuaternion<f64>,
    /// One cycle old, like the accelerometer's reading.
    pub velocity: Vector3<f64>,
    covariance: SMatrix<f64, 9, 9>,
}

fn variances(position: f64, rotation: f64, velocity: f64) -> SVector<f64, 9> {
    let [p, r, v] = [position * position, rotation * rotation, velocity * velocity];
    vector![p, p, p, r, r, r, v, v, v]
}

/// `a * b`. At these sizes nalgebra's general product takes several times as long.
fn product<const R: usize, const K: usize, const C: usize>(
    a: &SMatrix<f64, R, K>,
    b: &SMatrix<f64, K, C>,
) -> SMatrix<f64, R, C> {
    let mut sum = SMatrix::<f64, R, C>::zeros();
    for (column, factors) in sum.data.0.iter_mut().zip(&b.data.0) {
        for (terms, factor) in a.data.0.iter().zip(factors) {
            column.iter_mut().zip(terms).for_each(|(entry, term)| *entry += term * factor);
        }
    }
    sum
}

/// Gauss-Jordan elimination on columns, with pivoting. nalgebra's LU is slower at this size too.
fn invert<const N: usize>(matrix: SMatrix<f64, N, N>) -> Option<SMatrix<f64, N, N>> {
    let mut inverse = SMatrix::<f64, N, N>::identity();
    let (mut left, right) = (matrix.data.0, &mut inverse.data.0);
    for step in 0..N {
        let best =
            (step..N).max_by(|&a, &b| left[a][step].abs().total_cmp(&left[b][step].abs()))?;
        left.swap(step, best);
        right.swap(step, best);
        let scale = Some(left[step][step].recip()).filter(|scale| scale.is_finite())?;
        let pivot = [left[step], right[step]].map(|column| column.map(|entry| entry * scale));
        for (left, right) in left.iter_mut().zip(right.iter_mut()) {
            let factor = left[step];
            for row in 0..N {
                left[row] -= factor * pivot[0][row];
                right[row] -= factor * pivot[1][row];
            }
        }
        [left[step], right[step]] = pivot;
    }
    Some(inverse)
}

impl Default for Filter {
    fn default() -> Self {
        Self::near(vector![0.0, 0.0, 0.4], UnitQuaternion::identity(), Vector3::zeros())
    }
}

impl Filter {
    /// A filter with a wide covariance round this state.
    pub fn near(
        position: Vector3<f64>,
        rotation: UnitQuaternion<f64>,
        velocity: Vector3<f64>,
    ) -> Self {
        Self {
            position,
            rotation,
            velocity,
            covariance: SMatrix::from_diagonal(&variances(0.5, 0.05, 0.3)),
        }
    }

    pub fn reset_covariance(&mut self) {
        *self = Self::near(self.position, self.rotation, self.velocity);
    }

    /// Restarts at rest, tilted so that the accelerometer's reading `up` points up.
    pub fn level(&mut self, up: Vector3<f64>) {
        *self = Self::near(self.position, levelled(self.rotation, up), Vector3::zeros());
    }

    /// The sum over the three axes, in m²/s².
    pub fn velocity_variance(&self) -> f64 {
        (VELOCITY..VELOCITY + 3).map(|axis| self.covariance.data.0[axis][axis]).sum()
    }

    pub fn is_sane(&self) -> bool {
        self.position.norm_squared() < 1e6
            && self.velocity.norm_squared() < 1e4
            && self.covariance.trace() < 1e9
    }

    pub fn predict(&mut self, spin: Vector3<f64>, acceleration: Option<Vector3<f64>>) {
        let gravity = Vector3::z() * GRAVITY;
        let noise = if acceleration.is_some() {
            VELOCITY_NOISE
        } else {
            VELOCITY_NOISE_WITHOUT_ACCELEROMETER
        };
        let acceleration =
            acceleration.map_or(gravity, |acceleration| self.rotation * acceleration);
        let change = (acceleration - gravity) * CYCLE;
        self.velocity += change;
        // The reading is one cycle late, so the previous cycle's motion is corrected too.
        self.position += (self.velocity + change) * CYCLE;
        // The server's own integration step, so nothing drifts.
        let turn = Quaternion::from_parts(1.0, spin * (CYCLE / 2.0));
        self.rotation = UnitQuaternion::new_normalize(self.rotation.into_inner() * turn);

        // F P Fᵀ: the transition is applied to each column of P, and then to each row.
        let [[x, y, z]] = (acceleration * -CYCLE).data.0;
        let transition = |[px, py, pz, rx, ry, rz, vx, vy, vz]: [f64; 9]| {
            let [px, py, pz] = [px + vx * CYCLE, py + vy * CYCLE, pz + vz * CYCLE];
            let [vx, vy, vz] = [vx + y * rz - z * ry, vy + z * rx - x * rz, vz + x * ry - y * rx];
            [px, py, pz, rx, ry, rz, vx, vy, vz]
        };
        let half = self.covariance.data.0.map(transition);
        for (index, column) in self.covariance.data.0.iter_mut().enumerate() {
            *column = transition(std::array::from_fn(|other| half[other][index]));
        }
        let [noise] = variances(POSITION_NOISE, ROTATION_NOISE, noise).data.0;
        for (index, column) in self.covariance.data.0.iter_mut().enumerate() {
            column[index] += noise[index];
        }
    }

    pub fn observe_velocity(&mut self, velocity: Vector3<f64>, noise: f64) {
        let shared = self.covariance.fixed_columns::<3>(VELOCITY).into_owned();
        let spread =
            shared.fixed_rows::<3>(VELOCITY) + Matrix3::from_diagonal_element(noise * noise);
        if let Some(inverse) = invert(spread) {
            let gain = product(&shared, &inverse);
            self.covariance -= product(&gain, &shared.transpose());
            self.shift(product(&gain, &(velocity - self.velocity)));
        }
    }

    /// The measurement update, unless a χ² gate rejects it.
    pub fn correct_if_plausible(&mut self, measurements: &Measurements) -> bool {
        self.correct_within(measurements, 30.0 + 4.0 * f64::from(measurements.rows))
    }

    /// The measurement update.
    pub fn correct(&mut self, measurements: &Measurements) {
        self.correct_within(measurements, f64::INFINITY);
    }

    /// With information Λ, gradient g and the covariance's pose columns C, whose top is P, the
    /// error is C (I + Λ P)⁻¹ g, and the covariance shrinks by C (I + Λ P)⁻¹ Λ Cᵀ.
    fn correct_within(&mut self, measurements: &Measurements, max_chi_squared: f64) -> bool {
        let Measurements { information, gradient, cost, .. } = measurements;
        let information = SMatrix::<f64, 6, 6>::from_fn(|i, j| information[i.max(j)][i.min(j)]);
        let gradient = SVector::from(*gradient);
        let shared = self.covariance.fixed_columns::<6>(POSITION).into_owned();
        let spread = SMatrix::<f64, 6, 6>::identity()
            + product(&information, &shared.fixed_rows::<6>(POSITION).into_owned());
        let Some(inverse) = invert(spread) else { return false };
        let gain = product(&shared, &inverse);
        let error = product(&gain, &gradient);
        let is_plausible = cost - gradient.dot(&error.fixed_rows::<6>(POSITION)) < max_chi_squared;
        if is_plausible {
            let (left, right) = (product(&gain, &information).transpose(), shared.transpose());
            let covariance = &mut self.covariance.data.0;
            // One triangle is computed and mirrored, which also keeps the matrix symmetric.
            for (i, left) in left.data.0.iter().enumerate() {
                for (j, right) in right.data.0[..=i].iter().enumerate() {
                    covariance[i][j] -= left.iter().zip(right).map(|(a, b)| a * b).sum::<f64>();
                    covariance[j][i] = covariance[i][j];
                }
            }
            self.shift(error);
        }
        is_plausible
    }

    fn shift(&mut self, error: SVector<f64, 9>) {
        self.position += error.fixed_rows::<3>(POSITION);
        let turn = Quaternion::from_parts(1.0, error.fixed_rows::<3>(ROTATION) / 2.0);
        self.rotation = UnitQuaternion::new_normalize(turn * self.rotation.into_inner());
        self.velocity += error.fixed_rows::<3>(VELOCITY);
    }
}

/// The rotation nearest to `rotation` that makes `up`, in torso axes, point up.
pub fn levelled(rotation: UnitQuaternion<f64>, up: Vector3<f64>) -> UnitQuaternion<f64> {
    let upside_down = || UnitQuaternion::from_euler_angles(std::f64::consts::PI, 0.0, 0.0);
    UnitQuaternion::rotation_between(&(rotation * up), &Vector3::z()).unwrap_or_else(upside_down)
        * rotation
}

#[cfg(test)]
mod tests {
    use nalgebra::Matrix6;

    use super::*;

    #[test]
    fn the_update_agrees_with_the_textbook_kalman_filter() {
        let mut filter = Filter::default();
        for _ in 0..20 {
            filter.predict(vector![0.1, 0.3, -0.2], Some(vector![1.0, -2.0, 9.0]));
        }
        let (mut measurements, mut jacobian) =
            (Measurements::default(), SMatrix::<f64, 6, 9>::zeros());
        let (residuals, variance) = (vector![0.1, -0.2, 0.05, 0.0, 0.3, -0.1], 1e-4);
        for (row, &residual) in residuals.iter().enumerate() {
            let arm = vector![3.0 - row as f64, (row * row) as f64, -0.5];
            let direction = Vector3::ith(row % 3, 1.0);
            match row % 3 {
                2 => measurements.add_height(arm, residual, variance),
                _ => measurements.add(arm, direction, residual, variance),
            }
            jacobian.fixed_view_mut::<1, 3>(row, POSITION).tr_copy_from(&direction);
            jacobian.fixed_view_mut::<1, 3>(row, ROTATION).tr_copy_from(&arm.cross(&direction));
        }
        let (before, position) = (filter.covariance, filter.position);
        let spread = jacobian * before * jacobian.transpose() + Matrix6::identity() * variance;
        let gain = before * jacobian.transpose() * spread.try_inverse().unwrap();
        filter.correct(&measurements);
        assert!((filter.covariance - (before - gain * jacobian * before)).amax() < 1e-8);
        assert!((filter.position - position - (gain * residuals).xyz()).amax() < 1e-8);
    }
}
