//! What a robot's sensors remember from one cycle to the next.

use nalgebra::Vector3;
use rabona_kinematics::frames::Torso;
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::simspark::wire::rounded;
use rabona_protocol::simspark::{FootForce, FootPad, Speech};
use rabona_protocol::{GRAVITY, Side};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::settings::Settings;
use crate::simspark::physics::{Multibody, STEP};

/// The largest along each axis, in metres.
const CALIBRATION_ERROR: f64 = 0.005;

/// The state of one robot's sensors.
#[derive(Clone, Debug)]
pub struct SensorState {
    pub camera: Camera,
    pub hearing: HearingState,
    /// Whether the next percept tells the robot its side and number.
    pub must_report_identity: bool,
    last_velocity: Vector3<f64>,
    pub acceleration: Vec3<Torso>,
    /// A pad that touches without force repeats its last reading.
    forces: [FootForce; FootPad::ALL.len()],
}

impl SensorState {
    pub fn new(cycle: u64, settings: &Settings, rng: &mut Pcg64Mcg) -> Self {
        Self {
            camera: Camera::new(cycle, settings, rng),
            hearing: HearingState::default(),
            must_report_identity: false,
            last_velocity: Vector3::zeros(),
            acceleration: Vec3::zero(),
            forces: Default::default(),
        }
    }

    /// Samples the accelerometer. The server does so before a step, so the reading is one step old.
    pub fn begin_step(&mut self, multibody: &Multibody) {
        let change =
            multibody.velocity() - std::mem::replace(&mut self.last_velocity, multibody.velocity());
        let felt = change / STEP + Vector3::z() * GRAVITY;
        self.acceleration = Vec3::from_raw(multibody.axes(Part::Torso).tr_mul(&felt));
        self.hearing.begin_step();
    }

    /// A force sensor's reading, in its part's frame, if the part touches anything.
    pub fn force(&mut self, multibody: &Multibody, pad: FootPad) -> Option<FootForce> {
        let (load, reading) = (multibody.pad(pad), &mut self.forces[pad as usize]);
        if load.weight > 0.0 {
            let part = Part::After(pad.joint());
            let in_part = |vector: Vector3<f64>| {
                Vec3::from_raw(multibody.axes(part).tr_mul(&vector).map(rounded))
            };
            reading.centre = in_part(load.weighted_points / load.weight - multibody.centre(part));
            reading.force = in_part(load.force);
        }
        load.is_touching.then_some(*reading)
    }
}

#[derive(Clone, Debug)]
pub struct Camera {
    first_cycle: u64,
    cycles_per_frame: u64,
    /// The calibration error that is added to every point, in the head's frame.
    pub offset: Vector3<f64>,
}

impl Camera {
    pub fn new(first_cycle: u64, settings: &Settings, rng: &mut Pcg64Mcg) -> Self {
        let error = if settings.noise { CALIBRATION_ERROR } else { 0.0 };
        Self {
            first_cycle,
            cycles_per_frame: settings.rules.cycles_per_camera_frame(),
            offset: Vector3::from_fn(|_, _| rng.random_range(-error..=error)),
        }
    }

    pub fn is_due(&self, cycle: u64) -> bool {
        (cycle - self.first_cycle).is_multiple_of(self.cycles_per_frame)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub speech: Speech,
    pub side: Side,
    /// `None` for the listener's own.
    pub bearing: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct HearingState {
    /// The listener's own, a team mate's and an opponent's.
    pub messages: [Option<Message>; 3],
    pub busy_cycles: [u8; 3],
}

impl HearingState {
    pub fn begin_step(&mut self) {
        self.messages = [None; 3];
        self.busy_cycles = self.busy_cycles.map(|cycles| cycles.saturating_sub(1));
    }
}
