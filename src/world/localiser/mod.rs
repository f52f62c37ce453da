//! The torso's pose and velocity: gyro, accelerometer and legs carry it, and vision corrects it.

mod filter;
mod relocate;
mod view;

use filter::Filter;
use nalgebra::Vector3;
use rabona_kinematics::frames::{Field, Head, Torso};
use rabona_kinematics::{Pose, Transform, Vec3};
use rabona_protocol::{CYCLE, GRAVITY, Pitch, Side, Vision};
use view::{Map, View};

use super::body::Body;

/// Feet slip and roll, so the legs tell the velocity only this well, in m/s.
const ODOMETRY_NOISE: f64 = 0.3;
/// After so many cycles at rest in which gravity is felt elsewhere than we believe, we were turned.
const CONTRADICTIONS: u32 = 5;

#[derive(Clone, Debug)]
pub struct Localiser {
    map: Map,
    filter: Filter,
    is_localised: bool,
    /// The legs' account of the last step, which waits a cycle for the accelerometer's.
    odometry: Option<Vector3<f64>>,
    contradictions: u32,
    pose: Pose<Field>,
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
        }
    }

    /// Allows for motion that no percept has told us of.
    pub fn doubt(&mut self) {
        self.filter.loosen();
    }

    pub fn advance(&mut self, body: &Body) {
        let before = self.filter.rotation;
        self.filter.predict(body.spin.raw(), body.felt.map(Vec3::raw));
        if let Some(velocity) = self.odometry {
            self.filter.observe_velocity(velocity, ODOMETRY_NOISE);
        }
        self.odometry = body.foothold.map(|foothold| {
            (before * foothold.before.raw() - self.filter.rotation * foothold.now.raw()) / CYCLE
        });
        self.check_gravity(body);
        if !self.filter.is_sane() {
            (self.filter, self.is_localised) = (Filter::default(), false);
        }
        self.pose = self.torso().on_ground();
    }

    /// A beam sets a robot upright without the gyro's noticing.
    fn check_gravity(&mut self, body: &Body) {
        let at_rest = body
            .felt
            .filter(|felt| (felt.length() - GRAVITY).abs() < 1.0 && body.spin.length() < 0.5);
        match at_rest.filter(|felt| felt.with_length(1.0).dot(self.up()) < 0.9) {
            Some(felt) if self.contradictions >= CONTRADICTIONS => {
                self.filter.level(felt.raw());
                (self.is_localised, self.contradictions) = (false, 0);
            }
            Some(_) => self.contradictions += 1,
            None => self.contradictions = 0,
        }
    }

    pub fn see(&mut self, vision: &Vision<'_>, mount: &Transform<Head, Torso>, side: Side) {
        let view = View::new(vision, mount, &self.map, side);
        if view.is_empty() {
            return;
        }
        self.is_localised = self.is_localised && self.track(&view) || self.relocate(&view);
        self.pose = self.torso().on_ground();
    }

    fn track(&mut self, view: &View) -> bool {
        let evidence = view.evidence(&self.filter, &self.map, view::TRACKING_SLACK);
        evidence.explains_the_lines() && self.filter.correct_if_plausible(&evidence)
    }

    fn relocate(&mut self, view: &View) -> bool {
        relocate::relocate(view, &self.filter, &self.map).map(|found| self.filter = found).is_some()
    }

    pub fn is_localised(&self) -> bool {
        self.is_localised
    }

    pub fn torso(&self) -> Transform<Torso, Field> {
        Transform::new(Vec3::from_raw(self.filter.position), self.filter.rotation)
    }

    pub fn pose(&self) -> Pose<Field> {
        self.pose
    }

    /// One cycle old.
    pub fn velocity(&self) -> Vec3<Field> {
        Vec3::from_raw(self.filter.velocity)
    }

    pub fn up(&self) -> Vec3<Torso> {
        Vec3::from_raw(self.filter.rotation.inverse_transform_vector(&Vector3::z()))
    }
}
