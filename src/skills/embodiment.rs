//! What the skills need from a robot.

use std::fmt::Debug;

use rabona_kinematics::frames::Ground;
use rabona_kinematics::{BodySide, Joint, Joints, RobotType, Vec2};

use super::locomotion::LocomotionTarget;
use super::residuals::ResidualMap;
use crate::motion::{GaitParameters, PolicyCommand, Term};
use crate::soccer::World;

/// The rhythm that all gaits share, so that one can take over from another.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub swinging: BodySide,
    /// From 0 to 1 over a step.
    pub phase: f64,
    pub has_just_landed: bool,
}

impl Step {
    pub fn new(swinging: BodySide, phase: f64) -> Self {
        Self { swinging, phase, has_just_landed: false }
    }

    /// The foot that is about to leave the ground, if the other has just landed.
    pub fn lifting_foot(&self) -> Option<BodySide> {
        self.has_just_landed.then_some(self.swinging)
    }
}

/// What its kicks are planned with. These follow from its legs, and from how its ball rolls.
#[derive(Clone, Copy, Debug)]
pub struct Kicking {
    /// The longest request, which is more than any kick reaches. In metres.
    pub longest: f64,
    /// From the start of a kick until the foot meets the ball.
    pub swing_seconds: f64,
    /// The usual speed of the last steps to a kick in stride, in m/s.
    pub striding_speed: f64,
    /// The fastest ball for an approach that does not observe the ball's path, in m/s.
    pub fastest_ball: f64,
    /// A faster ball may be in the air, in m/s.
    pub airborne_ball: f64,
    /// The time constant with which a rolling ball slows down.
    pub roll_seconds: f64,
}

impl Kicking {
    /// The default robot's.
    pub const DEFAULT: Self = Self {
        longest: 22.0,
        swing_seconds: 0.26,
        striding_speed: 1.4,
        fastest_ball: 1.3,
        airborne_ball: 2.0,
        roll_seconds: 0.7,
    };
}

/// How a kind of robot turns a policy's residuals into joint targets. Stored policies depend on
/// every number behind this.
pub trait Embodiment: Debug + Sync {
    /// The joints that residuals move, with the swinging side as the left.
    fn policy_joints(&self) -> &'static [Joint];

    /// What new policies observe in place of a term that the robot cannot sense.
    fn substitute(&self, _term: Term) -> Option<&'static [Term]> {
        None
    }

    /// Whether its [`ScriptedGait`] walks. If not, keyframe kicks start from the learned gait.
    fn has_scripted_walk(&self) -> bool {
        true
    }

    /// How long a step takes at a tempo of 1.
    fn step_seconds(&self) -> f64;

    fn kicking(&self) -> Kicking {
        Kicking::DEFAULT
    }

    fn residual_map(&self) -> &'static ResidualMap;

    /// Moves the targets on by one cycle of steps on the spot, with the action's residuals.
    fn step(&self, robot_type: RobotType, step: Step, action: &[f32], targets: &mut Joints<f64>);

    /// A joint's target for an output of a policy without a base motion, after the `last` one.
    fn joint_target(&self, _joint: Joint, output: f64, _last: f64) -> f64 {
        output
    }

    /// Keeps the legs from crossing in a kick.
    fn uncross_legs(&self, targets: &mut Joints<f64>);

    /// How far the waist may turn the legs away from the torso's heading, in radians.
    fn widest_twist(&self) -> f64 {
        0.0
    }

    /// Overrules the targets above the legs: the waist's, and the arms' where handball is a foul.
    fn carry_upper_body(&self, _command: &PolicyCommand, _targets: &mut Joints<f64>) {}

    /// Changes the targets by as little as keeps limbs from overlapping by more than `limit` metres.
    /// That is needed only where the referee punishes it.
    fn avoid_self_collision(
        &self,
        _robot_type: RobotType,
        _angles: &Joints<f64>,
        _targets: &mut Joints<f64>,
        _limit: f64,
    ) {
    }

    /// Sets the targets of a robot that stands still.
    fn stand(&self, robot_type: RobotType, gait: &GaitParameters, targets: &mut Joints<f64>);

    /// The legs' angles that pull the feet away from under it, so that it falls in a direction.
    #[cfg(feature = "lab")]
    fn stumble(&self, robot_type: RobotType, towards: Vec2<Ground>) -> Joints<f64>;

    /// From 0 for limbs that are well apart, to 1 for a self-collision that the referee punishes.
    #[cfg(feature = "lab")]
    fn nearness_to_self_collision(&self, _: RobotType, _angles: &Joints<f64>) -> f64 {
        0.0
    }
}

/// What has the legs while no policy and no motion does. At the least, it stands.
pub trait ScriptedGait {
    /// Takes over a standing robot whose joints have these targets.
    fn restart(&mut self, targets: &Joints<f64>);

    /// Sets the next cycle's targets. Without a target to go to, it comes to a stand.
    fn advance(
        &mut self,
        parameters: &GaitParameters,
        target: Option<LocomotionTarget>,
        world: &World,
        targets: &mut Joints<f64>,
    );

    /// Whether it steps, or has lost its balance and needs to.
    fn is_stepping(&self) -> bool;

    fn step(&self) -> Step;

    /// The velocity that its steps are planned for.
    fn velocity(&self) -> Vec2<Ground>;
}

/// Spreads the legs if the hips roll inwards by more than `limit` radians together. The soles keep their tilt.
pub fn limit_crossing(targets: &mut Joints<f64>, limit: f64) {
    let excess = (targets[Joint::RightHipRoll] - targets[Joint::LeftHipRoll] - limit).max(0.0);
    for side in BodySide::BOTH {
        targets[Joint::LeftHipRoll.on(side)] += side.sign() * excess / 2.0;
        targets[Joint::LeftAnkleRoll.on(side)] -= side.sign() * excess / 2.0;
    }
}
