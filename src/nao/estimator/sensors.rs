//! The robot's own sensors: joints, gyro, accelerometer and foot pressure.

use nalgebra::Vector3;
use rabona_kinematics::frames::{Sole, Torso};
use rabona_kinematics::{BodySide, Joint, Joints, Model, Vec3};
use rabona_protocol::simspark::{FootPad, Percept};

/// A foot that carries less than this does not hold the robot, in newtons.
const LEAST_LOAD: f64 = 5.0;
/// Readings past these come from a robot whose simulation has diverged, in rad/s and m/s².
const MAX_SPIN: f64 = 200.0;
const MAX_ACCELERATION: f64 = 5000.0;

/// The point where the robot stands on the ground, at two successive cycles.
#[derive(Clone, Copy, Debug)]
pub struct Foothold {
    pub before: Vec3<Torso>,
    pub now: Vec3<Torso>,
}

/// The latest readings. One that a percept lacks keeps its value.
#[derive(Clone, Debug)]
pub struct Sensors {
    pub model: &'static Model,
    pub angles: Joints<f64>,
    pub spin: Vec3<Torso>,
    /// The accelerometer's reading, which is one cycle old. Older servers send none.
    pub acceleration: Option<Vec3<Torso>>,
    /// The force on the left and on the right foot, in newtons.
    pub loads: [f64; 2],
    previous_angles: Joints<f64>,
    /// The foot that carries the robot, and its centre of pressure in the foot's frame.
    support: Option<(BodySide, Vector3<f64>)>,
}

impl Sensors {
    pub fn new(model: &'static Model) -> Self {
        let (angles, spin) = Default::default();
        Self {
            model,
            angles,
            spin,
            acceleration: None,
            loads: [0.0; 2],
            previous_angles: angles,
            support: None,
        }
    }

    pub fn perceive(&mut self, percept: &Percept<'_>) {
        self.previous_angles = self.angles;
        for joint in Joint::NAO {
            let angle = percept.angles[joint].filter(|angle| angle.abs() < std::f64::consts::TAU);
            self.angles[joint] = angle.unwrap_or(self.angles[joint]);
        }
        self.spin = percept.gyro.filter(|spin| spin.length() < MAX_SPIN).unwrap_or(self.spin);
        self.acceleration =
            percept.accelerometer.filter(|acceleration| acceleration.length() < MAX_ACCELERATION);

        let load_on =
            |pad: FootPad| percept.forces[pad as usize].map_or(0.0, |it| it.force.length());
        self.loads = BodySide::BOTH.map(|side| {
            FootPad::ALL.into_iter().filter(|pad| pad.side() == side).map(load_on).sum()
        });
        let is_on_left = load_on(FootPad::LeftFoot) > load_on(FootPad::RightFoot);
        let pad = if is_on_left { FootPad::LeftFoot } else { FootPad::RightFoot };
        self.support = percept.forces[pad as usize]
            .filter(|reading| reading.force.length() > LEAST_LOAD && reading.centre.length() < 0.2)
            .map(|reading| (pad.side(), reading.centre.raw()));
    }

    pub fn foothold(&self) -> Option<Foothold> {
        let (side, on_foot) = self.support?;
        let point = Vec3::<Sole>::from_raw(on_foot - self.model.sole_in_foot().origin().raw());
        Some(Foothold {
            before: self.model.sole(side, &self.previous_angles).point(point),
            now: self.model.sole(side, &self.angles).point(point),
        })
    }
}
