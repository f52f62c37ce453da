//! Plays a keyframe motion, cycle by cycle.

use std::sync::Arc;

use rabona_kinematics::{Joints, Limb, Model};
use rabona_protocol::CYCLE;

use super::keyframes::{Interpolation, Motion};

/// Sums of cycles and of durations differ by rounding, in seconds.
const TIME_TOLERANCE: f64 = 1e-6;
/// The PD gains of [`Interpolation::Pursuit`], in rad/s per degree of error and of its change a cycle.
const PURSUIT_P: f64 = 0.15;
const PURSUIT_D: f64 = 0.01;

/// A motion under way. Its angles are the file's; only the output is mirrored.
#[derive(Clone, Debug)]
pub struct Playback {
    model: &'static Model,
    motion: Arc<Motion>,
    is_mirrored: bool,
    moves_head: bool,
    keyframe: usize,
    /// Since the keyframe began.
    seconds: f64,
    from: Joints<f64>,
    to: Joints<f64>,
    pd_joints: Joints<PdJoint>,
}

impl Playback {
    /// Starts from these joint angles, which also hold for joints that no keyframe names.
    pub fn new(
        model: &'static Model,
        motion: Arc<Motion>,
        is_mirrored: bool,
        angles: &Joints<f64>,
    ) -> Self {
        let start = if is_mirrored { angles.mirrored() } else { *angles };
        let mut playback = Self {
            model,
            moves_head: motion.moves_head(),
            motion,
            is_mirrored,
            keyframe: 0,
            seconds: 0.0,
            from: start,
            to: start,
            pd_joints: Joints::from_fn(|joint| PdJoint::at(start[joint])),
        };
        playback.begin_keyframe();
        playback
    }

    fn begin_keyframe(&mut self) {
        self.from = self.to;
        if let Some(keyframe) = self.motion.keyframes.get(self.keyframe) {
            keyframe.apply(&mut self.to);
            for &(selection, gain) in &keyframe.gains {
                selection.joints().for_each(|(joint, _)| self.pd_joints[joint].gain = gain);
            }
        }
    }

    pub fn plays(&self, motion: &Arc<Motion>, is_mirrored: bool) -> bool {
        Arc::ptr_eq(&self.motion, motion) && self.is_mirrored == is_mirrored
    }

    /// The index of the keyframe that the last targets belong to.
    #[cfg(feature = "lab")]
    pub fn keyframe(&self) -> usize {
        self.keyframe
    }

    /// Whether the targets have reached the last keyframe's end. They then stay there.
    pub fn is_finished(&self) -> bool {
        match &self.motion.keyframes[self.keyframe..] {
            [last] => self.seconds > last.seconds - TIME_TOLERANCE,
            left => left.is_empty(),
        }
    }

    /// Sets the next cycle's targets. Those of the head are left alone, unless the motion names it.
    pub fn advance(&mut self, targets: &mut Joints<f64>) {
        self.advance_at(1.0, targets);
    }

    /// The same with the keyframes played `tempo` times as fast.
    pub fn advance_at(&mut self, tempo: f64, targets: &mut Joints<f64>) {
        let overruns = self.motion.interpolation == Interpolation::Overrun;
        let length = |seconds: f64| if overruns { whole_cycles(seconds) } else { seconds };
        self.seconds += CYCLE * tempo;
        while let [current, _, ..] = &self.motion.keyframes[self.keyframe..]
            && self.seconds > length(current.seconds) + TIME_TOLERANCE
        {
            self.seconds -= length(current.seconds);
            self.keyframe += 1;
            self.begin_keyframe();
        }
        let progress = self
            .motion
            .keyframes
            .get(self.keyframe)
            .map_or(1.0, |current| self.seconds.min(length(current.seconds)) / current.seconds);
        for (joint, link) in
            self.model.links().filter(|(joint, _)| self.moves_head || joint.limb() != Limb::Head)
        {
            let angle = match self.motion.interpolation {
                Interpolation::Linear | Interpolation::Overrun => {
                    self.from[joint] + (self.to[joint] - self.from[joint]) * progress
                }
                Interpolation::Pursuit => {
                    self.pd_joints[joint].pursue(link.clamp(self.to[joint], 0.0), link.max_speed)
                }
            };
            let (joint, sign) = if self.is_mirrored {
                (joint.mirrored(), joint.mirror_sign())
            } else {
                (joint, 1.0)
            };
            targets[joint] = sign * angle;
        }
    }
}

/// A duration, rounded up.
pub fn whole_cycles(seconds: f64) -> f64 {
    ((seconds - TIME_TOLERANCE) / CYCLE).ceil().max(1.0) * CYCLE
}

/// A model of a joint under a PD controller that does not allow for the server's latency.
#[derive(Clone, Copy, Debug)]
struct PdJoint {
    gain: f64,
    sensed: f64,
    next: f64,
    last_error: f64,
}

impl PdJoint {
    fn at(angle: f64) -> Self {
        Self { gain: 1.0, sensed: angle, next: angle, last_error: 0.0 }
    }

    /// The angle to which this cycle's command takes the joint.
    fn pursue(&mut self, target: f64, max_speed: f64) -> f64 {
        let error = (target - self.sensed).to_degrees();
        let speed = self.gain * (PURSUIT_P * error + PURSUIT_D * (error - self.last_error));
        (self.sensed, self.last_error) = (self.next, error);
        self.next += speed.clamp(-max_speed, max_speed) * CYCLE;
        self.next
    }
}
