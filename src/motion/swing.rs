//! A learned kick: a keyframe motion, with the policy's residual on top.

use std::sync::Arc;

use rabona_kinematics::{BodySide, Joints, Model};
use rabona_protocol::CYCLE;

use super::observation::{Limbs, Observation, PolicyCommand, moved_joints, observe};
use super::residual::{Action, RESPONSE, residuals, tempo};
use super::stepper::limit_crossing;
use super::{Motion, Playback, Stepper};
use crate::soccer::World;

/// The limit on the hips' inward roll, in radians. A robot that is bumped in mid-swing would
/// otherwise cross its legs into a self-collision.
const CROSSING: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Swing {
    playback: Playback,
    foot: BodySide,
    /// From 0 to 1 over the motion.
    phase: f64,
    phase_per_cycle: f64,
    /// A kick in stride sets its own tempo, and its legs are kept apart.
    is_in_stride: bool,
    residuals: Joints<f64>,
}

impl Swing {
    /// The motion is for the right foot, and is mirrored for the left.
    pub fn new(
        model: &'static Model,
        motion: Arc<Motion>,
        is_in_stride: bool,
        foot: BodySide,
        angles: &Joints<f64>,
    ) -> Self {
        Self {
            phase: 0.0,
            phase_per_cycle: CYCLE / motion.seconds(),
            playback: Playback::new(model, motion, foot == BodySide::Left, angles),
            is_in_stride,
            foot,
            residuals: Joints::default(),
        }
    }

    /// Once it is over, the step that sets the foot down.
    pub fn last_step(&self) -> Option<Stepper> {
        self.playback.is_finished().then(|| Stepper::new(self.foot, 0.4))
    }

    pub fn observe(&self, command: &PolicyCommand, limbs: Limbs<'_>, world: &World) -> Observation {
        observe(self.foot, self.phase, command, limbs, world)
    }

    pub fn advance(&mut self, action: &Action, targets: &mut Joints<f64>) {
        let tempo = if self.is_in_stride { tempo(action) } else { 1.0 };
        self.phase += self.phase_per_cycle * tempo;
        self.playback.advance_at(tempo, targets);
        let wanted = residuals(action, self.foot);
        for joint in moved_joints() {
            self.residuals[joint] += RESPONSE * (wanted[joint] - self.residuals[joint]);
            targets[joint] += self.residuals[joint];
        }
        if self.is_in_stride {
            limit_crossing(targets, CROSSING);
        }
    }
}
