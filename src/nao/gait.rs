//! The omnidirectional walk: foot trajectories, balance feedback and inverse kinematics.
//!
//! Feet are planned in a level frame under the hips. In each step one swings to where it should
//! land, while the other carries the robot to the mirror image of that place.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::{UnitQuaternion, Vector2, Vector3, vector};
use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joint, Joints, Model, Transform, Vec2, Vec3};
use rabona_protocol::CYCLE;

use crate::motion::{Balance, GaitParameters, Limits, Stride};
use crate::skills::{LocomotionTarget, ScriptedGait, Step};
use crate::soccer::{Twist, World};

/// How long the joints take from any other pose into the gait's, in seconds.
const ENTRY_SECONDS: f64 = 0.12;
/// A robot that is asked to stand first takes this many calm steps on the spot.
const SETTLING_STEPS: u32 = 2;
/// A step is calm below this tilt in radians, and this speed in m/s.
const CALM_TILT: f64 = 0.08;
const CALM_SPEED: f64 = 0.2;
/// A standing robot that tilts by more starts to step, in radians.
const ALARMING_TILT: f64 = 0.12;
/// The balance feedback moves a foot by at most this, in metres.
const LONGEST_CORRECTION: f64 = 0.1;

impl Limits {
    /// Moves `now` one cycle towards `wanted`, within the limits on speed and acceleration.
    fn ramp(&self, now: Twist, wanted: Twist) -> Twist {
        let fastest_turn =
            self.turn * (1.0 - self.speed_priority * self.effort(now.linear).min(1.0));
        let room = 1.0 - self.turn_priority * (wanted.turn.abs() / self.turn).min(1.0);
        let effort = self.effort(wanted.linear);
        let linear = if effort > room { wanted.linear * (room / effort) } else { wanted.linear };
        let is_slowing = (linear.x() - now.linear.x()) * now.linear.x() < 0.0;
        let towards =
            |now: f64, goal: f64, rate: f64| goal.clamp(now - rate * CYCLE, now + rate * CYCLE);
        Twist::new(
            towards(
                now.linear.x(),
                linear.x(),
                if is_slowing { self.slowing_down } else { self.speeding_up },
            ),
            towards(now.linear.y(), linear.y(), self.sideways_change),
            towards(now.turn, wanted.turn.clamp(-fastest_turn, fastest_turn), self.turn_change),
        )
    }
}

/// How far the torso is from its plan along one axis. All three are positive forwards or leftwards.
#[derive(Clone, Copy, Debug, Default)]
struct Deviation {
    tilt: f64,
    rate: f64,
    speed: f64,
}

impl Deviation {
    fn update(&mut self, sensed: Self, gains: &Balance) {
        let smooth = |old: f64, new: f64| new + (old - new) * gains.smoothing;
        *self = Self {
            tilt: sensed.tilt,
            rate: smooth(self.rate, sensed.rate),
            speed: smooth(self.speed, sensed.speed),
        };
    }

    fn step(&self, gains: &Balance) -> f64 {
        let metres = gains.step_per_tilt * self.tilt
            + gains.step_per_rate * self.rate
            + gains.step_per_speed * self.speed;
        metres.clamp(-LONGEST_CORRECTION, LONGEST_CORRECTION)
    }

    fn ankle(&self, gains: &Balance) -> f64 {
        gains.ankle_per_tilt * self.tilt
            + gains.ankle_per_rate * self.rate
            + gains.ankle_per_speed * self.speed
    }

    fn hip(&self, gains: &Balance) -> f64 {
        gains.hip_per_tilt * self.tilt + gains.hip_per_rate * self.rate
    }
}

/// A foot's offset from its place in the stance: x and y in metres, and yaw in radians.
type Footing = Vector3<f64>;

/// The walk's state.
#[derive(Clone, Debug)]
pub struct Gait {
    model: &'static Model,
    twist: Twist,
    /// Forwards, smoothed, in m/s².
    acceleration: f64,
    is_stepping: bool,
    swinging: BodySide,
    /// From 0 to 1 over a step.
    phase: f64,
    has_just_landed: bool,
    calm_steps: u32,
    feet: [Footing; 2],
    /// The balance feedback's offset of each foot's landing place, in metres.
    corrections: [Vector2<f64>; 2],
    pitch: Deviation,
    roll: Deviation,
    /// The pose that the gait started from, and the share of it that is left.
    entry: (Joints<f64>, f64),
}

impl Gait {
    /// A gait that starts from a standing robot with these joint angles.
    pub fn new(model: &'static Model, angles: Joints<f64>) -> Self {
        Self {
            model,
            twist: Twist::default(),
            acceleration: 0.0,
            is_stepping: false,
            swinging: BodySide::Left,
            phase: 0.0,
            has_just_landed: false,
            calm_steps: 0,
            feet: Default::default(),
            corrections: Default::default(),
            pitch: Deviation::default(),
            roll: Deviation::default(),
            entry: (angles, 1.0),
        }
    }
}

