//! Estimates the torso's pose and velocity. The gyro, the accelerometer and leg odometry predict
//! them, and vision corrects them.

mod filter;
mod relocate;
mod view;

use filter::Filter;
use nalgebra::{UnitQuaternion, Vector3};
use rabona_kinematics::frames::{Field, Head, Torso};
use rabona_kinematics::{Pose, Transform, Vec3};
use rabona_protocol::simspark::Vision;
use rabona_protocol::{CYCLE, GRAVITY, Pitch, Side};
use view::{Map, View};

use super::sensors::Sensors;

/// The standard deviation of leg odometry, in m/s. It is large, as feet slip and roll.
const ODOMETRY_NOISE: f64 = 0.3;
/// Below this total variance of the velocity, in m²/s², odometry's gain is about a thousandth, so
/// it is left out.
const ODOMETRY_THRESHOLD: f64 = 3e-4;
/// If gravity contradicts the estimated tilt for this many cycles at rest, the robot has been beamed.
const CONTRADICTIONS: u32 = 5;
/// Enough to track a pose, and to notice that it is wrong.
const FEW_LINES: usize = 4;

#[derive(Clone, Debug)]
pub struct Localiser {
    map: Map,
    filter: Filter,
    pub is_localised: bool,
    /// The last cycle's velocity from leg odometry. It is used a cycle late, like the accelerometer.
    odometry: Option<Vector3<f64>>,
    contradictions: u32,
    /// These follow from the filter's state, and are asked for many times in a cycle.
    pub pose: Pose<Field>,
    pub up: Vec3<Torso>,
}

impl Localiser {
    pub fn new(pitch: Pitch) -> Self {
        Self {
            map: Map::new(pitch),
            filter: Filter::default(),
            is_localised: false,
            odometry: None,
            contradictions: 0,
            pose: Pose::new(0.0, 0.0, 0.0),
            up: Vec3::new(0.0, 0.0, 1.0),
        }
    }

    /// Allows for motion during percepts that were missed.
    pub fn reset_covariance(&mut self) {
        self.filter.reset_covariance();
    }

    /// Restates the estimate in the frame of the other end's team.
    pub fn turn_field_round(&mut self) {
        let turn = UnitQuaternion::from_axis_angle(&Vector3::z_axis(), std::f64::consts::PI);
        let Filter { position, rotation, velocity, .. } = self.filter;
        self.filter = Filter::near(turn * position, turn * rotation, turn * velocity);
        self.odometry = None;
        self.update_outputs();
    }

    pub fn advance(&mut self, sensors: &Sensors) {
        let before = self.filter.rotation;
        self.filter.predict(sensors.spin.raw(), sensors.acceleration.map(Vec3::raw));
        if let Some(velocity) = self.odometry {
            self.filter.observe_velocity(velocity, ODOMETRY_NOISE);
        }
        let needs_odometry = self.filter.velocity_variance() > ODOMETRY_THRESHOLD;
        self.odometry = needs_odometry.then(|| sensors.foothold()).flatten().map(|foothold| {
            (before * foothold.before.raw() - self.filter.rotation * foothold.now.raw()) / CYCLE
        });
        self.check_gravity(sensors);
        if !self.filter.is_sane() {
            (self.filter, self.is_localised) = (Filter::default(), false);
        }
        self.update_outputs();
    }

    /// Detects a beam, which sets a robot upright without any gyro reading.
    fn check_gravity(&mut self, sensors: &Sensors) {
        let at_rest = sensors.acceleration.filter(|acceleration| {
            (acceleration.length() - GRAVITY).abs() < 1.0 && sensors.spin.length() < 0.5
        });
        match at_rest.filter(|acceleration| acceleration.with_length(1.0).dot(self.up) < 0.9) {
            Some(acceleration) if self.contradictions >= CONTRADICTIONS => {
                self.filter.level(acceleration.raw());
                (self.is_localised, self.contradictions) = (false, 0);
            }
            Some(_) => self.contradictions += 1,
            None => self.contradictions = 0,
        }
    }

    /// Matching lines takes most of the time, so it uses only a few unless it must be `precise`.
    pub fn see(
        &mut self,
        vision: &Vision<'_>,
        mount: &Transform<Head, Torso>,
        side: Side,
        precise: bool,
    ) {
        let mut view = View::of_landmarks(vision, mount, &self.map, side);
        let mut lines = view::lines(vision, mount);
        view.lines.extend(lines.by_ref().take(if precise { Pitch::LINES } else { FEW_LINES }));
        if view.is_empty() {
            return;
        }
        if !(self.is_localised && self.track(&view)) {
            view.lines.extend(lines.take(view.lines.remaining_capacity()));
            self.is_localised = self.relocate(&view);
        }
        self.update_outputs();
    }

    fn update_outputs(&mut self) {
        self.pose = self.torso().on_ground();
        self.up = Vec3::from_raw(self.filter.rotation.inverse_transform_vector(&Vector3::z()));
    }

    fn track(&mut self, view: &View) -> bool {
        let measurements = view.measurements(&self.filter, &self.map, view::TRACKING_SLACK);
        measurements.explains_the_lines() && self.filter.correct_if_plausible(&measurements)
    }

    fn relocate(&mut self, view: &View) -> bool {
        relocate::relocate(view, &self.filter, &self.map).map(|found| self.filter = found).is_some()
    }

    pub fn torso(&self) -> Transform<Torso, Field> {
        Transform::new(Vec3::from_raw(self.filter.position), self.filter.rotation)
    }

    /// One cycle old.
    pub fn velocity(&self) -> Vec3<Field> {
        Vec3::from_raw(self.filter.velocity)
    }
}
