//! A robot's state, its motors, and what its sensors measure.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, mask64x4};
use nalgebra::{Isometry3, Vector3};
use rabona_kinematics::t1::JOINTS;

use super::colliders::{COLLIDER_COUNT, Part};
use super::free_body::{BLOW_UP_SPEED, FreeBody};
use super::kinematics::{LinkPoses, place_links};
use super::layout::{PerJoint, ROWS, Slot, gather, scatter};
use super::model::{GRAVITY, MODEL, STEP};
use super::warm_start::ActiveRows;
use crate::algebra::{Quad, Scalar, Spatial, V3, aggregate};

/// What a motor has been told. In each step it applies
/// `kp · (angle − its angle) + kd · (speed − its speed) + torque`, up to its limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motor {
    /// In radians.
    pub angle: f64,
    /// In rad/s.
    pub speed: f64,
    /// In N·m/rad.
    pub kp: f64,
    /// In N·m·s/rad.
    pub kd: f64,
    /// In N·m.
    pub torque: f64,
}

aggregate!(Motors { angle, speed, kp, kd, torque; });

/// What a robot's sensors measured at the start of the last step, before any rounding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensed {
    /// Its angular velocity is the gyroscope's reading.
    pub torso: FreeBody,
    /// The accelerometer's reading, in m/s² and torso axes.
    pub specific_force: Vector3<f64>,
    /// In radians.
    pub angles: [f64; JOINTS],
    /// In rad/s.
    pub speeds: [f64; JOINTS],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub torso: FreeBody,
    pub angles: PerJoint,
    pub speeds: PerJoint,
}

/// A T1. Joints are in the order of [`rabona_kinematics::t1::HINGES`].
#[derive(Clone, Debug)]
pub struct Robot {
    pub(super) state: State,
    motors: [Motors<Quad>; ROWS],
    pub(super) last_step: LastStep,
}

/// What the last step started from and found. Sensors read it, and the solver starts from it.
#[derive(Clone, Debug)]
pub(super) struct LastStep {
    state: State,
    pub links: LinkPoses,
    pub motor_torques: PerJoint,
    pub friction_torques: PerJoint,
    pub joint_accelerations: PerJoint,
    pub torso_acceleration: V3<f64>,
    pub ground_forces: [V3<f64>; COLLIDER_COUNT],
    pub active_rows: ActiveRows,
}

impl LastStep {
    fn none(state: State) -> Self {
        let mut links = LinkPoses::default();
        let orientation = state.torso.orientation.into();
        dispatch!(Level::new(), simd => place_links(simd, orientation, &state.angles, &mut links));
        Self {
            state,
            links,
            motor_torques: Default::default(),
            friction_torques: Default::default(),
            joint_accelerations: Default::default(),
            torso_acceleration: Default::default(),
            ground_forces: Default::default(),
            active_rows: Default::default(),
        }
    }
}

impl Robot {
    /// A robot with its joints at zero, and its motors off.
    pub fn new(torso: FreeBody) -> Self {
        let state = State { torso, angles: Default::default(), speeds: Default::default() };
        Self { state, motors: Default::default(), last_step: LastStep::none(state) }
    }

    /// Replaces its state, and what is sensed of it. The motors keep their settings.
    pub fn place(&mut self, torso: FreeBody, angles: &[f64; JOINTS], speeds: &[f64; JOINTS]) {
        self.state = State { torso, angles: scatter(angles), speeds: scatter(speeds) };
        self.last_step = LastStep::none(self.state);
    }

    /// Changes the velocity of every link alike.
    pub fn push(&mut self, velocity_change: Vector3<f64>) {
        self.state.torso.velocity += velocity_change;
    }

    /// The setting holds until it is replaced.
    #[inline]
    pub fn set_motor(&mut self, joint: usize, motor: Motor) {
        let (Slot { row, lane }, Motor { angle, speed, kp, kd, torque }) =
            (Slot::of_joint(joint), motor);
        self.motors[row].set_lane(lane, &Motors { angle, speed, kp, kd, torque });
    }

    /// A motor's setting.
    pub fn motor(&self, joint: usize) -> Motor {
        let Slot { row, lane } = Slot::of_joint(joint);
        let Motors { angle, speed, kp, kd, torque } = self.motors[row].lane(lane);
        Motor { angle, speed, kp, kd, torque }
    }

    /// The torso's state now.
    pub fn torso(&self) -> FreeBody {
        self.state.torso
    }

    /// The joints' angles now.
    pub fn angles(&self) -> [f64; JOINTS] {
        gather(&self.state.angles)
    }

    /// The joints' speeds now.
    pub fn speeds(&self) -> [f64; JOINTS] {
        gather(&self.state.speeds)
    }

    /// The server computes nothing after its last step, so its sensors are one step old.
    #[inline]
    pub fn sensed(&self) -> Sensed {
        let State { torso, angles, speeds } = &self.last_step.state;
        let felt = Vector3::from(self.last_step.torso_acceleration) + Vector3::z() * GRAVITY;
        Sensed {
            torso: *torso,
            specific_force: torso.orientation.inverse_transform_vector(&felt),
            angles: gather(angles),
            speeds: gather(speeds),
        }
    }

    /// A link's frame in the world, as old as [`Self::sensed`].
    #[inline]
    pub fn link_pose(&self, link: usize) -> Isometry3<f64> {
        let Slot { row, lane } = Slot::of_link(link);
        let pose = self.last_step.links[row].lane(lane);
        let position = self.last_step.state.torso.position + Vector3::from(pose.position);
        Isometry3::from_parts(position.into(), pose.rotation.into())
    }

    /// The force of the ground and the goals on a part during the last step, in world axes.
    pub fn ground_force(&self, part: Part) -> Vector3<f64> {
        self.last_step.ground_forces[part.collider()].into()
    }

    /// What the motors applied during the last step, in N·m.
    pub fn torques(&self) -> [f64; JOINTS] {
        gather(&self.last_step.motor_torques)
    }

    /// Places the links, and finds the motors' torques.
    #[inline(always)]
    pub(super) fn begin_step<S: Simd>(&mut self, simd: S) {
        let (State { torso, angles, speeds }, last_step) = (&self.state, &mut self.last_step);
        last_step.state = self.state;
        place_links(simd, torso.orientation.into(), angles, &mut last_step.links);
        for (row, hinge) in MODEL.hinges.iter().enumerate() {
            let (motor, limit) = (self.motors[row].load(simd), hinge.max_torque.load(simd));
            let torque = motor.kd.fma(motor.speed - speeds[row].load(simd), motor.torque);
            let torque = motor.kp.fma(motor.angle - angles[row].load(simd), torque);
            last_step.motor_torques[row] = Quad::of(torque.max(-limit).min(limit));
        }
    }

    /// A semi-implicit Euler step. A robot that would blow up stops where it is instead.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(&mut self, simd: S, torso: Spatial<f64>, joints: &PerJoint) {
        let mut is_sane = true;
        for (row, acceleration) in joints.iter().enumerate() {
            let speed = acceleration.load(simd).mul_add(STEP, self.state.speeds[row].load(simd));
            is_sane &= speed.abs().simd_lt(BLOW_UP_SPEED).all_true();
            self.state.speeds[row] = Quad::of(speed);
            self.state.angles[row] =
                Quad::of(speed.mul_add(STEP, self.state.angles[row].load(simd)));
        }
        match self.state.torso.advanced(torso) {
            Some(torso) if is_sane => self.state.torso = torso,
            _ => self.place(self.state.torso.stopped(), &self.sensed().angles, &[0.0; JOINTS]),
        }
    }
}
