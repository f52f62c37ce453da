//! What robots perceive, with the server's timing and rounding.

mod hearing;
mod vision;

use hearing::Ears;
pub use hearing::broadcast;
use nalgebra::Vector3;
use rabona_kinematics::frames::Torso;
use rabona_kinematics::{Part, Vec3};
use rabona_protocol::wire::{rounded, rounded_angle};
use rabona_protocol::{CYCLE, FootForce, FootPad, GRAVITY, GameState, Percept};
use rand_pcg::Pcg64Mcg;
use vision::Camera;

use crate::Settings;
use crate::physics::{Figure, STEP};
use crate::stage::Stage;

/// The state of one robot's sensors.
#[derive(Clone, Debug)]
pub struct Senses {
    camera: Camera,
    ears: Ears,
    /// Whether the next percept tells the robot its side and number.
    has_news: bool,
    last_velocity: Vector3<f64>,
    acceleration: Vec3<Torso>,
    /// A pad that touches without force repeats its last reading.
    forces: [FootForce; FootPad::ALL.len()],
}

impl Senses {
    pub fn new(cycle: u64, settings: &Settings, rng: &mut Pcg64Mcg) -> Self {
        Self {
            camera: Camera::new(cycle, settings, rng),
            ears: Ears::default(),
            has_news: false,
            last_velocity: Vector3::zeros(),
            acceleration: Vec3::zero(),
            forces: Default::default(),
        }
    }

    pub fn announce(&mut self) {
        self.has_news = true;
    }

    /// The accelerometer is read before the step, so it describes the step before.
    pub fn begin_step(&mut self, figure: &Figure) {
        let change =
            figure.velocity() - std::mem::replace(&mut self.last_velocity, figure.velocity());
        let felt = change / STEP + Vector3::z() * GRAVITY;
        self.acceleration =
            Vec3::from_raw(figure.pose(Part::Torso).inverse_transform_vector(&felt));
        self.ears.begin_step();
    }

    fn force(&mut self, figure: &Figure, pad: FootPad) -> Option<FootForce> {
        let (load, reading) = (figure.pad(pad), &mut self.forces[pad as usize]);
        if load.weight > 0.0 {
            let pose = figure.pose(Part::After(pad.joint()));
            let centre = pose.inverse_transform_point(&(load.weighted_points / load.weight).into());
            reading.centre = Vec3::from_raw(centre.coords.map(rounded));
            reading.force = Vec3::from_raw(pose.inverse_transform_vector(&load.force).map(rounded));
        }
        load.is_touching.then_some(*reading)
    }
}

pub fn perceive<'a>(
    stage: &'a mut Stage,
    index: usize,
    cycle: u64,
    settings: &Settings,
) -> Percept<'a> {
    let (robot, figure) = (&mut stage.robots[index], &stage.figures[index]);
    let mut percept = Percept::default();
    percept.now = Some(rounded(cycle as f64 * CYCLE));

    let game = percept.game.insert(GameState::default());
    (game.clock, game.mode, game.score) =
        (Some(rounded(stage.game.clock)), Some(stage.game.mode), Some(stage.game.score));
    if let Some(player) = robot.player.filter(|_| std::mem::take(&mut robot.senses.has_news)) {
        (game.unum, game.side) = (Some(player.unum), Some(player.side));
    }

    let spin = figure.pose(Part::Torso).inverse_transform_vector(&figure.spin());
    percept.gyro = Some(Vec3::from_raw(spin.map(rounded_angle)));
    percept.accelerometer = Some(Vec3::from_raw(robot.senses.acceleration.raw().map(rounded)));
    for (joint, _) in robot.robot_type.model().links() {
        percept.angles[joint] = Some(rounded_angle(figure.angle(joint)));
    }
    percept.forces = FootPad::ALL.map(|pad| robot.senses.force(figure, pad));

    let noise =
        robot.senses.camera.is_due(cycle).then(|| vision::Noise::new(settings, &mut robot.rng));
    let stage = &*stage;
    let senses = &stage.robots[index].senses;
    if let Some(noise) = noise {
        senses.camera.look(
            stage,
            index,
            noise,
            settings,
            percept.vision.insert(Default::default()),
        );
    }
    percept.heard.extend(senses.ears.heard(stage));
    percept
}