impl ScriptedGait for Gait {
    fn restart(&mut self, targets: &Joints<f64>) {
        *self = Self::new(self.model, *targets);
    }

    fn is_stepping(&self) -> bool {
        self.is_stepping
    }

    fn step(&self) -> Step {
        Step { swinging: self.swinging, phase: self.phase, has_just_landed: self.has_just_landed }
    }

    fn velocity(&self) -> Vec2<Ground> {
        self.twist.linear
    }

    fn advance(
        &mut self,
        parameters: &GaitParameters,
        target: Option<LocomotionTarget>,
        world: &World,
        targets: &mut Joints<f64>,
    ) {
        let wanted = target.map(|target| target.twist(parameters, self.twist));
        let twist = parameters.limits.ramp(self.twist, wanted.unwrap_or_default());
        self.acceleration +=
            0.2 * ((twist.linear.x() - self.twist.linear.x()) / CYCLE - self.acceleration);
        self.twist = twist;
        let stride = self.stride(parameters);
        self.sense(parameters, &stride, world);
        // A tilt during the blend from the entry pose is no loss of balance.
        let is_alarmed = self.tilt() > ALARMING_TILT && self.entry.1 == 0.0;
        if !self.is_stepping && (wanted.is_some() || is_alarmed) {
            let leftwards = twist.linear.y() + 0.1 * twist.turn + self.roll.tilt;
            self.swinging = if leftwards > 0.0 { BodySide::Left } else { BodySide::Right };
            (self.is_stepping, self.calm_steps) = (true, 0);
        }
        self.has_just_landed = false;
        if self.is_stepping {
            self.take_step(parameters, &stride, wanted.is_none());
        }
        self.pose(parameters, &stride, targets);

        let (start, share) = &mut self.entry;
        if *share > 0.0 {
            *share = (*share - CYCLE / ENTRY_SECONDS).max(0.0);
            for &joint in &Joint::NAO[Joint::LeftShoulderPitch as usize..] {
                targets[joint] += (start[joint] - targets[joint]) * *share;
            }
        }
    }
}

impl Gait {
    /// Sets the targets of a robot that stands still.
    pub fn stand(model: &'static Model, parameters: &GaitParameters, targets: &mut Joints<f64>) {
        Self::new(model, *targets).pose(parameters, &parameters.still, targets);
    }

    fn tilt(&self) -> f64 {
        self.pitch.tilt.abs().max(self.roll.tilt.abs())
    }

    /// Positive to the left.
    fn sideways_share(&self, limits: &Limits) -> f64 {
        self.twist.linear.y() / limits.sideways
    }

    fn stride(&self, parameters: &GaitParameters) -> Stride {
        let GaitParameters { limits, still, forward, backward, sideways, .. } = parameters;
        let along = self.twist.linear.x();
        let stride = match along > 0.0 {
            true => still.shifted(still, forward, along / limits.forward),
            false => still.shifted(still, backward, -along / limits.backward),
        };
        let stride = stride.shifted(still, sideways, self.sideways_share(limits).abs());
        Stride { seconds: stride.seconds.max(3.0 * CYCLE), ..stride }
    }

    fn sense(&mut self, parameters: &GaitParameters, stride: &Stride, world: &World) {
        let (up, spin, excess) = (world.up(), world.spin(), world.velocity() - self.twist.linear);
        let bank = parameters.stance.bank * self.sideways_share(&parameters.limits);
        self.pitch.update(
            Deviation { tilt: -up.x() - stride.lean.sin(), rate: spin.y(), speed: excess.x() },
            &parameters.pitch,
        );
        self.roll.update(
            Deviation { tilt: -up.y() - bank, rate: -spin.x(), speed: excess.y() },
            &parameters.roll,
        );
    }

    /// Moves on by one cycle, which may end one step and begin the next.
    fn take_step(&mut self, parameters: &GaitParameters, stride: &Stride, may_stop: bool) {
        let hurry = parameters.pitch.hurry_per_tilt * self.pitch.tilt
            + parameters.roll.hurry_per_tilt * self.roll.tilt * self.swinging.sign();
        let phase = self.phase + CYCLE / stride.seconds * (1.0 + hurry).clamp(0.5, 2.0);
        self.move_feet(parameters, stride, phase.min(1.0));
        if phase < 1.0 {
            return;
        }
        (self.swinging, self.phase, self.has_just_landed) = (self.swinging.opposite(), 0.0, true);
        let is_calm = self.twist == Twist::default()
            && self.tilt() < CALM_TILT
            && self.pitch.speed.abs() < CALM_SPEED;
        self.calm_steps = if may_stop && is_calm { self.calm_steps + 1 } else { 0 };
        self.is_stepping = self.calm_steps < SETTLING_STEPS;
        if self.is_stepping {
            self.move_feet(parameters, stride, phase - 1.0);
        }
    }

