//! From target angles to the settings of the PD motors.

use rabona_kinematics::{BodySide, Joint, Joints, Limb, Model};
use rabona_protocol::mujoco::{Command, Motor, Percept};

use crate::motion::JointState;

/// Readings past this come from a robot whose simulation has diverged, in rad/s.
const MAX_SPEED: f64 = 100.0;
/// A target may lie this far past a joint's stop, so that the motor has its full torque up to the
/// stop. In radians.
const OVERTRAVEL: f64 = 0.3;

/// How hard the ankles hold their targets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ankles {
    /// A sole settles flat on the ground, and a policy keeps the balance.
    Compliant,
    /// Together they outdo gravity's 170 N·m/rad, so the robot stands by itself.
    Stiff,
}

/// Sets every motor in every cycle, as a new robot's motors start with arbitrary settings.
#[derive(Clone, Debug)]
pub struct MotorController {
    model: &'static Model,
    /// The sensed angles and speeds, and the targets that were last sent. A reply acts a cycle
    /// late, so those targets are still to move the joints.
    state: JointState,
}

impl MotorController {
    pub fn new(model: &'static Model) -> Self {
        Self { model, state: JointState::default() }
    }

    pub fn perceive(&mut self, percept: &Percept<'_>, angles: &Joints<f64>) {
        self.state.angles = *angles;
        for (joint, _) in self.model.links() {
            let speed = percept.speeds[joint].filter(|speed| speed.abs() < MAX_SPEED);
            self.state.speeds[joint] = speed.unwrap_or(0.0);
        }
    }

    pub fn state(&self) -> &JointState {
        &self.state
    }

    pub fn drive(&mut self, targets: &Joints<f64>, ankles: Ankles, command: &mut Command) {
        for (joint, link) in self.model.links() {
            // One control that is not finite makes the server ignore those of all robots.
            if targets[joint].is_finite() {
                self.state.targets[joint] = link.clamp(targets[joint], -OVERTRAVEL);
            }
            let (angle, (kp, kd)) = (self.state.targets[joint], gains(joint, ankles));
            command.set_motor(joint, Motor { angle, speed: 0.0, kp, kd, torque: 0.0 });
        }
    }
}

/// In N·m/rad and N·m·s/rad. The server integrates the damping explicitly, so the lightest joints
/// become unstable above about 4. Stored policies depend on these.
fn gains(joint: Joint, ankles: Ankles) -> (f64, f64) {
    match (joint.limb(), joint.on(BodySide::Left), ankles) {
        (Limb::Head, ..) => (20.0, 0.8),
        (Limb::Arm(_), ..) => (40.0, 1.5),
        (_, Joint::LeftAnklePitch | Joint::LeftAnkleRoll, Ankles::Compliant) => (50.0, 2.0),
        (_, Joint::LeftAnklePitch | Joint::LeftAnkleRoll, Ankles::Stiff) => (250.0, 3.0),
        (_, Joint::LeftHipYaw, _) => (100.0, 3.0),
        _ => (200.0, 5.0),
    }
}
