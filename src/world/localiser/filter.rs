//! An error-state Kalman filter over position, rotation and velocity, all in field axes.

use std::ops::AddAssign;

use nalgebra::{
    Matrix3, Matrix6, Quaternion, SMatrix, SVector, UnitQuaternion, Vector3, Vector6, vector,
};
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
    information: Matrix6<f64>,
    gradient: Vector6<f64>,
    /// The sum of the squared residuals, each in units of its noise.
    cost: f64,
    pub rows: u32,
    pub matched_lines: u32,
    pub unmatched_lines: u32,
}

impl Measurements {
    /// A point at `arm` from the torso lies `residual` farther along `direction` than predicted.
    pub fn add(
        &mut self,
        arm: Vector3<f64>,
        direction: Vector3<f64>,
        residual: f64,
        variance: f64,
    ) {
        let lever = arm.cross(&direction);
        let row = vector![direction.x, direction.y, direction.z, lever.x, lever.y, lever.z];
        let weighted = row / variance;
        self.information += product(&weighted, &row.transpose());
        self.gradient += weighted * residual;
        self.cost += residual * residual / variance;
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
    SVector::from_fn(|row, _| [position, rotation, velocity][row / 3].powi(2))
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

        let velocity_per_rotation = (acceleration * -CYCLE).cross_matrix();
        for _ in 0..2 {
            let covariance = &mut self.covariance;
            let moved = covariance.fixed_columns::<3>(VELOCITY) * CYCLE;
            let tipped = product(
                &covariance.fixed_columns::<3>(ROTATION).into_owned(),
                &velocity_per_rotation.transpose(),
            );
            covariance.fixed_columns_mut::<3>(POSITION).add_assign(moved);
            covariance.fixed_columns_mut::<3>(VELOCITY).add_assign(tipped);
            covariance.transpose_mut();
        }
        self.covariance.set_diagonal(
            &(self.covariance.diagonal() + variances(POSITION_NOISE, ROTATION_NOISE, noise)),
        );
    }

    pub fn observe_velocity(&mut self, velocity: Vector3<f64>, noise: f64) {
        let shared = self.covariance.fixed_columns::<3>(VELOCITY).into_owned();
        let spread =
            shared.fixed_rows::<3>(VELOCITY) + Matrix3::from_diagonal_element(noise * noise);
        if let Some(inverse) = spread.try_inverse() {
            let gain = product(&shared, &inverse);
            self.covariance -= product(&gain, &shared.transpose());
            self.shift(product(&gain, &(velocity - self.velocity)));
        }
    }

    /// The measurement update, unless a χ² gate rejects it.
    pub fn correct_if_plausible(&mut self, measurements: &Measurements) -> bool {
        let mut corrected = self.clone();
        let is_plausible =
            corrected.correct(measurements) < 30.0 + 4.0 * f64::from(measurements.rows);
        if is_plausible {
            *self = corrected;
        }
        is_plausible
    }

    /// The measurement update. Returns the χ² of the innovation.
    pub fn correct(&mut self, measurements: &Measurements) -> f64 {
        let shared = self.covariance.fixed_columns::<6>(POSITION).into_owned();
        let spread = Matrix6::identity()
            + product(&measurements.information, &shared.fixed_rows::<6>(POSITION).into_owned());
        let Some(inverse) = spread.try_inverse() else { return f64::INFINITY };
        let gain = product(&shared, &inverse);
        self.covariance -= product(&product(&gain, &measurements.information), &shared.transpose());
        self.covariance = self.covariance.symmetric_part();
        let error = product(&gain, &measurements.gradient);
        self.shift(error);
        measurements.cost - measurements.gradient.dot(&error.fixed_rows::<6>(POSITION))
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