    fn move_feet(&mut self, parameters: &GaitParameters, stride: &Stride, phase: f64) {
        let GaitParameters { stance, pitch, roll, .. } = parameters;
        let half_step = self.twist.linear.raw().push(self.twist.turn) * (stride.seconds / 2.0);
        let spread =
            vector![0.0, stance.widen * half_step.y.abs(), stance.splay * half_step.z.abs()];
        let swing_progress =
            |phase: f64| phase + stride.swing_ease * phase * (1.0 - phase) * (2.0 * phase - 1.0);
        for side in BodySide::BOTH {
            let correction = &mut self.corrections[side as usize];
            let (goal, before, after) = if side == self.swinging {
                *correction = vector![self.pitch.step(pitch), self.roll.step(roll)];
                (
                    half_step + correction.push(0.0),
                    swing_progress(self.phase),
                    swing_progress(phase),
                )
            } else {
                let kept = correction.component_mul(&vector![pitch.step_kept, roll.step_kept]);
                (kept.push(0.0) - half_step, self.phase, phase)
            };
            // A fraction of the remaining distance, so that the goal may move during the swing.
            let share =
                if (1.0 - before).abs() < 1e-3 { 1.0 } else { (after - before) / (1.0 - before) };
            let foot = &mut self.feet[side as usize];
            *foot += (goal + spread * side.sign() - *foot) * share.clamp(-1.0, 1.5);
        }
        self.phase = phase;
    }

    fn pose(&self, parameters: &GaitParameters, stride: &Stride, targets: &mut Joints<f64>) {
        let GaitParameters { limits, stance, pitch, roll, .. } = parameters;
        let activity = if self.is_stepping { 1.0 } else { 0.0 };
        let (arc, waning) = (PI * self.phase).sin_cos();
        let (arc, waning) = (arc * activity, waning * activity);
        let sideways = self.sideways_share(limits);
        let shift = vector![
            stride.feet_ahead - stance.launch * self.acceleration,
            stride.sway * arc * self.swinging.sign()
                - stance.trail * sideways
                - stance.camber * self.twist.linear.x() * self.twist.turn,
        ];
        let lean = stride.lean - activity * self.pitch.hip(pitch);
        let bank = stance.bank * sideways - activity * self.roll.hip(roll);
        let level_to_torso = UnitQuaternion::from_euler_angles(-bank, lean, 0.0).inverse();

        for side in BodySide::BOTH {
            // From 1 as the foot leaves the ground to -1 as it lands, and back.
            let leaving = if side == self.swinging { waning } else { -waning };
            let (rise, toes_down, edge_down) = if side == self.swinging {
                let toes_down = stride.swing_pitch - pitch.level_swing * self.pitch.tilt;
                let rise = stride.lift * (1.0 + stride.lift_skew * waning);
                (rise * arc, toes_down * arc, -roll.level_swing * self.roll.tilt * arc)
            } else {
                (
                    stride.dip * arc,
                    activity * self.pitch.ankle(pitch),
                    activity * self.roll.ankle(roll),
                )
            };
            let (foot, hip) = (self.feet[side as usize], self.model.hip(side).raw());
            let sole = vector![
                foot.x + shift.x,
                foot.y + shift.y + hip.y + side.sign() * stride.feet_apart,
                stride.crouch - self.model.leg_length() + rise - stride.thrust * leaving / 2.0,
            ];
            let rotation = UnitQuaternion::from_euler_angles(
                -edge_down,
                toes_down + activity * stride.foot_pitch + stride.roll_off * leaving,
                foot.z + side.sign() * stance.toe_out,
            );
            let origin = vector![hip.x, 0.0, hip.z] + level_to_torso * sole;
            rabona_kinematics::nao::solve_leg(
                self.model,
                side,
                &Transform::new(Vec3::from_raw(origin), level_to_torso * rotation),
            )
            .apply(targets);

            let arm = [
                (Joint::LeftShoulderPitch, stance.shoulder_pitch + stride.arm_swing * leaving),
                (Joint::LeftShoulderYaw, side.sign() * stance.shoulder_yaw),
                (Joint::LeftArmRoll, -side.sign() * FRAC_PI_2),
                (Joint::LeftElbow, -side.sign() * 0.3),
                (Joint::LeftToe, 0.0),
            ];
            arm.into_iter().for_each(|(joint, angle)| targets[joint.on(side)] = angle);
        }
    }
}
