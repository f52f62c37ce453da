//! The learned skill that is playing: its base motion, its policy's input, and its action.

use std::sync::Arc;

use rabona_kinematics::{BodySide, Joints, Model};
use rabona_protocol::CYCLE;

use super::embodiment::{Embodiment, Step};
use super::repertoire::Repertoire;
use super::residuals::residuals;
use super::skill::{KickRequest, KickSkill, LearnedSkill};
use crate::motion::{JointState, Motion, Observation, Playback, PolicyCommand, observe};
use crate::soccer::World;

/// The gain of the low-pass filter on residuals, per cycle. It smooths the exploration noise.
pub const RESPONSE: f64 = 0.6;
/// A kick ends at this phase of the step that sets its foot down.
const PHASE_AFTER_KICK: f64 = 0.4;

/// The motion that the policy adds its residuals to.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would allocate in the middle of a match")]
pub enum Base {
    Steps(Step),
    Swing(Swing),
    /// None: the policy's outputs are the joint targets.
    Joints,
}

/// A kick's keyframes under way. No later order changes its request or its direction.
#[derive(Clone, Debug)]
pub struct Swing {
    pub request: KickRequest,
    pub direction: f64,
    playback: Playback,
    foot: BodySide,
    /// From 0 to 1 over the motion.
    phase: f64,
    phase_per_cycle: f64,
    residuals: Joints<f64>,
}

impl Swing {
    /// The motion is for the right foot, and is mirrored for the left.
    pub fn new(
        model: &'static Model,
        motion: Arc<Motion>,
        foot: BodySide,
        (request, direction): (KickRequest, f64),
        start: &Joints<f64>,
    ) -> Self {
        Self {
            request,
            direction,
            phase: 0.0,
            phase_per_cycle: CYCLE / motion.seconds(),
            playback: Playback::new(model, motion, foot == BodySide::Left, start),
            foot,
            residuals: Joints::default(),
        }
    }

    fn advance(&mut self, tempo: f64, body: &dyn Embodiment, action: &[f32], to: &mut Joints<f64>) {
        self.phase += self.phase_per_cycle * tempo;
        self.playback.advance_at(tempo, to);
        let wanted = residuals(body.residual_map(), action, self.foot);
        for &joint in body.policy_joints() {
            self.residuals[joint] += RESPONSE * (wanted[joint] - self.residuals[joint]);
            to[joint] += self.residuals[joint];
        }
    }
}

#[derive(Clone, Debug)]
pub struct PolicyRunner {
    pub learned: LearnedSkill,
    pub base: Base,
    pub command: PolicyCommand,
    /// For how many steps the robot has been asked to stand, and nearly does.
    pub calm_steps: u32,
}

impl PolicyRunner {
    pub fn new(learned: &LearnedSkill, base: Base) -> Self {
        Self { learned: learned.clone(), base, command: PolicyCommand::default(), calm_steps: 0 }
    }

    /// Goes on with the policy of the same name in other motions.
    #[cfg(feature = "lab")]
    pub fn rebind(&mut self, repertoire: &Repertoire) {
        if let Some(learned) = repertoire.policies.find(self.learned.name) {
            self.learned = learned.clone();
        }
    }

    pub fn lifting_foot(&self) -> Option<BodySide> {
        if let Base::Steps(step) = &self.base { step.lifting_foot() } else { None }
    }

    /// The step that another policy would go on with, if this is a moment to hand over.
    pub fn handover(&self) -> Option<Step> {
        match &self.base {
            Base::Steps(step) => step.has_just_landed.then_some(*step),
            Base::Swing(swing) => {
                swing.playback.is_finished().then(|| Step::new(swing.foot, PHASE_AFTER_KICK))
            }
            Base::Joints => None,
        }
    }

    /// The side that the policy takes for the left, and the phase of its base motion.
    pub fn stride(&self) -> (BodySide, f64) {
        match &self.base {
            Base::Steps(step) => (step.swinging, step.phase),
            Base::Swing(swing) => (swing.foot, swing.phase),
            Base::Joints => (BodySide::Left, 0.0),
        }
    }

    pub fn observe(&self, joints: &JointState, world: &World, observation: &mut Observation) {
        observe(
            &self.learned.policy.spec,
            self.stride(),
            &self.command,
            joints,
            world,
            observation,
        );
    }

    /// Advances the base motion by one cycle, and turns the action into joint targets.
    pub fn apply(
        &mut self,
        action: &[f32],
        repertoire: &Repertoire,
        angles: &Joints<f64>,
        targets: &mut Joints<f64>,
    ) {
        let (body, robot_type) = (repertoire.embodiment, repertoire.robot_type());
        let LearnedSkill { skill, policy, .. } = &self.learned;
        match &mut self.base {
            Base::Steps(step) => {
                step.phase += CYCLE / body.step_seconds() * tempo(action);
                body.step(robot_type, *step, action, targets);
                step.has_just_landed = step.phase >= 1.0;
                if step.has_just_landed {
                    (step.swinging, step.phase) = (step.swinging.opposite(), step.phase - 1.0);
                }
            }
            Base::Swing(swing) => {
                let sets_tempo = skill.as_kick().is_some_and(KickSkill::sets_tempo);
                swing.advance(if sets_tempo { tempo(action) } else { 1.0 }, body, action, targets);
                if skill.is_guarded() {
                    body.uncross_legs(targets);
                }
            }
            Base::Joints => {
                let wanted = policy.spec.joints().iter().zip(action);
                for (&joint, &angle) in wanted.filter(|(_, angle)| angle.is_finite()) {
                    targets[joint] = body.joint_target(joint, angle.into(), targets[joint]);
                }
                return;
            }
        }
        body.carry_upper_body(&self.command, targets);
        if skill.is_guarded() {
            let limit = repertoire.parameters.gait.overlap_limit;
            body.avoid_self_collision(robot_type, angles, targets, limit);
        }
    }
}

/// The factor on the base motion's speed, which is the last output.
fn tempo(action: &[f32]) -> f64 {
    let output = action.last().filter(|output| output.is_finite()).map_or(0.0, |&it| f64::from(it));
    (0.5 * output).clamp(-1.2, 0.6).exp()
}
