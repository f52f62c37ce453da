//! From target angles to motor speeds.

use rabona_kinematics::{Joint, Joints, Link, Model};
use rabona_protocol::CYCLE;
use rabona_protocol::simspark::Command;

use crate::motion::JointState;

/// Targets keep this far from the stops, where the server bounces a joint and ignores its commands.
pub const STOP_MARGIN: f64 = 1_f64.to_radians();
/// The server lets a robot sleep, even in mid-air, unless some motor is told to turn. In rad/s.
const WAKING_SPEED: f64 = 0.001;

/// Brings each joint to its target as soon as the motor can.
///
/// An answer to one percept first shows in the second after it. In between, the joint still turns
/// at the speed that we sent last, so the controller aims from where that will leave it.
#[derive(Clone, Debug)]
pub struct JointController {
    model: &'static Model,
    /// Its speeds are those that were last sent.
    state: JointState,
}

impl JointController {
    pub fn new(model: &'static Model) -> Self {
        Self { model, state: JointState::default() }
    }

    /// The joints as they will be when the next command takes effect.
    pub fn predict(&mut self, sensed: &Joints<f64>) -> &JointState {
        let state = &mut self.state;
        state.angles = Joints::from_fn(|joint| sensed[joint] + state.speeds[joint] * CYCLE);
        state.targets = state.angles;
        state
    }

    /// The angles that were last predicted.
    pub fn angles(&self) -> &Joints<f64> {
        &self.state.angles
    }

    /// The speed that takes a joint as near to its target in one cycle as it can get.
    pub fn speed(link: &Link, angle: f64, target: f64) -> f64 {
        ((link.clamp(target, STOP_MARGIN) - angle) / CYCLE).clamp(-link.max_speed, link.max_speed)
    }

    pub fn drive(&mut self, targets: &Joints<f64>, command: &mut Command) {
        for (joint, link) in self.model.links() {
            let speed = match Self::speed(link, self.state.angles[joint], targets[joint]) {
                speed if speed.is_nan() => 0.0,
                speed if joint == Joint::HeadYaw && speed.abs() < WAKING_SPEED => WAKING_SPEED,
                speed => speed,
            };
            self.state.speeds[joint] = speed;
            command.set_speed(joint, speed);
        }
    }
}
